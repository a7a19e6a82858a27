"""Lists the parts of a table's reading that no known header supports, and words how the table was read."""

from collections.abc import Iterator, Sequence

from ledger_agents.statements.amounts import has_mark
from ledger_agents.statements.scoring.candidate import Guess
from ledger_agents.statements.table.columns import SAMPLE, Column
from ledger_agents.statements.table.find_tables import MONEY
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles, is_booking_date_open
from ledger_agents.statements.text import excerpt
from ledger_agents.statements.vocabulary import cell_meaning

_DECISIVE = ("date", "amount", "debit", "credit", "direction")


def how_read(roles: Roles) -> str:
    """Returns the roles that decide the lines' dates and amounts, as `--columns` takes them."""
    headers = [column.header for column in roles.columns]

    def name(column: Column) -> str:
        usable = headers.count(column.header) == 1 and column.header[:1].isalpha() and "," not in column.header
        return column.header if usable and excerpt(column.header) == column.header else str(column.index + 1)

    return ",".join(f"{role}={name(column)}" for role in _DECISIVE for column in roles.all(role))


def guesses(roles: Roles, rows: Sequence[Row]) -> Iterator[Guess]:
    """Yields the guesses. `rows` are those that became lines."""
    rows = rows[:: len(rows) // (10 * SAMPLE) + 1]
    date, other = roles.all("date")[0], roles.one("other-date")
    if other and is_booking_date_open(date, other) and date.cells(rows) != other.cells(rows):
        yield Guess(f"{date.name} is taken for the booking date, and not {other.name}", about_money=False)
    for column in roles.all("amount", "debit", "credit"):
        if not column.means(*MONEY):
            yield Guess(f"{column.name} is taken for the amounts")
    for column in roles.all("direction"):
        if unknown := _unknown_word(column, rows, "money_in", "money_out"):
            yield Guess(f'"{unknown}" in {column.name} is taken to say which way an amount goes')
    for column in roles.all("status"):
        varies = len(set(column.cells(rows))) > 1 and not column.means("counterparty")  # not "Merchant State"
        if varies and (unknown := _unknown_word(column, rows, "booked", "yes", "no")):
            yield Guess(f'"{unknown}" in {column.name} is taken to mean that a row is booked')
    texts = roles.all("description", "counterparty", "payee", "payer")
    unused = [*roles.free("number", "text"), *(texts if len(texts) > 1 else ())]
    for column in unused:
        if column.header and not column.meanings and _may_matter(column, rows):
            yield Guess(f"{column.name} is not known, and may change what a row means")
    wordings = _wordings([*texts, *roles.all("type")], rows)
    for column in roles.free("text"):
        if column.header and not column.meanings and column.has_words and _wordings([column], rows) >= 2 * wordings > 0:
            yield Guess(f"{column.name} is left out, and may say who was paid", about_money=False)


def _wordings(columns: Sequence[Column], rows: Sequence[Row]) -> int:
    """Returns how many different texts the columns give the rows, counting letters only."""
    texts = zip(*(column.cells(rows) for column in columns), strict=True)
    return len({"".join(filter(str.isalpha, "".join(cells))) for cells in texts})


def _unknown_word(column: Column, rows: Sequence[Row], *meanings: str) -> str:
    return next((excerpt(cell) for cell in column.cells(rows) if cell and cell_meaning(cell) not in meanings), "")


def _may_matter(column: Column, rows: Sequence[Row]) -> bool:
    """Returns whether a column could hold money, or words such as a status or a side that set some rows apart."""
    if column.kind == "number":
        return has_mark(column.sample) and any(cell.strip("0.,") for cell in column.sample)
    return len(set(column.cells(rows))) > 1 and not column.mostly(lambda cell: any(map(str.isdigit, cell)))
