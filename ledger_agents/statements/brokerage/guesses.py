"""Lists the parts of a broker's layout that neither arithmetic nor a known header supports.

A guess's text is the same for each file of a layout, because a person confirms each guess once.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from ledger_agents.domain.trades import ZERO
from ledger_agents.statements.amounts import BLANKS, lone_amount
from ledger_agents.statements.brokerage.arithmetic import ONE, factor
from ledger_agents.statements.brokerage.columns import Columns, bare
from ledger_agents.statements.brokerage.events import INCOME, Signs
from ledger_agents.statements.brokerage.headers import first_date, role_of
from ledger_agents.statements.brokerage.row_checks import ReadRow
from ledger_agents.statements.dates import date_parts
from ledger_agents.statements.scoring.candidate import Guess
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.text import excerpt, fold, joined
from ledger_agents.statements.vocabulary import cell_meaning

_SHOWN = ("date", "action", "ticker", "code", "name", "units", "price", "amount", "debit", "credit", "fees", "tax")
_IDENTIFIER = re.compile(r"\d{5,}")
_SAYS_NET, _SAYS_GROSS = re.compile(r"\bnet"), re.compile(r"proceeds|erlos")
_SETTLED_WITHIN = 10  # days
_MOST_WORDS = 6
_CENTS = Decimal("0.02")


class LayoutGuesses:
    def __init__(self, columns: Columns, cells: Mapping[int, Row], rows: Sequence[ReadRow], signs: Signs) -> None:
        """`cells` has the table's rows by their numbers."""
        self._columns, self._cells, self._rows, self._signs = columns, cells, rows, signs
        self._trades = [row for row in rows if row.is_trade]

    def how_read(self) -> str:
        """Returns the roles that decide the lines, as `--columns` takes them."""
        headers = self._columns.header.cells

        def name(index: int) -> str:
            header = headers[index]
            usable = headers.count(header) == 1 and header[:1].isalpha() and not {",", "="} & set(header)
            return header if usable and excerpt(header) == header else str(index + 1)

        dates = self._columns.all("date")[1:]
        return ",".join(f"{role}={name(i)}" for role in _SHOWN for i in self._columns.all(role) if i not in dates)

    def of_columns(self, order: str) -> list[Guess]:
        """Returns the guesses that a person settles by naming the columns. A balance bears out those about cash."""
        about_cash = (*self._cash(), *self._unused_money())
        others = (*self._units(), *self._securities(), *self._dates(order))
        return [*map(Guess, about_cash), *(Guess(text, about_money=False) for text in others)]

    def _name(self, index: int) -> str:
        header = self._columns.header.cell(index)
        return f'"{excerpt(header)}"' if header else f"column {index + 1}"

    def _is_named(self, index: int) -> bool:
        return role_of(self._columns.header.cell(index)) == self._columns.roles[index]

    def _figure(self, row: ReadRow, index: int) -> Decimal:
        return abs(lone_amount(bare(self._cells[row.line.row].cell(index)), self._columns.mark) or ZERO)

    def _cash(self) -> Iterator[str]:
        columns = self._columns
        if not (cash := columns.all("amount", "debit", "gross")[:1]):
            yield "no column gives the cash, so it is taken to be units times price, with any charges"
            return
        name, header = self._name(cash[0]), fold(columns.header.cell(cash[0]))
        charged = [row for row in self._rows if row.event.line.amount and row.event.trade.fees + row.event.trade.tax]
        if columns.before_charges:
            if role_of(header) != "gross" and not _SAYS_GROSS.search(header):
                yield f"charges are taken to come on top of {name}"
        elif charged and not _SAYS_NET.search(header) and not any(map(self._shows_net, charged)):
            yield f"{name} is taken to be after charges and tax"
        if role_of(header) == "gross" and not columns.all("fees"):
            yield f"{name} is taken for the cash, though it may leave out charges"
        if self._signs.cash < 0:
            yield f"money that comes in is taken to be negative in {name}"

    def _shows_net(self, row: ReadRow) -> bool:
        """Whether a row's arithmetic shows that its cash is what is left after its charges."""
        event, trade = row.event, row.event.trade
        if row.is_trade:
            return row.adds_up or bool(row.line.trade and row.line.trade.quoted)
        gross = abs(row.line.amount) + trade.fees + trade.tax
        stated = (self._figure(row, index) for index in self._columns.all("gross"))
        return gross in stated or bool(trade.units and factor(trade.units, event.price, gross))

    def _unused_money(self) -> Iterator[str]:
        columns = self._columns
        used = columns.all("amount", "debit", "gross")[:1]
        for index in (index for index in columns.all("amount", "gross", "") if index not in used):
            if not all(self._is_accounted_for(row, index) for row in self._rows):
                yield f"nothing accounts for the figures in {self._name(index)}"

    def _is_accounted_for(self, row: ReadRow, index: int) -> bool:
        """Whether an unused figure only repeats the row's own: its cash, its value or its units, perhaps converted."""
        figure = self._figure(row, index)
        if not figure or row.kind == "other" or _IDENTIFIER.fullmatch(self._cells[row.line.row].cell(index)):
            return True
        event, trade, cash = row.event, row.event.trade, abs(row.line.amount)
        charges = trade.fees + trade.tax
        if figure in (abs(trade.units), event.price, trade.fees, trade.tax, charges, abs(event.line.amount)):
            return True
        sums = {cash, cash + charges, abs(cash - charges), abs(trade.value(row.line.amount))}
        if any(abs(figure - each) < _CENTS for each in sums):
            return True
        # A rounded rate leaves room for a charge, so a converted sum must be clearly another currency's.
        converted = (factor(ONE, figure, each, event.rates) for each in sums if each)
        return any(scale not in (None, ONE) for scale in converted)

    def _units(self) -> Iterator[str]:
        columns = self._columns
        pair = columns.all("units", "price")
        if len(pair) == 2 and not any(map(self._is_named, pair)):
            yield f"{self._name(pair[0])} is taken for the units, and {self._name(pair[1])} for the price"
        moving = (row for row in self._rows if not row.line.amount or row.event.word in ("buy", "sell"))
        without_units = [row for row in moving if not columns.figure(self._cells[row.line.row], "units")]
        for index, header in enumerate(columns.header.cells):
            if role_of(header) == "units" and any(self._figure(row, index) for row in without_units):
                yield f"the units in {self._name(index)} are left out"
        priced = {row.event.trade.security for row in self._trades}
        moved = {row.line.row for row in self._trades}
        paid = [row.event.trade for row in self._rows if row.kind in INCOME and row.line.row not in moved]
        # A reinvestment buys a fraction, at about the price of the security's trades, and is not taxed on its row.
        unclear = [trade.units % 1 and trade.security not in priced and not trade.tax for trade in paid if trade.units]
        if unclear and all(unclear):
            yield "the units on a row of income are taken to be those held, and not new ones"

    def _securities(self) -> Iterator[str]:
        for index in self._columns.all("ticker")[:1]:
            if not self._is_named(index) and role_of(self._columns.header.cell(index)) != "name":
                yield f"{self._name(index)} is taken for the ticker"
        texts = self._columns.all("text")
        is_described = len(texts) == 1 and self._is_named(texts[0])
        securities = set(filter(None, (row.event.trade.security for row in self._trades)))
        by_name = any(not security.ticker and not security.code for security in securities)
        if by_name and texts and not is_described and not self._columns.all("name"):
            yield f"securities are taken to be named in {self._name(texts[0])}"
        codes: dict[str, set[str]] = defaultdict(set)
        for security in securities:
            codes[str(security)] |= {security.code} - {""}
        if any(len(each) > 1 for each in codes.values()):
            yield "securities with different codes have the same name"

    def of_words(self) -> Iterator[Guess]:
        columns = self._columns
        if not any(row.event.word in ("buy", "sell") for row in self._rows):
            unnamed = [row for row in self._trades if not row.event.word and row.adds_up]
            worded = columns.all("action") or [index for index in columns.all("text") if not self._is_named(index)]
            said = (joined(*map(self._cells[row.line.row].cell, worded)) for row in unnamed)
            words = sorted(set(zip(said, (row.kind for row in unnamed), strict=True)))
            if 0 < len(words) <= _MOST_WORDS and all(word for word, _ in words):
                yield from (Guess(f'"{excerpt(word)}" is taken to mean {kind}') for word, kind in words)
            elif not columns.all("debit") and unnamed and not any(row.event.trade.units < 0 for row in unnamed):
                yield Guess("purchases and sales are told apart by the sign of their cash alone")
            elif any(row.event.trade.units < 0 and row.event.line.amount < 0 for row in unnamed):
                yield Guess("purchases and sales are told apart by the sign of their units alone")
        # A pension's contribution buys units. Units that are deposited may come with their worth, and no cash.
        moved = (row for row in self._trades if row.event.word in ("deposit", "withdrawal"))
        for word, kind in sorted({(r.event.word, r.kind) for r in moved if "contrib" not in fold(r.line.description)}):
            yield Guess(f"a {word} with units is taken to mean {kind}, and not a transfer")
        for index in columns.all("status"):
            states = {row.cell(index) for row in self._cells.values()} - set(BLANKS)
            unknown = sorted(state for state in states if cell_meaning(state) not in ("booked", "yes", "no"))
            for state in unknown[:_MOST_WORDS]:
                yield Guess(f'"{excerpt(state)}" in {self._name(index)} is taken to mean booked')

    def of_currency(self) -> Iterator[Guess]:
        """Yields the guesses of a file that shows several currencies. A file that shows none is in its account's."""
        named = {code for row in self._rows for code in (row.line.currency, row.event.price_currency)} - {""}
        if (named or self._columns.converts()) and any(r.line.amount and not r.line.currency for r in self._rows):
            yield Guess("the cash is taken to be in the account's currency, though the file shows others", False)
        trades = (row.line.trade for row in self._trades if row.line.currency and not row.line.findings and row.adds_up)
        if any(trade and not trade.price and not trade.quoted for trade in trades):
            yield Guess("prices are converted, and the currency that is named is taken to be that of the cash", False)

    def _dates(self, order: str) -> Iterator[str]:
        """Yields a guess where each row has another date too, which is no day of settlement."""
        first, *others = self._columns.all("date")
        for index in others:
            pairs = {(row.cell(first), row.cell(index)) for row in self._cells.values()}
            days = [[(p := date_parts(first_date(cell))) and p.on(order) for cell in pair] for pair in pairs]
            gaps = [abs(one - other).days for one, other in days if one and other]
            if len(gaps) == len(days) and max(gaps, default=0) > _SETTLED_WITHIN:
                yield f"{self._name(first)} is taken for the date, and not {self._name(index)}"
                return
