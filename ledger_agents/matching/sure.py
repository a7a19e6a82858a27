"""Decides whether a match or a new entry is sure: by its chance, and by signs of a second reading."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from ledger_agents.domain.statement import Line
from ledger_agents.history.text import without_digits
from ledger_agents.matching.candidates import MatchCandidate
from ledger_agents.matching.constants import (
    DISPLACING_SUM_ODDS,
    LOOKALIKE_DAYS,
    OVERDUE_FACTOR,
    RIVAL_SUM_ODDS,
    STILL_DUE_CHANCE,
    SURE_CHANCE,
    SURE_CHANCE_IF_WEAK,
    SURE_DAYS_AFTER_LINE,
)
from ledger_agents.matching.evidence import MatchEvidence
from ledger_agents.matching.solver import odds_of_exchange
from ledger_agents.matching.transfers.between_lines import Transfers
from ledger_agents.matching.uncleared import UnclearedPosting


class Sureness:
    """Judges the chosen candidates, and the lines left as new, against the candidates that lost."""

    def __init__(
        self, candidates: Sequence[MatchCandidate], chosen: Sequence[MatchCandidate], transfers: Transfers
    ) -> None:
        self.transfers = transfers
        self.chosen = {member: candidate for candidate in chosen for member in candidate.members}
        self.candidates: dict[Hashable, list[MatchCandidate]] = defaultdict(list)
        for candidate in candidates:
            for member in candidate.members:
                self.candidates[member].append(candidate)

    def confidence(self, candidate: MatchCandidate) -> float:
        """Returns the candidate's chance, plus the chances of the same match with a twin of its line.

        Twins differ only in date or reference, so it hardly matters which of them clears the entry.
        """
        anchor = candidate.postings[0] if candidate.postings else candidate.lines[0].key
        same = [
            other
            for other in self.candidates[anchor]
            if other is not candidate
            and (other.kind, other.postings, len(other.lines))
            == (candidate.kind, candidate.postings, len(candidate.lines))
            and all(map(_are_twins, other.lines, candidate.lines))
        ]
        return min(candidate.chance + sum(other.chance for other in same), 1.0)

    def is_sure(self, candidate: MatchCandidate, confidence: float) -> bool:
        """Whether a chosen candidate may be written unattended."""
        if candidate.kind != "exact":
            rivals = (other for line in candidate.lines for other in self.candidates[line.key])
            is_clear = candidate.kind == "transfer" and not candidate.weak_evidence and confidence >= SURE_CHANCE
            return is_clear and not any(map(self._leaves_transfer_line, rivals))
        (line,), (posting,) = candidate.lines, candidate.postings
        if (posting.date - line.date).days > SURE_DAYS_AFTER_LINE and not _is_half_cleared(posting):
            return False
        if confidence < (SURE_CHANCE_IF_WEAK if candidate.weak_evidence else SURE_CHANCE):
            return False
        return not any(
            self._may_be_in_sum(other) or self._may_belong_to_twin(other, line) for other in self.candidates[posting]
        )

    def rival_of_new(self, line: Line) -> MatchCandidate | None:
        """Returns the strongest candidate that keeps a line from being sure as a new entry, if there is any."""
        rivals = [
            (self._chance_of_belonging(candidate, line), candidate) for candidate in self.candidates.get(line.key, ())
        ]
        if sum(threat for threat, _ in rivals) <= 1 - SURE_CHANCE:
            return None
        return max(rivals, key=lambda rival: rival[0])[1]

    def _chance_of_belonging(self, candidate: MatchCandidate, line: Line) -> float:
        """Returns the chance that a new line belongs to the candidate instead, where that would change the books."""
        if self._is_rival_sum(candidate) or self._looks_typed(candidate):
            return 1.0
        if candidate.postings and all(self._is_overdue(posting, line) for posting in candidate.postings):
            return candidate.odds / (1 / OVERDUE_FACTOR + candidate.odds)
        if candidate.kind == "warning":
            return 0.0 if candidate.postings[0] in self.chosen else candidate.odds / (1 + candidate.odds)
        winner = self.chosen.get(candidate.postings[0]) if candidate.kind == "exact" else None
        if winner and winner.kind == "sum" and candidate.odds > 1:
            return 1.0  # no sum is sure, so neither is what follows from it
        return 0.0 if winner and winner.kind == "exact" and _are_twins(winner.lines[0], line) else candidate.chance

    def _evidence(self, line: Line) -> MatchEvidence:
        return self.transfers.evidence[line.account, line.currency]

    def _is_overdue(self, posting: UnclearedPosting, line: Line) -> bool:
        """Whether no line clears the posting, though its bank should have shown it by now."""
        is_left = posting not in self.chosen and posting.account == line.account
        return is_left and self._evidence(line).timing.chances(posting).unmatched < STILL_DUE_CHANCE

    def _looks_typed(self, candidate: MatchCandidate) -> bool:
        """Whether an unmatched entry has the line's amount and its name or account, and no new line fits better."""
        if candidate.kind != "exact" or candidate.postings[0] in self.chosen:
            return False
        (line,), (posting,) = candidate.lines, candidate.postings
        timing = self._evidence(line).timing
        is_current = posting.date > timing.end or timing.watch.covers(posting.date)  # unlike a past that has no marks
        if not (_is_half_cleared(posting) or (is_current and abs((posting.date - line.date).days) <= LOOKALIKE_DAYS)):
            return False
        rivals = (
            x for x in self.candidates[posting] if x.kind == "exact" and x.why and x.lines[0].key not in self.chosen
        )
        return candidate is max(rivals, key=lambda rival: rival.odds, default=None)

    def _leaves_transfer_line(self, candidate: MatchCandidate) -> bool:
        """Whether the candidate is a likely transfer that lost, leaving a new line that reads as a transfer."""
        if candidate.kind != "transfer" or candidate.odds <= 1:
            return False
        left = ((x, y) for x, y in (candidate.lines, candidate.lines[::-1]) if x.key not in self.chosen)
        return any(self.transfers.odds.of_text(line, other.account) > 1 for line, other in left)

    def _may_belong_to_twin(self, candidate: MatchCandidate, line: Line) -> bool:
        """Whether the entry may belong to a twin of the line that is itself uncertain. A person should see both."""
        twin = candidate.lines[0]
        if candidate.kind != "exact" or not _are_twins(twin, line):
            return False
        if winner := self.chosen.get(twin.key):
            return winner.kind != "exact"
        others = (other for other in self.candidates[twin.key] if other.postings != candidate.postings)
        return twin.date == line.date and any(other.chance > 1 - SURE_CHANCE for other in others)

    def _may_be_in_sum(self, candidate: MatchCandidate) -> bool:
        if candidate.kind != "sum":
            return False
        return (
            self._is_rival_sum(candidate)
            or odds_of_exchange(candidate, self.chosen, self.candidates) > DISPLACING_SUM_ODDS
        )

    def _is_rival_sum(self, candidate: MatchCandidate) -> bool:
        """Whether the candidate is an exact sum that uses only new lines. The odds underrate such a sum."""
        return (
            candidate.kind == "sum"
            and candidate.odds > RIVAL_SUM_ODDS
            and all(x.key not in self.chosen for x in candidate.lines)
        )


def _is_half_cleared(posting: UnclearedPosting) -> bool:
    """Whether the posting is the open side of a transfer, and so carries the other bank's date."""
    return any(other.marks for other in posting.others)


def _are_twins(one: Line, other: Line) -> bool:
    if (one.account, one.amount) != (other.account, other.amount):
        return False
    return one.description == other.description or without_digits(one.description) == without_digits(other.description)
