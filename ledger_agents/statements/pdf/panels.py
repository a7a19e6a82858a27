"""Parts a table's rows from the boxes of figures that stand to its left or right."""

from collections.abc import Sequence
from dataclasses import replace

from ledger_agents.statements.pdf.labels import HEADERS, MONEY_HEADERS, TokenRow, is_header
from ledger_agents.statements.pdf.tokens import Token
from ledger_agents.statements.vocabulary import header_meanings

_MARGIN = 6  # points
_COLUMNS = HEADERS | {"kind", "status", "direction", "note", "unrelated", "identifier", "currency", "fee"}


class Panels:
    """Is given the rows from the top down."""

    def __init__(self) -> None:
        self._page = 0  # of the last header
        self._left, self._right = float("-inf"), float("inf")
        self._seen = False  # a box with figures stands beside the table

    def parted(self, at: TokenRow) -> tuple[TokenRow, TokenRow | None]:
        """Returns a row's part in the table, which may be empty, and its part in a box."""
        if header := next((tokens for tokens in _runs_of_text(at) if is_header(replace(at, tokens=tokens))), None):
            self._measure(header, at.row.page)
            inside = header
        elif at.row.page != self._page:
            return at, None
        else:
            end = next((n for n, t in enumerate(at.tokens) if t.left > self._right and _is_label(t)), len(at.tokens))
            left = [token for token in at.tokens if token.right < self._left]
            start = len(left) if left and left[0].kind == "text" and not any(token.date for token in left) else 0
            inside = at.tokens[start:end]
        if len(inside) == len(at.tokens):
            return at, None
        outside = with_tokens(at, [token for token in at.tokens if token not in inside])
        if not outside.of("money") and not self._seen and (inside or at.row.left < self._right):
            return at, None  # perhaps a heading, or a column with no known header
        self._seen |= bool(inside and outside.of("money"))
        return with_tokens(at, inside), outside

    def _measure(self, header: Sequence[Token], page: int) -> None:
        """Finds the table's edges: before a first column of dates, and after a last known column of amounts."""
        known = [cell for cell in header if header_meanings(cell.text) & _COLUMNS]
        ends_in_money = header_meanings(known[-1].text) & MONEY_HEADERS
        self._left = header[0].left - 4 * _MARGIN if "date" in header_meanings(header[0].text) else float("-inf")
        self._right = known[-1].right + _MARGIN if ends_in_money else float("inf")
        self._page = page


def _runs_of_text(at: TokenRow) -> list[list[Token]]:
    """Returns the parts of a row that may be a header: all of it, or what stands before or after a box's figures."""
    figures = [index for index, token in enumerate(at.tokens) if token.kind in ("money", "date")]
    if not figures:
        return [at.tokens]
    runs = (at.tokens[: max(figures[0] - 1, 0)], at.tokens[figures[-1] + 1 :])
    return [run for run in runs if len(run) > 2 and any("date" in header_meanings(cell.text) for cell in run)]


def _is_label(token: Token) -> bool:
    return token.kind == "text" and token.apart and sum(map(str.isalpha, token.text)) > 6


def with_tokens(at: TokenRow, tokens: list[Token]) -> TokenRow:
    cells = [c for c in at.row.cells if any(t.left < c[-1].right and c[0].left < t.right for t in tokens)]
    row = replace(at.row, cells=tuple(cells), left=cells[0][0].left, right=cells[-1][-1].right) if cells else at.row
    return replace(at, row=row, tokens=tokens)
