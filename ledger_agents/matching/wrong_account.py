"""Finds candidates in which a line's entry was typed on the wrong account: paid by card, but noted as cash."""

import re
from collections.abc import Collection, Iterator, Mapping

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import SIGNATURE, Balance, within
from ledger_agents.domain.statement import Line
from ledger_agents.history.text import folded
from ledger_agents.matching.candidates import MatchCandidate
from ledger_agents.matching.constants import (
    NEAREST_FOR_WRONG_ACCOUNT,
    NEGLIGIBLE_ODDS,
    NEVER_CLEARS_SHARE,
    PAYING_ACCOUNT_POSTINGS,
    ROUND_REPEATS_PER_DAY,
    TYPED_LATE_DAYS,
    USUAL_LAG,
    WRONG_ACCOUNT_DAYS,
    WRONG_ACCOUNT_SHARE,
)
from ledger_agents.matching.date_index import DateIndex
from ledger_agents.matching.date_score import ORDINARY
from ledger_agents.matching.deduplicate import AccountCurrency
from ledger_agents.matching.evidence import MatchEvidence
from ledger_agents.matching.transfers.odds import TransferOdds
from ledger_agents.matching.uncleared import Place, UnclearedPosting, postings_between, uncleared_postings

# Accounts that pay for things even if no bank has reported on them yet. An invoice that waits is on none of these.
_MEANS_OF_PAYMENT = re.compile(
    r"cash|wallet|kasse|bargeld|especes|caisse|efectivo|contant|card\b|karte|carte|tarjeta|visa|amex|checking|giro"
)


def wrong_account_candidates(
    evidence: Mapping[AccountCurrency, MatchEvidence], books: Books, odds: TransferOdds, taken: Collection[Place]
) -> Iterator[MatchCandidate]:
    """Yields each line with the entries of its amount on the user's other paying accounts."""
    # Reuse each posting's object, so that its own account's lines compete for the same member.
    postings = {posting.place: posting for its in evidence.values() for posting in its.recent_postings}
    paying = [name for name in books.postings if books.is_own(name) and _pays(name, books, evidence)]
    asserted = {d.account: d.date for d in books.of_kind(Balance) if SIGNATURE not in d.meta}
    for (account, currency), its in evidence.items():
        others = [name for name in paying if not within(name, account)]
        by_date = DateIndex(its.lines if others else (), lambda line: [line.amount])
        days = shifted(its.lines[0].date, -WRONG_ACCOUNT_DAYS), shifted(its.lines[-1].date, TYPED_LATE_DAYS)
        for other in others:
            for posting in uncleared_postings(books, postings_between(books, other, *days), other, currency):
                if by_date.count(posting.amount) and posting.place not in taken and _is_plain(posting, books):
                    is_confirmed = other in asserted and posting.date < asserted[other]
                    yield from _candidates(
                        its, postings.setdefault(posting.place, posting), by_date, odds, is_confirmed=is_confirmed
                    )


def _pays(account: str, books: Books, evidence: Mapping[AccountCurrency, MatchEvidence]) -> bool:
    """Whether the user pays from the account: a bank reports on it, or its name says so."""
    reported = any(entry.postings[index].marks for entry, index in books.postings[account][-PAYING_ACCOUNT_POSTINGS:])
    return reported or any(account == name for name, _ in evidence) or bool(_MEANS_OF_PAYMENT.search(folded(account)))


def _is_plain(posting: UnclearedPosting, books: Books) -> bool:
    """Whether the entry is a purchase or a receipt, with a single unmarked posting on an account of the user's."""
    own = sum(books.is_own(written.account) for written in posting.entry.postings)
    return own == 1 and not posting.written.marks and not posting.written.weight


def _candidates(
    evidence: MatchEvidence,
    posting: UnclearedPosting,
    by_date: DateIndex[Line],
    odds: TransferOdds,
    *,
    is_confirmed: bool,
) -> Iterator[MatchCandidate]:
    """Yields the lines that the posting may belong to.

    The odds rise with the chance that the posting's own bank would have shown it by now.
    """
    unshown = 1 - odds.watch(posting.account, posting.currency).share(posting.date, ORDINARY) + NEVER_CLEARS_SHARE
    for line in by_date.near(posting.amount, posting.date, shifted(posting.date, USUAL_LAG), NEAREST_FOR_WRONG_ACCOUNT):
        fit = evidence.names.fit(posting, line)
        if (fit.why or evidence.names.is_usual(posting, line)) and not fit.rival:
            text_weight = evidence.text_and_amount_weight(
                line, fit.named, fit.unnamed, 0 if line.amount % 1 else ROUND_REPEATS_PER_DAY
            )
            weight = WRONG_ACCOUNT_SHARE * ORDINARY.at((line.date - posting.date).days) / unshown * text_weight
            if weight > NEGLIGIBLE_ODDS:
                yield MatchCandidate(
                    "warning" if is_confirmed else "wrong_account", (line,), (posting,), weight, fit.why
                )
