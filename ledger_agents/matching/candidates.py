"""A candidate: one possible explanation of some lines, which competes with the other explanations."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from ledger_agents.domain.statement import Line
from ledger_agents.matching.constants import MAX_ODDS_WITH_RIVAL_PAYEE
from ledger_agents.matching.uncleared import UnclearedPosting

CandidateKind = Literal["exact", "amend", "sum", "transfer", "redirect_posting", "wrong_account", "transit", "warning"]
"""What a candidate says of its lines.

- exact: a line clears a posting of the same amount.
- amend: a line clears a posting whose amount must change.
- sum: a line clears several postings, or several lines clear a posting.
- transfer: two lines are the sides of one transfer.
- redirect_posting: a line is the second side of a written transfer, whose other posting moves to the line's account.
- wrong_account: a line clears a posting that was typed on another of the user's accounts.
- transit: a line takes an amount out of a transit account.
- warning: never chosen; only keeps a new entry from being sure.
"""


@dataclass(slots=True, eq=False)
class MatchCandidate:
    """Some lines, the postings that they would clear, and the odds of that explanation."""

    kind: CandidateKind
    lines: tuple[Line, ...]
    postings: tuple[UnclearedPosting, ...]
    odds: float  # against its lines being new, and its postings having no line in the statements
    why: str = ""
    weak_evidence: bool = False  # the evidence is of a kind that misleads more often than its odds say
    rival: bool = False  # the line names another well-known payee
    less_fee: bool = False  # a transfer of which less arrived than left
    chance: float = 0.0  # set by the solver, against all other candidates
    members: tuple[Hashable, ...] = field(init=False)  # the lines' keys and the postings, each usable once

    def __post_init__(self) -> None:
        self.members = (*[line.key for line in self.lines], *self.postings)
        self.scale(1.0)

    def scale(self, factor: float) -> None:
        """Multiplies the odds, up to the cap for a line that names another payee."""
        self.odds = min(self.odds * factor, MAX_ODDS_WITH_RIVAL_PAYEE if self.rival else math.inf)
