"""Finds the rows that head a day's entries with its total or balance: by their labels, or else by their amounts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate, pairwise

from ledger_agents.statements.pdf.labels import TokenRow, kind_of, side_of
from ledger_agents.statements.pdf.tokens import Token
from ledger_agents.statements.vocabulary import is_summary

_MOST_BETWEEN = 6  # rows from a figure down to its first entry
_MOST_LABELS = 3  # that are tried


def with_date(at: TokenRow, date: Token) -> TokenRow:
    """Returns a row with a date from another row before its first cell."""
    left = min(at.row.left, date.left)
    return replace(at, tokens=[replace(date, left=left - 1, right=left), *at.tokens])


def under_day_figures(with_money: Sequence[TokenRow]) -> Iterator[TokenRow]:
    """Yields the rows that head a day, and the entry beneath each with that date."""
    heads = _by_labels(with_money) | _by_amounts(with_money)
    date = None
    for at, below in pairwise([*with_money, None]) if heads else ():
        if at and at in heads and (date := next(iter(at.of("date")), date)):
            yield replace(at, heads=True)
            if below and below not in heads:
                dated = below if below.tokens[0].kind == "date" else with_date(below, date)
                yield replace(dated, heading=at.words * abs(side_of(at.words)))


def _by_labels(with_money: Sequence[TokenRow]) -> set[TokenRow]:
    def is_figure(at: TokenRow) -> bool:
        return len(at.of("money")) == 1 and (not at.words or kind_of(at.words) in ("total", "balance"))

    def heads(at: TokenRow, below: TokenRow) -> bool:
        is_entry = bool(below.words) and not below.of("date") and below.of("money")[-1].apart
        return is_figure(at) and is_entry and not is_summary(below.words) and below.index - at.index < _MOST_BETWEEN

    dated = [(at, below) for at, below in pairwise(with_money) if at.tokens[0].kind == "date"]
    headed, figures = sum(heads(*pair) for pair in dated), sum(is_figure(at) for at, _ in dated)
    if len(dated) < 2 or 4 * figures < 3 * len(dated) or 2 * headed < len(dated):
        return set()
    first = next(at.index for at, below in dated if heads(at, below))
    found = (at for at, below in pairwise(with_money) if at.index >= first and heads(at, below))
    sure = {at for at in found if at.tokens[0].kind == "date" or side_of(at.words)}
    # A figure whose entries are missing must not pass for a line.
    labels, last = {at.words for at in sure} - {""}, max(at.index for at in sure)
    alike = (at for at in with_money if at.words in labels and len(at.of("money")) == 1)
    return sure | {at for at in alike if first < at.index < last or at.tokens[0].kind == "date"}


def _by_amounts(with_money: Sequence[TokenRow]) -> set[TokenRow]:
    """Returns the rows of a label that opens nearly every day, if most sum up that day or differ by its sum."""
    firsts: dict[str, int] = {}
    for index, at in enumerate(with_money):
        if at.tokens[0].kind == "date":
            firsts.setdefault(at.tokens[0].text, index)
    labels = Counter(_label(with_money[index]) for index in firsts.values())
    for label, count in labels.most_common(_MOST_LABELS):
        if count < 2 or 4 * (count + 1) < 3 * len(firsts):
            break
        starts = [
            index
            for index, at in enumerate(with_money)
            if at.tokens[0].kind == "date" and len(at.of("money")) == 1 and _label(at) == label
        ]
        figures = [with_money[index].of("money")[0].value for index in starts]
        sums = [_sums(with_money[start + 1 : end]) for start, end in pairwise([*starts, len(with_money)])]
        totals = len({figure for figure, its in zip(figures, sums, strict=True) if figure in its})
        steps = zip(pairwise(figures), pairwise(sums), strict=True)
        balances = sum(not {a - b, b - a}.isdisjoint(one | other) for (a, b), (one, other) in steps)
        if max(totals, balances) >= max(2, len(starts) / 2):
            return {with_money[index] for index in starts}
    return set()


def _label(at: TokenRow) -> str:
    return "".join(filter(str.isalpha, at.words))


def _sums(rows: Sequence[TokenRow]) -> set[Decimal]:
    """Returns what a day's entries may come to, as figures of the page or the statement may follow them."""
    return set(accumulate(at.of("money")[-1].value for at in rows)) - {Decimal(0)}
