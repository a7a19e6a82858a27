"""Prints a night's digest in a terminal."""

from collections.abc import Iterator, Sequence

from ledger_agents.cli.display import say
from ledger_agents.cli.entry_lines import Part
from ledger_agents.local_time import local
from ledger_agents.nightly.digest import Digest, DigestLine, FileOutcome, LedgerDigest
from ledger_agents.nightly.digest_text import concerns, feed_news, has_news, headline, summary

_MOST_LINES = 5
_FILES = {
    "filed": "is not kept, since the filed fetches list all its lines",
    "waiting": "stays in the inbox until its lines are decided",
    "arriving": "is still arriving, and is left for next time",
    "discarded": "has lines that no longer wait. Take it out, or rename it to have it read again",
}


def show_digest(digest: Digest) -> None:
    if not digest.ledgers:
        say("No ledger is added. `ledger-agents ledger add NAME PATH` adds one.")
        return
    with_news = [ledger for ledger in digest.ledgers if has_news(ledger)]
    for ledger in with_news:
        say(*_ledger_lines(ledger), "")
    quiet = len(digest.ledgers) - len(with_news)
    rest = f" Ledgers with nothing new: {quiet:,}." if quiet else ""
    if not with_news:
        rest = " Statements go in a ledger's inbox folder, such as inbox/Assets/Bank/."
    when = f"Night of {local(digest.started):%Y-%m-%d %H:%M %Z}{'' if digest.finished else ', unfinished'}"
    say(*digest.notes, [f"{when}. ", (f"{headline(digest)}.", "bold" if digest.ok else "bold red"), rest])


def _ledger_lines(ledger: LedgerDigest) -> Iterator[Sequence[Part]]:
    yield [(ledger.name, "bold underline"), f"  {summary(ledger)}"]
    if ledger.error:
        yield [(f"  {ledger.error.message}", "red")]
    yield from _bank_lines("booked", "green", ledger.booked_lines, ledger.booked)
    yield from _bank_lines("waiting", "yellow", ledger.waiting_lines, ledger.waiting)
    yield from _bank_lines("blocked", "red", ledger.blocked_lines, ledger.blocked)
    yield from ([(f"  {concern}", "yellow")] for concern in concerns(ledger))
    yield from ([(f"  {news}", "yellow")] for news in feed_news(ledger))
    yield from map(_file_line, ledger.files)
    yield from ([f"  {note}"] for note in ledger.notes)
    if ledger.commit:
        yield [(f"  To take it back: ledger-agents undo {ledger.name} {ledger.commit}", "dim")]
    if ledger.waiting or ledger.blocked:
        yield [(f"  To decide what waits: ledger-agents review {ledger.name}", "dim")]


def _bank_lines(word: str, style: str, lines: Sequence[DigestLine], count: int) -> Iterator[Sequence[Part]]:
    for line in lines[:_MOST_LINES]:
        movement = f"{line.date} {line.account} {line.amount:>12,f} {line.currency}  {line.description}  "
        yield [(f"  {word:<8}", style), movement, (line.note, "dim")]
    if count > _MOST_LINES:
        yield [(f"  {'':<8}and {count - _MOST_LINES:,} more", "dim")]


def _file_line(file: FileOutcome) -> Sequence[Part]:
    if file.error:
        named = file.error.message if file.name in file.error.message else f"{file.name}: {file.error.message}"
        return [(f"  {named}", "red")]
    return [f"  {file.name} ", (f"is filed as {file.filed_as}" if file.filed_as else _FILES[file.status], "dim")]
