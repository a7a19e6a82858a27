"""A year of an invented freelancer and household, a month at a time: `python -m benchmarks.whole_entries [SEEDS]`.

Each month is reconciled with `--apply all`. In a checked year the books are then put right before the next month, and
in an unattended year they never are. It exits 1 if a sure entry is wrong, or a receivable or payable ends wrong.
"""

import datetime as dt
import os
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from beancount import loader
from beancount.core.data import Transaction

from benchmarks.invented_years import MONTHS, PAYABLE, RECEIVABLE, VAT, freelancer, household, opens
from ledger_agents.domain.statement import Source
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.workspace import Workspace


def transactions(text):
    entries, errors, _ = loader.load_string(text)
    assert not errors, errors
    return [entry for entry in entries if isinstance(entry, Transaction)]


def totals(entries):
    sums = Counter()
    for posting in (posting for entry in entries for posting in entry.postings):
        sums[posting.account, posting.units.currency] += posting.units.number
    return {key: number for key, number in sums.items() if number}


def by_line(text):
    """Returns each entry's postings, links and tags under its bank lines."""
    marked = ((entry, p) for entry in transactions(text) for p in entry.postings if "source_desc" in (p.meta or {}))
    return {(p.account, p.meta["date"], p.units.number): (totals([e]), e.links, e.tags) for e, p in marked}


def statements(entries, month):
    rows = {}
    for entry in entries:
        for account, text, amount in entry.lines:
            rows.setdefault(account, ["date,description,amount"]).append(f"{entry.date},{text},{amount}")
    answers = {"sign": "as-written"}
    return [Source(f"{month}-{n}.csv", "\n".join(its).encode(), a, answers) for n, (a, its) in enumerate(rows.items())]


def play(entries, workspace, folder, *, checked, months=MONTHS[12:]):
    """Returns counts of lines, and the accounts among receivables, payables and VAT that end at a wrong balance."""
    main, counts = folder / "main.beancount", Counter()

    def truth(before):
        return opens(entries) + "".join(entry.text for entry in entries if entry.date < before)

    main.write_text(truth(months[0]))
    for month in months:
        end = (month + dt.timedelta(31)).replace(day=1)
        due = [entry for entry in entries if month <= entry.date < end]
        books = truth(month) if checked else main.read_text()
        main.write_text(books + "".join(entry.text for entry in due if not entry.lines))
        report = reconcile(workspace.at(main), statements(due, month), "all", "ann")
        written, right = by_line(main.read_text()), by_line(truth(end))
        for line in report.lines:
            key = line.account, line.date, line.amount
            is_right = written.get(key) == right[key]
            counts.update(lines=1, right=is_right, sure=line.sure, sure_wrong=line.sure and not is_right)
            if line.sure and not is_right:
                print(f"Sure and wrong: {line.date} {line.description} {line.amount}. {line.reason}")
    ours, theirs = (totals(transactions(text)) for text in (main.read_text(), truth(end)))
    return counts, [a for a in (RECEIVABLE, PAYABLE, VAT) if ours.get((a, "USD")) != theirs.get((a, "USD"))]


def main():
    seeds, failed = int(sys.argv[1]) if sys.argv[1:] else 5, False
    for invent in (freelancer, household):
        for checked in (True, False):
            total, wrong = Counter(), []
            for seed in range(seeds):
                with tempfile.TemporaryDirectory() as folder, closing(_workspace(folder)) as workspace:
                    counts, accounts = play(invent(seed), workspace, Path(folder), checked=checked)
                total, wrong = total + counts, wrong + accounts
            print(
                f"{invent.__name__}, {'checked' if checked else 'unattended'}: {total['right']} of {total['lines']} "
                f"entries right; {total['sure']} sure, {total['sure_wrong']} of them wrong; wrong balances: {wrong}"
            )
            failed |= bool(wrong or total["sure_wrong"])
    sys.exit(failed)


def _workspace(folder):
    os.environ["LEDGER_AGENTS_HOME"] = folder
    return Workspace.open()


if __name__ == "__main__":
    main()
