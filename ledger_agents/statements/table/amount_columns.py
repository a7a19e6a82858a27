"""Lists the ways in which a table's columns could hold its amounts and running balance. `scoring/` decides."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec import Struct

from ledger_agents.statements.amounts import BLANKS, proved_mark
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.balance_steps import Numbers, explained_steps, steps_by_size
from ledger_agents.statements.table.columns import SAMPLE, Column
from ledger_agents.statements.table.find_tables import MONEY, TEXTS
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.table.sides import netted, numbers
from ledger_agents.statements.vocabulary import cell_meaning, currency_in

_MOST_CANDIDATES = 12
_NEARLY_ALL = 0.9


class _Formula(Struct, frozen=True):
    """A way to get each row's amount: from a single column, or from a debit and a credit column."""

    roles: dict[str, Column]
    amounts: Numbers  # of the sample
    rank: float  # how strongly the headers speak for it; 0 if they say nothing

    @property
    def answer(self) -> str:
        return ",".join(f"{role}={column.index + 1}" for role, column in self.roles.items())

    @property
    def has_negatives(self) -> bool:
        return any(amount and amount < 0 for amount in self.amounts)

    @property
    def filled(self) -> int:
        return sum(amount is not None for amount in self.amounts)


class MoneyColumns(Struct, frozen=True):
    """The roles with a choice of the columns of money."""

    roles: Roles
    headers: int  # how strongly the headers and the spelling speak for this choice
    answer: str


def money_columns(roles: Roles, rows: Sequence[Row], context: FileContext) -> list[MoneyColumns]:
    """Returns each plausible choice of the roles amount, debit, credit and balance, the likeliest first."""
    pool = sorted(filter(_may_be_money, roles.free()), key=lambda column: not column.meanings)[:_MOST_CANDIDATES]
    given = {role: column for role in ("amount", "debit", "credit") if (column := roles.one(role))}
    values = {column: _sample(column, rows) for column in (*pool, *given.values())}
    movers = [column for column in pool if not column.means("balance", "fee")]
    formulas = [_formula(given, values, 1)] if given else list(_formulas(movers, values))
    formulas = [f for f in formulas if given or not roles.is_assigned(*f.roles)]  # the user can rule a role out
    if not formulas:
        raise context.refusal("has no column of amounts", "Name it as amount=NAME, if there is one.", topic="columns")
    # Pending rows, which are gone by now, may have had words in place of a balance.
    numeric = [c for c in pool if c.kind == "number" or (values[c] and None not in values[c])]
    balances = [c for c in numeric if c.means("balance") or not c.means(*MONEY, "fee")]
    balances = [column for column in balances if not _is_not_running(column, formulas, values)]
    balances.sort(key=lambda c: (not c.means("balance"), c.means("available"), cell_meaning(c.header) == "opening"))
    likelihoods = _likelihoods(formulas, values, roles)
    levels = sorted(set(likelihoods))
    choices = []
    for formula, likelihood in sorted(zip(formulas, likelihoods, strict=True), key=lambda pair: pair[1], reverse=True):
        for balance in _balances_for(formula, balances, values):
            chosen = roles.copy()
            for role, column in formula.roles.items():
                chosen.give(role, [column])
            chosen.give("balance", [balance])
            if single := chosen.one("amount"):
                chosen.add("amount", [column for column in pool if _in_other_currency(column, single, rows)])
            choices.append(MoneyColumns(chosen, levels.index(likelihood), formula.answer))
    return choices


def _in_other_currency(column: Column, amount: Column, rows: Sequence[Row]) -> bool:
    """Returns whether the column holds another currency's amounts, in the rows that `amount` leaves empty."""
    codes = {currency_in(column.header), currency_in(amount.header)}
    if len(codes) < 2 or "" in codes or column.meanings != amount.meanings:
        return False
    return not any(map(all, zip(column.cells(rows), amount.cells(rows), strict=True)))


def _may_be_money(column: Column) -> bool:
    if column.means("aside") and not column.means("billed", "net"):
        return False
    if column.means(*MONEY, "balance", "fee") and column.kind not in ("date", "currency"):
        coded = column.means("identifier") and not column.means("amount", "balance") and not column.spelled_as_money
        worded = column.has_words and not any(any(map(str.isdigit, cell)) for cell in column.sample)
        return not (
            coded or worded or (column.kind != "number" and column.means(*TEXTS, "currency", "date", "direction"))
        )
    if column.means("identifier", "cheque", "account", "unrelated", *TEXTS) and not column.means("foreign", "billed"):
        return False
    return column.kind == "number" and not column.holds_codes and column.mostly(lambda cell: cell not in BLANKS)


def _is_not_running(column: Column, formulas: Sequence[_Formula], values: dict[Column, Numbers]) -> bool:
    """Returns whether the column has only an opening or closing balance, on rows without amounts."""
    beside = (b is not None and a is not None for f in formulas for a, b in zip(f.amounts, values[column], strict=True))
    return cell_meaning(column.header) in ("opening", "closing") and not any(beside)


