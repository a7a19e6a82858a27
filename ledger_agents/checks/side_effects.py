"""Checks figures that change although no one edited them: gains, pads and plugins' entries."""

import datetime as dt
from collections import defaultdict
from collections.abc import Hashable, Iterator
from decimal import Decimal

from ledger_agents.checks.levels import about, hold
from ledger_agents.checks.limits import Limits
from ledger_agents.checks.locked_period import check_lock
from ledger_agents.checks.trial_differences import (
    Blame,
    Trial,
    accounts_of,
    differing,
    heading,
    net_movements,
    unmatched,
)
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Balance, Entry, Money, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.lots import Lot
from ledger_agents.domain.proposal import Change

PAD_FLAG = "P"
UNREALIZED_FLAG = "U"  # such entries follow the latest date and price by design


def is_rebooked(old: Entry, new: Entry) -> bool:
    """Returns whether an entry is written as before, and Beancount now picks other lots for it."""
    if not isinstance(old, Transaction) or not isinstance(new, Transaction) or not any(p.cost for p in old.postings):
        return False
    elided = {posting.row for posting in (*old.postings, *new.postings) if posting.elided}
    was, now = (e.replace(postings=tuple(p for p in e.postings if p.row not in elided), line=0) for e in (old, new))
    return (
        was.replace(postings=()) == now.replace(postings=())
        and not net_movements(now, was)
        and _lots(old) != _lots(new)
    )


def _lots(entry: Transaction) -> list[tuple[Decimal, Lot]]:
    return [(posting.number, posting.lot) for posting in entry.postings if posting.lot]


def rebooking(trial: Trial, old: Entry, new: Entry) -> Iterator[Blame]:
    moved = [f"{account} by {Money(n, currency)}" for (account, currency), n in net_movements(new, old).items()]
    message = "This entry would use other lots" + (f", which moves {', '.join(moved)}." if moved else ".")
    finding = hold("moved-entry", message, "Check the date. Approve it if the booked figures should change.")
    remedy = "Approve it by its id. Approving all leaves it out."
    gains = [Finding("changed-gains", "hold", "A gain that is already booked would change.", remedy)] * bool(moved)
    for found in about(old, [finding, *gains, *check_lock(old, trial.rules)]):
        yield found, trial.sharing_lots(old)


def check_pads(trial: Trial) -> Iterator[Blame]:
    """Holds a change to the amount that a pad fills, and checks the pad's transaction like an amendment."""
    olds, news = _paddings(trial.before), _paddings(trial.after)
    limits = Limits(trial.after, trial.rules)
    for key in sorted(olds.keys() | news.keys()):
        date, account, currency = key
        old, new = olds.get(key), news.get(key)
        was, now = (Money(entry.postings[0].number if entry else Decimal(0), currency) for entry in (old, new))
        if was != now:
            message = f"The pad of {account} on {date} would fill {now} instead of {was}, and so hide the difference."
            findings = [hold("moved-pad", message, "Approve it only if the pad stands in for this entry.", account)]
            findings += check_lock(new or olds[key], trial.rules)
            findings += limits.check(new, old) if new else ()
            end = _next_assertion(trial.after, date, account, currency)
            causes = [move.change for move in trial.moves_within(account, currency) if move.date < end]
            yield from ((finding, causes or trial.touching([account])) for finding in findings)


def is_padding(entry: Transaction) -> bool:
    return entry.flag == PAD_FLAG and entry.narration.startswith("(Padding") and bool(entry.postings)


def _paddings(books: Books) -> dict[tuple[dt.date, str, str], Transaction]:
    return {(e.date, e.postings[0].account, e.postings[0].currency): e for e in books.generated if is_padding(e)}


def _next_assertion(books: Books, since: dt.date, account: str, currency: str) -> dt.date:
    later = (d for d in books.of_kind(Balance) if d.account == account and d.date > since)
    return next((d.date for d in later if d.amount.currency == currency), dt.date.max)


def check_plugin_changes(trial: Trial) -> Iterator[Blame]:
    """Holds changes to old entries' figures by a plugin. It may relabel them, and do as it likes with new ones."""
    before, after = trial.before, trial.after
    if not before.options.plugins or not (before.generated or after.generated or before.superseded or after.superseded):
        return
    gone, came = differing(before.booked, after.booked)
    gone, came = unmatched(gone, came, key=lambda entry: _figures(entry, before))
    written = {heading(entry) for entry in (*trial.gone, *trial.came)}
    sources: dict[str, list[tuple[str, Change]]] = defaultdict(list)  # by payee, with the narration
    for change in trial.changes:
        for source in (change.before, change.after):
            if isinstance(source, Transaction):
                sources[source.payee].append((source.narration, change))

    for entry, verb in [*((entry, "change or drop") for entry in gone), *((entry, "add") for entry in came)]:
        if is_padding(entry) or entry.flag == UNREALIZED_FLAG or heading(entry) in written:
            continue
        origins = [change for narration, change in sources[entry.payee] if narration in entry.narration]
        findings = list(check_lock(entry, trial.rules))
        if not origins:
            findings.append(hold("moved-entry", f"A plugin would {verb} this entry.", "Approve it if it should."))
        for finding in about(entry, findings):
            yield finding, origins or trial.touching(accounts_of(entry))


def _figures(entry: Transaction, books: Books) -> Hashable:
    """Returns an entry's figures without links, which can be random, or own accounts' names, which plugins swap."""
    postings = [
        (p.account.partition(":")[0] if books.is_own(p.account) else p.account, p.currency, p.number)
        for p in entry.postings
    ]
    return heading(entry), tuple(sorted(postings))
