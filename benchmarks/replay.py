"""Replays ledgers through the reviewer a month at a time, and counts the entries that each rule would stop.

    python -m benchmarks.replay LEDGER... [--daily] [--whole] [--show RULE] [--mistakes]

Each transaction is proposed as text, with the earlier months and the whole chart as the ledger. The books are taken to
be right, so every finding is a false alarm. Exits 1 if a ledger misses the target. `--mistakes` then spoils the same
entries in known ways, and counts how many are stopped. `--whole` proposes each period as one text, and counts
the entries that its findings name.
"""

import argparse
import datetime as dt
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import msgspec

from ledger_agents.checks.duplicates import exact_key
from ledger_agents.checks.levels import named
from ledger_agents.checks.run import screen
from ledger_agents.checks.trial import verify
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.findings import Finding, verdict_of
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rules import Rules
from ledger_agents.ledger.load import load_books
from ledger_agents.rules_file.load import load_rules

MAX_HELD = 0.03
CHART = ("open", "close", "commodity")


def scaled(factor: int) -> Callable[[Transaction], Transaction]:
    return lambda entry: entry.replace(postings=tuple(p.replace(number=p.number * factor) for p in entry.postings))


def moved(days: int) -> Callable[[Transaction], Transaction]:
    return lambda entry: entry.replace(date=entry.date + dt.timedelta(days))


# Each with whether the right entry is already in the ledger.
MISTAKES = {
    "entered again": (moved(0), True),
    "again a day later": (moved(1), True),
    "signs swapped": (scaled(-1), False),
    "ten times": (scaled(10), False),
    "a hundred times": (scaled(100), False),
    "a year early": (moved(-365), False),
    "a year late": (moved(365), False),
}


def periods(books: Books, *, daily: bool) -> Iterator[tuple[Books, list[Transaction], Books]]:
    """Each period's entries, with the ledger before and after them. Assertions and plugins are not run again."""
    empty = msgspec.structs.replace(books, transactions=(), generated=(), superseded=frozenset(), errors=())
    past = empty
    for start, group in groupby(books.transactions, lambda entry: entry.date if daily else entry.date.replace(day=1)):
        entries = list(group)
        known = tuple(d for d in books.directives if d.kind in CHART or d.date < start)
        before = msgspec.structs.replace(past, directives=known)
        past = msgspec.structs.replace(before, transactions=(*before.transactions, *entries))
        yield before, entries, past


def as_text(entries: Sequence[Transaction]) -> list[Proposal]:
    changes = [Change(None, entry.content(), owners=(str(index),)) for index, entry in enumerate(entries)]
    return [Proposal(change.owners[0], "text", (), (change,), "") for change in changes]


def screen_as_one(proposals: list[Proposal], books: Books, rules: Rules, today: dt.date) -> dict[str, list[Finding]]:
    """Returns the findings on each proposal's entry when all of them come in one text."""
    changes = [
        p.changes[0].replace(after=p.changes[0].entry.replace(file=p.id)) for p in proposals
    ]  # names it in findings
    found = screen([Proposal("all", "text", (), tuple(changes), "")], books, rules, today)["all"]
    return {p.id: [f for f in found if f.entry == named(c.entry)] for p, c in zip(proposals, changes, strict=True)}


def replay(books: Books, rules: Rules, *, daily: bool, whole: bool) -> Iterator[tuple[Transaction, list[Finding]]]:
    for before, entries, after in periods(books, daily=daily):
        proposals = as_text(entries)
        screened = (screen_as_one if whole else screen)(proposals, before, rules, entries[-1].date)
        verified = verify([proposal.changes[0] for proposal in proposals], before, after, rules)
        for proposal, entry in zip(proposals, entries, strict=True):
            yield entry, screened[proposal.id] + verified.get(proposal.id, [])


def report_false_alarms(books: Books, rules: Rules, show: str | None, *, daily: bool, whole: bool) -> bool:
    seen, verdicts, by_rule, repeats = set(), Counter[str](), Counter[str](), 0
    for entry, findings in replay(books, rules, daily=daily, whole=whole):
        if exact_key(entry) in seen:
            findings = [finding for finding in findings if finding.rule != "duplicate"]
            repeats += 1
        seen.add(exact_key(entry))
        verdicts[verdict_of(findings)] += 1
        by_rule.update({finding.rule for finding in findings})
        for finding in (finding for finding in findings if finding.rule == show):
            print(f"    {finding.entry}: {finding.message}")
    total = max(1, verdicts.total())
    print(
        f"{os.path.basename(books.main)}: {total:,} entries, {verdicts['block']} blocked, {verdicts['hold']} held "
        f"({verdicts['hold'] / total:.2%}), not counting the duplicate findings on {repeats} exact repeats"
    )
    for rule, count in by_rule.most_common():
        print(f"  {rule:20} {count:5} {count / total:7.2%}")
    return not verdicts["block"] and verdicts["hold"] <= MAX_HELD * total


def report_mistakes(books: Books, rules: Rules) -> None:
    stopped, total = Counter[str](), 0
    for before, entries, after in periods(books, daily=False):
        plain = [entry for entry in entries if not any(posting.weight for posting in entry.postings)]
        total += len(plain)
        for name, (spoil, entered) in MISTAKES.items():
            found = screen(as_text([spoil(e) for e in plain]), after if entered else before, rules, entries[-1].date)
            stopped[name] += sum(map(bool, found.values()))
    for name in MISTAKES:
        print(f"  stopped: {name:20} {stopped[name] / max(1, total):7.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ledgers", nargs="+")
    parser.add_argument("--daily", action="store_true", help="replay a day at a time")
    parser.add_argument("--whole", action="store_true", help="propose each period as one text")
    parser.add_argument("--show", metavar="RULE", help="list this rule's findings")
    parser.add_argument("--mistakes", action="store_true", help="also count the spoiled entries that are stopped")
    options = parser.parse_args()
    met = True
    for path in map(os.path.abspath, options.ledgers):
        books, rules = load_books(path), load_rules(path).rules
        met &= report_false_alarms(books, rules, options.show, daily=options.daily, whole=options.whole)
        if options.mistakes:
            report_mistakes(books, rules)
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
