"""Overlapping statements as distinct lines, each sorted out as known, rejected, corrected or open."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.proposal import Answer, LineQuestion, Proposal
from ledger_agents.domain.statement import Line, Period, Statement
from ledger_agents.domain.statement import period_of as period_of
from ledger_agents.matching.identity.cleared_lines import cleared_lines
from ledger_agents.matching.identity.identify import find_in_other_marks, identify
from ledger_agents.matching.identity.page_files import with_complete_pages
from ledger_agents.matching.identity.questions import consequences
from ledger_agents.matching.identity.seen_lines import SeenLines, wording
from ledger_agents.matching.uncleared import cleared_before

DAYS_OF_HABITS = 120  # before the statements; their marks show which lines recur, and what a correction refers to
DAYS_AFTER = 31
AccountCurrency = tuple[str, str]  # an account and a currency


class ChangedLine(Struct, frozen=True):
    """A line that the bank has corrected or taken back."""

    copies: tuple[Line, ...]  # each way in which it was listed
    now: Line | None  # None if it was taken back
    until: dt.date  # the last day of the latest statement that speaks of it


@dataclass(frozen=True)
class StatementLines:
    statements: tuple[Statement, ...] = ()  # as given, each row with the key of the distinct line that it is
    lines: tuple[Line, ...] = ()  # each distinct line once, by account and date
    known: frozenset[str] = frozenset()  # keys of the lines that the ledger has cleared, or the bank took back
    rejected: frozenset[str] = frozenset()
    open: tuple[Line, ...] = ()  # those that are to be matched or booked
    corrections: tuple[Proposal, ...] = ()  # for the others: probable repeats, and lines that the bank changed
    questions: Mapping[str, LineQuestion] = field(default_factory=dict)  # on open lines, by key
    withdrawn: frozenset[str] = frozenset()
    answered: frozenset[str] = frozenset()  # a person has said which lines these are
    added_words: frozenset[str] = frozenset()  # by the statements' format, to the texts that the ledger knows
    earlier: tuple[Statement, ...] = ()  # stored statements of about the same days, which were evidence
    to_store: tuple[Statement, ...] = ()  # `statements`, without what people's answers have changed
    changed: tuple[ChangedLine, ...] = ()

    @cached_property
    def by_account(self) -> dict[AccountCurrency, list[Statement]]:
        """The statements that cover some period, for each account and currency, oldest first."""
        by_account = defaultdict(list)
        for statement in sorted(filter(_is_dated, self.statements), key=lambda s: (*_pocket(s), period_of(s), s.order)):
            by_account[_pocket(statement)].append(statement)
        return dict(by_account)

    def lines_of(self, account_currency: AccountCurrency) -> list[Line]:
        return [line for line in self.lines if (line.account, line.currency) == account_currency]


class Decided(Struct, frozen=True):
    """What people have decided about lines so far."""

    rejected: Sequence[Line] = ()
    waiting: Collection[str] = ()  # keys
    answers: Mapping[str, Answer] = {}  # by the question's key
    dismissed: Collection[str] = ()  # the ids of rejected proposals
    written_keys: Callable[[Period], Collection[str]] = lambda _: ()  # of the lines of those days


def deduplicate(
    statements: Sequence[Statement], books: Books, decided: Decided | None = None, earlier: Sequence[Statement] = ()
) -> StatementLines:
    """Statements whose rows have no keys yet are identified here, unless one of the `earlier` is the same reading."""
    decided = decided or Decided()
    stored = {_reading(each): each for each in _not_replaced(earlier, statements) if each.source}
    given = [_as_stored(each, stored.pop(_reading(each), None)) if _is_new(each) else each for each in statements]
    sources = {each.source for each in given} - {""}
    earlier = [each for each in earlier if each.source not in sources]
    positions: dict[AccountCurrency, list[int]] = defaultdict(list)
    for position, statement in enumerate(given):
        if _is_dated(statement):
            positions[_pocket(statement)].append(position)
    keyed = list(given)
    result = _Result()
    for account_currency, its in sorted(positions.items()):
        identified, seen = _merge(
            [given[i] for i in its], [s for s in earlier if _pocket(s) == account_currency], books, decided
        )
        lines = result.add(seen, identified, books, decided)
        for position, statement in zip(its, identified, strict=True):
            given[position] = statement
            rows = ((row, lines[seen[row.key].key]) for row in statement.lines)
            keyed[position] = statement.replace(lines=tuple(row.replace(key=x.key, copies=x.copies) for row, x in rows))
    whole = with_complete_pages([*keyed, *earlier])
    return result.finished(whole[: len(keyed)], given, whole[len(keyed) :])


def _merge(
    active: list[Statement], earlier: list[Statement], books: Books, decided: Decided
) -> tuple[list[Statement], SeenLines]:
    """Merges the statements of one account and currency. Gives the active ones back with their keys."""
    account_currency = _pocket(active[0])
    seen = SeenLines(*account_currency, decided.answers)
    stored = [(s, False) for s in earlier] + [(s, True) for s in active if not _is_new(s)]
    for statement, is_active in sorted(stored, key=lambda each: (each[0].order, period_of(each[0])[::-1])):
        seen.add_statement(statement, active=is_active)
    periods = [period_of(statement) for statement in active]
    first, last = shifted(min(periods)[0], -DAYS_OF_HABITS), shifted(max(end for _, end in periods), DAYS_AFTER)
    rejected = (line for line in decided.rejected if (line.account, line.currency) == account_currency)
    seen.add_rejected(line for line in rejected if first <= line.date <= last)
    reported = [row for statement in active for row in statement.lines]
    seen.add_marks(
        cleared_lines(books, *account_currency, (first, last), reported), decided.waiting, decided.written_keys
    )
    seen.note_discarded_removals(_dropped_keys(active), decided.dismissed)
    for statement in active:
        if statement.lines and not _is_new(statement):
            find_in_other_marks(statement, seen)
    order = max((statement.order for statement, _ in stored), default=0)
    identified = list(active)
    for position in sorted((i for i, s in enumerate(active) if _is_new(s)), key=lambda i: _canonical(active[i])):
        order += 1
        identified[position] = identify(active[position], seen, books, order)
        seen.add_statement(identified[position], active=True)
    return identified, seen


class _Result(Struct):
    lines: list[Line] = []
    known: set[str] = set()
    rejected: set[str] = set()
    withdrawn: set[str] = set()
    answered: set[str] = set()
    added_words: set[str] = set()
    changed: list[ChangedLine] = []
    corrections: list[Proposal] = []
    questions: dict[str, LineQuestion] = {}

    def add(self, seen: SeenLines, statements: Sequence[Statement], books: Books, decided: Decided) -> dict[str, Line]:
        """Sorts out one account's lines, and gives those of this run by their keys."""
        since = cleared_before(books, seen.account)
        found = consequences(seen, _dropped_keys(statements), decided.dismissed)
        corrections = [proposal for proposal in found.proposals if proposal.lines[0].date >= since]
        corrected = {proposal.lines[0].key for proposal in corrections if proposal.is_amendment}
        active = [each for each in seen.lines if each.is_active]
        for each in active:
            if (each.cleared or each.is_withdrawn or each.line.date < since) and each.key not in corrected:
                self.known.add(each.key)
            elif each.is_rejected and not each.cleared:
                self.rejected.add(each.key)
        lines = {each.key: each.as_line() for each in active}
        self.lines += lines.values()
        self.withdrawn |= {each.key for each in seen.lines if each.is_withdrawn}
        self.answered |= {each.key for each in seen.lines if each.is_answered}
        self.changed += [
            ChangedLine(tuple(each.copies.values()), None if each.is_withdrawn else each.line, each.listed_until)
            for each in seen.lines
            if each.listed_until and each.was_changed
        ]
        self.added_words |= seen.added_words()
        self.corrections += corrections
        self.questions |= found.questions
        return lines

    def finished(self, keyed: list[Statement], stored: list[Statement], earlier: Sequence[Statement]) -> StatementLines:
        lines = sorted(self.lines, key=lambda x: (x.account, x.date, x.currency, x.description, x.amount, x.key))
        settled = self.known | self.rejected | {proposal.lines[0].key for proposal in self.corrections}
        return StatementLines(
            tuple(keyed),
            tuple(lines),
            frozenset(self.known),
            frozenset(self.rejected),
            tuple(line for line in lines if line.key not in settled),
            tuple(self.corrections),
            self.questions,
            frozenset(self.withdrawn),
            frozenset(self.answered),
            frozenset(self.added_words),
            tuple(earlier),
            tuple(stored),
            tuple(self.changed),
        )


