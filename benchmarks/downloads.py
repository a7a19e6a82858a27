"""Hands in invented months under many habits of downloading, and counts what identity gets wrong or asks about.

    python -m benchmarks.downloads [--seeds 20] [--first-seed 1] [--verbose]

It runs line identity alone, in process: every open line is taken to be written at once, and each question gets its
likelier answer. A line is harmed if it is lost or doubled and no question was asked about its statement's lines of that
amount. Each habit is played with the stored statements, and again with the ledger's marks alone.
"""

import argparse
import datetime as dt
import random
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import pairwise

from ledger_agents.domain.books import Books, Options
from ledger_agents.domain.entries import Posting, Transaction
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.matching.deduplicate import deduplicate

ACCOUNT, START = "Assets:Bank", dt.date(2026, 3, 1)
SHOPS = [  # text, purchases a day, prices or their range in cents
    ("CITY TRAM TICKET", 0.7, [280]),
    ("FERN CAFE {}", 0.4, [340, 340, 410]),
    ("CORNER BAKERY", 0.3, [250, 420, 610]),
    ("LINDEN GROCER {}", 0.3, range(900, 12000)),
    ("MILL MARKET", 0.15, range(500, 6000)),
    ("CASH MACHINE HIGH ST", 0.08, [4000, 10000]),
    ("DA VITO RISTORANTE", 0.15, range(2500, 9000)),
    ("NORTHERN FUEL {}", 0.1, [3000, 5000]),
    ("SWIMMING POOL", 0.1, [1250]),
]


def days(count):
    return dt.timedelta(count)


def bank(rng, density):
    """Two months of history and the month itself, with ids and running balances."""
    lines, balance = [], Decimal(0)
    for offset in range(-60, 30):
        today = []
        for text, rate, prices in SHOPS:
            for _ in range(sum(rng.random() < rate * density / 3 for _ in range(3))):
                today.append((-Decimal(rng.choice(prices)).scaleb(-2), text.format(rng.randint(1000, 9999))))
        for amount, text in sorted(today):
            balance += amount
            name = str(7_000_000 + len(lines))
            lines.append(Line(START + days(offset), amount, "EUR", text, ACCOUNT, bank_id=name, balance=balance))
    return [x for x in lines if x.date < START], [x for x in lines if x.date >= START]


def file(rows, ids=False, balances=False, **fields):
    if balances and rows:
        fields |= {"opening_balance": rows[0].balance - rows[0].amount, "closing_balance": rows[-1].balance}
    rows = [x.replace(bank_id=x.bank_id if ids else "", balance=x.balance if balances else None) for x in rows]
    return Statement("download", ACCOUNT, "EUR", tuple(sorted(rows, key=lambda x: x.date)), **fields)


def weeks(rows, rng, least=0, most=6):
    ends = [0, *(day + rng.randint(-2, 2) for day in (8, 15, 22)), 30]
    spans = [(start + 1 - rng.randint(least, most), end) for start, end in pairwise(ends)]
    return [[x for x in rows if first <= x.date.day <= last] for first, last in spans]


def slices(rows, rng):
    """Cut between identical rows wherever there are some."""
    twins = [i for i, (a, b) in enumerate(pairwise(rows), 1) if (a.date, a.description) == (b.date, b.description)]
    cuts = [*rng.sample(twins, len(twins)), *rng.sample(range(1, len(rows)), 5)]
    return [rows[a:b] for a, b in pairwise([0, *sorted(list(dict.fromkeys(cuts))[:5]), len(rows)])]


def unsettled(parts, early):
    """The last two days of each download but the last are not final."""
    for part in parts[:-1]:
        yield [y for x in part for y in (early(x) if (part[-1].date - x.date).days < 2 else [x])]
    yield parts[-1]


def without_tip(line):
    return [line.replace(amount=round(line.amount / Decimal("1.15"), 2)) if "VITO" in line.description else line]


def with_hold(line):
    return (
        [line, line.replace(amount=Decimal("-99.00"), description="PUMP HOLD")]
        if "FUEL" in line.description
        else [line]
    )


def bought(rows, rng):
    return [x.replace(date=x.date - days(rng.randint(0, 3))) for x in rows]


def reworded(rows):
    return [x.replace(description=f"POS {x.description[:14]}") for x in rows]


def late_rows(rows, rng):
    late = {x.bank_id for x in rows if rng.random() < 0.3}
    return map(file, unsettled(weeks(rows, rng, 3), lambda x: [] if x.bank_id in late else [x]))


def cardholders(rows, rng, least, most):
    hers = {x.bank_id for x in rows if rng.random() < 0.4}
    parts = weeks(rows, rng, least, most) if most else [rows]
    return (file([x for x in part if (x.bank_id in hers) == side]) for part in parts for side in (True, False))


