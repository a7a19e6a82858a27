"""Gathers a document's rows into tables of entries. A table ends at a heading, a header or the end of its page."""

from collections.abc import Container, Sequence
from dataclasses import replace

from ledger_agents.statements.pdf.document import Document, Entry, doubt_ends
from ledger_agents.statements.pdf.gathering import FAR, NEAR, Gathering
from ledger_agents.statements.pdf.labels import (
    TokenRow,
    is_header,
    kind_of,
    stacked,
)
from ledger_agents.statements.pdf.row_kinds import (
    amounts_in,
    dates_in,
    ends_description,
    figures_of,
    fills_both_sides,
    is_figure,
    label_of,
    stand_side_by_side,
)
from ledger_agents.statements.pdf.tokens import Token
from ledger_agents.statements.vocabulary import printed_meanings

_MOST_TRAILING = 6
_LONGEST_HEADING = 70
_FLUSH = 1  # points


def document_of(rows: Sequence[TokenRow], aside: Container[int]) -> Document:
    """Returns the tables of the rows. The rows whose indexes are `aside` are no part of any table."""
    state = Gathering(rows)
    for at in rows:
        if at.index in aside:
            _set_aside(state, at)
        else:
            _take(state, at)
    state.settle()
    doubt_ends(state.document)
    number = 0
    for table in state.document.tables:
        for entry in table.entries:
            entry.number = number = number + 1
    return state.document


def _take(state: Gathering, at: TokenRow) -> None:
    if at.row.page != state.page:
        state.settle()
        state.page, state.table, state.open, state.headings = at.row.page, None, False, []
    at, panel = state.panels.parted(at)
    if panel:
        _set_aside(state, panel)
    if not at.tokens:
        return
    if at.heading:
        state.settle()
        state.open, state.headings = False, [at.heading]
    dates, amounts = dates_in(state, at), amounts_in(state, at)
    if not dates and not amounts and at.of("date") and (state.open or ends_description(state, at)):
        at = replace(at, tokens=[replace(token, kind="text") for token in at.tokens])
    if at.continues:
        state.waiting.append(at)
    elif at.heads:
        state.once_a_day = True
        state.settle()
        state.document.outside.append(at)
    elif not amounts:
        _without_amount(state, at, dates)
    elif is_figure(state, at, dates):
        _figure(state, at)
    elif dates:
        _dated(state, at, dates, amounts)
    else:
        _undated(state, at, amounts)


def _set_aside(state: Gathering, at: TokenRow) -> None:
    state.document.outside.append(at)
    _note(state, at)


def _figure(state: Gathering, at: TokenRow) -> None:
    state.settle()
    figures = figures_of(state, at)
    if fills_both_sides(state, at):
        figures = [replace(figure, kind=figure.kind or "total") for figure in figures]
    state.document.figures += figures
    state.document.outside.append(at)
    if (
        state.table
        and figures
        and figures[-1].kind != "carried"
        and any(figure.kind in ("total", "closing", "opening") for figure in figures)
    ):
        state.table.totalled, state.open, state.headings = True, False, []
    dates = [date for date in at.of("date") if state.under(date, {"date"})]
    opens = dates and any(figure.kind in ("opening", "carried") for figure in figures)
    state.opened = (at, dates) if opens and len(state.header) > 3 else None


def _without_amount(state: Gathering, at: TokenRow, dates: list[Token]) -> None:
    near_header = state.header_row and state.header_row.row.gap_to(at.row) < 0.6 and not state.open
    if near_header and not at.of("date") and (len(at.tokens) > 1 or at.row.left > state.header[0].right):
        state.header, state.header_row = stacked(state.header, at, before=False), at
    elif is_header(at):
        state.settle()
        state.header, state.header_row, state.open = list(at.tokens), at, False
        state.document.outside.append(at)
        above = state.document.rows[at.index - 1]
        beside = len(above.tokens) > 1 or above.row.left > at.tokens[0].right
        if at.index and beside and above.row.gap_to(at.row) < 0.6 and not above.of("date", "money"):
            state.header = stacked(state.header, above, before=True)
            state.headings = [heading for heading in state.headings if heading != above.words]
    elif (dates and dates[0] is at.tokens[0]) or (dates and state.under(dates[0], {"date"})):
        if not state.waiting or not state.continues(at) or state.waiting[0].of("date") == []:
            state.settle()
        state.waiting.append(at)
        known = [entry.dates[0] for entry in state.table.entries if entry.dates] if state.table else []
        if state.open and known and known[-1].yearless == dates[0].yearless:
            state.day = dates
    elif state.continues(at):
        state.waiting.append(at)
    else:
        state.settle()
        _outside(state, at)


def _outside(state: Gathering, at: TokenRow) -> None:
    state.document.outside.append(at)
    if at.of("money"):
        state.open = False
    elif len(at.words) > 2 and len(at.tokens[0].text) <= _LONGEST_HEADING:
        state.headings.insert(0, at.words if len(at.words) <= _LONGEST_HEADING else at.tokens[0].text)
        state.open = False


