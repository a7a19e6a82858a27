"""Decides which of the inbox's fetched files must not be reconciled, and which no longer count as failed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

from ledger_agents.domain.errors import Conflict, Refusal
from ledger_agents.domain.fetch import origin_of
from ledger_agents.domain.statement import Statement
from ledger_agents.nightly.archive import move
from ledger_agents.nightly.inbox import InboxFile
from ledger_agents.service.earlier_links import WRITTEN_ELSEWHERE, earlier_links
from ledger_agents.service.workspace import Ledger

UNREAD = ".unread"  # a hidden folder, which no night reads
_NO_STATEMENT = ("unknown-format", "no-statement", "unreadable")


def written_elsewhere(ledger: Ledger, read: Mapping[InboxFile, Sequence[Statement]]) -> dict[InboxFile, Refusal]:
    """Refuses a remote account's files if one has a line that an earlier link left in another account.

    The files wait together, so that the new account gets its lines in order and with one opening balance.
    """
    groups: dict[tuple[str, str], list[InboxFile]] = defaultdict(list)
    for file in read:
        if (origin := origin_of(file.name)) and file.account:
            groups[origin, file.account].append(file)
    refused: dict[InboxFile, Refusal] = {}
    for (origin, account), files in groups.items():
        lines = [line for file in files for statement in read[file] for line in statement.lines]
        if earlier := next((each for each in earlier_links(ledger, origin, account) if each.has_any(lines)), None):
            problem = f"{earlier.problem} They would be in {account} too, so this account's fetches wait in the inbox."
            remedy = "Take them back or keep them: the list of feeds offers both."
            refused |= dict.fromkeys(files, Conflict(WRITTEN_ELSEWHERE, f"{problem} {remedy}"))
    return refused


def without_output(file: InboxFile, refusal: Refusal) -> Refusal:
    """Returns a refusal that quotes nothing of a command's output, which may be an error with a password in it."""
    if not _is_bad_output(file, refusal):
        return refusal
    remedy = "Look at the file, and mend the command. Its next output takes this file's place."
    return Refusal("no-statement", f"The feed's command printed {file.name}, which is no readable statement. {remedy}")


def set_aside_outdated(ready: Sequence[InboxFile], refused: Mapping[str, Refusal]) -> list[InboxFile]:
    """Moves away each unreadable output of a command that has printed another since, and returns those files."""
    moved = []
    for file in [each for each in ready if each.name in refused and _is_bad_output(each, refused[each.name])]:
        others = (each for each in ready if origin_of(each.name) == origin_of(file.name) and each not in moved)
        with suppress(OSError):  # it then fails once more
            if any(each.path.stat().st_mtime_ns > file.path.stat().st_mtime_ns for each in others):
                (folder := file.path.with_name(UNREAD)).mkdir(exist_ok=True)
                move(file.path, folder, file.path.stem, file.path.suffix)
                moved.append(file)
    return moved


def _is_bad_output(file: InboxFile, refusal: Refusal) -> bool:
    return bool(origin_of(file.name)) and file.path.suffix != ".json" and refusal.code in _NO_STATEMENT
