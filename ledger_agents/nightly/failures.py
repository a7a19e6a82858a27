"""Turns any error of unattended work into a refusal that a report can hold."""

import traceback
from pathlib import Path

from ledger_agents.domain.errors import Refusal

CRASHED = Refusal(
    "job-crashed",
    "The process that worked on this ledger died. It may have run out of memory, or an importer may have crashed it. "
    "Run `ledger-agents reconcile` on its files to see why.",
)


def as_refusal(error: Exception, subject: str) -> Refusal:
    """Returns the error as a refusal. An unexpected error gives only its type and place: its text may quote a bank."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, OSError) and error.strerror:
        return Refusal("disk-failed", f"{error.filename or subject}: {error.strerror}. Check its disk and permissions.")
    places = [f" at {Path(frame.filename).name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    return Refusal("failed", f"{subject}: unexpected {type(error).__name__}{''.join(places[-1:])}. Please report it.")
