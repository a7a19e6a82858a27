"""The distinct bank lines of one account and currency that are known so far, and which of them have cleared."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import accumulate, count

from ledger_agents.domain.fetch import is_fetched
from ledger_agents.domain.proposal import Answer
from ledger_agents.domain.record import sha256, short_id
from ledger_agents.domain.statement import Line, Period, Statement, Suspicion, period_of
from ledger_agents.history.text import stem
from ledger_agents.matching.identity.cleared_lines import ClearedLine

KEY_LENGTH = 12
UNSETTLED_DAYS = 3
SHOPS_WITH_ADDED_WORD = 3


def wording(line: Line) -> Hashable:
    """All that a mark records of a line."""
    return line.date, line.amount, line.description, line.bank_id


def covered_days(statement: Statement) -> Period:
    """The days whose lines the statement claims to list. An instalment can be dated long before them."""
    dates = [line.date for line in statement.lines]
    first = statement.start or min(dates, default=statement.end or statement.closing_date)
    last = (None if statement.broken_off else statement.end) or max(dates, default=first)
    assert first and last
    return first, max(first, last)


def is_trusted(statement: Statement) -> bool:
    """Whether a line's absence from the statement is the bank's word, and no fault of reading or typing."""
    return not (statement.findings or statement.typed or any(row.findings for row in statement.lines))


def with_running_balances(statement: Statement) -> Statement:
    """Gives the rows their balances where they lead from the opening balance to the closing one."""
    rows, opening = statement.lines, statement.opening_balance
    if opening is None or any(row.balance is not None for row in rows):
        return statement
    balances = list(accumulate((row.amount for row in rows), initial=opening))
    if balances[-1] != statement.closing_balance:
        return statement
    return statement.replace(
        lines=tuple(row.replace(balance=after) for row, after in zip(rows, balances[1:], strict=True))
    )


@dataclass(slots=True, eq=False)
class SeenLine:
    key: str
    line: Line  # the bank's last word on it
    copies: dict[Hashable, Line] = field(default_factory=dict)  # each way in which it was listed
    outdated: set[Hashable] = field(default_factory=set)  # the wordings that the bank has corrected since
    other_keys: set[str] = field(default_factory=set)
    listed_by: set[int] = field(default_factory=set)  # statements, by their order
    files: set[str] = field(default_factory=set)  # the names of their files
    listed_until: dt.date | None = None  # the last day of the latest of them
    cleared: ClearedLine | None = None
    is_active: bool = False  # a statement of this run lists it
    rejected_as: Line | None = None
    repeats: Suspicion | None = None  # not yet answered
    corrects_that: bool = False  # if it does repeat that line, it is the bank's later word
    dropped: Suspicion | None = None  # a later statement does not list it; the key is the question's
    is_withdrawn: bool = False  # and the bank or a person has confirmed that
    is_removal_discarded: bool = False  # yet its entry stands, and nothing waits to remove it
    is_answered: bool = False  # a person has said which line it is

    @property
    def is_rejected(self) -> bool:
        """To reject a line whose download broke off in its amount is not to reject the whole line."""
        was = self.rejected_as
        return was is not None and not (was.broken_off and was.findings and not self.line.broken_off)

    @property
    def is_rejected_elsewhere(self) -> bool:
        """Whether only its rejection knows the line. A mark with its wording is then a twin's."""
        return self.is_rejected and not self.listed_by

    @property
    def is_open(self) -> bool:
        return self.is_active and not (self.cleared or self.is_rejected or self.is_withdrawn)

    @property
    def is_live(self) -> bool:
        """False for a line whose entry was deleted or whose statement was discarded, and that nothing waits for."""
        return bool(self.is_active or self.cleared or self.is_rejected or self.is_withdrawn)

    @property
    def is_recent(self) -> bool:
        """Whether the line was last seen within a few days of its date, when a bank may still change a line."""
        return self.listed_until is not None and (self.listed_until - self.line.date).days <= UNSETTLED_DAYS

    @property
    def has_banks_date(self) -> bool:
        return bool(self.listed_by) or not self.cleared or self.cleared.has_banks_date

    @property
    def needs_correction(self) -> bool:
        return self.cleared is not None and wording(self.cleared.line) in self.outdated

    @property
    def is_dropped(self) -> bool:
        return self.dropped is not None and not self.is_removal_discarded

    def can_be_dropped_by(self, period: Period) -> bool:
        """Whether a statement could say that the line is gone. An older download may predate the line's booking."""
        is_older = self.listed_until is not None and self.listed_until > period[1]
        return self.has_banks_date and not (is_older or self.is_rejected or self.is_dropped or self.repeats)

    @property
    def was_changed(self) -> bool:
        """Whether the bank has taken the line back, or has given another amount or date for it."""
        copies = self.copies.values()
        return self.is_withdrawn or any(x.revises or x.corrects or x.amount != self.line.amount for x in copies)

    def has_wording(self, line: Line) -> bool:
        return any(wording(copy) == wording(line) for copy in self.copies.values())

    def takes_amount_of(self, row: Line, end: dt.date) -> bool:
        """Whether a row has another amount, and its statement ends later than every statement that lists the line.

        `Line.revises` does not cover this: it is set before a person answers that two lines are the same.
        """
        if row.amount == self.line.amount or row.typed or row.broken_off or end <= (self.listed_until or end):
            return False
        return not any(copy.corrects for copy in self.copies.values())

    def add(self, copy: Line) -> None:
        if copy.revises:
            self.outdated |= {wording(each) for each in self.copies.values()}
            self.outdated.discard(wording(copy))
            self.line = _completed(copy, self.line) if copy.amount == self.line.amount else copy
        elif copy is not self.line and copy.amount == self.line.amount and wording(copy) not in self.outdated:
            is_fuller = _fullness(copy) > _fullness(self.line)
            self.line = _completed(copy, self.line) if is_fuller else _completed(self.line, copy)
        self.copies.setdefault((wording(copy), copy.balance), copy)

    def as_line(self) -> Line:
        return self.line.replace(key=self.key, copies=tuple(sorted(self.other_keys)), repeats=None, revises=False)