def _dropped_keys(statements: Sequence[Statement]) -> set[str]:
    return {doubt.key for statement in statements for doubt in statement.dropped}


def _pocket(statement: Statement) -> AccountCurrency:
    return statement.account, statement.currency


def _is_dated(statement: Statement) -> bool:
    return bool(statement.lines or statement.end or statement.closing_date)


def _is_new(statement: Statement) -> bool:
    return not statement.order and not any(row.key for row in statement.lines[:1])


def _reading(statement: Statement) -> Hashable:
    return statement.source, *_pocket(statement), period_of(statement), tuple(map(wording, statement.lines))


def _not_replaced(stored: Sequence[Statement], given: Sequence[Statement]) -> list[Statement]:
    """The stored statements whose files no other file was saved over. Bytes that return are the latest word again."""
    in_place = sorted((each for each in (*stored, *given) if each.in_place and each.order), key=lambda each: each.order)
    latest = {(each.file, _pocket(each)): each.source for each in in_place}
    return [each for each in stored if latest.get((each.file, _pocket(each)), each.source) == each.source]


def _as_stored(statement: Statement, stored: Statement | None) -> Statement:
    """Returns the statement with the keys and doubts that its stored reading was given."""
    if stored is None:
        return statement
    pairs = zip(statement.lines, stored.lines, strict=True)
    rows = tuple(row.replace(key=x.key, copies=x.copies, repeats=x.repeats, revises=x.revises) for row, x in pairs)
    decisions = {name: getattr(stored, name) for name in ("order", "relation", "dropped", "cleared_earlier")}
    return statement.replace(lines=rows, **decisions)


def _canonical(statement: Statement) -> tuple[object, ...]:
    """Returns a sort key that puts the latest download last, whatever the files' names and the order they came in."""
    first, last = period_of(statement)
    rows = sorted((line.date, line.amount, line.description, line.bank_id) for line in statement.lines)
    on_last_day = sum(line.date == last for line in statement.lines)
    return last, not statement.broken_off, on_last_day, first, rows, str(statement.closing_balance)