Habit = Callable[[list[Line], random.Random], Iterator[Statement]]
HABITS: dict[str, Habit] = {
    "overlapping weeks": lambda rows, rng: map(file, weeks(rows, rng)),
    "weeks that share one day": lambda rows, rng: map(file, weeks(rows, rng, 1, 1)),
    "weeks out of order": lambda rows, rng: map(file, rng.sample(weeks(rows, rng), 4)),
    "a file a day, then the month": lambda rows, _: map(
        file, [*([x for x in rows if x.date.day == day] for day in range(1, 31)), rows]
    ),
    "the last 20 rows": lambda rows, _: (file(rows[max(n - 20, 0) : n]) for n in range(12, len(rows) + 12, 12)),
    "the month so far, cut mid-day": lambda rows, _: (file(rows[:n]) for n in range(15, len(rows) + 15, 15)),
    "rows numbered in each file": lambda rows, rng: (
        file([x.replace(bank_id=f"{n:08}") for n, x in enumerate(part, 1)], ids=True) for part in weeks(rows, rng)
    ),
    "random ids in each file": lambda rows, rng: (
        file([x.replace(bank_id=str(rng.getrandbits(40))) for x in part], ids=True) for part in weeks(rows, rng)
    ),
    "only new rows, with ids": lambda rows, rng: (file(part, ids=True) for part in slices(rows, rng)),
    "only new rows, with balances": lambda rows, rng: (file(part, balances=True) for part in slices(rows, rng)),
    "only new rows, with neither": lambda rows, rng: map(file, slices(rows, rng)),
    "purchase dates, then posting dates": lambda rows, rng: iter(
        [file(bought([x for x in rows if x.date.day <= 20], rng)), file(reworded(rows), ids=True)]
    ),
    "posting dates, then purchase dates": lambda rows, rng: iter(
        [file(reworded([x for x in rows if x.date.day <= 20]), ids=True), file(bought(rows, rng))]
    ),
    "the last rows are redated": lambda rows, rng: map(
        file, unsettled(weeks(rows, rng, 3), lambda x: [x.replace(date=x.date - days(1))])
    ),
    "the last rows are reworded": lambda rows, rng: map(
        file, unsettled(weeks(rows, rng, 3), lambda x: [x.replace(description=f"PENDING {x.description[:9]}")])
    ),
    "tips come later": lambda rows, rng: map(file, unsettled(weeks(rows, rng, 3), without_tip)),
    "tips come later, newest first": lambda rows, rng: map(
        file, reversed([*unsettled(weeks(rows, rng, 3), without_tip)])
    ),
    "holds vanish": lambda rows, rng: map(file, unsettled(weeks(rows, rng, 4), with_hold)),
    "rows are booked late": late_rows,
    "a search result, then the month": lambda rows, _: map(
        file, [[x for x in rows if "TRAM" in x.description], rows, [x for x in rows if "CAFE" in x.description]]
    ),
    "a file for each cardholder": lambda rows, rng: cardholders(rows, rng, 0, 0),
    "overlapping weeks of two cardholders": lambda rows, rng: cardholders(rows, rng, 0, 6),
}


def entry(line):
    legs = Posting(ACCOUNT, line.amount, "EUR", (line.mark(),)), Posting("Expenses:Any", -line.amount, "EUR")
    return Transaction(line.date, "*", "", line.description, legs, file="main", line=id(line))


def play(habit, seed, remembers):
    rng = random.Random(seed)
    history, rows = bank(rng, density=rng.choice([0.4, 1, 1, 2]))
    entries, stored, doubted, questions = [entry(x.replace(bank_id="")) for x in history], [], Counter(), 0
    for number, statement in enumerate(each for each in habit(rows, rng) if each.lines):
        books = Books("main", {}, Options(), tuple(sorted(entries, key=lambda e: e.date)), ())
        found = deduplicate([statement.replace(source=str(number))], books, earlier=stored if remembers else ())
        asked = [x for x in found.open if x.key in found.questions]
        asked += [proposal.lines[0] for proposal in found.corrections if proposal.question]
        questions += len(asked)
        doubted.update(x.amount for x in asked)
        doubted.update(p.question.other_line.amount for p in found.corrections if p.question and p.question.other_line)
        stored += found.to_store
        entries += map(entry, found.open)
        for change in (change for proposal in found.corrections for change in proposal.changes):
            entries.remove(change.before)
            entries += [change.after] if change.after else []
    booked = Counter(e.postings[0].number for e in entries) - Counter(x.amount for x in history)
    truth = Counter(x.amount for x in rows)
    wrong = (booked - truth) + (truth - booked)
    return Counter(lines=len(rows), asked=questions, wrong=wrong.total(), harmed=(wrong - doubted).total())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="names the seeds with harm")
    options = parser.parse_args()
    print(f"{'In 1,000 lines':38}{'with the database':>24}{'without':>24}\n{'':38}" + "  harmed   asked   wrong" * 2)
    totals = {True: Counter(), False: Counter()}
    for name, habit in [*HABITS.items(), ("all", None)]:
        row, harmed = f"{name:38}", []
        for remembers in (True, False):
            seeds = range(options.first_seed, options.first_seed + options.seeds) if habit else ()
            results = {seed: play(habit, seed, remembers) for seed in seeds}
            counts = sum(results.values(), Counter()) if habit else totals[remembers]
            totals[remembers] = totals[remembers] + counts
            row += "".join(f"{1000 * counts[key] / counts['lines']:8.1f}" for key in ("harmed", "asked", "wrong"))
            harmed.append([seed for seed, result in results.items() if result["harmed"]])
        print(row, *(harmed if options.verbose else ()), flush=True)


if __name__ == "__main__":
    main()
