"""Whether a choice is sure: the chances, and the signs of a second reading that the chances underrate."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from ledger_agents.domain.statement import Line
from ledger_agents.history.text import without_digits
from ledger_agents.matching.candidates import Evidence, MatchCandidate
from ledger_agents.matching.one_to_one import STILL_DUE
from ledger_agents.matching.solver import odds_of_exchange
from ledger_agents.matching.transfers.between_lines import Transfers
from ledger_agents.matching.uncleared import UnclearedPosting

SURE = 0.98
SURE_IF_THIN = 0.998
CONTESTING = 0.2  # the odds from which a sum of new lines keeps its entries from being sure
OTHER_SUM = 0.0003  # the same, against the whole choice, for a sum that would displace chosen options
MOST_DAYS_AFTER = 2  # an entry dated further after its line may be the next such payment
OVERDUE = 20  # an entry that is left over makes the lines that might be it so much more suspect than their odds say
SUSPECT_DAYS = 14  # within which a person would take an entry with a line's name and amount for that line


class Sureness:
    def __init__(
        self, options: Sequence[MatchCandidate], chosen: Sequence[MatchCandidate], transfers: Transfers
    ) -> None:
        self.transfers = transfers
        self.chosen = {member: option for option in chosen for member in option.members}
        self.options: dict[Hashable, list[MatchCandidate]] = defaultdict(list)
        for option in options:
            for member in option.members:
                self.options[member].append(option)

    def confidence(self, option: MatchCandidate) -> float:
        """Of two lines that differ only in date or reference, it hardly matters which one clears the entry."""
        anchor = option.items[0] if option.items else option.lines[0].key
        same = [
            other
            for other in self.options[anchor]
            if other is not option
            and (other.kind, other.items, len(other.lines)) == (option.kind, option.items, len(option.lines))
            and all(map(_are_twins, other.lines, option.lines))
        ]
        return min(option.chance + sum(other.chance for other in same), 1.0)

    def is_sure(self, option: MatchCandidate, confidence: float) -> bool:
        """Whether a chosen option may be written unattended."""
        if option.kind != "exact":
            rivals = (other for line in option.lines for other in self.options[line.key])
            is_clear = option.kind == "transfer" and not option.thin and confidence >= SURE
            return is_clear and not any(map(self._strands, rivals))
        (line,), (item,) = option.lines, option.items
        if (item.date - line.date).days > MOST_DAYS_AFTER and not _is_half_cleared(item):
            return False
        if confidence < (SURE_IF_THIN if option.thin else SURE):
            return False
        return not any(self._may_be_in_sum(other) or self._is_tied_up(other, line) for other in self.options[item])

    def rival_of_new(self, line: Line) -> MatchCandidate | None:
        """The option that most of all keeps a line from being sure as a new entry, if the line is in doubt."""
        rivals = [(self._threat(option, line), option) for option in self.options.get(line.key, ())]
        if sum(threat for threat, _ in rivals) <= 1 - SURE:
            return None
        return max(rivals, key=lambda rival: rival[0])[1]

    def _threat(self, option: MatchCandidate, line: Line) -> float:
        """The chance that a line which is called new belongs to the option, where that would change the books."""
        if self._contests(option) or self._looks_typed(option):
            return 1.0
        if option.items and all(self._is_overdue(item, line) for item in option.items):
            return option.odds / (1 / OVERDUE + option.odds)
        if option.kind == "doubt":
            return 0.0 if option.items[0] in self.chosen else option.odds / (1 + option.odds)
        winner = self.chosen.get(option.items[0]) if option.kind == "exact" else None
        if winner and winner.kind == "sum" and option.odds > 1:
            return 1.0  # no sum is sure, so neither is what follows from it
        return 0.0 if winner and winner.kind == "exact" and _are_twins(winner.lines[0], line) else option.chance

    def _evidence(self, line: Line) -> Evidence:
        return self.transfers.evidence[line.account, line.currency]

    def _is_overdue(self, item: UnclearedPosting, line: Line) -> bool:
        """No line clears the item, though its bank should have shown it by now."""
        is_left = item not in self.chosen and item.posting.account == line.account
        return is_left and self._evidence(line).timing.prospect(item).unmatched < STILL_DUE

    def _looks_typed(self, option: MatchCandidate) -> bool:
        """An entry that no line clears has the line's amount and its name or account, and no new line fits better."""
        if option.kind != "exact" or option.items[0] in self.chosen:
            return False
        (line,), (item,) = option.lines, option.items
        timing = self._evidence(line).timing
        is_current = item.date > timing.end or timing.watch.covers(item.date)  # unlike a past that has no marks
        if not (_is_half_cleared(item) or (is_current and abs((item.date - line.date).days) <= SUSPECT_DAYS)):
            return False
        rivals = (x for x in self.options[item] if x.kind == "exact" and x.why and x.lines[0].key not in self.chosen)
        return option is max(rivals, key=lambda rival: rival.odds, default=None)

    def _strands(self, option: MatchCandidate) -> bool:
        """A believable transfer that was not chosen, though it leaves a line that reads as a transfer by itself."""
        if option.kind != "transfer" or option.odds <= 1:
            return False
        left = ((x, y) for x, y in (option.lines, option.lines[::-1]) if x.key not in self.chosen)
        return any(self.transfers.odds.of_text(line, other.account) > 1 for line, other in left)

    def _is_tied_up(self, option: MatchCandidate, line: Line) -> bool:
        """The entry may be the line's twin's, whose own fate is in doubt. A person should see the two together."""
        twin = option.lines[0]
        if option.kind != "exact" or not _are_twins(twin, line):
            return False
        if winner := self.chosen.get(twin.key):
            return winner.kind != "exact"
        others = (other for other in self.options[twin.key] if other.items != option.items)
        return twin.date == line.date and any(other.chance > 1 - SURE for other in others)

    def _may_be_in_sum(self, option: MatchCandidate) -> bool:
        if option.kind != "sum":
            return False
        return self._contests(option) or odds_of_exchange(option, self.chosen, self.options) > OTHER_SUM

    def _contests(self, option: MatchCandidate) -> bool:
        """A second explanation that comes out to the cent and uses only new lines. The odds underrate it."""
        return option.kind == "sum" and option.odds > CONTESTING and all(x.key not in self.chosen for x in option.lines)


def _is_half_cleared(item: UnclearedPosting) -> bool:
    """The open side of a transfer. Its date is the other bank's."""
    return any(other.marks for other in item.others)


def _are_twins(one: Line, other: Line) -> bool:
    if (one.account, one.amount) != (other.account, other.amount):
        return False
    return one.description == other.description or without_digits(one.description) == without_digits(other.description)
