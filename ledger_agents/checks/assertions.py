"""Checks whether a draft breaks a balance assertion, leans on its tolerance or rewrites it."""

import datetime as dt
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate

from ledger_agents.checks.levels import about, block, hold
from ledger_agents.checks.trial_differences import Blame, Move, Trial
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Balance, Money
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change
from ledger_agents.history.clearing import OUTSTANDING_DAYS, has_cleared_near

_Key = tuple[dt.date, str, str]  # an assertion's date, account and currency
_REMEDY = "Check the date and the amount, and whether the ledger already has this entry. Or correct the assertion."


def failures(books: Books) -> dict[_Key, tuple[Balance, Money]]:
    """Returns the failing assertions by date, each with the amount by which the books exceed it."""
    errors = [(error, error.excess) for error in books.errors if error.excess]
    written = {(d.file, d.line): d for d in books.of_kind(Balance)} if errors else {}
    found = {}
    for error, excess in sorted(errors, key=lambda failure: abs(failure[1].number)):
        # A plugin's assertion has no place, and so no date or amount that we know.
        unknown = Money(Decimal(0), excess.currency)
        assertion = written.get((error.file, error.line)) or Balance(dt.date.max, error.account, unknown)
        found[assertion.date, assertion.account, excess.currency] = assertion, excess
    return dict(sorted(found.items()))


def broken(assertion: Balance, excess: Money, was: Decimal = Decimal(0)) -> Finding:
    """Returns the finding for a failing assertion. `was` is its gap before the draft."""
    gap = f"{Money(abs(excess.number), excess.currency)} {'more' if excess.number > 0 else 'less'}"
    worse = f" It was off by {abs(was):f} before." if was else ""
    finding = block("broken-assertion", f"{assertion.account} comes to {gap} than is asserted.{worse}", _REMEDY)
    return about(assertion, [finding])[0] if assertion.file else finding


def check(trial: Trial) -> Iterator[Blame]:
    old, new = failures(trial.before), failures(trial.after)
    yield from _broken(trial, old, new)
    yield from _within_tolerance(trial, new)
    yield from _rewritten(trial)


def _broken(
    trial: Trial, old: dict[_Key, tuple[Balance, Money]], new: dict[_Key, tuple[Balance, Money]]
) -> Iterator[Blame]:
    explained: dict[tuple[str, str], tuple[dt.date, Decimal]] = {}
    for key, (assertion, excess) in new.items():
        date, account, currency = key
        was = old[key][1].number if key in old else Decimal(0)
        if own := trial.by_content.get(assertion.content()):
            yield broken(assertion, excess), own
        elif abs(excess.number) > abs(was):
            # What broke an earlier assertion breaks the later ones too, and says nothing about the entries between.
            since, known = explained.get((account, currency), (dt.date.min, Decimal(0)))
            if abs(excess.number - known) > abs(was):
                explained[account, currency] = date, excess.number - was
                moves = [move for move in trial.moves_within(account, currency) if since <= move.date < date]
                yield broken(assertion, excess, was), _causes(moves, excess.number - known, worsened=bool(was))


def _causes(moves: Sequence[Move], excess: Decimal, *, worsened: bool) -> list[Change]:
    """Returns the change that explains the whole gap; or else those that widen an old gap; or else all."""
    exact = [move.change for move in moves if move.number == excess]
    widening = [move.change for move in moves if not worsened or (move.number > 0) == (excess > 0)]
    return exact[-1:] or widening


def _within_tolerance(trial: Trial, failing: dict[_Key, tuple[Balance, Money]]) -> Iterator[Blame]:
    """Holds the changes after which an assertion passes only because of its tolerance."""
    start = min((moves[0].date for moves in trial.moves.values()), default=dt.date.max)
    later = defaultdict(list)
    for d in trial.after.of_kind(Balance):
        if d.date > start and d.file and (d.date, d.account, d.amount.currency) not in failing:
            later[d.account, d.amount.currency].append((d, d.amount.number))
    for (account, currency), assertions in later.items():
        moves = trial.moves_within(account, currency)
        dates, totals = [m.date for m in moves], list(accumulate((m.number for m in moves), initial=Decimal(0)))
        for assertion, asserted in assertions:
            count = bisect_left(dates, assertion.date)
            if not totals[count] or assertion.content() in trial.by_content:
                continue
            was, now = (
                abs(books.balance(account, currency, assertion.date, children=True) - asserted)
                for books in (trial.before, trial.after)
            )
            if now > was:
                message = f"{account} would miss this assertion by {Money(now, currency)}, within its tolerance."
                yield (
                    about(assertion, [hold("moved-assertion", message, _REMEDY)])[0],
                    [m.change for m in moves[:count]],
                )
                break


def _rewritten(trial: Trial) -> Iterator[Blame]:
    """Holds typed text that makes the product rewrite its own assertion, unless the entry may be outstanding."""
    for change in trial.changes:
        was, now = change.before, change.after
        if isinstance(was, Balance) and isinstance(now, Balance) and was.amount != now.amount:
            moves = trial.moves_within(now.account, now.amount.currency)
            backdated = (move for move in moves if move.change.text and move.date < now.date)
            if typed := [move.change for move in backdated if not _may_be_outstanding(move, now, trial.before)]:
                message = f"{now.account} is reconciled up to {now.date}, and this assertion would become {now.amount}."
                yield about(was, [hold("moved-assertion", message, _REMEDY)])[0], typed


def _may_be_outstanding(move: Move, assertion: Balance, books: Books) -> bool:
    """Returns whether the movement is recent, and the bank has cleared no such amount around its day."""
    if (assertion.date - move.date).days > OUTSTANDING_DAYS:
        return False
    return not has_cleared_near(books, assertion.account, move.number, move.date)
