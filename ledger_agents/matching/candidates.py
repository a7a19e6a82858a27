"""The explanations that compete for a statement's lines."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from ledger_agents.domain.statement import Line
from ledger_agents.matching.constants import MAX_ODDS_WITH_RIVAL_PAYEE
from ledger_agents.matching.uncleared import UnclearedPosting

CandidateKind = Literal["exact", "amend", "sum", "transfer", "redirect_posting", "wrong_account", "transit", "warning"]
"""A `doubt` is never chosen. It only keeps a new entry from being sure."""


@dataclass(slots=True, eq=False)
class MatchCandidate:
    kind: CandidateKind
    lines: tuple[Line, ...]
    postings: tuple[UnclearedPosting, ...]
    odds: float  # against its lines being new, and its items having no line here
    why: str = ""
    weak_evidence: bool = False  # the evidence is of a kind that misleads more often than its odds say
    rival: bool = False  # the line names another well-known payee
    less_fee: bool = False  # a transfer of which less arrived than left
    chance: float = 0.0  # once weighed against all the others
    members: tuple[Hashable, ...] = field(init=False)  # what it uses up: its lines' keys, and its items

    def __post_init__(self) -> None:
        self.members = (*[line.key for line in self.lines], *self.postings)
        self.scale(1.0)

    def scale(self, factor: float) -> None:
        self.odds = min(self.odds * factor, MAX_ODDS_WITH_RIVAL_PAYEE if self.rival else math.inf)
