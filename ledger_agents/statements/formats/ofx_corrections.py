"""Applies OFX corrections: a transaction with CORRECTFITID replaces or deletes the transaction of that id.

If B replaces A and C replaces B, only C is a line. C corrects B, and A is listed as deleted, because an earlier
download may have held either of them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.file import FileContext

REPLACE, DELETE = "REPLACE", "DELETE"


def corrected(statements: Sequence[Statement], actions: Mapping[int, str], context: FileContext) -> list[Statement]:
    """Returns the statements with their corrections applied. `actions` has each correction's action, by its row."""
    accounts: defaultdict[str, list[Statement]] = defaultdict(list)
    for statement in statements:
        accounts[statement.number].append(statement)
    outcomes = {number: _Corrections(its, actions, context) for number, its in accounts.items()}
    return [outcomes[statement.number].applied(statement) for statement in statements]


class _Corrections:
    """Works out which of a single account's transactions remain lines, and which ids are deleted."""

    def __init__(self, statements: Sequence[Statement], actions: Mapping[int, str], context: FileContext) -> None:
        self._actions, self._context = actions, context
        self._outcomes: dict[int, Line | None] = {}  # by row; None for a transaction that is not a line
        self._deletes: dict[int, list[str]] = {}  # by the row of the correction
        self._corrected_in: dict[int, int] = {}  # the row of the correction that ends a transaction, by its row
        self._shared = {
            name
            for statement in statements
            for name, count in Counter(line.bank_id for line in statement.lines if not line.corrects).items()
            if count > 1
        }
        for chain in _chains([line for statement in statements for line in statement.lines]):
            self._apply_chain(chain)

    def _apply_chain(self, chain: Sequence[Line]) -> None:
        corrections = [line for line in chain if line.corrects]
        if unclear := next(filter(None, map(self._unclear, corrections)), ""):
            remedy = "Compare these lines with the bank's own list, and reject those that it does not show."
            finding = Finding("statement-correction", "hold", f"{self._context.name}, {unclear}.", remedy)
            for line in chain:
                is_line = self._actions.get(line.row) != DELETE
                self._outcomes[line.row] = line.replace(corrects="", findings=(finding,)) if is_line else None
            return
        superseded = {line.corrects for line in corrections if line.corrects != line.bank_id}
        final = max(corrections, key=lambda line: (line.bank_id not in superseded, line.date, line.row))
        stands = self._actions[final.row] == REPLACE
        for line in chain:
            if not (stands and line.replace(row=final.row) == final):  # overlapping statements repeat a correction
                self._outcomes[line.row], self._corrected_in[line.row] = None, final.row
        names = [line.corrects for line in corrections]
        names += [line.bank_id for line in corrections if self._actions[line.row] == REPLACE]
        kept = ("", final.bank_id, final.corrects) if stands else ("",)
        self._deletes[final.row] = [name for name in names if name not in kept]

    def _unclear(self, line: Line) -> str:
        """Returns why a correction cannot be applied, or an empty string."""
        if self._actions[line.row] not in (REPLACE, DELETE):
            return f"row {line.row}: it corrects {line.corrects}, but says neither {REPLACE} nor {DELETE}"
        if line.corrects in self._shared:
            return f"row {line.row}: it corrects {line.corrects}, but several lines have that id"
        return ""

    def applied(self, statement: Statement) -> Statement:
        rows, lines = {line.row for line in statement.lines}, []
        for line in statement.lines:
            if outcome := self._outcomes.get(line.row, line):
                lines.append(outcome)
            else:
                self._context.skip(line.row, "cancelled", f"{line.date} {line.amount} {line.description}")
        if any(self._corrected_in.get(row, row) not in rows for row in rows):  # its balance counts what was taken back
            statement = statement.replace(closing_balance=None, closing_date=None)
        deletes = {name for row in rows for name in self._deletes.get(row, ())}
        return statement.replace(lines=tuple(lines), deletes=tuple(sorted(deletes)))


def _chains(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Yields each group of transactions that corrections connect."""
    naming: defaultdict[str, list[Line]] = defaultdict(list)
    for line in lines:
        for name in {line.bank_id, line.corrects} - {""}:
            naming[name].append(line)
    for start in (line.corrects for line in lines if line.corrects in naming):
        chain, names = {}, [start]
        while names:
            for line in naming.pop(names.pop(), ()):
                chain[line.row] = line
                names += [line.bank_id, line.corrects]
        yield list(chain.values())
