"""Lists the parts of a table's reading that no known header supports, and words how the table was read."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ledger_agents.statements.amounts import has_mark
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.scoring.candidate import Guess
from ledger_agents.statements.table.columns import Column, spread
from ledger_agents.statements.table.find_tables import MONEY
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.table.texts import TEXT_ROLES
from ledger_agents.statements.text import excerpt
from ledger_agents.statements.vocabulary import cell_meaning

_DECISIVE = ("date", "amount", "debit", "credit", "direction")
_FEW_STATES = 3


def how_read(roles: Roles) -> str:
    """Returns the roles that decide the lines' dates and amounts, as `--columns` takes them."""
    headers = [column.header for column in roles.columns]

    def name(column: Column) -> str:
        usable = headers.count(column.header) == 1 and column.header[:1].isalpha() and "," not in column.header
        return column.header if usable and excerpt(column.header) == column.header else str(column.index + 1)

    return ",".join(f"{role}={name(column)}" for role in _DECISIVE for column in roles.all(role))


def guesses(roles: Roles, rows: Sequence[Row], parsed: Parsed, *, sole: bool) -> Iterator[Guess]:
    """Yields the guesses. `rows` are those that became lines. `sole` says that no other column could be the amounts."""
    rows, money = spread(rows), roles.all("amount", "debit", "credit")
    outgoing = {line.row: line.amount < 0 for line in parsed.lines}
    sides = [outgoing[row.number] for row in rows]
    two_sided = len(set(sides)) > 1
    for column in money:
        evident = sole and two_sided and len(money) == 1 and has_mark(column.sample) and not roles.all("direction")
        if not column.means(*MONEY) and not evident:
            yield Guess(f"{column.name} is taken for the amounts")
    for column in roles.all("direction"):
        if unknown := _unknown_words(column, rows, "money_in", "money_out"):
            yield Guess(f'"{unknown[0]}" in {column.name} is taken to say which way an amount goes')
    for column in (*roles.free("number"), *unknown_worded(roles)):
        if column.header and not column.meanings and _may_matter(column, rows, sides, any(sides) or parsed.signed):
            yield Guess(f"{column.name} is not known, and may change what a row means")
    if len({line.currency for line in parsed.lines}) > 1:
        for column in (*roles.all("original"), *roles.free("number")):
            rival = column.means("amount") and not column.means("foreign", "fee", "aside") and all(column.cells(rows))
            if rival and not any(each.means("billed", "net") for each in money):
                yield Guess(f"the lines are taken to be in several currencies, and not in that of {column.name}")


def status_guesses(roles: Roles, rows: Sequence[Row]) -> Iterator[Guess]:
    """Yields a guess for each column of statuses with unknown words."""
    for column in roles.all("status"):
        varies = len(set(column.cells(rows))) > 1 and not column.means("counterparty")  # not "Merchant State"
        if varies and (unknown := _unknown_words(column, rows, "booked", "yes", "no")):
            words = ", ".join(f'"{word}"' for word in unknown[: 2 * _FEW_STATES])
            yield Guess(f"{words} in {column.name} is taken to mean booked")


def unknown_worded(roles: Roles) -> list[Column]:
    """Returns the columns of words under no known header, unless such a column is the lines' only text."""
    texts = roles.all(*TEXT_ROLES)
    columns = [*roles.free("text"), *(texts if len(texts) > 1 else ())]
    return [c for c in columns if not c.meanings and not c.mostly(lambda cell: any(map(str.isdigit, cell)))]


def _unknown_words(column: Column, rows: Sequence[Row], *meanings: str) -> list[str]:
    return sorted(excerpt(cell) for cell in set(column.cells(rows)) if cell and cell_meaning(cell) not in meanings)


def _may_matter(column: Column, rows: Sequence[Row], sides: Sequence[bool], signed: bool) -> bool:
    """Returns whether a column could hold money, each row's side, or a status that sets some rows apart."""
    if column.kind == "number":
        return has_mark(column.sample) and any(cell.strip("0.,") for cell in column.sample)
    cells = column.cells(rows)
    if len(set(cells)) < 2 or not signed:
        return len(set(cells)) > 1
    words = Counter(filter(None, cells))
    like_statuses = len(words) <= _FEW_STATES or 2 * max(words.values()) > words.total()
    # A word for each side only repeats the sign. A lone word at either end may still be a pending row's.
    repeats_sign = len(set(cells)) == len(set(sides)) == len(set(zip(cells, sides, strict=True)))
    lone_end = 1 in (cells.count(cells[0]), cells.count(cells[-1]))
    return like_statuses and (lone_end or not repeats_sign)