def _sample(column: Column, rows: Sequence[Row]) -> Numbers:
    return numbers(column.cells(rows[:SAMPLE]), proved_mark(column.sample) or ".")


def _formula(roles: dict[str, Column], values: dict[Column, Numbers], rank: float) -> _Formula:
    if "amount" in roles:
        return _Formula(roles, values[roles["amount"]], rank)
    blank = [None] * len(next(iter(values.values())))
    debits, credits = (values[roles[role]] if role in roles else blank for role in ("debit", "credit"))
    return _Formula(roles, netted(debits, credits), rank)


def _rank(column: Column, usual: float) -> float:
    """Returns how strongly a column's header says that the column holds the booked amounts."""
    if column.means("foreign") and not column.means("billed"):
        return 0.5
    rank = usual
    if column.means("billed", "net"):
        rank += 3
    if currency_in(column.header):
        rank += 2.5
    if column.means("purchase"):
        rank -= 0.25
    return rank


def _formulas(columns: Sequence[Column], values: dict[Column, Numbers]) -> Iterator[_Formula]:
    """Yields every plausible way to get the amounts from the columns."""
    sided = {role: [c for c in columns if c.meanings & {"debit", "credit"} == {role}] for role in ("debit", "credit")}
    for debit in sided["debit"]:
        for credit in sided["credit"]:
            rank = min(_rank(debit, 5), _rank(credit, 5))
            yield _formula({"debit": debit, "credit": credit}, values, rank)
    for column in columns:
        role = next((role for role in sided if column in sided[role]), "amount")
        signed = any(value and value < 0 for value in values[column])
        rank = _rank(column, 3 if signed else 2) if role == "amount" else min(_rank(column, 1), 1)
        paired = role != "amount" and all(sided.values())
        if not paired and (column.sample or column.means(*MONEY)):
            yield _formula({role: column}, values, rank if column.means(*MONEY) else 0)
    sides = sided["debit"] + sided["credit"]
    used = sorted((c for c in columns if any(values[c]) or c in sides), key=lambda column: column.index)
    for first, second in combinations(used, 2):
        known = sum(column in sides for column in (first, second))
        apart = not any(one and other for one, other in zip(values[first], values[second], strict=True))
        # Two columns of amounts that take turns are the two sides, under words that are not known.
        twins = first.meanings == second.meanings and currency_in(first.header) == currency_in(second.header)
        named = first.means("amount") or second.means("amount")
        if apart and known < 2 and (known or twins or not named):
            negative = any(value and value < 0 for value in values[second])
            swapped = first in sided["credit"] or second in sided["debit"] or (negative and not known)
            debit, credit = (second, first) if swapped else (first, second)
            rank = _rank(first, 4) if twins and named else 1.5 * known
            yield _formula({"debit": debit, "credit": credit}, values, rank)


def _balances_for(formula: _Formula, balances: Sequence[Column], values: dict[Column, Numbers]) -> list[Column | None]:
    """Returns the columns that are called a balance, or else no column and each that moves with some amounts."""
    free = [column for column in balances if column not in formula.roles.values()]
    if named := [column for column in free if column.means("balance")]:
        return [*named]

    def moves(column: Column) -> bool:
        steps = explained_steps(formula.amounts, values[column])[0]
        return bool(steps) or any(steps_by_size(formula.amounts, values[column]))

    return [None, *(column for column in free if _could_prove(formula, column) and moves(column))]


def _could_prove(formula: _Formula, balance: Column) -> bool:
    """Returns whether agreement would mean anything. A column of ones also agrees with the rows' numbers."""
    return balance.spelled_as_money or any(amount and abs(amount) != 1 for amount in formula.amounts)


def _in_many_currencies(formula: _Formula, roles: Roles) -> bool:
    """Returns whether the formula's columns are beside varying currencies, and so hold foreign prices."""
    places = {column.index + step for column in formula.roles.values() for step in (-1, 1)}
    return any(column.index in places and len(set(column.sample)) > 1 for column in roles.free("currency"))


def _likelihoods(formulas: Sequence[_Formula], values: dict[Column, Numbers], roles: Roles) -> list[tuple[float, ...]]:
    """Returns how strongly the headers and the spelling speak for each formula, as keys to sort by."""
    named = [formula for formula in formulas if formula.rank]
    spelled = [f for f in formulas if all(c.spelled_as_money or not any(values[c]) for c in f.roles.values())]
    fullest = max(formula.filled for formula in named or spelled or formulas)
    return [
        (
            formula.filled >= _NEARLY_ALL * fullest,
            # Lines that are all zero suggest that the amounts are in a column whose header is not known.
            formula.rank if any(formula.amounts) or not any(any(f.amounts) for f in spelled) else 0,
            bool(formula.rank) or formula in spelled,
            bool(formula.rank) or any(formula.amounts),
            not _in_many_currencies(formula, roles),
            # A balance has a value in every row too, but seldom a minus sign.
            not named and formula.has_negatives,
            not named and all(formula.amounts),
        )
        for formula in formulas
    ]
