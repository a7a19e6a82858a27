"""Hypothesis state machines: any order of downloads, decisions and hand edits in a simulated month."""

import re
import sys
from contextlib import contextmanager
from unittest.mock import patch

from hypothesis import Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from ledger_agents.domain.errors import Conflict, NotFound
from ledger_agents.matching.identity.align import Alignment
from ledger_agents.service import approve as decide
from ledger_agents.service import undo as withdraw
from ledger_agents.store import commits
from tests.months.model import books
from tests.months.model.bank import BANK, CARD, DAYS, OPENING, SAVINGS, date_of
from tests.months.model.downloads import FORMATS
from tests.months.model.month import Month
from tests.months.model.person import Person

DAILY = ("TRAM TICKET", "JUNIPER COFFEE")
PICK = st.integers(0, 999)
HABITS = st.fixed_dictionaries(
    {
        "wait": st.sampled_from([3, 0, 0.5, 1, 1.5, 2.5, 5]),
        "account": st.sampled_from([BANK, BANK, BANK, CARD, CARD, SAVINGS]),
        "span": st.sampled_from([4, 7, 1, "only new", "only new", "all", "an earlier week"]),
        "form": st.sampled_from([None] * 10 + list(FORMATS)),
        "holder": st.sampled_from([0, 1]),
        "broken": st.sampled_from([False] * 11 + [True]),
    }
)


def steps(months, each):
    """Shrinking replays whole months, and takes too long. A failure tells its story instead."""
    return settings(max_examples=months, stateful_step_count=each, phases=[Phase.generate], report_multiple_bugs=False)


def _one(choices, pick):
    return choices[pick % len(choices)] if choices else None


class Unattended(RuleBasedStateMachine):
    """Files are handed in with `--apply sure`, and no one looks at the queue."""

    def __init__(self, office):
        super().__init__()
        self.office, self.month = office, None

    @initialize(seed=st.integers(0, 10**6), form=st.sampled_from(FORMATS[:4]), habit=HABITS)
    def begin(self, seed, form, habit):
        self.month, self.form = Month(self.office, seed), form
        self.person = Person(self.month)
        self.download([habit])

    def _make(self, wait, account, span, form, holder, broken):
        bank = self.month.bank
        bank.now = min(bank.now + wait, DAYS + 0.99)
        spans = {"only new": {"only_new": True}, "all": {}, "an earlier week": {"days": 11, "until": bank.now - 4}}
        options = spans.get(span, {"days": span}) | {"holder": holder if account == CARD else None, "broken": broken}
        return self.month.downloads.make(account, form or self.form, **options)

    def _hand_in(self, files, apply="sure"):
        if files := [each for each in dict.fromkeys(files) if each]:
            self.month.hand_in(files, apply)

    @rule(habits=st.lists(HABITS, min_size=1, max_size=3))
    def download(self, habits):
        """Each file has a run of its own."""
        for habit in habits:
            self._hand_in([self._make(**habit)])
            self.promises_hold()

    @rule(habits=st.lists(HABITS, min_size=2, max_size=3), apply=st.sampled_from(["sure", "sure", "none"]))
    def download_several_for_one_run(self, habits, apply):
        self._hand_in([self._make(**habit) for habit in habits], apply)

    @rule(older=HABITS, newer=HABITS)
    def hand_in_out_of_order(self, older, newer):
        for each in reversed([self._make(**older), self._make(**newer | {"account": older["account"]})]):
            self._hand_in([each])
            self.promises_hold()

    @rule(pick=PICK)
    def hand_in_again(self, pick):
        self._hand_in([_one(self.month.downloads.files, pick)])

    @rule()
    def delete_the_database(self):
        self.month.delete_the_database()

    @rule(pick=PICK, days_early=st.integers(0, 3))
    def type_in(self, pick, days_early):
        """A purchase or a transfer that the books do not have yet, typed from its receipt."""
        month = self.month
        booked = {each for posting in month.postings for each in month.behind(posting)}
        near = [each for each in month.bank.movements if abs(each.versions[0].time - month.bank.now) < 5]
        near = [each for each in near if each.account != SAVINGS and each.fate != "vanishes" and each not in booked]
        if movement := _one([each for each in near if each.shop not in DAILY], pick):
            first = movement.versions[0]
            entry = (
                f'{date_of(max(first.time - days_early, 0))} * "{movement.shop.title()}" ""\n'
                f"  {movement.account}  {first.amount} USD\n  {books.ACCOUNT_OF[movement.shop]}\n"
            )
            month.story.append(f"type in {entry!r}")
            month.rewrite(f"{month.text}\n{entry}")

    @invariant()
    def promises_hold(self):
        self.month.check_books()


