from itertools import chain

import pytest

from ledger_agents.commit import commit as commit_module
from ledger_agents.commit.swap import Swap
from tests.commit.simulation.machine import Machine
from tests.commit.simulation.run import Schedule, every_step, simulation


@pytest.mark.parametrize(("shape", "can_exchange"), [("new-file", True), ("append", False)])
def test_every_event_at_every_step_of_a_commit(shape, can_exchange):
    with simulation() as running:
        for schedule in every_step(running, Schedule(shape, (), can_exchange), "commit"):
            running.play(schedule)
    assert {"create", "sync", "sync_folder", "remove", "commit"} <= {step for _, step, _ in running.met}


@pytest.mark.parametrize("can_exchange", [True, False])
def test_every_event_at_every_step_of_the_recovery_from_half_a_commit(can_exchange):
    with simulation() as running:
        for schedule in every_step(running, running.half_a_commit("two-files", can_exchange), "recover"):
            running.play(schedule)
    assert ("recover", "exchange" if can_exchange else "link", "power-cut") in running.met


def test_random_schedules():
    with simulation() as running:
        for seed in range(150):
            running.play(Schedule.random(seed))
    assert {kind for kind, _, _ in running.met} == {"commit", "undo", "recover", "rival"}


@pytest.mark.parametrize(
    ("owner", "safeguard", "result"),
    [
        (Machine, "sync", None),
        (Machine, "sync_folder", None),
        (commit_module, "first_change", None),
        (Swap, "displaced_what_was_reviewed", True),
    ],
)
def test_the_simulation_fails_when_a_safeguard_is_taken_out(monkeypatch, owner, safeguard, result):
    monkeypatch.setattr(owner, safeguard, lambda *_: result)
    with pytest.raises(AssertionError), simulation() as running:
        for schedule in chain(every_step(running, Schedule("append", ()), "commit"), map(Schedule.random, range(250))):
            running.play(schedule)
