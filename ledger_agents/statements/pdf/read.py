"""Reads a PDF or an image: each part in the way that its own arithmetic bears out, or else held for a person."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate, islice, pairwise

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.record import sha256
from ledger_agents.domain.statement import Statement
from ledger_agents.statements.balances import where, with_balances_checked, with_finding
from ledger_agents.statements.dates import readings
from ledger_agents.statements.file import DOWNLOAD, FileContext, StatementFile
from ledger_agents.statements.parsed import Assessment, Parsed, PrintedSigns, SkippedRow
from ledger_agents.statements.pdf.bare_dates import with_bare_dates
from ledger_agents.statements.pdf.broken_cells import token_rows, with_cents_joined
from ledger_agents.statements.pdf.calendar import Calendar, order_of
from ledger_agents.statements.pdf.candidate import Builder, quoted
from ledger_agents.statements.pdf.columns import give_roles, shapes_of
from ledger_agents.statements.pdf.date_columns import DateColumns
from ledger_agents.statements.pdf.document import Document, Entry, Table
from ledger_agents.statements.pdf.extract import needs_ocr, pages_in
from ledger_agents.statements.pdf.identity import currency_of_part, numbered
from ledger_agents.statements.pdf.labels import Figure
from ledger_agents.statements.pdf.page_columns import in_reading_order
from ledger_agents.statements.pdf.parts import Cutter, Part
from ledger_agents.statements.pdf.periods import printed_dates
from ledger_agents.statements.pdf.rows import Row
from ledger_agents.statements.pdf.search import Search
from ledger_agents.statements.pdf.side_by_side import unfolded
from ledger_agents.statements.pdf.side_tables import are_no_lines, side_tables
from ledger_agents.statements.pdf.strays import running_rows, stray_entries
from ledger_agents.statements.pdf.tables import document_of
from ledger_agents.statements.pdf.tokens import LEAP_YEAR, notation_of
from ledger_agents.statements.scoring.candidate import Guess
from ledger_agents.statements.scoring.choose import choose
from ledger_agents.statements.scoring.score import Score, score
from ledger_agents.statements.text import fold
from ledger_agents.statements.vocabulary import printed_meanings

_MOST_JOINED = 6  # cuts that are passed over in search of a part that adds up
_MOST_SCORED = 12
_TITLE_ROWS = 12
_COMPARE = "Compare the lines with the page."


@dataclass(frozen=True, slots=True)
class _Result:
    """The best readings of a part. Several are equally good, and none means that the part has no lines."""

    part: Part
    scores: Sequence[Score]

    @property
    def adds_up(self) -> bool:
        return bool(self.scores) and _adds_up(self.scores[0])

    @property
    def is_balanced(self) -> bool:
        return self.adds_up and _is_balanced(self.scores[0])


def _is_balanced(result: Score) -> bool:
    """Returns whether a reading has balances to bear out its lines. A total may be that of a mere section."""
    (statement,) = result.candidate.parsed.statements
    return _has_balances(statement)


def _has_balances(statement: Statement) -> bool:
    return _has_ends(statement) or any(line.balance is not None for line in statement.lines)


def _has_ends(statement: Statement) -> bool:
    return None not in (statement.opening_balance, statement.closing_balance)


def _adds_up(result: Score) -> bool:
    """Returns whether a reading is proved, or lacks only the balance before a running balance's first line."""
    (statement,) = result.candidate.parsed.statements
    ends = {line.row for line in (*statement.lines[:1], *statement.lines[-1:]) if line.balance is not None}
    chained = result.passed > 0 and not result.failed and bool(ends) and len(result.unchecked) <= 1
    return result.proved or (chained and result.unchecked <= ends)


def read_pdf(file: StatementFile) -> Parsed:
    parsed = _best_reading(file)
    return replace(parsed, assessments=tuple(map(_held_for_dates, parsed.assessments)))


def _held_for_dates(assessment: Assessment) -> Assessment:
    """Holds a reading once for a guessed booking date. This comes last, as it says nothing on which rows are lines."""
    if not assessment.assumed:
        return assessment
    reasons = [assessment.reason] * (assessment.outcome == "held") + list(assessment.assumed)
    return replace(assessment, outcome="held", reason="; ".join(reasons), confirmable=True)


