"""Finds the columns of a broker's table. Headers suggest the roles, and arithmetic chooses among them.

    Qty   Rate     Value     Costs   Total
    10    50.00    500.00    4.95    -504.95

Both `Value` and `Total` follow from 10 times 50.00. `Total` is the cash, because it also accounts for `Costs`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import combinations, pairwise

from ledger_agents.domain.trades import ZERO
from ledger_agents.history.trade_words import kinds_in
from ledger_agents.statements.amounts import BLANKS, amount, amount_parts, lone_amount
from ledger_agents.statements.brokerage.arithmetic import factor
from ledger_agents.statements.brokerage.headers import ISIN, TICKER, first_date, role_of
from ledger_agents.statements.dates import date_parts, is_date
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.text import fold
from ledger_agents.statements.vocabulary import currency_of

CHARGES = ("fees", "tax", "accrued")
NUMBERS = ("units", "price", "amount", "gross", "debit", "credit", "balance", "rate", *CHARGES)
SIDES = dict.fromkeys("BAKC", "buy") | dict.fromkeys("SV", "sell")  # buy, achat, Kauf, compra; sell, vente
_TIME = re.compile(r"\d\d?:\d\d(?::\d\d)?")
_GIVEN_AS = {
    "fee": "fees",
    "description": "text",
    "type": "action",
    "ignore": "ignored",
}  # the names that banks' tables use
_SAMPLE, _TRIED = 300, 25
_MOST_UNNAMED = 8  # the search grows with the fourth power of this


class Columns:
    """The role of each column. `prove` settles the units, the price, the cash and any unnamed charges."""

    def __init__(self, header: Row, rows: Sequence[Row]) -> None:
        self._rows = rows[:: max(1, len(rows) // _SAMPLE)]
        self.header = self._over_figures(header)
        self.roles = [self._role(index, role_of(cell)) for index, cell in enumerate(self.header.cells)]
        self.mark = "."
        self.before_charges = False  # the amount leaves the charges out
        self._numeric = [i for i, role in enumerate(self.roles) if not role and self._most(i, amount_parts)]
        if not self.all("date"):
            for index in self.all("settled")[:1]:
                self.roles[index] = "date"

    def give(self, answer: str) -> bool:
        """Assigns the roles in a `--columns` answer, and returns False if the table lacks one of its columns."""
        places = {fold(header): index for index, header in reversed(list(enumerate(self.header.cells)))}
        places |= {str(index + 1): index for index in range(len(self.roles))}
        pairs = [[part.strip().lower() for part in pair.split("=", 1)] for pair in answer.split(",") if pair]
        if any(name and fold(name) not in places for _, name in pairs):
            return False
        given = [(_GIVEN_AS.get(role, role), name) for role, name in pairs]
        replaced = {role for role, _ in given}
        if not replaced.isdisjoint(("amount", "debit", "credit")):  # arithmetic must not choose other cash
            replaced |= {"amount", "gross", "debit", "credit"}
        self.roles = ["ignored" if role in replaced else role for role in self.roles]
        for role, name in (pair for pair in given if pair[1]):
            self.roles[places[fold(name)]] = role
        self._numeric = [index for index in self._numeric if not self.roles[index] and "fees" not in replaced]
        return True

    def _over_figures(self, header: Row) -> Row:
        """Returns the header. A name that stands over a currency moves to the unnamed figure on its right."""
        cells = list(header.cells)
        for index, (name, following) in enumerate(pairwise(header.cells)):
            if (
                role_of(name) in NUMBERS
                and not following
                and self._most(index, currency_of)
                and self._most(index + 1, amount_parts)
            ):
                cells[index : index + 2] = "", name
        return Row(header.number, cells)

    def figure(self, row: Row, role: str) -> Decimal:
        """Returns the first figure with the role, or zero if there is none or it is no number."""
        return amount(bare(self.text(row, role)), self.mark) or ZERO

    def usual_sign(self, index: int) -> int:
        numbers = [number for cell in self._cells(index) if (number := amount(bare(cell), self.mark))]
        return -1 if 2 * sum(number < 0 for number in numbers) > len(numbers) else 1

    def converts(self) -> bool:
        """Whether any row has an exchange rate other than 1."""
        return any(rate != 1 for row in self._rows for rate in self.rates(row))

    def rates(self, row: Row) -> tuple[Decimal, ...]:
        """Returns the row's exchange rates. They only help to prove it, so words in their place do no harm."""
        rates = (lone_amount(row.cell(index), self.mark) for index in self.all("rate"))
        return tuple(abs(rate) for rate in rates if rate)

    def all(self, *roles: str) -> list[int]:
        return [index for role in roles for index, its in enumerate(self.roles) if its == role]

    def text(self, row: Row, *roles: str) -> str:
        """Returns the first filled cell with one of the roles."""
        return next((cell for index in self.all(*roles) if (cell := row.cell(index)) not in BLANKS), "")

    def has_date(self, row: Row) -> bool:
        return bool(date_parts(first_date(self.text(row, "date", "settled"))))

    def figures(self) -> list[str]:
        return [row.cell(index) for index in (*self.all(*NUMBERS), *self._numeric) for row in self._rows]

    def _cells(self, index: int) -> list[str]:
        return [cell for row in self._rows if (cell := row.cell(index)) not in BLANKS]

    def _most(self, index: int, test: Callable[[str], object]) -> bool:
        cells = self._cells(index)
        return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)

    def _role(self, index: int, named: str) -> str:
        """Returns the role that the header names, unless the cells show another."""
        if not self._cells(index):
            return named if named in NUMBERS else "ignored"
        if self._most(index, lambda cell: is_date(first_date(cell))) and named not in ("ignored", "code", "account"):
            return "date" if named in ("date", "") else "settled"
        if self._most(index, ISIN.fullmatch):
            return "code"
        if named != "ticker" and self._most(index, lambda cell: cell == "GBX" or currency_of(cell) is not None):
            return "currency"
        if named in ("date", "settled", "currency") or self._most(index, _TIME.fullmatch):
            return "ignored"
        if self._most(index, lambda cell: amount_parts(bare(cell))):
            return named if named in (*NUMBERS, "ignored", "code", "ticker", "account") else ""
        if named in ("", "action") and set(self._cells(index)) <= SIDES.keys() and self._has_codes():
            return "side"
        is_free = named in ("", "name") and "ticker" not in map(role_of, self.header.cells)
        if is_free and self._most(index, lambda cell: TICKER.fullmatch(cell) and not kinds_in(cell)):
            return "ticker"
        if named == "rate":  # it may mostly say that there is none
            return named
        if named in ("", *NUMBERS):
            return "action" if self._most(index, kinds_in) else "text"
        return named

    def _has_codes(self) -> bool:
        return not {"ticker", "code"}.isdisjoint(map(role_of, self.header.cells))

    def _number(self, row: Row, index: int) -> Decimal:
        return abs(amount(bare(row.cell(index)), self.mark) or ZERO)

    def prove(self) -> bool:
        """Gives the roles to the columns that explain the most trades. Returns whether most trades add up."""
        unnamed = self._numeric[:_MOST_UNNAMED]
        self._ignore_repeated_fees(unnamed)
        best = max(self._readings(unnamed), key=lambda reading: reading[0], default=None)
        if best is None or not best[0][0]:
            return False
        score, units, price, cash, fees, self.before_charges = best
        if not self.all("units") and not self.all("price") and self._looks_like_price(units, price):
            units, price = price, units
        for index in self.all("units", "price", *(("amount", "gross") if cash is not None else ())):
            self.roles[index] = "gross" if self.roles[index] in ("amount", "gross") else "ignored"
        for column, role in ((units, "units"), (price, "price"), (cash, "amount"), *((fee, "fees") for fee in fees)):
            if column is not None:
                self.roles[column] = role
        if cash is not None and not self.all("balance"):
            for index in [i for i in unnamed if not self.roles[i] and self._runs_with(i, cash)][:1]:
                self.roles[index] = "balance"
        return 2 * score[0] > len(self._trades(units, price))

    def _ignore_repeated_fees(self, unnamed: list[int]) -> None:
        """Ignores a column of fees if more trades add up without it, as where another column is the fees' total."""

        def explained() -> int:
            return max((reading[0][0] for reading in self._readings(unnamed)), default=0)

        sums = {index: sum(self._number(row, index) for row in self._rows) for index in self.all("fees")}
        filled = sorted(filter(sums.__getitem__, sums), key=sums.__getitem__)
        parts = filled[:-1]  # a total is the largest
        most = explained() if parts else 0
        for repeated in (parts, *([part] for part in parts if len(parts) > 1)) if parts else ():
            roles = self.roles
            self.roles = ["ignored" if index in repeated else role for index, role in enumerate(roles)]
            if explained() > most:
                return
            self.roles = roles

    def _trades(self, units: int, price: int) -> list[Row]:
        rows = [row for row in self._rows if self._number(row, units) and self._number(row, price)]
        # A dividend's row may give the units held and the sum for each, which is before tax.
        rows = [row for row in rows if kinds_in(self.text(row, "action"))[:1] != ("dividend",)] or rows
        return rows[:: max(1, len(rows) // _TRIED)]

    def _readings(
        self, unnamed: list[int]
    ) -> Iterator[tuple[tuple[int, ...], int, int, int | None, tuple[int, ...], bool]]:
        """Yields each choice of columns with its score, and whether its amount is before charges."""
        sided = bool(self.all("debit") and self.all("credit"))
        sums: list[int | None] = [None] if sided else [*(self.all("amount") or unnamed), *self.all("gross")]
        pairs = [(u, p) for u in self.all("units") or unnamed for p in self.all("price") or unnamed if u != p]
        for units, price in pairs:
            rows = self._trades(units, price)
            for cash in (each for each in sums if each not in (units, price)):
                spare = [index for index in unnamed if index not in (units, price, cash)]
                filled = sum(bool(cash is None or self._number(row, cash)) for row in self._rows)
                for fees in (each for count in range(3) for each in combinations(spare, count)):
                    fits = [self._fit(row, units, price, cash, fees) for row in rows]
                    net, gross = fits.count("net"), fits.count("gross")
                    explained = fits.count("plain") + max(net, gross)
                    score = (explained, 2 * filled > len(self._rows), net, filled, -len(fees), cash or 0)
                    yield score, units, price, cash, fees, gross > net

    def _fit(self, row: Row, units: int, price: int, cash: int | None, fees: Sequence[int]) -> str:
        """Returns how a row adds up: `plain` without charges, `net` or `gross` of them, or not at all."""
        total = sum((self._number(row, i) for i in (self.all("debit", "credit") if cash is None else [cash])), ZERO)
        charges = sum((self._number(row, index) for index in (*self.all("fees", "tax"), *fees)), ZERO)
        total -= sum(self._number(row, index) for index in self.all("accrued"))
        rates = self.rates(row)
        figures = self._number(row, units), self._number(row, price)
        if not total or not charges:
            return "plain" if total and factor(*figures, total, rates) else ""
        if abs(figures[0] * figures[1] - total) >= charges / 2 and any(
            factor(*figures, total + sign * charges, rates) for sign in (1, -1)
        ):
            return "net"
        # A rounded price can hide the charges, so only a named column of charges is taken to be left out.
        return "gross" if not fees and factor(*figures, total, rates) else ""

    def _looks_like_price(self, one: int, other: int) -> bool:
        """Whether the first of two factors is the price: units are more often whole or negative."""

        def as_units(index: int) -> int:
            numbers = [number for cell in self._cells(index) if (number := amount(bare(cell), self.mark))]
            return sum((number < 0) + (number.as_tuple().exponent != -2) for number in numbers)

        return as_units(other) > as_units(one)

    def _runs_with(self, index: int, cash: int) -> bool:
        """Whether a column moves by the cash from row to row, as a running balance does."""
        steps = [
            abs(self._number(one, index) - self._number(two, index))
            in (self._number(one, cash), self._number(two, cash))
            for one, two in pairwise(self._rows)
        ]
        return 2 * sum(steps) > len(steps) > 1


def bare(cell: str) -> str:
    """Returns a figure without the sign for per cent or pence, or a word for units."""
    return cell.removesuffix("Stk.").removesuffix("St.").rstrip("%p ")
