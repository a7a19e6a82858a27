"""Gives each column its role, starting with the roles that the user gave. `amount_columns.py` finds the money."""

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
        self._held[role] += columns

    def give_first(self, role: str, test: Callable[[Column], object], *kinds: str) -> None:
        """Assigns the role to the first free column of these kinds that passes the test."""
        self.give(role, [next(filter(test, self.free(*kinds)), None)])

    def of(self, column: Column) -> str:
        return next((role for role, held in self._held.items() if column in held and role != "ignore"), "")


def _date_rank(column: Column) -> int:
    if column.means("period"):
        return 0
    if column.means("value"):
        return 2
    return 4 if column.means("booking") else 1 if column.means("till") else 3


def is_booking_date_open(date: Column, other: Column) -> bool:
    """Returns whether the headers of two columns of dates give no reason to prefer the first."""
    if not date.means("date"):
        return True
    alike = _date_rank(date) == _date_rank(other) and not date.means("booking")
    return alike and (date.means("purchase") or not other.means("purchase"))


def find_dates(roles: Roles) -> None:
    """Assigns the line's date, preferring the booking date, and the other date, preferring the day of purchase."""
    dated = sorted(roles.free("date"), key=_date_rank, reverse=True)
    fullest = max((len(column.sample) for column in dated), default=0)
    usable = [column for column in dated if column.means("booking") or 2 * len(column.sample) >= fullest]
    roles.give("date", usable[:1])
    roles.give_first("date", lambda column: column.means("date") and column.sample)  # its cells will be refused
    roles.give_first("date", lambda column: column.means("date"))
    roles.give("other-date", [c for c in dated if c in roles.free() and not c.means("period")][:1])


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


def find_texts(roles: Roles) -> None:
    """Assigns the columns of text. A header alone decides, so that a line has the same text in every download."""
    excluded = ("unrelated", "direction", "balance", "currency", "aside", "kind", "cheque", "status")
    usable = [c for c in roles.free("text", "empty") if not c.means(*excluded) and not _is_money(c)]
    usable += [c for c in roles.free("text") if "/" in c.header and c.means("description") and c not in usable]
    named = [c for c in usable if not c.means("identifier", "account")]
    payees, payers = ([c for c in named if c.meanings & {"payee", "payer"} == {role}] for role in ("payee", "payer"))
    roles.give_first("counterparty", lambda c: c in named and c.means("counterparty") and not c.means("payee", "payer"))
    if payees and payers and not roles.is_assigned("counterparty"):
        roles.give("payee", payees[:1])
        roles.give("payer", payers[:1])
    else:
        parties = [column for column in named if column.means("counterparty", "payee", "payer")]
        roles.give("counterparty", [max(parties, key=lambda column: len(set(column.sample)), default=None)])
    left = [column for column in usable if column in roles.free()]
    described = [c for c in left if c.means("description") and (c in named or c.means("reference"))]
    # Ahead of the date, such a header is about the account or the kind of line.
    if 2 * (date := roles.all("date")[0].index) < len(roles.columns):
        described = [column for column in described if column.index > date] or described
    described = described or [c for c in left if c.means("reference") and c.has_words]
    described += [c for c in left if c.means("note") and c in named and c not in described]
    if not any(map(_tells_lines_apart, (*described, *roles.all("counterparty", "payee", "payer")))):
        references = [column for column in left if column.means("reference") and not column.means("id")]
        described += [
            column
            for column in left
            if column not in described and (column in references or (column in named and _is_descriptive(column)))
        ]
    for column in left:  # a text may run on through the unnamed columns to its right
        follows = any(c.index == column.index - 1 for c in described) and column not in described
        if follows and described[0].header and not column.header and (_is_descriptive(column) or not column.sample):
            described.append(column)
    filled = [column for column in described if _tells_lines_apart(column) or not column.sample]
    roles.give("description", filled or described)
    roles.give_first("type", lambda column: column.means("kind") and column.has_words)
    if not any(column.sample for column in roles.all("description", "counterparty", "payee", "payer", "type")):
        roles.give_first("type", lambda column: _is_descriptive(column) and not column.means("aside"))


def _tells_lines_apart(column: Column) -> bool:
    """Returns whether a column has text, other than a filler such as "No Description"."""
    return not all(cell_meaning(cell) == "no_text" for cell in column.sample)


def _is_money(column: Column) -> bool:
    return column.means(*MONEY, "fee") and not column.means(*TEXTS)


def _is_descriptive(column: Column) -> bool:
    """Returns whether an unnamed column has words beyond a line's side or its time of day."""
    sides = column.mostly(lambda cell: cell_meaning(cell) in ("money_in", "money_out") or cell[-2:] in ("AM", "PM"), 1)
    return column.has_words and not sides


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
    own = [
        c
        for c in roles.free("currency")
        if not c.means("foreign", "fee") or (nearest(c) in booked and booked[0].means("foreign"))
    ]
    own = [c for c in own if not converted or c.means("billed") or (nearest(c) in booked and not c.means("purchase"))]
    if not any(currency_in(column.header) for column in booked):
        roles.give("currency", [max(own, key=rank, default=None)])
    roles.give("original", sorted(others, key=lambda column: not column.means("foreign"))[:1])
    if original := roles.one("original"):
        near = sorted(roles.free("currency"), key=lambda column: abs(column.index - original.index))
        roles.give("original-currency", near[:1])
