"""Parses ledger files with Beancount, and keeps the details of postings that Beancount would forget.

Beancount's parser turns `@@` into a price per unit, and its booking replaces a written cost with the chosen lots.
"""

import io
from decimal import Decimal
from typing import Any

from beancount.core.number import MISSING
from beancount.parser import _parser, grammar  # type: ignore[attr-defined]

from ledger_agents.domain.lots import Cost

Place = tuple[str, int]  # a file and a line


class Parser:
    """Parses the files of one load."""

    def __init__(self) -> None:
        self.costs: dict[Place, Cost] = {}
        self.total_prices: dict[Place, Decimal] = {}
        self.has_bare_number = False  # some posting has a number and no currency
        self.consulted: set[str] = set()  # accounts whose balance booking needs, to choose a lot or a currency

    def parse(self, content: bytes, path: str) -> tuple[list[Any], list[Any], Any]:
        """Returns the entries, errors and options of a file, as `beancount.parser.parser.parse_string` does."""
        builder = _Builder(self)
        _parser.Parser(builder).parse(io.BytesIO(content), filename=path, lineno=1)
        return builder.finalize()  # type: ignore[no-any-return, no-untyped-call]


_build_posting: Any = grammar.Builder.posting  # faster than `super()`, and called for every posting


class _Builder(grammar.Builder):
    def __init__(self, parser: Parser) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._kept = parser

    def posting(
        self, filename: str, lineno: int, account: str, units: Any, cost: Any, price: Any, istotal: bool, flag: int
    ) -> Any:
        if cost is not None:
            self._kept.costs[filename, lineno] = _cost(cost)
        if istotal and isinstance(price.number, Decimal):
            self._kept.total_prices[filename, lineno] = abs(price.number)
        if units is not MISSING and units.currency is MISSING:
            self._kept.has_bare_number = True
            self._kept.consulted.add(account)
        if cost is not None or (price is not None and price.currency is MISSING):
            self._kept.consulted.add(account)
        return _build_posting(self, filename, lineno, account, units, cost, price, istotal, flag)


def _cost(spec: Any) -> Cost:
    per_unit, total = spec.number_per, spec.number_total
    if per_unit is MISSING or total is MISSING:  # booking works the whole cost out, as for `{USD}`
        per_unit = total = None
    elif total is not None and not per_unit:  # Beancount reads `{{total}}` as `{0 # total}`
        per_unit = None
    return Cost(per_unit, total, spec.currency if isinstance(spec.currency, str) else "", spec.date, spec.label)