def _best_reading(file: StatementFile) -> Parsed:
    rows, unread = pages_in(file.name, file.data, file.password)
    document, running = _document_of(rows)
    try:
        parsed = _read_with_strays(file, document, running, unread)
    except Refusal:
        if without := _without_side_tables(file, rows, document, unread):
            return without
        raise
    return parsed if _is_beyond_doubt(parsed) else _without_side_tables(file, rows, document, unread) or parsed


def _document_of(rows: list[Row]) -> tuple[Document, set[int]]:
    """Returns the document of the rows, and the indexes of its running heads and feet."""
    notation = notation_of(rows := with_cents_joined(rows))
    running = running_rows(tokens := unfolded(in_reading_order(token_rows(rows, notation))))
    return document_of(with_bare_dates(tokens, notation, running), running), running


def _read_with_strays(file: StatementFile, document: Document, running: set[int], unread: Sequence[int]) -> Parsed:
    """Reads a document without its stray entries, or with them if it is then in doubt."""
    if strays := stray_entries(document):
        with suppress(Refusal):  # the whole document is read next, and gives the reason
            aside = running | {at.index for entry in strays for at in entry.rows}
            parsed = _read(file, document_of(document.rows, aside), unread)
            if _is_beyond_doubt(parsed):
                return _with_notes(parsed, strays)
    for entry in strays:
        entry.stray = True
    return _read(file, document, unread)


def _without_side_tables(
    file: StatementFile, rows: Sequence[Row], document: Document, unread: Sequence[int]
) -> Parsed | None:
    """Returns the reading without some side tables, if its balances then prove it."""
    for tables in side_tables(document):
        entries = [entry for table in tables for entry in table.entries if entry.dates]
        gone = {(at.row.page, at.row.top) for entry in entries for at in entry.rows}
        with suppress(Refusal):
            parsed = _read_with_strays(file, *_document_of([r for r in rows if (r.page, r.top) not in gone]), unread)
            is_proved = all(map(_has_balances, parsed.statements)) and _is_beyond_doubt(parsed)
            if is_proved and are_no_lines(tables, document, parsed):
                return _with_notes(parsed, entries)
    return None


def _with_notes(parsed: Parsed, entries: Sequence[Entry]) -> Parsed:
    return replace(parsed, skipped=(*parsed.skipped, *(SkippedRow(0, "note", quoted(entry)) for entry in entries)))


def _is_beyond_doubt(parsed: Parsed) -> bool:
    held = any(each.outcome == "held" for each in parsed.assessments)
    return bool(parsed.lines) and not held and not parsed.findings and not any(s.findings for s in parsed.statements)


def _read(file: StatementFile, document: Document, unread: Sequence[int]) -> Parsed:
    context = FileContext(file, "PDF, by OCR" if any(at.row.scanned for at in document.rows) else "PDF")
    reader = _Reader(document, context)
    results = [result for result in reader.results() if result.scores]
    if unread:
        if not results or not all(result.scores[0].proved for result in results):
            raise needs_ocr(file.name)
        context.warn(f"{needs_ocr(file.name)}. The other pages add up without page {', '.join(map(str, unread))}.")
    if not results:
        return context.result(reader.without_lines())
    if not reader.is_statement(results):
        raise reader.no_statement()
    parts = [_decided(result, context, reader.date_guesses) for result in results]
    statements = numbered([(r.part, parsed.statements[0]) for r, parsed in zip(results, parts, strict=True)])
    signed = all(part.signed for part in parts)
    chosen = all(part.printed_signs and part.printed_signs.chosen for part in parts)
    # A saved answer on the sign holds only for files whose signs were come by in the same way.
    context.layout += "|signed" if signed else "|chosen" if chosen else ""
    return context.result(
        Parsed(
            statements=tuple(statements),
            signed=signed,
            printed_signs=PrintedSigns(chosen, reader.is_card),
            balances_signed=False,
            date_format=reader.order,
            findings=tuple(islice(reader.unread_accounts(statements), 1)),
            skipped=tuple(row for part in parts for row in part.skipped),
            assessments=tuple(each for part in parts for each in part.assessments),
        )
    )


