"""Ends a night, and sends word of it by mail or chat."""

import logging
from collections.abc import Iterator

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.plural import counted
from ledger_agents.nightly.digest import Digest, LedgerDigest, digest_of
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.settings import PREFIX
from ledger_agents.store import nightly as nights
from ledger_agents.store.database import Store


def headline(digest: Digest) -> str:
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
    return ledger.state != "done" or any(said) or bool(ledger.unproved)


def summary(ledger: LedgerDigest) -> str:
    if ledger.error or ledger.state == "unfinished":
        return ledger.state
    counts = {"booked": ledger.booked, "waiting": ledger.waiting, "blocked": ledger.blocked}
    files = [file.status for file in ledger.files]
    return _tally(counts | {status: files.count(status) for status in ("filed", "failed")}) or "nothing new"


def concerns(ledger: LedgerDigest) -> Iterator[str]:
    if ledger.questions:
        yield f"{counted(ledger.questions, 'bank line needs', 'bank lines need')} an answer that only you can give."
    for account in ledger.differences:
        yield f"{account.account} differs from the bank by {account.difference:,f} {account.currency} at {account.end}."
    for account in ledger.unproved:
        yield f"{account.account} is not reconciled at {account.end}: its lines and cleared postings are not proved."
    for silent in ledger.silent:
        yield f"{silent.account} has had no statement for {silent.days:,} days, since {silent.last}."


def brief(digest: Digest) -> str:
    """Failures come first, since a chat service cuts a long message short."""
    lines = [*digest.notes]
    for ledger in sorted(filter(has_news, digest.ledgers), key=lambda ledger: ledger.state == "done"):
        details = [*_failures(ledger), *concerns(ledger)]
        lines += [f"{ledger.name}: {summary(ledger)}", *(f"  {detail}" for detail in details)]
    if not digest.ok:
        lines.append("`ledger-agents nightly --last` says why.")
    return "\n".join(lines) or headline(digest)


def failures(digest: Digest) -> list[str]:
    return [f"{ledger.name}: {failure}" for ledger in digest.ledgers for failure in _failures(ledger)] or digest.notes


def _failures(ledger: LedgerDigest) -> Iterator[str]:
    """By their codes, because a refusal's message may quote a row."""
    for name, failure in [(ledger.path, ledger.error), *((file.name, file.error) for file in ledger.files)]:
        if failure:
            yield f"{''.join(sign if sign.isprintable() else ' ' for sign in name)} failed ({failure.code})."


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)


_NO_MENTION = "@\N{ZERO WIDTH SPACE}"  # a file named @everyone must not ring a whole chat room


def finish_night(store: Store, night: str, settings: NightSettings) -> Digest:
    """It sends before it records, so a crash between the two repeats the message and never loses it."""
    if not (row := nights.get(store, night)).finished:
        digest = digest_of(store, row)
        is_wanted = settings.notify_on == "always" or not digest.ok or digest.notes
        unsent = (
            _send(settings, headline(digest), brief(digest), ok=digest.ok) if digest.ledgers and is_wanted else None
        )
        nights.finish(store, night, unsent)
    return digest_of(store, nights.get(store, night))


def raise_alarm(refusal: Refusal, settings: NightSettings) -> None:
    """For a night that could not be run or recorded at all."""
    _send(settings, "The night FAILED", refusal.message, ok=False)


def _send(settings: NightSettings, title: str, body: str, *, ok: bool) -> str | None:
    """Gives the reason if some address was not reached. It never repeats one, because they hold passwords."""
    if not (addresses := settings.notify.split()):
        return None
    import apprise

    logging.getLogger("apprise").setLevel(logging.CRITICAL)  # it logs addresses that it cannot parse
    problems = []
    for number, address in enumerate(addresses, 1):
        service = apprise.Apprise()
        if not service.add(address):
            problems.append(f"address {number} is not an Apprise URL")
        elif not service.notify(
            body.replace("@", _NO_MENTION),
            f"ledger-agents: {title}",
            apprise.NotifyType.INFO if ok else apprise.NotifyType.FAILURE,
            body_format=apprise.NotifyFormat.TEXT,
        ):
            problems.append(f"address {number} did not take it")
    return f"The digest was not sent: {', '.join(problems)}. Check {PREFIX}NOTIFY." if problems else None
