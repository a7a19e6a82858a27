"""Learns from the other lines of a run before they are written: a person's corrections, and purchases to refund."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from rapidfuzz import fuzz, process

from ledger_agents.categories.payees import names_no_payee
from ledger_agents.categories.predict import REFUND_DAYS
from ledger_agents.categories.tidy import tidy
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example, example_of
from ledger_agents.history.text import gist

_LIKE_NAME = 80  # of 100
_EQUAL_PURCHASES = 20  # how many of one amount a refund is compared with


def _name(line: Line) -> str:
    return gist(tidy(line.counterparty or line.description))


def _identity(line: Line) -> tuple[str, bool, Decimal | None]:
    return (
        gist(f"{line.counterparty} {line.description}"),
        line.amount > 0,
        line.amount if names_no_payee(line) else None,
    )


class Corrections:
    """New entries that a person has edited. Of several for one payee, the last counts."""

    def __init__(self, proposals: Sequence[Proposal]) -> None:
        self._same: dict[tuple[str, bool, Decimal | None], Example] = {}
        self._named: dict[bool, dict[str, Example]] = {True: {}, False: {}}
        for proposal in proposals:
            if proposal.is_new and (entry := proposal.new_entry):
                line = proposal.lines[0]
                bank = next((posting for posting in entry.postings if posting.account == line.account), None)
                if bank and (example := example_of(entry, bank)):
                    self._same[_identity(line)] = example
                    if not names_no_payee(line):
                        self._named[line.amount > 0][_name(line)] = example

    def same(self, line: Line) -> Example | None:
        """Returns the correction of a line with the same words and direction."""
        return self._same.get(_identity(line)) if self._same else None

    def like(self, line: Line) -> Example | None:
        """Returns a correction whose payee differs a little from the line's, as another branch's does."""
        named = self._named[line.amount > 0]
        if not named or names_no_payee(line):
            return None
        found = process.extractOne(_name(line), list(named), scorer=fuzz.token_set_ratio, score_cutoff=_LIKE_NAME)
        return named[found[0]] if found else None


def refunds(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """Yields the index of each line that pays another back in full, and the index of that other line."""
    paid: dict[tuple[str, str, Decimal], list[int]] = {}
    for at, line in sorted(enumerate(lines), key=lambda pair: (pair[1].date, pair[1].amount)):
        equal = paid.setdefault((line.account, line.currency, abs(line.amount)), [])
        if line.amount < 0:
            equal.append(at)
        elif found := [other for other in equal[-_EQUAL_PURCHASES:] if _pays_back(line, lines[other])]:
            equal.remove(found[-1])
            yield at, found[-1]


def _pays_back(refund: Line, purchase: Line) -> bool:
    if (refund.date - purchase.date).days > REFUND_DAYS or names_no_payee(purchase):
        return False
    return bool(fuzz.token_set_ratio(_name(purchase), gist(refund.description), score_cutoff=_LIKE_NAME))
