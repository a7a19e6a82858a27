"""Plans what users' importers return beside new lines: directives, other accounts' transactions, and duplicates."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from ledger_agents.agents.imported_lots import Parse
from ledger_agents.domain.books import Books
from ledger_agents.domain.dependencies import declared_by
from ledger_agents.domain.entries import Balance, Close, Commodity, Document, Entry, Open, Pad, Price, Transaction
from ledger_agents.domain.plural import counted
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.record import short_id
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.matching.deduplicate import StatementLines

_HARMLESS = {"price", "note", "event", "query"}


def with_twins_told_apart(found: StatementLines) -> StatementLines:
    """Gives the open one of equal lines the entry that the importer calls new. Either line could be the known one."""
    if not any(line.imported and line.imported.is_duplicate for line in found.open):
        return found
    waiting, spare = {line.key for line in found.open}, defaultdict(list)
    for line in found.lines:
        if line.key not in waiting and line.imported and not line.imported.is_duplicate:
            spare[line.account, line.amount, line.mark()].append(line)

    def told_apart(line: Line) -> Line:
        twins = spare[line.account, line.amount, line.mark()] if line.imported and line.imported.is_duplicate else []
        twin = twins.pop() if twins else line
        return line.replace(imported=twin.imported, suggested=twin.suggested, counterparty=twin.counterparty)

    return replace(found, open=tuple(map(told_apart, found.open)))


def other_entries(statements: Sequence[Statement], books: Books, parse: Parse) -> list[Proposal]:
    """Returns a proposal for each statement's group of entries, without those that the ledger or another group has."""
    texts = [(statement, text) for statement in statements for text in statement.other_entries]
    written = Counter(map(_identity, books.entries())) if texts else Counter()
    proposals = []
    for statement, text in texts:
        parsed, findings = parse(text)
        seen: Counter[Hashable] = Counter()
        changes = []
        for change in parsed:
            seen[key := _identity(change.entry)] += 1
            if seen[key] > written[key] and (seen[key] == 1 or isinstance(change.entry, Transaction)):
                # The writer makes a document's path relative to the file that it chooses.
                changes.append(change.replace(text="") if isinstance(change.entry, Document) else change)
        written |= seen
        if changes or findings:
            proposal = _proposal(changes, statement.account).replace(findings=tuple(findings))
            is_sure = not statement.findings and not statement.typed and set(_kinds(changes)) <= _HARMLESS
            proposals.append(proposal.replace(sure=is_sure))
    return proposals


def with_other_entries(proposals: Sequence[Proposal], others: Sequence[Proposal]) -> list[Proposal]:
    """Returns both kinds of proposal. An importer's `open` goes with each proposal that uses its account."""
    opens = {c.entry.account: c for other in others for c in other.changes if isinstance(c.entry, Open)}
    used: set[str] = set()

    def with_opens(proposal: Proposal) -> Proposal:
        if proposal.lines and not proposal.lines[0].imported:
            return proposal
        rest = [change for change in proposal.changes if not isinstance(change.entry, Open)]
        needed = sorted(opens.keys() & {account for change in rest for account in _accounts(change.entry)})
        used.update(needed)
        return proposal.replace(changes=(*rest, *(opens[account] for account in needed)))

    found = [with_opens(proposal) if proposal.lines else proposal for proposal in proposals]
    charts = [other for other in others if any(map(declared_by, other.changes))]
    found += [with_opens(other) for other in others if other not in charts]
    for chart in charts:
        if left := [change for change in chart.changes if declared_by(change) not in used]:
            found.append(_proposal(left, chart.account).replace(findings=chart.findings))
    return found


def _proposal(changes: Sequence[Change], account: str) -> Proposal:
    kinds = ", ".join(counted(count, f"{kind} entry", f"{kind} entries") for kind, count in _kinds(changes).items())
    name = short_id([account, *(change.entry for change in changes)])
    reason = f"Your importer also returned {kinds or 'entries that cannot be read'}"
    return Proposal(name, "imported", (), tuple(changes), reason, confidence=1.0, account=account)


def _kinds(changes: Sequence[Change]) -> Counter[str]:
    return Counter(getattr(change.entry, "kind", "transaction") for change in changes)


def _accounts(entry: Entry) -> Iterator[str]:
    yield from (posting.account for posting in entry.postings) if isinstance(entry, Transaction) else [entry.account]
    if isinstance(entry, Pad):
        yield entry.source


def _identity(entry: Entry) -> Hashable:
    """Returns what makes an entry the same as a written entry, which the user may have reworded or corrected."""
    match entry:
        case Transaction():
            return entry.date, *sorted((p.account, p.number, p.currency) for p in entry.postings)
        case Open() | Close():
            return entry.kind, entry.account
        case Commodity():
            return entry.kind, entry.currency
        case Price():
            return entry.kind, entry.date, entry.currency, entry.amount.currency
        case Balance():
            return entry.kind, entry.date, entry.account, entry.amount.currency
    return entry.content().replace(meta=())
