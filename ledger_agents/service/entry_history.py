"""Tells an entry's history from the audit log alone: its bank line, reasons, verdict, edits and approver."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct
from pydantic import BaseModel, Field

from ledger_agents.domain.findings import Finding, Verdict, verdict_of
from ledger_agents.domain.search_terms import Term, has_all
from ledger_agents.store import audit_search
from ledger_agents.store.audit import Turn
from ledger_agents.store.database import Store

Outcome = Literal["proposed", "written", "left out", "rejected", "discarded", "withdrawn", "undone"]
_VERDICTS = ("verdicts", "cleared")
_OUTCOMES: dict[str, Outcome] = {
    "reject": "rejected",
    "reopen": "proposed",
    "discard": "discarded",
}
_T = TypeVar("_T")


class Step(BaseModel):
    """A row of the audit log, as far as it concerns one entry."""

    seq: int
    at: str
    run: str
    kind: str
    who: str = Field(description="The person, or the agent.")
    said: str
    changed: bool = Field(description="The row was changed after it was written, and proves nothing.")


class EntryHistory(BaseModel):
    ledger: str
    proposal: str
    lines: list[str] = Field(description="Each bank line's account, date, amount and text.")
    entries: list[str]
    postings: list[str] = Field(description="With their amounts, once the entry is approved.")
    files: list[str]
    proposers: list[str]
    reason: str
    verdict: Verdict | None
    findings: list[Finding]
    outcome: Outcome
    decided: Step | None = Field(description="The approval, rejection or other decision behind the outcome.")
    commit: str | None
    steps: list[Step]
    warning: str | None = Field(default=None, description="Why these rows cannot be trusted, if they cannot.")


class _Logged(msgspec.Struct):
    """A proposal as a plan or an approval has it in its row."""

    id: str
    lines: list[str]
    entries: list[str]
    accounts: list[str]
    reason: str
    postings: list[str] = []
    files: list[str] = []
    proposers: list[str] = []

    def __str__(self) -> str:
        return " ".join([self.id, *self.lines, *self.entries, *(self.postings or self.accounts)])


def _read(value: object, kind: type[_T]) -> _T | None:
    """Returns a part of a row's detail, or None if the part has another shape, as a changed row's may."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return None


def _logged(turn: Turn) -> list[_Logged]:
    return _read(turn.detail.get("proposals"), list[_Logged]) or []


def find(store: Store, terms: list[Term], ledgers: Sequence[str] | None, limit: int) -> list[EntryHistory]:
    """Returns the histories of the most recently mentioned entries that have all the terms."""
    found: dict[tuple[str, str], None] = {}
    for turn in audit_search.search(store, terms, ledgers=ledgers):
        found |= {(turn.ledger, each.id): None for each in reversed(_logged(turn)) if has_all(terms, str(each))}
        if len(found) >= limit:
            break
    wanted = [*found][:limit]
    by_ledger = {ledger: [name for main, name in wanted if main == ledger] for ledger, _ in wanted}
    return [history for ledger, names in by_ledger.items() for history in histories(store, ledger, names)]


def histories(store: Store, ledger: str, proposals: Sequence[str]) -> list[EntryHistory]:
    """Returns the history of each proposal that the ledger's log knows."""
    told = {name: _Teller(name) for name in proposals}
    for turn in audit_search.about(store, ledger, proposals):
        logged = {each.id: each for each in _logged(turn)}
        unchanged = set(_read(turn.detail.get("unchanged"), list[str]) or ())  # an earlier row describes them
        for name, teller in told.items():
            teller.take(turn, teller.logged if name in unchanged else logged.get(name))
    of_run = cache(partial(audit_search.of_kinds, store, kinds=("found", *_VERDICTS)))
    return [teller.history(ledger, of_run) for teller in told.values() if teller.logged]


