"""The reader agent, which reads files and states facts. It changes nothing."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from ledger_agents.agents.base import Agent, Log, Message
from ledger_agents.agents.edit import EditOrder
from ledger_agents.agents.imported_lots import with_lots_booked
from ledger_agents.agents.imported_others import other_entries, with_twins_told_apart
from ledger_agents.agents.messages import EditRead, Found, HistoryFound, Planned, WantHistory
from ledger_agents.agents.requests import Approve, Preview, Propose, Reconcile, TryEdit, Undo, Withdraw
from ledger_agents.agents.transcript import about_errors, listed, proposals_detail
from ledger_agents.agents.work import Backlog, Facts, Plan, state_of
from ledger_agents.categories.llm.search import search_history
from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import Refusal, Stale
from ledger_agents.domain.plural import counted
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.record import sha256, short_id
from ledger_agents.domain.statement import Relation, Source, Statement
from ledger_agents.domain.waiting_text import together
from ledger_agents.ledger.entry_text import parse_edit
from ledger_agents.ledger.parse_proposal import parse_proposal
from ledger_agents.ledger.session import LedgerSession
from ledger_agents.reconciliation.take_back import take_back
from ledger_agents.rules_file.load import load_rules
from ledger_agents.statements.read import Reading

Read = Callable[[Sequence[Source], Books], Sequence[Reading]]
_RELATIONS: dict[Relation, str] = {
    "first": "",
    "continues": "; it repeats no earlier line",
    "overlaps": "; it overlaps earlier lines",
    "corrects": "; it corrects earlier lines",
    "separate": "; it is another part of the account than the earlier lines of its days",
}


class Reader(Agent):
    """Reads the ledger, its rules and the statements."""

    def __init__(self, log: Log, session: LedgerSession, read: Read) -> None:
        super().__init__("reader", log)
        self._session, self._read = session, read

    async def reply(self, message: Message) -> Message:
        if isinstance(message, WantHistory):
            entries = search_history(message.plan.facts.books, message.searches)
            said = f"Found {counted(len(entries), 'past entry', 'past entries')}."
            return HistoryFound(said=said, plan=message.plan, entries=entries)
        rules_file = load_rules(self._session.main)
        facts = Facts(self._session.text(), rules_file)
        match message:
            case Reconcile():
                return self._statements(message, facts)
            case TryEdit():
                order = self._parsed(message.edit, message.proposal, facts)
                return EditRead(said="Read the text.", facts=facts, proposal=message.proposal, edit=order)
            case Propose():
                return self._proposed_text(message.text, facts)
            case Approve():
                if message.planned_for not in (None, state_of(facts.books.digest, rules_file)):
                    raise Stale("stale", "The ledger or its rules changed during the approval.")
                facts = _with_statements(facts, message.backlog, message.backlog.statements)
                plan = Plan(facts, message.proposals, message.flag_guesses, message.approved)
            case Preview():
                plan = _preview_plan(message, facts)
            case Undo():
                plan = Plan(facts, (), approved={}, undoes=message.commit, earlier_states=message.earlier_states)
            case Withdraw():
                plan = _withdrawal_plan(message, facts)
            case _:
                raise TypeError(type(message))
        return Planned(said=_about_ledger(facts), hashes=_hashes(facts), plan=plan)

    def _statements(self, request: Reconcile, facts: Facts) -> Found:
        try:
            readings = self._read(request.sources, facts.books)
        except Refusal as refusal:
            if refusal.code == "unknown-account" and (errors := about_errors(self._session.books())):
                refusal.message += f" {errors}"  # they may hide its `open`
            raise
        new = [statement for reading in readings for statement in reading.statements]
        # A file that is handed in again replaces its earlier reading, which may have had the wrong account or sign.
        again = {statement.source for statement in new}
        earlier = [statement for statement in request.backlog.statements if statement.source not in again]
        facts = replace(
            _with_statements(facts, request.backlog, [*earlier, *new]),
            new_statements=len(new),
            skipped=sum((Counter(reading.skipped) for reading in readings), Counter()),
            warnings=[warning for reading in readings for warning in reading.warnings],
            readings=readings,
        )
        parse = partial(parse_proposal, text=facts.text, load_over=self._session.load_over)
        found = with_lots_booked(with_twins_told_apart(facts.statement_lines), parse)
        facts = replace(facts, statement_lines=found, imported=other_entries(found.statements, facts.books, parse))
        summary = f"{counted(len(found.lines), 'bank line')}, of which {len(found.known):,} cleared earlier."
        files = {source.name: sha256(source.data) for source in request.sources}
        if edit := request.edit:
            edit = self._parsed(edit, next(p for p in request.backlog.waiting if p.id == edit.proposal), facts)
        return Found(
            said=listed(
                summary,
                [_about_ledger(facts), *_about(facts.handed_in), *_about(earlier, " that wait"), *facts.warnings],
            ),
            hashes=files | _hashes(facts),
            facts=facts,
            flag_guesses=request.flag_guesses,
            edit=edit,
        )

    def _parsed(self, order: EditOrder, proposal: Proposal, facts: Facts) -> EditOrder:
        if order.edit.text is None:
            return order
        return replace(order, typed=parse_edit(order.edit.text, proposal, facts.text, self._session))

    def _proposed_text(self, text: str, facts: Facts) -> Planned:
        changes, findings = parse_proposal(text, facts.text, self._session.load_over)
        # The same text is one proposal while the books stay the same.
        name = short_id([text.encode(errors="replace"), facts.books.digest])
        proposal = Proposal(name, "text", (), changes, "Proposed as Beancount text", findings=findings)
        return Planned(
            said=listed(f"The text holds {counted(len(changes), 'entry', 'entries')}.", [_about_ledger(facts)]),
            detail=proposals_detail([proposal]),
            hashes=_hashes(facts),
            plan=Plan(facts, [proposal]),
        )


def _withdrawal_plan(request: Withdraw, facts: Facts) -> Plan:
    changes = take_back(request.written, facts.books, facts.rules).changes
    proposal = Proposal("withdrawal", "remove", (), tuple(changes), request.said)
    return Plan(
        facts,
        [proposal],
        approved={proposal.id: frozenset()},
        withdraws=request.said.removesuffix("."),
        withdrawn_commits=request.commits,
        past_files=request.past_files,
        earlier_states=request.earlier_states,
        assertions=False,
    )


def _preview_plan(request: Preview, facts: Facts) -> Plan:
    """Returns a plan of the one proposal, joined with the waiting text that approving it would write too."""
    proposal, backlog = request.proposal, request.backlog
    facts = _with_statements(facts, backlog, () if proposal.is_text else backlog.statements)
    return Plan(facts, [together(proposal, facts.books, backlog.texts)], preview=True)


def _with_statements(facts: Facts, backlog: Backlog, statements: Sequence[Statement]) -> Facts:
    return replace(facts, backlog=backlog, statement_lines=backlog.deduplicate(statements, facts.books))


def _about(statements: Iterable[Statement], which: str = "") -> list[str]:
    return [
        f"{s.file}: {counted(len(s.lines), 'line')} for {s.account}{which or _RELATIONS[s.relation]}"
        for s in statements
    ]


def _about_ledger(facts: Facts) -> str:
    books = facts.books
    return (
        f"The ledger has {counted(len(books.transactions), 'transaction')} and "
        f"{counted(len(books.accounts), 'account')} in {counted(len(books.files), 'file')}."
    )


def _hashes(facts: Facts) -> dict[str, str]:
    return {"ledger": facts.books.digest, "rules": facts.rules_file.hash or "defaults"}
