"""The facts, plans and reviews that messages carry. They are frozen, because AutoGen shares messages by reference."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from ledger_agents.agents.former_bytes import PastFiles
from ledger_agents.domain.books import Books
from ledger_agents.domain.dependencies import in_booking_order
from ledger_agents.domain.draft import Basis, Draft
from ledger_agents.domain.findings import Finding, verdict_of
from ledger_agents.domain.proposal import Answer, Proposal
from ledger_agents.domain.record import digest
from ledger_agents.domain.review_pass import ReviewPass
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Period, Statement
from ledger_agents.domain.waiting_text import with_waiting_entries
from ledger_agents.ledger.source_text import LedgerText
from ledger_agents.matching.deduplicate import Decided, StatementLines, deduplicate
from ledger_agents.rules_file.load import RulesFile
from ledger_agents.statements.read import Reading

Findings = Mapping[str, Sequence[Finding]]
"""By proposal id."""


@dataclass(frozen=True)
class Backlog:
    """The statements and proposals that earlier runs left, with people's decisions about them."""

    statements: Sequence[Statement] = ()  # those with lines that still wait
    rejected: Sequence[Proposal] = ()
    edited: Sequence[Proposal] = ()
    waiting: Sequence[Proposal] = ()
    answers: Mapping[str, Answer] = field(default_factory=dict)  # by the question's key
    stored_near: Callable[[Sequence[Statement]], Sequence[Statement]] = lambda _: ()  # statements of the same days
    texts: Sequence[Proposal] = ()  # proposed text that can still be approved, with its holds as its findings
    written_keys: Callable[[Period], Collection[str]] = lambda _: ()  # of the lines of those days

    def deduplicate(self, statements: Sequence[Statement], books: Books) -> StatementLines:
        decided = Decided(
            [line for proposal in self.rejected for line in proposal.own_lines],
            {line.key for proposal in self.waiting for line in proposal.own_lines},
            self.answers,
            {proposal.id for proposal in self.rejected},
            self.written_keys,
        )
        return deduplicate(statements, books, decided, self.stored_near(statements))


@dataclass(frozen=True)
class Facts:
    """The ledger, the rules and the statements, as the reader found them."""

    text: LedgerText
    rules_file: RulesFile
    statement_lines: StatementLines = field(default_factory=StatementLines)  # the backlog's, then the new ones
    new_statements: int = 0
    backlog: Backlog = Backlog()
    skipped: Mapping[str, int] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    readings: Sequence[Reading] = ()  # of the request's files, for the service to keep after the chat
    imported: Sequence[Proposal] = ()  # what importers returned beside bank lines

    @property
    def books(self) -> Books:
        return self.text.books

    @cached_property
    def typed_books(self) -> Books:
        """The books as they would be with all waiting text written."""
        return with_waiting_entries(self.books, self.backlog.texts)

    @property
    def rules(self) -> Rules:
        return self.rules_file.rules

    @property
    def basis(self) -> Basis:
        return Basis({**self.books.hashes, self.rules_file.path: self.rules_file.hash}, self.books.options.includes)

    @property
    def handed_in(self) -> Sequence[Statement]:
        """The statements that came with this request."""
        return self.statement_lines.statements[len(self.statement_lines.statements) - self.new_statements :]


def state_of(ledger_digest: str, rules_file: RulesFile) -> str:
    """Returns a digest of the ledger and the rules. A plan holds while this digest stays the same."""
    return digest([ledger_digest, rules_file.hash])


@dataclass(frozen=True)
class Plan:
    """The proposals that the chat is working on, with what earlier rounds decided about them."""

    facts: Facts
    proposals: Sequence[Proposal]
    flag_guesses: bool = False  # no person will look at the accounts that are guesses
    approved: Mapping[str, frozenset[str]] | None = None  # to be written: each id, with the holds that were accepted
    preview: bool = False  # the chat ends at the draft
    undoes: str | None = None
    withdraws: str = ""  # the summary of a commit that takes statements back
    withdrawn_commits: Sequence[str] = ()  # those that wrote the statements, newest first
    past_files: PastFiles | None = None  # for a withdrawal
    earlier_states: frozenset[str] = frozenset()  # digests of the ledger as that commit's run found it
    given_up: Findings = field(default_factory=dict)
    avoided: Mapping[str, frozenset[str]] = field(default_factory=dict)  # accounts that the reviewer turned down
    assertions: bool = True
    unasserted: frozenset[tuple[str, str]] = frozenset()  # accounts and currencies whose statements are not proved
    round: int = 1
    notes: Sequence[str] = ()

    @cached_property
    def live(self) -> list[Proposal]:
        """The proposals that have not been given up."""
        return [proposal for proposal in self.proposals if proposal.id not in self.given_up]

    @cached_property
    def to_write(self) -> list[Proposal]:
        """The live proposals that have an account, in the form in which they would be written."""
        ordered = in_booking_order(self._in_banks_order())
        return [self._as_written(proposal) for proposal in ordered if not proposal.needs_account]

    def _in_banks_order(self) -> list[Proposal]:
        """Returns the live proposals as the statements list their lines, so that a day's entries keep that order."""
        statements = sorted(self.facts.statement_lines.statements, key=lambda statement: statement.order)
        places = {line.key: (s, row) for s, each in enumerate(statements) for row, line in enumerate(each.lines)}
        return sorted(self.live, key=lambda p: places.get(p.lines[0].key, (0, 0)) if p.lines else (-1, 0))

    def _as_written(self, proposal: Proposal) -> Proposal:
        is_guess = proposal.is_guess
        entry = proposal.new_entry
        return proposal.with_entry(entry.replace(flag="!")) if self.flag_guesses and is_guess and entry else proposal

    def stops(self, proposal_id: str, findings: Sequence[Finding]) -> bool:
        """Whether the findings stop the proposal: a block does, and so does a hold that its approver did not see."""
        if self.approved is None:
            return verdict_of(findings) == "block"
        return any(f.verdict == "block" or f.rule not in self.approved[proposal_id] for f in findings)


class Review(Struct, frozen=True):
    """The reviewer's final findings on a plan, with the draft and the books after its trial load."""

    plan: Plan
    findings: Findings
    draft: Draft
    review_pass: ReviewPass
    after: Books
