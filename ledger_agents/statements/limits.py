"""Refuses files that are too large. The limits are far above any real statement."""

from ledger_agents.domain.errors import Refusal

MAX_FILE_BYTES = 100_000_000  # also after unzipping
MAX_LINES = 1_000_000
MAX_COLUMNS = 500
MAX_CELLS = 30_000_000
MAX_ARCHIVED_FILES = 5_000
MAX_PAGES = 2_000
MAX_SCANNED_PAGES = 50
MAX_PIXELS = 60_000_000  # of an image
MAX_PAGE_CHARACTERS = 100_000

_REMEDY = "Download a shorter period."


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal("too-large", f"{name} holds more than {MAX_FILE_BYTES // 1_000_000} MB. {_REMEDY}")


def check_count(name: str, count: int, limit: int = MAX_LINES, what: str = "lines") -> None:
    if count > limit:
        raise Refusal("too-large", f"{name} has more than {limit:,} {what}. {_REMEDY}")