def _decided(result: _Result, context: FileContext, date_guesses: Mapping[Table, Guess]) -> Parsed:
    """Returns the scorer's choice for a part. A reading that nothing proves is held, and so is such a scanned line."""
    unproved = () if result.adds_up or result.scores[0].failed else (Guess("no balance or total checks it", False),)
    parsed = choose([replace(s.candidate, guesses=(*s.candidate.guesses, *unproved)) for s in result.scores], context)
    (statement,), (assessment,) = parsed.statements, parsed.assessments
    scanned = {table.page for table in result.part.tables if table.entries[0].rows[0].row.scanned}
    lines = list(statement.lines)
    for index, line in enumerate(lines):
        if line.place and line.place.page in scanned and line.row in assessment.unchecked:
            message = f"{context.name}, {where(line)}: no balance or total bears out the scanned amount."
            lines[index] = line.replace(
                findings=(*line.findings, Finding("statement-reading", "hold", message, _COMPARE))
            )
    if result.scores[0].failed and not with_balances_checked(statement, card=False, signed=False).findings:
        statement = with_finding(statement, "its lines and its printed balances disagree")
    currency = currency_of_part(result.part)
    lines = [line.replace(currency=currency) for line in lines] if currency else lines
    rows = {line.row for line in lines}
    guessed = (t for t in result.part.tables if t in date_guesses and any(e.number in rows for e in t.entries))
    assessment = replace(assessment, assumed=tuple(dict.fromkeys(date_guesses[table].text for table in guessed)))
    statement = statement.replace(lines=tuple(lines), currency=currency)
    return replace(parsed, statements=(statement,), assessments=(assessment,))