class Attended(Unattended):
    """People also decide, change their minds and edit the ledger. In the end they settle all that waits."""

    def __init__(self, office):
        super().__init__(office)
        self.rejected_on_a_whim = []

    @invariant()
    def promises_hold(self):
        self.month.check_books()
        self.month.check_nothing_is_lost()
        self.month.check_reconciled()

    @rule(pick=PICK)
    def settle_one(self, pick):
        if proposal := _one(self.person.open_lines(), pick):
            self.person.settle(proposal)

    @rule()
    def settle_all(self):
        self.person.settle_all()

    @rule(pick=PICK)
    def answer_wrongly_and_take_it_back(self, pick):
        if proposal := _one([each for each in self.person.open_lines() if each.question], pick):
            before = {each.id for each in self.person.open_lines()}
            (wrong,) = set(proposal.question.answers) - {self.person.true_answer(proposal)}
            self.person.answer(proposal, wrong)
            self._reopen([proposal.id])
            assert {each.id for each in self.person.open_lines()} == before, "Reopening did not restore the queue"

    @rule(pick=PICK)
    def reject(self, pick):
        if proposal := _one(self.person.open_lines(), pick):
            self.person.reject(proposal)
            self.rejected_on_a_whim.append(proposal.id)

    @precondition(lambda self: self.rejected_on_a_whim)
    @rule()
    def reopen(self):
        self._reopen([p.id for p in self.month.proposals("rejected") if p.id in self.rejected_on_a_whim])
        self.rejected_on_a_whim = []

    def _reopen(self, ids):
        if ids:
            self.month.story.append("reopen")
            fileless = self.month.rejected_without_statement(ids)
            decide.reopen(self.month.ledger, ids, "ann")
            self.month.owed -= fileless

    @rule(pick=PICK, everything=st.booleans())
    def discard(self, pick, everything):
        if proposal := _one(self.office.waiting(), pick):
            self.month.story.append(f"discard {'everything' if everything else f'the run of {proposal.lines}'}")
            withdraw.discard(self.month.ledger, None if everything else proposal.run, "ann")
            self.month.write_off()

    @rule(pick=st.none() | PICK)
    def undo(self, pick):
        month, before = self.month, self.month.text
        standing = [c for c in commits.history(month.ledger.store, month.ledger.main) if not (c.undoes or c.undone_by)]
        commit = None if pick is None else _one(standing, pick)
        month.story.append(f"undo {commit.summary if commit else 'the latest commit'}")
        try:
            withdraw.undo(month.ledger, commit and commit.id, "ann")
        except (Conflict, NotFound) as refusal:
            month.story.append(f"refused: {refusal}")
            assert month.text == before, "A refused undo changed the ledger"

    @rule(pick=PICK, how=st.sampled_from(["delete", "change the account of", "move"]))
    def edit_by_hand(self, pick, how):
        month = self.month
        if posting := _one(month.postings, pick):
            month.story.append(f"{how} {posting}")
            rest, entry = books.cut_out(month.text, posting.line)
            if how == "delete":
                month.rewrite(rest)
                month.write_off()
            elif how == "move":
                month.rewrite(f"{rest}\n{entry}")
            else:
                month.rewrite(month.text.replace(entry, re.sub(r"Expenses:\w+", "Expenses:Other", entry), 1))

    def finish(self):
        """The month's whole statements come, and a truthful person settles all that waits."""
        self.reopen()
        self.month.bank.now = DAYS + 6.99
        parts = [(account, holder) for account in OPENING for holder in ((0, 1) if account == CARD else (None,))]
        files = [self.month.downloads.make(account, self.form, holder=holder) for account, holder in parts]
        self._hand_in(files)
        self.promises_hold()
        self.person.settle_all()
        self.promises_hold()
        self.month.check_last_word(list(filter(None, files)))

    def teardown(self):
        if self.month:
            try:
                if not sys.exception():
                    self.finish()
            finally:
                note("\n".join(self.month.story))


class Erring(Unattended):
    """For use with `erring_reconciler`.

    The reviewer believes a new id on the day where two downloads meet, since a cut between twins looks exactly so.
    A bank that renumbers is therefore excused where one look on a file's first or last day is all that it repeats.
    """

    def _hand_in(self, files, apply="sure"):
        month, seen = self.month, set(self.month.handed_in)
        for file in (each for each in files if each and each.name.endswith(".ofx")):
            others = [f for f in month.downloads.files if f is not file and f.name.endswith(".ofx")]
            renumbered = {r.movement for f in others if "renumbered" in f.name + file.name for r in f.rows}
            known = seen | {row.movement for each in files if each and each is not file for row in each.rows}
            again = [row for row in file.rows if row.movement in known & renumbered]
            edges = {row.date for row in again if row.date in (file.rows[0].date, file.rows[-1].date)}
            if len({(row.date, row.amount, row.text) for row in again}) <= len(edges):
                month.may_repeat |= {row.movement for row in again if row.movement.shop in DAILY}
        super()._hand_in(files, apply)


@contextmanager
def erring_reconciler():
    """The reconciler sees no marks and no overlaps, so it calls every seen line new."""
    with (
        patch("ledger_agents.matching.deduplicate.cleared_lines", lambda *_: []),
        patch("ledger_agents.matching.identity.identify.align", lambda *_, **__: Alignment()),
    ):
        yield


def without_the_proof():
    return patch("ledger_agents.agents.proving.holds", lambda *_: {})
