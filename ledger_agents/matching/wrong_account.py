"""Options in which a line's entry was typed on the wrong account: paid by card, and noted as cash."""

import re
from collections.abc import Collection, Iterator, Mapping

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import SIGNATURE, within
from ledger_agents.domain.statement import Line
from ledger_agents.history.text import folded
from ledger_agents.matching.candidates import NEGLIGIBLE, Evidence, MatchCandidate, Shelf
from ledger_agents.matching.date_score import NEVER, ORDINARY, TYPED_LATE
from ledger_agents.matching.deduplicate import AccountCurrency
from ledger_agents.matching.one_to_one import ROUND_REPEATS, USUAL_LAG
from ledger_agents.matching.projected_books import Place
from ledger_agents.matching.transfers.odds import TransferOdds
from ledger_agents.matching.uncleared import UnclearedPosting, legs_between, shifted, uncleared

WRONG_ACCOUNT = 0.005  # the share of typed entries that name another of the user's accounts than the one that paid
LONGEST_LAG = 21  # days
NEAREST = 4  # lines of its amount that an entry looks at
RECENT = 50  # postings whose marks show that a bank reports on an account
# Accounts that pay for things even if no bank has reported on them yet. An invoice that waits is on none of these.
_MEANS_OF_PAYMENT = re.compile(
    r"cash|wallet|kasse|bargeld|especes|caisse|efectivo|contant|card\b|karte|carte|tarjeta|visa|amex|checking|giro"
)


def misplaced_options(
    evidence: Mapping[AccountCurrency, Evidence], books: Books, odds: TransferOdds, taken: Collection[Place]
) -> Iterator[MatchCandidate]:
    # One item for each posting, so that its own account's lines compete for it.
    items = {item.place: item for its in evidence.values() for item in its.recent_items}
    paying = [name for name in books.postings if books.is_own(name) and _pays(name, books, evidence)]
    asserted = {d.account: d.date for d in books.of_kind("balance") if SIGNATURE not in d.meta}
    for (account, currency), its in evidence.items():
        others = [name for name in paying if not within(name, account)]
        shelf = Shelf(its.lines if others else (), lambda line: [line.amount])
        days = shifted(its.lines[0].date, -LONGEST_LAG), shifted(its.lines[-1].date, TYPED_LATE)
        for other in others:
            for item in uncleared(books, legs_between(books, other, *days), other, currency):
                if shelf.count(item.amount) and item.place not in taken and _is_plain(item, books):
                    is_confirmed = other in asserted and item.date < asserted[other]
                    yield from _options(its, items.setdefault(item.place, item), shelf, odds, doubt=is_confirmed)


def _pays(account: str, books: Books, evidence: Mapping[AccountCurrency, Evidence]) -> bool:
    reported = any(entry.postings[index].marks for entry, index in books.postings[account][-RECENT:])
    return reported or any(account == name for name, _ in evidence) or bool(_MEANS_OF_PAYMENT.search(folded(account)))


def _is_plain(item: UnclearedPosting, books: Books) -> bool:
    """A purchase or a receipt, with one leg on an account of the user's."""
    own = sum(books.is_own(posting.account) for posting in item.entry.postings)
    return own == 1 and not item.posting.marks and not item.posting.weight


def _options(
    evidence: Evidence, item: UnclearedPosting, shelf: Shelf[Line], odds: TransferOdds, *, doubt: bool
) -> Iterator[MatchCandidate]:
    """An entry is the likelier misplaced, the surer it is that its own account's bank would have shown it by now."""
    unshown = 1 - odds.watch(item.posting.account, item.posting.currency).share(item.date, ORDINARY) + NEVER
    for line in shelf.near(item.amount, item.date, shifted(item.date, USUAL_LAG), NEAREST):
        fit = evidence.names.fit(item, line)
        if (fit.why or evidence.names.is_usual(item, line)) and not fit.rival:
            surprise = evidence.surprise(line, fit.named, fit.unnamed, 0 if line.amount % 1 else ROUND_REPEATS)
            weight = WRONG_ACCOUNT * ORDINARY.at((line.date - item.date).days) / unshown * surprise
            if weight > NEGLIGIBLE:
                yield MatchCandidate("doubt" if doubt else "move", (line,), (item,), weight, fit.why)
