"""Tells, by the table in hand, which of a row's tokens are its dates and amounts, and whether it states a figure."""

from dataclasses import replace

from ledger_agents.statements.pdf.gathering import INDENT, Gathering
from ledger_agents.statements.pdf.labels import (
    MONEY_HEADERS,
    Figure,
    TokenRow,
    figures_in,
    kind_of,
    side_of,
)
from ledger_agents.statements.pdf.periods import starts_with_period
from ledger_agents.statements.pdf.rows import is_sentence
from ledger_agents.statements.pdf.tokens import Token
from ledger_agents.statements.vocabulary import header_meanings, is_summary


def label_of(at: TokenRow) -> str:
    """Returns the words before a row's first amount. Those after it may belong to a box beside the table."""
    edge = min((token.left for token in at.of("money")), default=float("inf"))
    return " ".join(token.text for token in at.of("text") if token.left < edge) or at.words


def dates_in(state: Gathering, at: TokenRow) -> list[Token]:
    """Returns the row's dates, unless they are only part of a description or of a label."""
    dates = at.of("date")
    if not dates or state.under(dates[0], {"date"}):
        return dates
    if ends_description(state, at):
        return []
    in_table = state.open and state.table and len(state.table.entries) > 1
    if not in_table and dates[0] is at.tokens[0] and starts_with_period(at.row.text):
        return []
    if state.open and state.table and (known := next((e.dates for e in state.table.entries if e.dates), None)):
        return dates if any(dates[0].left < date.right + INDENT for date in known) else []
    labelled = any(len(t.text) > 9 or t.text.endswith(":") for t in at.of("text") if t.left < dates[0].left)
    return [] if labelled and state.date_edges[round(dates[0].left / INDENT)] < 3 else dates


def amounts_in(state: Gathering, at: TokenRow) -> list[Token]:
    money = [t for t in at.of("money") if not (t.text.strip("*").isdigit() and _is_reference(state, t))]
    if len(at.tokens) > 1 and all(map(is_sentence, at.row.cells)) and not state.runs_on:
        return []
    wholes = [t for t in at.of("number") if (money or at.of("date")) and state.under(t, MONEY_HEADERS)]
    return sorted([*money, *wholes], key=lambda token: token.left) if wholes else money


def ends_description(state: Gathering, at: TokenRow) -> bool:
    """Returns whether a row is a lone date in the column of descriptions, beside a column of dates."""
    if len(at.tokens) > 1 or not at.of("date") or not state.under(at.tokens[0], {"description"}):
        return False
    return any("date" in header_meanings(cell.text) and not cell.overlaps(at.tokens[0]) for cell in state.header)


def _is_reference(state: Gathering, token: Token) -> bool:
    return state.under(token, {"cheque", "identifier", "reference"}) and not state.under(token, MONEY_HEADERS)


def is_figure(state: Gathering, at: TokenRow, dates: list[Token]) -> bool:
    label = label_of(at) if dates else at.words
    if len(dates) > 1 and stand_side_by_side(state, at, dates, at.of("money")):
        return False
    if dates and not state.open and not any(map(str.isalpha, at.words)):  # perhaps a box with labels on top
        return any(figure.kind in ("opening", "closing", "beside") for figure in figures_of(state, at))
    if not dates and fills_both_sides(state, at):
        return True
    kind = kind_of(label)
    if kind == "beside":  # two summaries may stand side by side
        kind = kind_of(at.of("text")[0].text)
    if kind in ("", "beside") or is_summary(label):
        return kind not in ("", "beside")
    # A shop may be called Total or New Balance. Its row is kept as a doubtful entry.
    if dates:
        shop = label.lower().startswith("new balance") or (len(at.of("money")) > 1 and state.open)
        return kind in ("opening", "closing", "carried") and not shop
    if not any(token.apart for token in at.of("money")) and state.open and state.continues(at) and kind == "total":
        return False
    like_entry = state.once_a_day or state.shares_dates or (kind == "total" and len(at.of("money")) > 1)
    like_entry &= (
        (state.open or (not state.table and state.resumes(at, at.of("money"))))
        and kind in ("total", "balance")
        and not side_of(label)
    )
    like_entry |= kind == "total" and not side_of(label) and state.follows_opening(at)
    opens = not state.open and any(figure.kind == "opening" for figure in figures_of(state, at))
    is_begun = any(row.of("date") for row in state.waiting) and not opens
    return not like_entry and not is_begun


def fills_both_sides(state: Gathering, at: TokenRow) -> bool:
    """Returns whether a row has both money out and money in, as a table's totals have in any language."""
    money = [token for token in at.of("money") if token.value and token.apart] if state.open else []
    meanings = [
        header_meanings(c.text) & MONEY_HEADERS - {"amount"} for t in money for c in state.header if c.overlaps(t)
    ]
    return {"debit"} in meanings and {"credit"} in meanings


def figures_of(state: Gathering, at: TokenRow) -> list[Figure]:
    figures = figures_in(at, state.document.rows[max(at.index - 3, 0) : at.index])
    figures = [replace(f, column=" ".join(c.text for c in state.header if c.overlaps(f.token))) for f in figures]
    roles = [header_meanings(figure.column) & {"debit", "credit", "balance"} for figure in figures]
    if {"balance"} not in roles or figures[-1].kind not in ("carried", "closing") or figures[-1].beneath:
        return figures
    # The row of a balance may have the totals of the two sides as well.
    sides = [role in ({"debit"}, {"credit"}) for role in roles]
    if any(sides):  # the other side's header need not be known
        sides = [side or (bool(f.column) and not role) for side, f, role in zip(sides, figures, roles, strict=True)]
    return [replace(figure, kind="total") if side else figure for figure, side in zip(figures, sides, strict=True)]


def stand_side_by_side(state: Gathering, at: TokenRow, dates: list[Token], amounts: list[Token]) -> bool:
    if len(dates) < 2 or len(dates) != len(amounts) or dates[1].left < amounts[0].left:
        return False
    names = [cell.text for cell in state.header]
    return len(set(names)) < len(names) or len(dates) > 2 or sum(map(str.isalpha, at.words)) < 4