class _Reader:
    def __init__(self, document: Document, context: FileContext) -> None:
        self._document, self._context, self._source = document, context, sha256(context.file.data)
        if context.file.archived:  # only the archive is kept, so the page cannot be shown
            self._source = ""
        self._outside = sorted(document.outside, key=lambda at: at.index)
        self._first_rows = sorted({*self._outside[:100], *document.rows[:3]}, key=lambda at: at.index)
        self._words = Counter(m for at in self._outside[:400] for t in at.of("text") for m in printed_meanings(t.text))
        self._shapes = shapes_of(document.tables)
        self._invoices = self._invoice_pages()
        self.order, self.is_card = "", "card" in self._words
        self.date_guesses: dict[Table, Guess] = {}
        if document.tables:
            date_columns = DateColumns(document.tables)
            largest = max(document.tables, key=lambda table: len(table.entries))
            context.layout = "pdf:" + "|".join(fold(cell.text) for cell in largest.header)
            give_roles(set(self._shapes.values()), context)
            whole = Part(document.tables, document.figures, self._outside)
            self.order = order_of(document, context, currency_of_part(whole))
            self.date_guesses = date_columns.settle(self.order, context)

    def _invoice_pages(self) -> set[int]:
        """Returns the pages that call themselves an invoice, and nothing that a bank sends."""
        words: dict[int, set[str]] = {}
        for at in self._outside:
            for token in at.of("text"):
                if len(token.text) < 40:
                    words.setdefault(at.row.page, set()).update(printed_meanings(token.text))
        return {page for page, found in words.items() if "invoice" in found and not found & {"statement", "card"}}

    def results(self) -> Iterator[_Result]:
        """Yields each part's readings. A part that does not add up is joined to the next, if it then does."""
        if not self._document.tables:
            return
        cutter = Cutter(self._document)
        cuts, first, index = cutter.cuts(), 0, 0
        while index < len(cuts):
            result = self._read(cutter.part(first, cuts[index]))
            last = len(cuts) - 1
            further = [*range(index + 1, min(index + _MOST_JOINED, last)), *([last] if index < last else [])]
            for later in () if result.is_balanced else further[: None if not first else _MOST_JOINED]:
                joined = self._read(cutter.part(first, cuts[later]))
                if joined.is_balanced or (joined.adds_up and not result.adds_up):
                    result, index = joined, later
                    break
            yield result
            first, index = cuts[index], index + 1

    def _read(self, part: Part) -> _Result:
        calendar = Calendar(part, self.order, self._first_rows)
        search = Search(part, self._shapes, calendar, self._invoices)
        builder = Builder(search, self._context.name, self._source, self.is_card, self._context.file.of_debt)
        scores: list[Score] = []
        good: list[Score] = []
        tried = Counter[bool]()
        for way in search.ways():
            settled = good and (_is_balanced(good[0]) or not search.balances.stated)
            if settled and way.cost > -good[0].candidate.headers:
                break
            fits = search.balances.fit(search.total(way))
            by_balance = any(roles.by_balance for roles in way.roles.values())
            if not way.taken or tried[fits] >= _MOST_SCORED or not (fits or way.usual or by_balance):
                continue
            tried[fits] += 1
            result = score(builder.build(way))
            if not result.candidate.parsed.lines:
                continue
            (statement,) = result.candidate.parsed.statements
            if way.usual or (_has_ends(statement) and result.proved):
                (good if _adds_up(result) else scores).append(result)
                good = [each for each in good if _is_balanced(each)] or good
        if calendar.lacks_year and (good or (scores and "statement" in self._words)):
            raise self._context.refusal("prints no year for its lines", f"{DOWNLOAD}.")
        return _Result(part, good or scores[:1])

    def is_statement(self, results: Sequence[_Result]) -> bool:
        """Returns whether balances bear out the lines, or the document calls itself a statement."""
        for result in results:
            (statement,) = result.scores[0].candidate.parsed.statements
            if statement.lines[0].date.year == LEAP_YEAR and not self._words["statement"]:
                return False
            balances = statement.opening_balance is not None or any(x.balance is not None for x in statement.lines)
            if balances and (result.scores[0].passed or statement.closing_balance is not None):
                return True
        return bool(self._words["statement"] or self._words["card"])

    def no_statement(self) -> Exception:
        problem = "is no statement: it has no table of dated amounts with the balances or the title of a statement"
        return self._context.refusal(problem, "Hand in the bank's statement.", "no-statement")

    def _stated_ends(self) -> Iterator[tuple[Figure, Figure]]:
        stated = [f for f in self._document.figures if f.kind in ("opening", "closing") and not f.beneath]
        return ((a, b) for a, b in pairwise(stated) if (a.kind, b.kind) == ("opening", "closing"))

    def without_lines(self) -> Parsed:
        """Returns the statement of a month in which nothing moved, or refuses the file."""
        ends = list(self._stated_ends())
        days = [
            d
            for at in self._outside[:100]
            for parts in printed_dates(at.row.text)
            if len(days_ := readings(parts)) == 1
            for d in days_
        ]
        if not ends or not self._words["statement"]:
            raise self.no_statement()
        opening, closing = (figure.token.value for figure in ends[0])
        if len({figure.token.value for pair in ends for figure in pair}) > 1 or not days:
            raise self._context.refusal(
                f"has balances of {opening} and {closing}, but no lines were found", f"{DOWNLOAD}."
            )
        statement = Statement(self._context.name, "", "", (), opening, closing, max(days))
        return Parsed(statements=(statement,), balances_signed=False)

    def unread_accounts(self, statements: Sequence[Statement]) -> Iterator[Finding]:
        """Yields a hold for each printed change of balance that no statement accounts for."""
        known = {abs(b) for s in statements for b in (s.opening_balance, s.closing_balance) if b is not None}
        known |= {abs(line.balance) for s in statements for line in s.lines if line.balance is not None}
        for each in statements:  # a day's last balance may be called closing too
            known.update(
                map(abs, accumulate((x.amount for x in each.lines), initial=each.opening_balance or Decimal(0)))
            )
        # A label in another box may have drawn a wrong figure to it, so any of an opening's closing balances will do.
        read = {(abs(s.opening_balance or Decimal(0)), abs(s.closing_balance or Decimal(0))) for s in statements}
        closings = {abs(figure.token.value) for figure in self._document.figures if figure.kind == "closing"}
        openings = Counter(abs(f.token.value) for f in self._document.figures if f.kind == "opening")
        settled = {opening for opening, closing in read if closing in closings and openings[opening] == 1}
        for opening, closing in () if self.is_card else self._stated_ends():
            before, after = abs(opening.token.value), abs(closing.token.value)
            is_read = {before, after} <= known or before in settled
            if before != after and not is_read and "total" not in printed_meanings(opening.label):
                problem = f"no lines were found that lead from {before} to {after}"
                message = f"{self._context.name}, page {opening.at.row.page}: {problem}."
                yield Finding("statement-balance", "hold", message, _COMPARE)