def _fullness(line: Line) -> tuple[bool, bool, bool, bool, int]:
    return not line.typed, not line.broken_off, not line.findings, bool(line.bank_id), len(line.description)


def _completed(line: Line, copy: Line) -> Line:
    """The line with the details that only its copy has."""
    names = ("other_date", "cheque", "counterparty", "original", "suggested", "imported")
    missing = {name: getattr(copy, name) for name in names if not getattr(line, name) and getattr(copy, name)}
    return line.replace(**missing) if missing else line


def _without_edited_amounts(marks: list[ClearedLine], written: Sequence[SeenLine]) -> list[ClearedLine]:
    """Gives a line that was written the mark with its date, text and id, though someone has changed the amount."""
    lacking = {wording(seen.line.replace(amount=Decimal(0))): seen for seen in written}
    left = []
    for each in marks:
        if lacking and (seen := lacking.pop(wording(each.line.replace(amount=Decimal(0))), None)):
            seen.cleared = each
            seen.outdated.add(wording(each.line))
        else:
            left.append(each)
    return left


class SeenLines:
    """Statements are added in the order in which they were handed in."""

    def __init__(self, account: str, currency: str, answers: Mapping[str, Answer]) -> None:
        self.account, self.currency = account, currency
        self.lines: list[SeenLine] = []
        self.is_in_parts = False  # the bank gives several files for the same days, such as one for each card
        self.deleted_ids: set[str] = set()
        self.whole_days: dict[int, Period] = {}  # for each statement that can be trusted to list its days, by its order
        self.fetches: set[int] = set()  # the orders of a feed's statements
        self.statements: dict[int, Statement] = {}  # by their order
        self.forgotten: list[SeenLine] = []  # stored statements list them, but they are not live
        self._answers = answers
        self._by_key: dict[str, SeenLine] = {}

    def __getitem__(self, key: str) -> SeenLine:
        return self._by_key[key]

    def live(self, key: str) -> SeenLine | None:
        found = self._by_key.get(key)
        return found if found and found.is_live else None

    def add_statement(self, statement: Statement, *, active: bool) -> None:
        """Takes in a statement whose rows have their keys."""
        self.is_in_parts |= statement.relation == "separate"
        self.statements[statement.order] = statement
        end = period_of(statement)[1]
        for line in statement.cleared_earlier:
            if line.key not in self._by_key:
                self._new(line)
        if not statement.typed:
            self.deleted_ids.update(statement.deletes)
        if statement.lines and not statement.typed and not statement.findings:
            self.whole_days[statement.order] = covered_days(statement)
        if is_fetched(statement.file):
            self.fetches.add(statement.order)
        for row in with_running_balances(statement).lines:
            seen = self._line_of(row)
            seen.add(row.replace(revises=True) if seen.takes_amount_of(row, end) else row)
            seen.listed_by.add(statement.order)
            seen.files.add(statement.file)
            seen.is_active |= active
            if not row.broken_off and end >= (seen.listed_until or end):
                seen.listed_until, seen.dropped, seen.is_withdrawn = end, None, False
        maybe_listed = {x.repeats.key for x in statement.lines if x.repeats and self._answers.get(x.key) != "different"}
        for row in statement.lines if statement.dropped else ():  # a doubt may also date from an earlier statement
            seen = self._by_key[row.key]
            maybe_listed |= {seen.key, seen.repeats.key if seen.repeats else seen.key} - {row.key}
        for doubt in statement.dropped:
            if doubt.key not in maybe_listed and (seen_before := self._by_key.get(doubt.key)):
                self._drop(seen_before, Suspicion(short_id(["dropped", doubt.key, statement.source]), doubt.chance))
                seen_before.listed_until = max(end, seen_before.listed_until or end)

    def _drop(self, seen: SeenLine, doubt: Suspicion) -> None:
        answer = self._answers.get(doubt.key)
        seen.is_answered |= answer is not None
        if answer != "keep":
            seen.dropped, seen.is_withdrawn = doubt, answer == "remove" or doubt.chance == 1
            seen.is_removal_discarded = False

    def note_discarded_removals(self, droppers: Collection[str], dismissed: Collection[str]) -> None:
        """Lets a new statement drop a cleared line again, if its removal neither waits nor was rejected."""
        for seen in self.lines:
            if seen.dropped and seen.cleared and not seen.is_active:
                seen.is_removal_discarded = seen.key not in droppers and seen.dropped.key not in dismissed

    def _line_of(self, row: Line) -> SeenLine:
        if found := self._by_key.get(row.key):
            return found
        answer = self._answers.get(row.key)
        if row.repeats and answer == "same" and (found := self._by_key.get(row.repeats.key)):
            found.other_keys.add(row.key)
        elif found := next((self._by_key[key] for key in row.copies if key in self._by_key), None):
            found.other_keys.add(found.key)  # format 1 named a line after its fullest copy
            found.key = row.key
        else:
            found = self._new(row)
            found.repeats, found.corrects_that = None if answer else row.repeats, row.revises
        found.is_answered |= answer is not None
        self._by_key[row.key] = found
        return found

    def _new(self, line: Line) -> SeenLine:
        seen = self._by_key[line.key] = SeenLine(line.key, line, {(wording(line), line.balance): line})
        self.lines.append(seen)
        return seen

    def add_rejected(self, lines: Iterable[Line]) -> None:
        for line in lines:
            known = (self._by_key[key] for key in (line.key, *line.copies) if key in self._by_key)
            (next(known, None) or self._new(line)).rejected_as = line

    def add_marks(
        self,
        cleared: Sequence[ClearedLine],
        waiting: Collection[str],
        written_keys: Callable[[Period], Collection[str]],
    ) -> None:
        """Gives each mark to a line with its wording, and makes a seen line of each mark that is left.

        Marks cannot tell identical lines apart, so the lines that are `waiting` or rejected get theirs last, and the
        lines that were written get theirs before those that were discarded.
        """
        free: dict[Hashable, list[ClearedLine]] = defaultdict(list)
        for each in reversed(cleared):
            free[wording(each.line)].append(each)

        def waits(seen: SeenLine) -> bool:
            return seen.is_rejected or seen.key in waiting or any(key in waiting for key in seen.other_keys)

        claims = Counter(wording(seen.line) for seen in self.lines if not waits(seen))
        scarce = [marks[0].line.date for name, marks in free.items() if len(marks) < claims[name]]
        were_written = written_keys((min(scarce), max(scarce))) if scarce else ()

        def turn(seen: SeenLine) -> tuple[bool, bool, bool, bool]:
            return seen.is_withdrawn, waits(seen), seen.key not in were_written, seen.repeats is not None

        for seen in sorted((s for s in self.lines if not s.is_rejected_elsewhere), key=turn) if free else ():
            marks = next((its for copy in seen.copies.values() if (its := free.get(wording(copy)))), None)
            seen.cleared = marks.pop() if marks else None
        left = [each for marks in free.values() for each in reversed(marks)]
        written = [seen for seen in self.lines if seen.listed_by and not (seen.is_withdrawn or waits(seen))]
        left = _without_edited_amounts(left, [seen for seen in written if not seen.cleared])
        self._forget_the_rest()
        left.sort(key=lambda each: each.line.bank_id)
        for each, key in zip(left, self.new_keys([each.line for each in left]), strict=True):
            self._new(each.line.replace(key=key)).cleared = each

    def _forget_the_rest(self) -> None:
        self.forgotten = [seen for seen in self.lines if not seen.is_live]
        self.lines = [seen for seen in self.lines if seen.is_live]
        self._by_key = {key: seen for key, seen in self._by_key.items() if seen.is_live}

    def added_words(self) -> frozenset[str]:
        """The words that this run's format adds to the texts of the ledger's marks, such as POS, whatever the shop."""
        shops: dict[str, set[str]] = defaultdict(set)
        for seen in self.lines:
            if seen.is_active and seen.cleared and len(seen.copies) > 1 and (marked := seen.cleared.line.description):
                for word in {word for copy in seen.copies.values() for word in copy.description.split()}:
                    if word not in marked:
                        shops[word].add(stem(marked))
        return frozenset(word for word, its in shops.items() if len(its) >= SHOPS_WITH_ADDED_WORD)

    def new_keys(self, lines: Sequence[Line], taken: Collection[str] = ()) -> list[str]:
        """Keys for lines that are not among these. Identical lines are numbered, so a key needs no database."""
        numbers: dict[Hashable, Iterable[int]] = defaultdict(count)
        keys = []
        for line in lines:
            spelling = self.account, self.currency, str(line.date), f"{line.amount.normalize():f}", line.description
            texts = ("\n".join([*spelling, str(number)]) for number in numbers[spelling])
            candidates = (sha256(text.encode(errors="replace"))[:KEY_LENGTH] for text in texts)
            keys.append(next(key for key in candidates if key not in self._by_key and key not in taken))
        return keys

    def join(self, seen: SeenLine, marked: SeenLine, *, revises: bool) -> None:
        """Gives an open line the mark of a line that no statement lists, because the two are one."""
        seen.cleared, marked.cleared = marked.cleared, None
        if revises:
            seen.outdated.add(wording(marked.line))

    def doubt(self, seen: SeenLine, doubt: Suspicion, *, revises: bool) -> None:
        """Notes that an open line may repeat another, unless a person has answered that."""
        seen.is_answered |= seen.key in self._answers
        if (answer := self._answers.get(seen.key)) == "same":
            self.join(seen, self[doubt.key], revises=revises)
        elif not answer:
            seen.repeats, seen.corrects_that = doubt, revises
