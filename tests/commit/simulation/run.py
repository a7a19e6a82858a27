"""Plays schedules of faults, outside edits and a second process against commits, and checks them with the model."""

import os
import random
import shutil
import tempfile
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from ledger_agents.commit import commit as commit_module
from ledger_agents.commit.lock import ledger_lock
from ledger_agents.commit.recovery import recover
from ledger_agents.commit.undo import reversal
from ledger_agents.domain.draft import Draft, FileEdit, Splice
from ledger_agents.domain.errors import Refusal
from ledger_agents.settings import Settings
from ledger_agents.store import commits
from ledger_agents.store.audit_verify import verify
from ledger_agents.store.database import Store
from tests.commit.simulation.machine import FAULTS, Crash, FailingStore, Machine
from tests.commit.simulation.model import CARD, INCLUDE_NEW, MAIN, NEW, SHAPES, Job, Model, first_files
from tests.commit.support import review_pass_for

EDITS = ("user-appends", "user-edits-in-place", "user-saves-by-rename")
EVENTS = (*FAULTS, *EDITS, "second-process")
_MEMORY = "/dev/shm"  # durability is simulated, so waiting for a real disk would prove nothing
_STEPS = {"commit": 60, "undo": 60, "recover": 45, "rival": 90}  # about how many each kind of run takes


@dataclass(frozen=True)
class Run:
    kind: str  # commit, undo, recover, or rival: another job under another database
    events: dict[int, str]
    before: str | None = None  # an edit that comes first. In a commit, it comes after the review


@dataclass(frozen=True)
class Schedule:
    shape: str
    runs: tuple[Run, ...]
    can_exchange: bool = True
    seed: int = 0

    @classmethod
    def random(cls, seed):
        dice = random.Random(seed)

        def run(kind):
            first = dice.randrange(_STEPS[kind])
            later = [first + dice.randint(1, dice.choice([3, 30])) for _ in range(dice.choice([0, 1, 1, 2]))]
            events = {step: dice.choice(EVENTS) for step in (first, *later)}
            return Run(kind, events, dice.choice(EDITS) if dice.random() < 0.2 else None)

        opening = [Run("commit", {}), run("undo")] if dice.random() < 0.25 else [run("commit")]
        rest = [run(dice.choice(["recover", "recover", "rival", "commit"])) for _ in range(dice.randint(0, 2))]
        return cls(dice.choice(list(SHAPES)), (*opening, *rest), dice.random() < 0.7, seed)


class Simulation:
    def __init__(self, folder):
        self.folder = folder
        self.stores = [Store.open(Settings(home=folder / name, database_url=None)) for name in ("ours", "theirs")]
        self.met = Counter()  # of each kind of run, step and event
        self.played = 0

    def play(self, schedule):
        """Gives the steps that each run took."""
        self.played += 1
        root = self.folder / str(self.played)
        try:
            return _Play(self, root, schedule).to_the_end()
        except Exception as error:
            error.add_note(repr(schedule))
            raise
        finally:
            shutil.rmtree(root)

    def half_a_commit(self, shape, can_exchange=True):
        """A crash once the first of several files has been published."""
        (steps,) = self.play(Schedule(shape, (Run("commit", {}),), can_exchange))
        published = next(index for index, step in enumerate(steps) if step in ("exchange", "move", "link"))
        return Schedule(shape, (Run("commit", {steps.index("read", published): "crash"}),), can_exchange)


def every_step(running, opening, kind):
    """After the opening's runs, one more run for each event at each of its steps."""

    def ending_with(events, seed=0):
        return replace(opening, runs=(*opening.runs, Run(kind, events)), seed=seed)

    steps = range(len(running.play(ending_with({}))[-1]))
    return (ending_with({step: event}, seed) for seed, (step, event) in enumerate(product(steps, EVENTS)))


@contextmanager
def simulation():
    with tempfile.TemporaryDirectory(dir=_MEMORY if os.access(_MEMORY, os.W_OK) else None) as folder:
        running = Simulation(Path(folder).resolve())
        try:
            yield running
            assert [verify(store).faults for store in running.stores] == [[], []]
        finally:
            for store in running.stores:
                store.close()