class _Teller(Struct):
    """Follows one proposal through the rows, oldest first."""

    name: str
    logged: _Logged | None = None
    outcome: Outcome = "proposed"
    first: Turn | None = None  # the first plan
    judged: Turn | None = None  # the last plan or approval; the reviewer's next verdict is the one that counts
    approval: Step | None = None
    decided: Step | None = None
    commit: str | None = None
    steps: list[Step] = []

    def take(self, turn: Turn, logged: _Logged | None) -> None:
        detail = turn.detail
        if turn.kind == "approve":
            self._take_approval(turn, logged)
        elif logged:
            self._take_plan(turn, logged)
        elif turn.kind == "commit" and self.commit and detail.get("undoes") == self.commit:
            self._decide("undone", self._step(turn, turn.actor, f"Undoes commit {self.commit}."))
        elif self.name not in (detail.get("proposal"), *(_read(detail.get("proposals"), list[str]) or ())):
            return
        elif turn.kind == "commit":
            step = self._step(turn, "writer", f"Writes it as commit {detail.get('commit')}.")
            self._decide("written", self.approval or step, str(detail.get("commit")))
        elif turn.kind == "edit":
            edits = "; ".join(_edits(detail.get("edit")))
            self._step(turn, turn.actor, f"Edits it: {edits}." if edits else "Edits it.")
        elif turn.kind == "withdrawn":
            self._decide("withdrawn", self._step(turn, turn.actor, "Withdraws its statement."))
        elif turn.kind in _OUTCOMES:
            said = f"{turn.kind.title()}s it." + (f" {turn.given}" if turn.given else "")
            step = self._step(turn, turn.actor, said)
            self._decide(_OUTCOMES[turn.kind], None if turn.kind == "reopen" else step)
        else:
            self._step(turn, turn.actor if turn.agent == "person" else turn.agent, turn.said)

    def _take_plan(self, turn: Turn, logged: _Logged) -> None:
        was = self.logged
        if turn.changed or not was or (was.entries, was.accounts) != (logged.entries, logged.accounts):
            accounts = f" with {', '.join(logged.accounts)}" if logged.accounts else ""
            self._step(
                turn, turn.agent, f"Proposes {'; '.join(logged.entries) or 'no entry'}{accounts}. {logged.reason}"
            )
        self.logged, self.first, self.judged = logged, self.first or turn, turn
        if self.outcome in ("written", "discarded", "withdrawn", "left out"):  # it waits again
            self._decide("proposed", None)

    def _take_approval(self, turn: Turn, logged: _Logged | None) -> None:
        holds = (_read(turn.detail.get("approved"), dict[str, list[str]]) or {}).get(self.name)
        if holds is None:
            return
        self.approval = self._step(turn, turn.actor, "Approves it" + "".join(f", accepting {h}" for h in holds) + ".")
        self.logged, self.judged = logged or self.logged, turn
        if self.logged and self.logged.lines and not self.logged.entries:
            self._decide("left out", self.approval)

    def _decide(self, outcome: Outcome, step: Step | None, commit: str | None = None) -> None:
        self.outcome, self.decided, self.commit = outcome, step, commit

    def _step(self, turn: Turn, who: str, said: str) -> Step:
        fields = {name: getattr(turn, name) for name in ("seq", "at", "run", "kind", "changed")}
        self.steps.append(Step(**fields, who=who, said=said))
        return self.steps[-1]

    def history(self, ledger: str, of_run: Callable[[str], list[Turn]]) -> EntryHistory:
        assert self.logged and self.judged
        logged, first = self.logged, self.first or self.judged
        files = []
        for read in [turn for turn in of_run(first.run) if turn.kind == "found"][:1]:
            files = [name for name in read.hashes if name not in ("ledger", "rules")]
            self._step(read, read.actor, f"Hands in {', '.join(files) or 'no new file'}.")
        verdict, findings = None, []
        for review in [t for t in of_run(self.judged.run) if t.kind in _VERDICTS and t.seq > self.judged.seq][:1]:
            findings = (_read(review.detail.get("findings"), dict[str, list[Finding]]) or {}).get(self.name, [])
            verdict = verdict_of(findings)
            self._step(review, "reviewer", " ".join([f"Verdict: {verdict}.", *(each.message for each in findings)]))
        return EntryHistory(
            ledger=ledger,
            proposal=self.name,
            lines=logged.lines,
            entries=logged.entries,
            postings=logged.postings or logged.accounts,
            files=logged.files or files,
            proposers=logged.proposers or [first.actor],
            reason=logged.reason,
            verdict=verdict,
            findings=findings,
            outcome=self.outcome,
            decided=self.decided,
            commit=self.commit,
            steps=sorted(self.steps, key=lambda step: step.seq),
        )


def _edits(edit: object) -> Iterator[str]:
    """Yields each field that an edit changes, in words, such as "account Expenses:Rent"."""
    for name, value in (_read(edit, dict[str, Any]) or {}).items():
        if value is not None and value is not False:  # the terminal logs the options that were not given too
            yield name.replace("_", " ") + ("" if value is True else f" {_in_words(value)}")


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(f"{name} {_in_words(each)}" for name, each in value.items() if each is not None)
    return ", ".join(map(_in_words, value)) if isinstance(value, list) else str(value)
