"""Finds candidates in which lines clear a transfer that is in the books already."""

from collections.abc import Iterator, Mapping, Sequence

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import Posting
from ledger_agents.domain.statement import Line
from ledger_agents.matching import amount_score as amounts
from ledger_agents.matching.candidates import MatchCandidate
from ledger_agents.matching.clear import clear_each, clear_postings
from ledger_agents.matching.constants import (
    CHANGED_TRANSFER_SHARE,
    CHANGED_TRANSFER_SPREAD,
    MAX_TRANSIT_DAYS,
    NEAREST_TRANSFER_SIDES,
    NEGLIGIBLE_ODDS,
    RATE_SPREAD,
    REPEATED_TRANSFERS_PER_DAY,
    TRANSFER_HINT_ODDS,
    UNCHARGED_FEE_SHARE,
    UNTYPED_TRANSFERS_PER_DAY,
    USUAL_TRANSIT_DAYS,
    WITH_FEE_SHARE,
)
from ledger_agents.matching.date_index import DateIndex
from ledger_agents.matching.deduplicate import AccountCurrency
from ledger_agents.matching.evidence import MatchEvidence
from ledger_agents.matching.transfers.fees import classes_near, fee_chance, size_class
from ledger_agents.matching.transfers.odds import TransferOdds, is_less_fee
from ledger_agents.matching.uncleared import UnclearedPosting


def with_typed_transfers(
    candidates: Sequence[MatchCandidate], evidence: Mapping[AccountCurrency, MatchEvidence], odds: TransferOdds
) -> list[MatchCandidate]:
    """Returns the candidates, with those added in which one or two lines clear a typed transfer.

    Two lines that look like a transfer also look like a typed transfer, which their separate matches would not show.
    """
    single = {candidate.members: candidate for its in evidence.values() for candidate in _single_candidates(its, odds)}
    for candidate in candidates:
        if candidate.kind == "exact" and (named := single.pop(candidate.members, None)):
            candidate.rival, candidate.odds, candidate.why = (
                False,
                max(candidate.odds, named.odds),
                candidate.why or named.why,
            )
    joint = list(_joint_candidates([candidate for candidate in candidates if candidate.kind == "transfer"], evidence))
    covered = {
        (line.key, posting)
        for candidate in joint
        for line, posting in zip(candidate.lines, candidate.postings, strict=True)
    }
    return [candidate for candidate in (*candidates, *single.values()) if candidate.members not in covered] + joint


def _single_candidates(evidence: MatchEvidence, odds: TransferOdds) -> Iterator[MatchCandidate]:
    """Yields one line with one side of a typed transfer: the line names the other side, or differs in amount."""
    since = shifted(evidence.timing.start, -MAX_TRANSIT_DAYS)
    postings = [
        (posting, other)
        for posting in evidence.postings
        if posting.date >= since and (other := _far_end(posting, odds.books))
    ]
    by_account = {
        account: DateIndex(
            (line for line in evidence.lines if line.amount and odds.of_text(line, account) >= TRANSFER_HINT_ODDS),
            lambda line: [line.amount, size_class(line.amount)],
        )
        for account in {other.account for _, other in postings}
    }
    for posting, other in postings:
        by_date, window = by_account[other.account], (posting.date, shifted(posting.date, USUAL_TRANSIT_DAYS))
        near = (
            line
            for key in (posting.amount, *classes_near(posting.amount))
            for line in by_date.near(key, *window, NEAREST_TRANSFER_SIDES)
        )
        for line in dict.fromkeys(near):
            # The line may also be the next such transfer, if this one cleared unseen.
            chances = evidence.timing.chances(posting)
            again = evidence.base_rates.rate_of_entries(other.account, line.amount)
            if line.amount == posting.amount:
                again += REPEATED_TRANSFERS_PER_DAY
            rate = odds.rate(line, other) + again * chances.unseen / chances.unmatched
            weight = evidence.timing.odds(posting, line) / rate
            if line.amount != posting.amount:
                yield from _at_another_amount(evidence, line, posting, other, weight)
            elif weight > NEGLIGIBLE_ODDS and odds.naming(line, other.account) > 1:
                yield MatchCandidate(
                    "exact", (line,), (posting,), weight, f"the text names {other.account}", weak_evidence=True
                )


def _far_end(posting: UnclearedPosting, books: Books) -> Posting | None:
    """Returns the posting at the other end, if the entry is a transfer in one currency with at most a fee beside."""
    written_postings, account = posting.entry.postings, posting.account
    own = [other for other in written_postings if other.account != account and books.is_own(other.account)]
    if len(own) != 1 or own[0].number * posting.amount >= 0 or posting.written.marks or len(written_postings) > 3:
        return None
    return None if any(p.weight or p.currency != posting.currency for p in written_postings) else own[0]


