"""Puts a list that has no header and runs down two columns of a page, as a newspaper does, into a single column."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from ledger_agents.statements.pdf.labels import TokenRow, is_header
from ledger_agents.statements.pdf.panels import with_tokens

_MARGIN = 4  # points
_FEWEST_LETTERS = 4  # of a description; a currency's code has three
_FEWEST_LEFT = 5  # entries, as a list fills its first column before it starts the second


def in_reading_order(rows: list[TokenRow]) -> list[TokenRow]:
    """Returns the rows, with each page's left column before its right column. From a header on, they stay."""
    found: list[TokenRow] = []
    is_headed = False
    for _, on_page in groupby(rows, lambda at: at.row.page):
        page = list(on_page)
        is_headed = is_headed or any(map(is_header, page))
        found += _in_turn(page, edge) if not is_headed and (edge := _second_column(page)) else page
    for index, at in enumerate(found):
        at.index = index
    return found


def _spans(at: TokenRow) -> Iterator[tuple[float, float]]:
    """Yields the edges of each run of a date, a description and an amount in a row."""
    left, letters = None, 0
    for token in at.tokens:
        if token.kind == "date" and left is None:
            left, letters = token.left, 0
        elif token.kind == "text":
            letters += sum(map(str.isalpha, token.text))
        elif token.kind == "money" and token.apart and left is not None:
            if letters >= _FEWEST_LETTERS:
                yield left, token.right
            left = None


def _second_column(page: Sequence[TokenRow]) -> float | None:
    """Returns the left edge of a second column of entries, which is as wide as the first."""
    spans = sorted(span for at in page for span in _spans(at))
    first = [(left, right) for left, right in spans if left - spans[0][0] < 2 * _MARGIN]
    if len(first) < _FEWEST_LEFT:
        return None
    start, end = first[len(first) // 2]
    beside = [left for left, right in spans if left > end and abs(right - left - (end - start)) < 2 * _MARGIN]
    return beside[0] - _MARGIN if beside else None


def _in_turn(page: Sequence[TokenRow], edge: float) -> list[TokenRow]:
    """Returns a page's rows. The columns reach up and down to the nearest rows that run across both."""

    def is_parted(at: TokenRow) -> bool:
        is_label_apart = {token.kind for token in at.tokens if token.left >= edge} == {"money"}
        return not is_label_apart and not any(token.left < edge < token.right for token in at.tokens)

    first = next(index for index, at in enumerate(page) if any(left > edge for left, _ in _spans(at)))
    start = first - len(list(takewhile(is_parted, reversed(page[:first]))))
    body = list(takewhile(is_parted, page[start:]))
    left, right = (
        [with_tokens(at, its) for at in body if (its := [t for t in at.tokens if (t.left >= edge) == side])]
        for side in (False, True)
    )
    for at in right[:1]:
        at.heading = "continued"  # so that it starts a table, and does not go on with the last entry
    return [*page[:start], *left, *right, *page[start + len(body) :]]
