"""Counts the lines that matching misbooks on invented books, and how many of those it is sure of.

    python -m benchmarks.misbooking [--seeds 1 2 3] [--keeper NAME] [--first-use] [--verbose]

Each of a year's last four months is planned on the true books of its first day, with what was typed in since. A line
is misbooked if its proposal would lose it, double it, or clear another party's entry. Lines that differ only in date
or reference may stand in for each other.
"""

import argparse
import datetime as dt
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from benchmarks.invented_habits import BANK, CARD, FIRST_DAY, KEEPERS, RESERVE, Event, Typed, events
from ledger_agents.categories.categorize import Categoriser
from ledger_agents.domain.books import Books, Options
from ledger_agents.domain.entries import Open, Posting, Transaction
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.history.text import without_digits
from ledger_agents.matching.deduplicate import deduplicate
from ledger_agents.matching.match import plan

MONTHS = [(dt.date(2025, n, 1), dt.date(2025 + n // 12, n % 12 + 1, 1) - dt.timedelta(1)) for n in range(9, 13)]
DAYS_TO_RECONCILE = 5  # after a month's end; what is typed in by then is in the books


def entries_of(event: Event, start: dt.date, today: dt.date, *, marked: bool) -> Iterator[Transaction]:
    """The event as the books have it, with the lines before `start` reconciled."""
    past, first = [line for line in event.lines if line.date < start], event.lines[0]
    written = [typed for typed in event.typed if typed.date <= today]
    if past and not written:
        written = [Typed(first.date, event.party.name, "", first.account, first.amount)]
    for typed in written:
        account = first.account if past else typed.account
        amount = first.amount if past and event.kind == "typo" else typed.amount
        legs = []
        for name, number in ((account, amount), (event.party.category, -amount)):
            lines = [line for line in past if line.account == name and marked]
            total = first.amount if event.kind == "grouped" else None
            marks = (x.mark().replace(total=total, part=x.amount if event.kind == "split" else None) for x in lines)
            legs.append(Posting(name, number, "EUR", tuple(marks)))
        yield Transaction(typed.date, "*", typed.payee, typed.narration, tuple(legs), file="main")


def planned(year: Sequence[Event], start: dt.date, end: dt.date, *, marked: bool) -> tuple[list[Proposal], list[Event]]:
    """The month's proposals, and the event of each entry by its line number."""
    today = end + dt.timedelta(DAYS_TO_RECONCILE)
    written = [(entry, event) for event in year for entry in entries_of(event, start, today, marked=marked)]
    written.sort(key=lambda pair: pair[0].date)
    accounts = sorted({BANK, CARD, *(event.party.category for event in year)})
    opens = tuple(Open(FIRST_DAY, account, file="main") for account in accounts)
    books = Books("main", {}, Options(), tuple(entry.replace(line=n) for n, (entry, _) in enumerate(written)), opens)
    due = [x.replace(row=n) for n, event in enumerate(year) for x in event.lines if start <= x.date <= end]
    due.sort(key=lambda line: line.date)
    statements = [
        Statement(account, account, "EUR", tuple(x for x in due if x.account == account), start=start, end=end)
        for account in (BANK, CARD, RESERVE)
    ]
    found = deduplicate(statements, books)
    fresh = Categoriser(books, Rules()).propose(found.open)
    return plan(found, fresh, books, Rules()), [event for _, event in written]


def outcomes(
    year: Sequence[Event], start: dt.date, end: dt.date, *, marked: bool
) -> Iterator[tuple[str, Proposal, bool]]:
    """For each line its kind, its proposal, and whether that books it right."""
    proposals, owners = planned(year, start, end, marked=marked)
    typed = {id(event) for event in owners}
    taken = {p.id: [owners[change.before.line] for change in p.changes if change.before] for p in proposals}
    cleared = {id(event) for its in taken.values() for event in its}
    lines = [(line, year[line.row], proposal) for proposal in proposals for line in proposal.lines]
    # By their looks, the typed lines that are taken for new ones, and the other way round. Each excuses its opposite.
    mistaken = Counter((_looks(x), bool(taken[p.id])) for x, e, p in lines if (id(e) in typed) != bool(taken[p.id]))
    for line, event, proposal in sorted(lines, key=lambda each: not each[2].sure):
        others = taken[proposal.id]
        if (id(event) in typed) != bool(others):
            right = mistaken[_looks(line), not others] > 0
            mistaken[_looks(line), not others] -= 1
        elif others:
            right = all(other.party == event.party for other in others) or id(event) in cleared
        else:
            due = sum(x.date <= end for x in event.lines) if event.kind == "transfer" else 1
            right = len(proposal.lines) == due
        # The first part of a charge has no right proposal until the rest arrives, but it must not be sure.
        if event.kind != "split" or event.lines[-1].date <= end or proposal.sure:
            yield (
                event.kind if id(event) in typed or event.kind == "transfer" else "new",
                proposal.replace(lines=(line,)),
                right,
            )


def _looks(line: Line) -> Hashable:
    return line.account, line.amount, without_digits(line.description)


def measure(name: str, seeds: Sequence[int], *, marked: bool, verbose: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    for seed in seeds:
        year = events(KEEPERS[name], seed)
        for kind, proposal, right in (each for month in MONTHS for each in outcomes(year, *month, marked=marked)):
            sure, (line,) = proposal.sure, proposal.lines
            counts.update({"lines": 1, "wrong": not right, "sure wrong": sure and not right})
            counts.update({kind: 1, f"{kind} sure": sure, f"{kind} wrong": not right})
            if verbose and not right:
                typed = [f"{x.date} {x.payee!r} {x.amount}" for x in year[line.row].typed]
                print(f"  {'SURE ' * sure}{name} {seed} {kind}: {line.date} {line.amount} {line.description}", end=" ")
                print(f"typed as {typed}; {proposal.action}: {proposal.reason}")
    return counts


def summary(name: str, counts: Counter[str]) -> str:
    return (
        f"{name:10} {counts['wrong']:4} of {counts['lines']:6,} lines misbooked, {counts['sure wrong']} of them sure; "
        f"sure of {counts['exact sure'] / counts['exact']:.0%} of exact matches "
        f"and {counts['new sure'] / counts['new']:.0%} of new lines"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--keeper", action="append", choices=list(KEEPERS))
    parser.add_argument("--first-use", action="store_true", help="no posting is marked as cleared")
    parser.add_argument("--verbose", action="store_true", help="list the misbooked lines")
    args, total = parser.parse_args(), Counter[str]()
    for keeper in args.keeper or KEEPERS:
        found = measure(keeper, args.seeds, marked=not args.first_use, verbose=args.verbose)
        print(summary(keeper, found))
        total += found
    kinds = ("new", "exact", "typo", "typed after", "wrong account", "split", "grouped", "transfer")
    print("misbooked:", ", ".join(f"{kind} {total[f'{kind} wrong']}/{total[kind]}" for kind in kinds))
    print(summary("all", total))
