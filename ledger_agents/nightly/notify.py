"""Ends a night, and sends its digest by mail or chat."""

import logging

from ledger_agents.domain.errors import Refusal
from ledger_agents.nightly.digest import Digest, digest_of
from ledger_agents.nightly.digest_text import brief, headline
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.settings import PREFIX
from ledger_agents.store import nightly as nights
from ledger_agents.store.database import Store

_NO_MENTION = "@\N{ZERO WIDTH SPACE}"  # a file named @everyone must not ring a whole chat room


def finish_night(store: Store, night: str, settings: NightSettings) -> Digest:
    """Sends the digest, records the night's end, and returns the digest.

    Sending comes first, so a crash between the two repeats the message and never loses it.
    """
    if not (row := nights.get(store, night)).finished:
        digest = digest_of(store, row)
        is_wanted = settings.notify_on == "always" or not digest.ok or digest.notes
        unsent = (
            _send(settings, headline(digest), brief(digest), ok=digest.ok) if digest.ledgers and is_wanted else None
        )
        nights.finish(store, night, unsent)
    return digest_of(store, nights.get(store, night))


def raise_alarm(refusal: Refusal, settings: NightSettings) -> None:
    """Sends word that a night could not be run or recorded at all."""
    _send(settings, "The night FAILED", refusal.message, ok=False)


def _send(settings: NightSettings, title: str, body: str, *, ok: bool) -> str | None:
    """Sends to every address, and returns the reason if any failed. Addresses hold passwords, so none is named."""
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