class _Play:
    def __init__(self, running, root, schedule):
        self.running, self.root, self.schedule = running, root, schedule
        self.main, self.dice = str(root / MAIN), random.Random(schedule.seed)
        self.job, self.rival = Job.of("first", schedule.shape), Job.of("rival", "two-files")
        self.model = Model(root, [self.job, self.rival])
        root.mkdir()
        self.machine = Machine(root, self.dice, schedule.can_exchange)
        self.machine.make_folder(str((root / CARD).parent))
        for name, content in first_files().items():
            self.machine.save(str(root / name), content, in_place=False)

    def to_the_end(self):
        steps = [self.run(run) for run in self.schedule.runs]
        self.run(Run("commit", {}))
        assert self.job.present, "a rerun did not finish the job"
        self.machine.start({}, None)
        self.machine.lose_unsynced_data()
        for store, job in zip(self.running.stores, self.model.jobs, strict=True):
            recover(store, self.main, self.machine)
            self.model.check_settled()
            assert len(self.standing(store)) == job.present, f"the database is wrong about {job.name}"
        return steps

    def run(self, run):
        self.machine.start(run.events, self.outsider)
        own_store, job = (
            (self.running.stores[1], self.rival) if run.kind == "rival" else (self.running.stores[0], self.job)
        )
        with suppress(Crash, Refusal), ledger_lock(self.main):
            if run.kind == "recover" and run.before:
                self.outsider(run.before)
            self.work(run, FailingStore(own_store, self.machine), own_store, job)
        self.running.met.update((run.kind, *met) for met in self.machine.met)
        if self.machine.power_was_cut:
            self.model.may_set_aside |= bool(self.model.typed)
            self.machine.lose_unsynced_data()
        self.model.check_whole()
        return self.machine.steps

    def work(self, run, store, sound_store, job):
        recover(store, self.main, self.machine)
        self.model.check_settled()
        if run.kind == "recover" or job.present != (run.kind == "undo"):
            return
        files = {str(self.root / name): content for name, content in self.model.files().items()}
        undoes = self.standing(sound_store)[0].id if run.kind == "undo" else None
        draft = reversal(sound_store, undoes, files) if undoes else self.draft(job)
        review_pass = review_pass_for(self.main, draft, files)
        if run.before:
            self.outsider(run.before)
        was, job.present = job.present, None
        try:
            commit_module.commit(
                store, draft, review_pass, run="run", actor="me", summary="", undoes=undoes, disk=self.machine
            )
        except Refusal as refusal:
            job.present = None if refusal.code == "write-interrupted" else was
            raise
        assert not run.before, "a draft was written over files that the reviewer never saw"
        job.present = not was

    def standing(self, store):
        return [commit for commit in commits.history(store, self.main) if not commit.undoes and not commit.undone_by]

    def draft(self, job):
        files, splices = self.model.files(), {}
        for piece in job.pieces:
            content = files.get(piece.file, b"")
            if piece.how == "mark":
                leg = b"-3.00 EUR\n"
                start, text = content.index(leg, content.index(f'{job.name}"'.encode())) + len(leg), piece.text
            elif piece.how == "insert":
                start, text = content.index(b'2030-01-05 * "bank last'), piece.text + b"\n"
            else:
                start, text = len(content), b"\n" + piece.text
            splices.setdefault(piece.file, []).append(Splice(start, b"", text))
        if NEW in splices and INCLUDE_NEW not in files[MAIN]:
            splices[MAIN] = [Splice(0, b"", INCLUDE_NEW)]
        return Draft(tuple(FileEdit(str(self.root / n), files.get(n), tuple(made)) for n, made in splices.items()))

    def outsider(self, event):
        if event == "second-process":
            return self.try_the_lock()
        if event == "user-saves-by-rename" and self.machine.steps[-2:] == ["link", "replace"]:
            event = "user-edits-in-place"  # with no exchange, docs/internals/writer.md admits this window
        name, content = self.dice.choice(sorted(self.model.files().items()))
        line = f"; note {len(self.model.typed)} by the user\n".encode()
        self.model.may_set_aside |= bool(self.model.typed) or name == NEW
        self.model.typed.append(line)
        content = content + line if event == "user-appends" else line + content
        return self.machine.save(str(self.root / name), content, in_place=event != "user-saves-by-rename")

    def try_the_lock(self):
        entered = []

        def knock():
            with suppress(Refusal), ledger_lock(self.main, wait=0):
                entered.append(True)

        thread = threading.Thread(target=knock)
        thread.start()
        thread.join()
        assert not entered, "two runs held the lock"
