"""Options in which lines clear a transfer that is in the books already, typed in or written with its first side."""

from collections.abc import Iterator, Mapping, Sequence

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting
from ledger_agents.domain.statement import Line
from ledger_agents.matching import amount_score as amounts
from ledger_agents.matching.candidates import NEGLIGIBLE, Evidence, MatchCandidate, Shelf
from ledger_agents.matching.clear import settle, settle_each
from ledger_agents.matching.deduplicate import AccountCurrency
from ledger_agents.matching.transfers.between_lines import HINT, LONGEST_TRANSIT, NEAREST, USUAL_TRANSIT
from ledger_agents.matching.transfers.fees import WITH_FEE, classes_near, fee_chance, size_class
from ledger_agents.matching.transfers.odds import TransferOdds, is_less_fee
from ledger_agents.matching.uncleared import UnclearedPosting, shifted

TRANSFERS_PER_DAY = 0.05  # that nobody typed in, from one account to another
PLANNED, PLANNED_SPREAD = 0.05, 0.1  # the share of typed transfers that are made with another amount, and how far off
MADE_AGAIN = 0.0003  # a day: a transfer that was made once is made again, with the same amount
NO_FEE_AFTER_ALL = 0.01  # the share of the fees in typed transfers that no bank charges


def with_typed_transfers(
    options: Sequence[MatchCandidate], evidence: Mapping[AccountCurrency, Evidence], odds: TransferOdds
) -> list[MatchCandidate]:
    """Two lines that look like a transfer look like a typed one too, which their separate matches would not show."""
    single = {option.members: option for its in evidence.values() for option in _single_options(its, odds)}
    for option in options:
        if option.kind == "exact" and (named := single.pop(option.members, None)):
            option.rival, option.odds, option.why = False, max(option.odds, named.odds), option.why or named.why
    joint = list(_joint_options([option for option in options if option.kind == "transfer"], evidence))
    covered = {(line.key, item) for option in joint for line, item in zip(option.lines, option.items, strict=True)}
    return [option for option in (*options, *single.values()) if option.members not in covered] + joint


def _single_options(evidence: Evidence, odds: TransferOdds) -> Iterator[MatchCandidate]:
    """One line and one leg of a transfer: the line names the other leg's account, or has another amount."""
    since = shifted(evidence.timing.start, -LONGEST_TRANSIT)
    legs = [(item, other) for item in evidence.items if item.date >= since and (other := _far_end(item, odds.books))]
    shelves = {
        account: Shelf(
            (line for line in evidence.lines if line.amount and odds.of_text(line, account) >= HINT),
            lambda line: [line.amount, size_class(line.amount)],
        )
        for account in {other.account for _, other in legs}
    }
    for item, other in legs:
        shelf, window = shelves[other.account], (item.date, shifted(item.date, USUAL_TRANSIT))
        near = (line for key in (item.amount, *classes_near(item.amount)) for line in shelf.near(key, *window, NEAREST))
        for line in dict.fromkeys(near):
            # The line may also be the next such transfer, if this one cleared unseen.
            prospect = evidence.timing.prospect(item)
            again = evidence.history.rate_of_entries(other.account, line.amount)
            again += MADE_AGAIN * (line.amount == item.amount)
            rate = odds.rate(line, other) + again * prospect.unseen / prospect.unmatched
            weight = evidence.timing.odds(item, line) / rate
            if line.amount != item.amount:
                yield from _at_another_amount(evidence, line, item, other, weight)
            elif weight > NEGLIGIBLE and odds.naming(line, other.account) > 1:
                yield MatchCandidate("exact", (line,), (item,), weight, f"the text names {other.account}", thin=True)


def _far_end(item: UnclearedPosting, books: Books) -> Posting | None:
    """The posting at the other end, if the item's entry is a transfer in one currency with at most a fee beside."""
    postings, account = item.entry.postings, item.posting.account
    own = [other for other in postings if other.account != account and books.is_own(other.account)]
    if len(own) != 1 or own[0].number * item.amount >= 0 or item.posting.marks or len(postings) > 3:
        return None
    return None if any(p.weight or p.currency != item.posting.currency for p in postings) else own[0]


