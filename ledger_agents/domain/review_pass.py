"""The reviewer's permission to write a draft. Only the reviewer builds it, and the commit demands it."""

from ledger_agents.domain.draft import Basis
from ledger_agents.domain.record import Record


class ReviewPass(Record, frozen=True):
    """The reviewer's verdict that one draft may be written over one state of the files."""

    ledger: str  # the main file
    draft: str  # the draft's digest
    basis: Basis
    proposals: tuple[str, ...]
