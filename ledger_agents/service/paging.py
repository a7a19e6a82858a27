"""The cursor by which a list that is newest first goes on to its next page."""

from collections.abc import Sequence
from typing import Protocol


class Numbered(Protocol):
    @property
    def seq(self) -> int | None: ...


def next_cursor(rows: Sequence[Numbered], limit: int) -> int | None:
    """Returns the next page's `before`, or None on the last page. The caller fetches `limit + 1` rows."""
    return rows[limit - 1].seq if len(rows) > limit else None