def _at_another_amount(
    evidence: Evidence, line: Line, item: UnclearedPosting, other: Posting, weight: float
) -> Iterator[MatchCandidate]:
    """Either a bank kept a fee, and the other end stays as it is, or the whole transfer was typed differently."""
    sent, received = sorted((line.amount, other.number))
    fee = NO_FEE_AFTER_ALL if sent == -received else fee_chance(sent, received)
    if line.amount < 0:  # from what arrived, a round amount is the likelier to have been sent
        seen = evidence.history.amounts
        fee = min(fee * seen.step(sent) / seen.step(received), WITH_FEE)
    causes = _changes(evidence, item, line) if not other.marks and len(item.others) == 1 else {}
    if (odds := weight * (fee + sum(causes.values()))) > NEGLIGIBLE:
        why = max(causes, key=lambda cause: causes[cause]) if sum(causes.values()) > fee else ""
        if not why or settle([line], [item]):
            yield MatchCandidate("amend", (line,), (item,), odds, why, less_fee=not why)


def _changes(evidence: Evidence, item: UnclearedPosting, line: Line) -> dict[str, float]:
    """By cause, the probability that a transfer which was typed with the item's amount is made with the line's."""
    step = evidence.history.amounts.step(line.amount) / abs(float(line.amount))
    planned = PLANNED * amounts.bell(float(line.amount / item.amount), PLANNED_SPREAD) * step
    return {"another amount was transferred": planned} | amounts.slips(item.amount, line.amount)


def _joint_options(
    transfers: Sequence[MatchCandidate], evidence: Mapping[AccountCurrency, Evidence]
) -> Iterator[MatchCandidate]:
    items = [item for its in evidence.values() for item in its.items] if transfers else []
    arrivals = {item.place[:2]: item for item in items if item.amount > 0}
    departures = {item: arrivals[item.place[:2]] for item in items if item.amount < 0 and item.place[:2] in arrivals}
    shelf = Shelf(departures, lambda item: [(_pocket(item), _pocket(departures[item]))])
    for transfer in (transfer for transfer in transfers if transfer.odds > 1 or not transfer.less_fee):
        out, into = transfer.lines
        route = (out.account, out.currency), (into.account, into.currency)
        sending = evidence[route[0]]
        for departure in shelf.near(route, shifted(out.date, -USUAL_TRANSIT), out.date, NEAREST):
            legs = departure, departures[departure]
            by_chance = TRANSFERS_PER_DAY * sending.history.share_of_amount(out)
            prospect = sending.timing.prospect(departure)
            unseen = prospect.unseen / prospect.unmatched
            by_chance += unseen * sending.history.rate_of_entries(into.account, out.amount)
            odds = max(transfer.odds, 1) * sending.timing.odds(departure, out) / by_chance
            exact = (legs[0].amount, legs[1].amount) == (out.amount, into.amount)
            odds *= 1 if exact else _chance_of_amounts(out, into, legs, sending)
            less_fee = transfer.less_fee and not exact and not any(p.weight for p in departure.entry.postings)
            if odds > NEGLIGIBLE and (less_fee or settle_each(transfer.lines, legs)):
                why = "the other account's statement shows the other side"
                # An entry that may have cleared unseen may be the last such transfer.
                thin = unseen > 0.5 and (out.date - departure.date).days > USUAL_TRANSIT
                yield MatchCandidate(
                    "transfer" if exact else "amend", transfer.lines, legs, odds, why, thin, less_fee=less_fee
                )


def _pocket(item: UnclearedPosting) -> AccountCurrency:
    return item.posting.account, item.posting.currency


def _chance_of_amounts(
    out: Line, into: Line, legs: tuple[UnclearedPosting, UnclearedPosting], sending: Evidence
) -> float:
    if out.currency == into.currency:
        if is_less_fee(out, into) and (out.amount == legs[0].amount or into.amount == legs[1].amount):
            return 1.0  # the fee was not known yet, and the transfer's odds have weighed it
        return sum(_changes(sending, legs[0], out).values())
    ratios = sorted((float(out.amount / legs[0].amount), float(into.amount / legs[1].amount)), key=lambda r: r != 1)
    # One side was known, and the other was worked out from a guessed rate.
    return (ratios[0] == 1) * amounts.bell(ratios[1], amounts.RATE_SPREAD) / amounts.bell(1, amounts.RATE_SPREAD)
