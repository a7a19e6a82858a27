"""Gives each column its role, starting with those that the user gave."""

import copy
import re
from collections.abc import Callable, Iterable, Sequence

from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.columns import Column
from ledger_agents.statements.table.find_tables import MONEY, TEXTS
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.text import excerpt, fold
from ledger_agents.statements.vocabulary import cell_meaning, currency_in

ROLES = (
    *("date", "other-date", "amount", "debit", "credit", "fee", "balance", "direction", "currency"),
    *("description", "counterparty", "payee", "payer", "type", "status", "id", "cheque", "account"),
    *("original", "original-currency", "ignore"),
)
_SHORTEST_ID = 6  # anything shorter is likely the row's number, which differs between downloads
_MOST_ACCOUNTS = 20
_IBAN = re.compile(r"[A-Z]{2}\d\d[A-Z0-9]{11,30}")


class Roles:
    """The role of each column. A role is assigned once, starting with the roles that the user gave."""

    def __init__(self, columns: Sequence[Column], context: FileContext) -> None:
        self.columns = columns
        self._held: dict[str, list[Column]] = {}
        for pair in filter(None, context.answer("columns").split(",")):
            role, _, name = (part.strip() for part in pair.partition("="))
            self._held.setdefault(role.lower(), []).extend([self._named(name, context)] if name else [])

    def copy(self) -> "Roles":
        other = copy.copy(self)
        other._held = {role: [*columns] for role, columns in self._held.items()}
        return other

    def _named(self, name: str, context: FileContext) -> Column:
        for column in self.columns:
            if name == str(column.index + 1) or (column.header and fold(name) == fold(column.header)):
                return column
        listed = ", ".join(f"{column.index + 1} {excerpt(column.header)}".strip() for column in self.columns)
        raise context.refusal(f'has no column "{excerpt(name)}"', f"Its columns are: {listed}.", "bad-answer")

    def is_assigned(self, *roles: str) -> bool:
        """Returns whether any of the roles is assigned, or was ruled out by the user."""
        return any(role in self._held for role in roles)

    def all(self, *roles: str) -> list[Column]:
        return [column for role in roles for column in self._held.get(role, ())]

    def one(self, role: str) -> Column | None:
        return next(iter(self.all(role)), None)

    def free(self, *kinds: str) -> list[Column]:
        """Returns the columns of these kinds that have no role yet."""
        taken = self.all(*self._held)
        return [column for column in self.columns if column not in taken and (not kinds or column.kind in kinds)]

    def give(self, role: str, columns: Iterable[Column | None]) -> None:
        """Assigns the role to the columns, unless it is already assigned."""
        if chosen := [column for column in columns if column]:
            self._held.setdefault(role, chosen)

    def add(self, role: str, columns: Iterable[Column]) -> None:
        self._held.setdefault(role, []).extend(columns)

    def give_first(self, role: str, test: Callable[[Column], object], *kinds: str) -> None:
        """Assigns the role to the first free column of these kinds that passes the test."""
        self.give(role, [next(filter(test, self.free(*kinds)), None)])

    def of(self, column: Column) -> str:
        return next((role for role, held in self._held.items() if column in held and role != "ignore"), "")


def find_statuses(roles: Roles) -> None:
    """Assigns the columns that say whether a row is pending, booked or cancelled."""

    def holds_states(column: Column) -> bool:
        meanings = set(map(cell_meaning, column.sample))
        if cell_meaning(column.header) == "booked" and meanings <= {"yes", "no"}:
            return True
        return "pending" in meanings and meanings <= {"pending", "booked", "cancelled"} and not column.means(*TEXTS)

    def is_named(column: Column) -> bool:
        shared = "/" in column.header and column.means(*TEXTS)  # as in "Details / Status"
        return not shared and (column.means("status") or cell_meaning(column.header) == "pending")

    roles.give("status", [column for column in roles.free("text") if is_named(column) or holds_states(column)])


def find_references(roles: Roles, rows: Sequence[Row]) -> None:
    """Assigns the columns of cheque numbers, ids and account numbers."""

    def is_id(column: Column) -> bool:
        unique = len(set(column.sample)) >= 0.9 * len(column.sample)
        return (
            column.means("id") and unique and column.mostly(lambda cell: len(cell) >= _SHORTEST_ID and " " not in cell)
        )

    roles.give_first("cheque", lambda column: column.means("cheque") and not column.means(*MONEY, "reference"))
    roles.give_first("id", is_id)
    accounts = [column for column in roles.free("text", "number") if _is_own_account(column, roles, rows)]
    roles.give("account", [min(accounts, key=lambda c: (-len(set(c.sample)), c.has_words), default=None)])


def _is_own_account(column: Column, roles: Roles, rows: Sequence[Row]) -> bool:
    """Returns whether a column has the holder's account. The other party's must not split the statement."""
    if column.means("other_account", "counterparty", "payee", "kind", "currency", *MONEY, "balance"):
        return False
    unnamed_iban = not column.meanings and column.mostly(_IBAN.fullmatch, 1)
    if not column.means("account", "own_account") and not unnamed_iban:
        return False
    values = set(column.cells(rows))
    if "" in values or len(values) > _MOST_ACCOUNTS:
        return False
    if column.means("own_account"):
        return True
    leads = column.index < min((c.index for c in roles.all("date", "description", "counterparty")), default=0)
    has_partner = any(other.means("other_account") for other in roles.columns)
    return leads or has_partner or (len(values) == 1 and len(rows) > 2 and not column.means("payer"))


def find_currencies(roles: Roles) -> None:
    """Assigns the currency of the booked amount, and the amount and currency of a payment abroad."""
    booked = roles.all("amount", "debit", "credit")
    others = [
        c for c in roles.free("number") if c.means("amount", "foreign") and not c.means("aside", "fee", "balance")
    ]

    def nearest(currency: Column) -> Column:
        return min([*booked, *others], key=lambda c: (abs(c.index - currency.index), c.index > currency.index))

    def rank(currency: Column) -> tuple[bool, bool, int]:
        return currency.means("billed"), nearest(currency) in booked, -abs(currency.index - booked[0].index)

    converted = any(c.means("billed") for c in booked) and others

    def is_own(currency: Column) -> bool:
        if not currency.means("foreign", "fee"):
            return True
        # A "local currency" is the account's at some banks, and then every line has the same.
        everywhere = len(set(currency.sample)) == 1 and len(currency.sample) >= sum(len(c.sample) for c in booked)
        return nearest(currency) in booked and (booked[0].means("foreign") or (everywhere and currency.means("local")))

    own = list(filter(is_own, roles.free("currency")))
    own = [c for c in own if not converted or c.means("billed") or (nearest(c) in booked and not c.means("purchase"))]
    if not any(currency_in(column.header) for column in booked):
        roles.give("currency", [max(own, key=rank, default=None)])
    roles.give("original", sorted(others, key=lambda column: not column.means("foreign"))[:1])
    if original := roles.one("original"):
        near = sorted(roles.free("currency"), key=lambda column: abs(column.index - original.index))
        roles.give("original-currency", near[:1])