def _dated(state: Gathering, at: TokenRow, dates: list[Token], amounts: list[Token]) -> None:
    above = state.take_stacked(at, dates[0]) if len(dates) == 1 else None
    own = [above, at] if above else [at]
    rows = [*(row for row in state.settle(own[0]) if not row.of("date")), *own]
    if stand_side_by_side(state, at, dates, amounts):
        _add_list(state, at, dates, amounts)
    else:
        texts = [t for row in rows for t in row.tokens if t.kind != "date" and t not in amounts]
        dates = [*above.of("date"), *dates] if above else dates
        state.add(entry := Entry(rows, dates, amounts, texts, doubtful=kind_of(label_of(at)) not in ("", "beside")))
        if entry.doubtful and len(amounts) == 1:
            _note(state, at)


def _add_list(state: Gathering, at: TokenRow, dates: list[Token], amounts: list[Token]) -> None:
    edge = float("-inf")
    for date, amount in zip(dates, amounts, strict=True):
        end = max(date.right, amount.right)
        texts = [token for token in at.of("text", "number") if edge <= token.left < end and token is not amount]
        moved = replace(amount, left=amounts[0].left, right=amounts[0].right, apart=True)
        state.add(Entry([at], [date], [moved], texts)).listed = True
        edge = end


def _undated(state: Gathering, at: TokenRow, amounts: list[Token]) -> None:
    begun = [index for index, row in enumerate(state.waiting) if row.of("date")]
    apart = [token for token in amounts if token.apart or token is at.tokens[-1]]
    last = state.table.entries[-1] if state.table else None
    if apart and begun and state.waiting[-1].row.gap_to(at.row) < 2 * NEAR:
        rows, state.waiting = [*state.waiting[begun[0] :], at], state.waiting[: begun[0]]
        state.settle()
        state.once_a_day |= len(rows[0].tokens) == 1
        state.amounts_last |= len(rows[0].tokens) > len(rows[0].of("date"))
        state.add(_entry(rows, rows[0].of("date"), amounts))
    elif apart and state.opened and state.follows_opening(at):
        state.add(replace(_entry([at], state.opened[1], amounts), doubtful=kind_of(at.words) == "total"))
        state.once_a_day = True
    elif state.open and last and _are_in_description(amounts, last) and state.continues(at):
        state.waiting.append(TokenRow(at.index, at.row, [replace(t, kind="text") for t in at.tokens]))
        _note(state, at)
    elif apart and state.open and last and _is_in_table(state, at, last):
        leading, state.waiting = (state.waiting, []) if state.amounts_last else ([], state.waiting)
        entry = _entry([*leading, *state.settle(at), at], [], amounts)
        entry.doubtful = kind_of(at.words) in ("total", "balance") or "total" in printed_meanings(at.words)
        above = (
            [token for each in state.table.entries[-_MOST_TRAILING:] for token in each.amounts] if state.table else []
        )
        state.once_a_day |= not entry.doubtful and any(token.overlaps(other) for token in apart for other in above)
        state.add(entry)
        _note(state, at)
    elif apart and not state.table and state.resumes(at, apart):
        state.add(replace(_entry([at], state.day, amounts), doubtful=kind_of(at.words) in ("total", "balance")))
        _note(state, at)
    else:
        state.settle()
        trailing = state.table.entries[-_MOST_TRAILING:] if state.table else []
        if apart and at.words and state.table and sum(e.doubtful for e in trailing) < _MOST_TRAILING:
            below = state.table.totalled or not state.once_a_day
            state.table.entries.append(replace(_entry([at], [], amounts), doubtful=True, of_statement=below))
        _note(state, at)
        _outside(state, at)


def _are_in_description(amounts: Sequence[Token], last: Entry) -> bool:
    """Returns whether a row's amounts are amid text, or start where the last entry's text does, as a foreign amount."""
    starts = [token.left for token in last.texts[:1] if token.right < last.amounts[0].left]
    return all(not token.apart or any(abs(token.left - left) < _FLUSH for left in starts) for token in amounts)


def _is_in_table(state: Gathering, at: TokenRow, last: Entry) -> bool:
    """Returns whether an undated row is near the last entry, and has no words where that has its date."""
    date, first = last.rows[0].tokens[0], at.tokens[0]
    has_column = date.kind == "date" and last.amounts[0] in last.rows[0].tokens
    is_heading = has_column and first.overlaps(date) and first.text[:6].replace(" ", "").isalpha()
    return not is_heading and (state.waiting or last.rows)[-1].row.gap_to(at.row) < FAR


def _note(state: Gathering, at: TokenRow) -> None:
    """Keeps an undated row's amounts as figures too, as they may turn out to be a balance or a total."""
    state.document.figures += figures_of(state, at)


def _entry(rows: list[TokenRow], dates: list[Token], amounts: list[Token]) -> Entry:
    texts = [token for row in rows for token in row.tokens if token.kind != "date" and token not in amounts]
    return Entry(rows, dates, amounts, texts)
