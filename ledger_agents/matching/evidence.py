"""One account's open lines and uncleared postings, and the odds that a line is a posting."""

from collections import Counter
from collections.abc import Collection, Mapping
from decimal import Decimal

from ledger_agents.domain.books import Books
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.statement import Line
from ledger_agents.matching.history import SETTLING_DAYS, History
from ledger_agents.matching.items import Item, Leg, legs_between, shifted, uncleared
from ledger_agents.matching.names import Names
from ledger_agents.matching.outlook import Place
from ledger_agents.matching.survey import Pocket, Survey, period_of
from ledger_agents.matching.timing import EARLIEST, LATEST, Timing

RETURN_VISITS = 0.03  # a day: purchases at one shop come in bursts, however rare the shop
HOPELESS = 0.02  # the chance that an item has not cleared unseen
IN_THE_DRAWER = 21  # days for which a receipt may wait for the trip to the bank


class Evidence:
    def __init__(
        self, survey: Survey, pocket: Pocket, books: Books, fresh: Mapping[str, Proposal], taken: Collection[Place]
    ) -> None:
        self.pocket, self.books = pocket, books
        self.statements = survey.pockets[pocket]
        self.lines = [line for line in survey.lines_of(pocket) if line.key in fresh]
        start = period_of(self.statements[0])[0]
        legs = legs_between(books, pocket[0], shifted(start, -LATEST), shifted(self.lines[-1].date, -EARLIEST))
        self.history = History(books, pocket, self.lines, start)
        self.timing = Timing(books, pocket, self.statements, legs, self.history)
        self.names = Names(self.history, pocket[0], fresh)
        self.items = [item for item in uncleared(books, legs, *pocket) if item.place not in taken]
        recent = shifted(start, -SETTLING_DAYS)
        self.recent_items = [item for item in self.items if item.date >= recent]
        self._typed = Counter(item.amount for item in self.recent_items)
        self._reported = Counter(line.amount for line in self.lines)
        self.foreign_items = [item for item in _typed_abroad(survey, pocket[0], books, legs) if item.place not in taken]

    def surprise(self, line: Line, named: float, unnamed: float, repeats: float = 0.0) -> float:
        """The weight of a line's text and amount both being foretold by an entry, given how well the text fits.

        A text that names the entry leaves only the amount at that payee to chance. A text that does not can tell no
        more than that. `repeats` is the daily rate of such lines that the entry itself leads one to expect.
        """
        text, amount = self.history.share_of_text(line), self.history.share_of_amount(line)
        untyped = self._untyped_share(line.amount)
        rate = (self.history.per_day * text + RETURN_VISITS) * amount * untyped + repeats
        return named * text / rate + min(unnamed / (self.history.rate_of_amount(line) * untyped), 1 / rate)

    def _untyped_share(self, amount: Decimal) -> float:
        """Lines that typed entries account for are no sign that such lines come by themselves."""
        seen = self.history.amounts.counts[amount]
        return 1 - (min(self._typed[amount], self._reported[amount]) - 1) / seen if self._typed[amount] else 1

    def visit(self, line: Line, named: float) -> float:
        """The weight of a line's text alone being foretold."""
        text = self.history.share_of_text(line)
        return named * text / (self.history.per_day * text + RETURN_VISITS)

    def could_clear(self, item: Item) -> bool:
        """Whether an item is worth the wider searches, which an unmarked past would otherwise swamp."""
        may_wait = item.amount > 0 and (self.timing.start - item.date).days <= IN_THE_DRAWER
        return may_wait or self.timing.prospect(item).unseen < 1 - HOPELESS


def _typed_abroad(survey: Survey, account: str, books: Books, legs: list[Leg]) -> list[Item]:
    """Postings in a shop's currency: one that the account does not hold, as far as statements and marks show."""
    postings = [entry.postings[index] for entry, index in legs]
    held = {posting.currency for posting in postings if posting.marks or posting.cost}
    held |= {currency for name, currency in survey.pockets if name == account}
    abroad = sorted({posting.currency for posting in postings} - held)
    items = (item for currency in abroad for item in uncleared(books, legs, account, currency))
    # With a price it may be a holding, unless it pays for something.
    return [x for x in items if not x.posting.weight or all(books.kind_of(o.account) == "expenses" for o in x.others)]
