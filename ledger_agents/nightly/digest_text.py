"""Puts a digest into words, for the terminal, mail and chat."""

from collections.abc import Iterator

from ledger_agents.domain.plural import counted
from ledger_agents.nightly.digest import Digest, LedgerDigest


def headline(digest: Digest) -> str:
    """Returns the whole night's counts in one line."""
    ledgers = digest.ledgers
    counts = {
        "booked": sum(ledger.booked for ledger in ledgers),
        "waiting": sum(ledger.waiting for ledger in ledgers),
        "blocked": sum(ledger.blocked for ledger in ledgers),
    }
    failed = sum(ledger.state != "done" for ledger in ledgers)
    tally = _tally(counts) or "nothing new"
    return f"{failed:,} of {len(ledgers):,} ledgers FAILED; {tally}" if failed else tally.capitalize()


def has_news(ledger: LedgerDigest) -> bool:
    said = ledger.booked, ledger.waiting, ledger.blocked, ledger.differences, ledger.silent, ledger.files, ledger.notes
    return ledger.state != "done" or any(said) or bool(ledger.unproved or ledger.holdings) or any(feed_news(ledger))


def summary(ledger: LedgerDigest) -> str:
    """Returns one ledger's counts in one line."""
    counts = {"booked": ledger.booked, "waiting": ledger.waiting, "blocked": ledger.blocked}
    if ledger.error or ledger.state == "unfinished":
        return "; ".join(filter(None, [ledger.state, _tally(counts)]))
    files = [file.status for file in ledger.files]
    return _tally(counts | {status: files.count(status) for status in ("filed", "failed")}) or "nothing new"


def concerns(ledger: LedgerDigest) -> Iterator[str]:
    """Yields a sentence for each thing in the ledger that needs a person."""
    if ledger.questions:
        yield f"{counted(ledger.questions, 'bank line needs', 'bank lines need')} an answer that only you can give."
    for account in ledger.differences:
        yield f"{account.account} differs from the bank by {account.difference:,f} {account.currency} at {account.end}."
    for account in ledger.unproved:
        yield f"{account.account} is not reconciled at {account.end}: its lines and cleared postings are not proved."
    for held in ledger.holdings:
        yield f"{held.security}: the broker has {held.broker_units:,f} at {held.date}, the books {held.book_units:,f}."
    for silent in ledger.silent:
        yield f"{silent.account} has had no statement for {silent.days:,} days, since {silent.last}."


def feed_news(ledger: LedgerDigest) -> Iterator[str]:
    """Yields each feed's problems with their remedies, and how many lines are pending. No bank line is quoted."""
    for feed in ledger.feeds:
        yield from (f"Feed {feed.name}: {problem.message}" for problem in feed.problems)
        if pending := sum(len(account.pending) for account in feed.accounts):
            yield f"Feed {feed.name}: {counted(pending, 'line is', 'lines are')} pending at the bank."


def brief(digest: Digest) -> str:
    """Returns the message to send. Failures come first, since a chat service cuts a long message short."""
    lines = [*digest.notes]
    for ledger in sorted(filter(has_news, digest.ledgers), key=lambda ledger: ledger.state == "done"):
        details = [*_failures(ledger), *concerns(ledger), *feed_news(ledger)]
        lines += [f"{ledger.name}: {summary(ledger)}", *(f"  {detail}" for detail in details)]
    if not digest.ok:
        lines.append("`ledger-agents nightly --last` says why.")
    return "\n".join(lines) or headline(digest)


def failures(digest: Digest) -> list[str]:
    return [f"{ledger.name}: {failure}" for ledger in digest.ledgers for failure in _failures(ledger)] or digest.notes


def _failures(ledger: LedgerDigest) -> Iterator[str]:
    """Yields the ledger's failures by code only, because a refusal's message may quote a row."""
    for name, failure in [(ledger.path, ledger.error), *((file.name, file.error) for file in ledger.files)]:
        if failure:
            yield f"{''.join(sign if sign.isprintable() else ' ' for sign in name)} failed ({failure.code})."
    for feed in ledger.feeds:
        yield from (f"The feed {feed.name} failed ({problem.code})." for problem in feed.problems if problem.fails)


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)