def _at_another_amount(
    evidence: MatchEvidence, line: Line, posting: UnclearedPosting, other: Posting, weight: float
) -> Iterator[MatchCandidate]:
    """Yields an amendment: either a bank kept a fee, or the whole transfer was typed with another amount."""
    sent, received = sorted((line.amount, other.number))
    fee = UNCHARGED_FEE_SHARE if sent == -received else fee_chance(sent, received)
    if line.amount < 0:  # from what arrived, a round amount is the likelier to have been sent
        seen = evidence.base_rates.amounts
        fee = min(fee * seen.step(sent) / seen.step(received), WITH_FEE_SHARE)
    causes = _changes(evidence, posting, line) if not other.marks and len(posting.others) == 1 else {}
    if (odds := weight * (fee + sum(causes.values()))) > NEGLIGIBLE_ODDS:
        why = max(causes, key=lambda cause: causes[cause]) if sum(causes.values()) > fee else ""
        if not why or clear_postings([line], [posting]):
            yield MatchCandidate("amend", (line,), (posting,), odds, why, less_fee=not why)


def _changes(evidence: MatchEvidence, posting: UnclearedPosting, line: Line) -> dict[str, float]:
    """Returns, by cause, the probability that a transfer typed with the posting's amount is made with the line's."""
    step = evidence.base_rates.amounts.step(line.amount) / abs(float(line.amount))
    planned = CHANGED_TRANSFER_SHARE * amounts.bell(float(line.amount / posting.amount), CHANGED_TRANSFER_SPREAD) * step
    return {"another amount was transferred": planned} | amounts.slips(posting.amount, line.amount)


def _joint_candidates(
    transfers: Sequence[MatchCandidate], evidence: Mapping[AccountCurrency, MatchEvidence]
) -> Iterator[MatchCandidate]:
    """Yields candidates in which both lines of a transfer clear both sides of a typed entry."""
    uncleared = [posting for its in evidence.values() for posting in its.postings] if transfers else []
    arrivals = {posting.place[:2]: posting for posting in uncleared if posting.amount > 0}
    departures = {
        posting: arrivals[posting.place[:2]]
        for posting in uncleared
        if posting.amount < 0 and posting.place[:2] in arrivals
    }
    by_date = DateIndex(
        departures, lambda posting: [(_account_currency(posting), _account_currency(departures[posting]))]
    )
    for transfer in (transfer for transfer in transfers if transfer.odds > 1 or not transfer.less_fee):
        out, into = transfer.lines
        route = (out.account, out.currency), (into.account, into.currency)
        sending = evidence[route[0]]
        for departure in by_date.near(route, shifted(out.date, -USUAL_TRANSIT_DAYS), out.date, NEAREST_TRANSFER_SIDES):
            postings = departure, departures[departure]
            by_chance = UNTYPED_TRANSFERS_PER_DAY * sending.base_rates.share_of_amount(out)
            chances = sending.timing.chances(departure)
            unseen = chances.unseen / chances.unmatched
            by_chance += unseen * sending.base_rates.rate_of_entries(into.account, out.amount)
            odds = max(transfer.odds, 1) * sending.timing.odds(departure, out) / by_chance
            exact = (postings[0].amount, postings[1].amount) == (out.amount, into.amount)
            odds *= 1 if exact else _chance_of_amounts(out, into, postings, sending)
            less_fee = transfer.less_fee and not exact and not any(p.weight for p in departure.entry.postings)
            if odds > NEGLIGIBLE_ODDS and (less_fee or clear_each(transfer.lines, postings)):
                why = "the other account's statement shows the other side"
                # An entry that may have cleared unseen may be the last such transfer.
                weak_evidence = unseen > 0.5 and (out.date - departure.date).days > USUAL_TRANSIT_DAYS
                yield MatchCandidate(
                    "transfer" if exact else "amend",
                    transfer.lines,
                    postings,
                    odds,
                    why,
                    weak_evidence,
                    less_fee=less_fee,
                )


def _account_currency(posting: UnclearedPosting) -> AccountCurrency:
    return posting.account, posting.currency


def _chance_of_amounts(
    out: Line, into: Line, postings: tuple[UnclearedPosting, UnclearedPosting], sending: MatchEvidence
) -> float:
    """Returns the probability that a transfer typed with the postings' amounts is made with the lines' amounts."""
    if out.currency == into.currency:
        if is_less_fee(out, into) and (out.amount == postings[0].amount or into.amount == postings[1].amount):
            return 1.0  # the fee was not known yet, and the transfer's odds have weighed it
        return sum(_changes(sending, postings[0], out).values())
    ratios = sorted(
        (float(out.amount / postings[0].amount), float(into.amount / postings[1].amount)), key=lambda r: r != 1
    )
    # One side was known, and the other was worked out from a guessed rate.
    if ratios[0] != 1:
        return 0.0
    return amounts.bell(ratios[1], RATE_SPREAD) / amounts.bell(1, RATE_SPREAD)
