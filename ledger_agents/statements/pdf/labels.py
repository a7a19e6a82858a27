"""Tells what the rows around the lines are: columns' headers, printed balances and totals, and account numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from ledger_agents.statements.pdf.rows import Row, is_sentence
from ledger_agents.statements.pdf.tokens import Token
from ledger_agents.statements.vocabulary import header_meanings, printed_meanings

MONEY_HEADERS = frozenset({"amount", "debit", "credit", "balance"})
HEADERS = MONEY_HEADERS | {"date", "description", "cheque", "reference", "payee", "counterparty"}
_LONGEST_HEADER = 45
_LONGEST_LABEL = 90
_ACCOUNT_NUMBER = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?\b|[\dxX*•][\dxX*• -]{3,30}\d\d\b")


@dataclass(slots=True, eq=False)
class TokenRow:
    index: int  # in the whole document
    row: Row
    tokens: list[Token]
    continues: bool = False  # it is known to belong to the entry above
    heads: bool = False  # its amount is a total or a balance of the entries beneath it
    heading: str = ""  # the label of such a total, if this is its first entry

    def of(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]

    @property
    def words(self) -> str:
        return " ".join(token.text for token in self.tokens if token.kind == "text")


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """An amount that is printed outside the lines."""

    at: TokenRow
    token: Token
    label: str
    kind: str  # opening, closing, carried, balance, total, beside, or empty
    beneath: bool = False  # its label stands above it
    column: str = ""  # the header that it stands under


def kind_of(label: str) -> str:
    """Returns the kind of figure that a label announces, or an empty string."""
    if len(label) > _LONGEST_LABEL:
        return ""
    meanings = printed_meanings(label)
    if "balance" in meanings:
        meanings |= {kind for word, kind in (("earlier", "opening"), ("later", "closing")) if word in meanings}
    if {"opening", "closing"} <= meanings and "carried" not in meanings:
        return "opening" if meanings & {"earlier", "later"} == {"earlier"} else "balance"
    kinds = ("beside", "carried", "opening", "closing", "total", "balance")
    return next((kind for kind in kinds if kind in meanings), "")


def side_of(label: str) -> int:
    """Returns 1 if a heading or a label speaks of money in alone, -1 if of money out alone, and otherwise 0."""
    meanings = printed_meanings(label)
    return ("money_in" in meanings) - ("money_out" in meanings)


def figures_in(at: TokenRow, above: Sequence[TokenRow]) -> list[Figure]:
    """Returns a row's amounts, each with the label to its left or else above it."""
    figures, label, fresh = [], "", True
    for token in at.tokens:
        if token.kind == "text" and any(map(str.isalpha, token.text)):
            label, fresh = token.text if fresh or kind_of(token.text) else f"{label} {token.text}", False
        elif token.kind == "money":
            in_notice = not token.apart and any(
                is_sentence(c) and c[0].left <= token.left < c[-1].right for c in at.row.cells
            )
            figure = Figure(at, token, label, "beside" if in_notice else kind_of(label))
            if not figure.kind and token.apart and (upper := _label_above(token, at, above)) and kind_of(upper):
                figure = replace(figure, label=upper, kind=kind_of(upper), beneath=True)
            figures.append(figure)
            fresh = True
    return figures


def _label_above(token: Token, at: TokenRow, above: Sequence[TokenRow]) -> str:
    found: list[str] = []
    for upper in reversed(above):
        if at.row.page != upper.row.page or upper.row.gap_to(at.row) > 4:
            break
        if any(other.overlaps(token) for other in upper.of("money")):
            break
        # A label with an amount to its right belongs to that amount.
        free = [one for one, after in zip_longest(upper.tokens, upper.tokens[1:]) if not after or after.kind != "money"]
        found[:0] = [other.text for other in free if other.kind == "text" and other.overlaps(token)]
        if kind_of(" ".join(found)) not in ("", "balance"):
            break
    return " ".join(found)


def is_header(at: TokenRow) -> bool:
    """Returns whether a row names at least two columns, one of them for dates or money."""
    if len(at.tokens) < 2 or at.of("date", "money") or any(len(token.text) > _LONGEST_HEADER for token in at.tokens):
        return False
    known = [meanings for token in at.tokens if (meanings := header_meanings(token.text) & HEADERS)]
    return len(known) >= max(2, len(at.tokens) / 3) and any(each & {"date", *MONEY_HEADERS} for each in known)


def stacked(header: Sequence[Token], other: TokenRow, before: bool) -> list[Token]:
    """Returns a header with the words of a row just above or below it joined to the cells that they touch."""
    cells = [replace(cell) for cell in header]
    for token in other.tokens:
        touched = [cell for cell in cells if cell.overlaps(token)]
        if len(touched) == 1:
            (cell,) = touched
            cell.text = f"{token.text} {cell.text}" if before else f"{cell.text} {token.text}"
        elif not touched:
            cells.append(replace(token))
    return sorted(cells, key=lambda cell: cell.left)


def account_number(at: TokenRow) -> str:
    """Returns the account or card number that a row states after its label, or an empty string."""
    text = at.row.text
    for found in _ACCOUNT_NUMBER.finditer(text[:200]):
        label = " ".join(text[: found.start()].split()[-4:])
        is_date = any(token.text in found[0] for token in at.of("date", "money"))
        if not is_date and len(found[0]) > 5 and ("account" in header_meanings(label) or "card n" in label.lower()):
            return found[0].replace(" ", "")
    return ""
