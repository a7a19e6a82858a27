"""Puts two tables that stand side by side, as of deposits and withdrawals, beneath each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from ledger_agents.statements.pdf.labels import MONEY_HEADERS, TokenRow, is_header, kind_of
from ledger_agents.statements.pdf.panels import with_tokens
from ledger_agents.statements.vocabulary import header_meanings

_MARGIN = 4  # points
_NEAR = 2.6  # heights of text between the rows of a table
_WRAPPED = 1.0  # and between the rows of an entry


@dataclass(frozen=True, slots=True)
class _Pair:
    edge: float  # the right table's left edge
    header: TokenRow
    headings: tuple[str, str]

    def halves(self, at: TokenRow) -> tuple[TokenRow, TokenRow]:
        left = [token for token in at.tokens if token.left < self.edge]
        return with_tokens(at, left), with_tokens(at, at.tokens[len(left) :])

    def holds(self, at: TokenRow) -> bool:
        """Returns whether a row consists of a row of either table, or of both."""
        halves = [half for half in self.halves(at) if half.tokens]
        crosses = any(token.left < self.edge < token.right - _MARGIN for token in at.tokens)
        if crosses or is_header(at) or any(len(half.tokens) == len(half.of("money")) for half in halves):
            return False
        return all(half.of("date") or kind_of(half.words) in ("", "total") for half in halves)


def unfolded(rows: list[TokenRow]) -> list[TokenRow]:
    """Returns the rows, with each page's left table before its right table."""
    found: list[TokenRow] = []
    pair: _Pair | None = None  # whose tables may go on, on the next page
    for _, on_page in groupby(rows, lambda at: at.row.page):
        page, index = list(on_page), 0
        before, pair = pair, None
        has_header = before and any(map(is_header, page[:8]))
        while index < len(page):
            at = page[index]
            own = _pair_at(at, found[-1] if index else None, before)
            goes_on = before if not has_header and at.of("date") and at.of("money") else None
            if (opened := own or goes_on) and (body := _body(opened, page[index + bool(own) :])):
                if own and index and found[-1].words == " ".join(own.headings):
                    found.pop()
                found += _in_turn(opened, body)
                index += len(body) + bool(own)
                pair, before = None if kind_of(body[-1].words) == "total" and not body[-1].of("date") else opened, None
            else:
                found.append(at)
                index += 1
                pair = None if pair and at.of("money") and kind_of(at.words) in ("total", "closing") else pair
    if len(found) != len(rows) or any(one is not other for one, other in zip(found, rows, strict=True)):
        for index, at in enumerate(found):
            at.index = index
    return found


def _pair_at(at: TokenRow, above: TokenRow | None, before: _Pair | None) -> _Pair | None:
    """Returns the tables that a header opens. Columns with equal names under a single heading are a single list."""
    if len(at.tokens) < 4 or not is_header(at):
        return None
    starts = [n for n, cell in enumerate(at.tokens) if cell.text == at.tokens[0].text]
    if len(starts) != 2:
        return None
    pair = _Pair(at.tokens[starts[1]].left - _MARGIN, at, ("", ""))
    names = [[cell.text for cell in half.tokens] for half in pair.halves(at)]
    meanings = [frozenset().union(*map(header_meanings, its)) for its in names]
    if not all("date" in its and its & MONEY_HEADERS for its in meanings):
        return None
    if above and not above.of("date", "money") and above.row.gap_to(at.row) < _NEAR:
        left, right = (half.words for half in pair.halves(above))
        if left and right and left != right:
            return replace(pair, headings=(left, right))
    if before and before.header.words == at.words:
        return replace(pair, headings=before.headings)
    return pair if names[0] != names[1] else None


def _body(pair: _Pair, rows: Sequence[TokenRow]) -> list[TokenRow]:
    body: list[TokenRow] = []
    for at in takewhile(pair.holds, rows):
        if body and body[-1].row.gap_to(at.row) > (_NEAR if at.of("money") else _WRAPPED):
            break
        body.append(at)
    return body if any(at.of("date") for at in body) else []


def _in_turn(pair: _Pair, body: Sequence[TokenRow]) -> Iterator[TokenRow]:
    """Yields each table's header and rows. A page that lacks the header gets a copy."""
    first, header = body[0].row, pair.header
    if header.row.page != first.page:
        place = replace(header.row, page=first.page, top=first.top - 2 * first.height, bottom=first.top - first.height)
        header = replace(header, row=place)
    for (own, *rows), heading in zip(zip(*map(pair.halves, (header, *body)), strict=True), pair.headings, strict=True):
        if filled := [at for at in rows if at.tokens]:
            filled[0].heading = heading
            yield from (own, *filled)
