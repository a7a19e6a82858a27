"""Has Beancount book the costs in the entries that users' importers made, against the ledger's lots."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change
from ledger_agents.domain.statement import Line
from ledger_agents.matching.deduplicate import StatementLines

Parse = Callable[[str], tuple[Sequence[Change], Sequence[Finding]]]


def with_lots_booked(found: StatementLines, parse: Parse) -> StatementLines:
    """Books the open lines together, since a sale may take the lots of a purchase that still waits."""
    due = [line for line in found.open if line.imported and line.imported.unbooked]
    if not due:
        return found
    due.sort(key=lambda line: (line.date, line.amount > 0, line.row))
    # Each entry's narration is empty, and the line's key there tells the booked entries apart.
    changes, findings = parse(
        "\n".join(x.imported.unbooked.replace("\n", f' "{x.key}"\n', 1) for x in due if x.imported)
    )
    booked = {c.entry.narration: c.entry for c in changes if isinstance(c.entry, Transaction)}
    problem = next((finding.message.partition(": ")[2] for finding in findings), "")
    lines = {line.key: _booked(line, booked.get(line.key), problem) for line in due}
    return replace(found, open=tuple(lines.get(line.key, line) for line in found.open))


def _booked(line: Line, booked: Transaction | None, problem: str) -> Line:
    imported = line.imported
    assert imported
    others = tuple(p for p in (booked.postings if booked else ()) if p.lot or p.account != line.account)
    if not any(posting.lot for posting in others):
        problem = f"Beancount cannot book the costs that your importer gave: {problem or 'No lot fits'}"
        return line.replace(imported=imported.replace(problem=problem))
    entry = imported.entry.replace(postings=(imported.entry.postings[0], *others))
    return line.replace(imported=imported.replace(entry=entry, unbooked=""))
