"""Options of one line and one posting: at the same amount, or at an amount that needs amending."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import main_account
from ledger_agents.history.text import stem, words
from ledger_agents.matching import amount_score as amounts
from ledger_agents.matching.candidates import NEGLIGIBLE, Evidence, Kind, MatchCandidate, Shelf
from ledger_agents.matching.clear import settle
from ledger_agents.matching.exchange_rates import Rates
from ledger_agents.matching.payee_score import SAME_CHEQUE, number_ratio, numbers_of, numbers_on
from ledger_agents.matching.uncleared import UnclearedPosting, cheque_of, shifted

NEAREST = 8  # postings of its amount that a line looks at by date, and again by name
NEAREST_NAMESAKES = 40  # lines that a posting looks at under each of its words
NEAREST_IN_ACCOUNT = 16  # lines that a posting looks at among those that would be booked to its account
THRONG, NEAREST_IN_THRONG = 200, 2  # among so many postings of one amount, nearness says little
MAX_REPEATS = 3  # lines of one text and one other amount that a posting might be amended to
USUAL_LAG = 3  # days
SUPPORTED = 2.0  # from this ratio on, an entry's account speaks for a line that does not name it
REPEATS, ROUND_REPEATS = 0.0012, 0.005  # a day: a purchase that cleared unseen is made again, for the same amount
STILL_DUE = 0.15  # from this chance on, an entry's own line may well come after the statements end
IN_PARTS = 0.03  # the share of typed orders that are charged in parts
PARCEL_DAYS = 4  # the mean wait for a later part
WRONG_CURRENCY = 0.05  # the share of purchases abroad that are typed with the shop's number and the home currency
_PREFIX = 3


def exact_options(
    evidence: Evidence, lines: Sequence[Line], items: Sequence[UnclearedPosting]
) -> Iterator[MatchCandidate]:
    wanted = {line.amount for line in lines}
    items = [item for item in items if item.amount in wanted]
    by_amount = Shelf(items, lambda item: [item.amount])
    crowd = [item for item in items if by_amount.count(item.amount) > NEAREST]
    by_clue = Shelf(crowd, lambda item: [(item.amount, clue) for clue in _clues_of(evidence, item)])
    # An unmarked past adds many postings of an amount, but none near the lines.
    current = Counter(item.amount for item in items if item.date >= evidence.timing.start)
    peers, turns = Counter((line.date, line.amount) for line in lines), Counter[Hashable]()
    for line in lines:
        if not by_amount.count(line.amount):
            continue
        turn = turns[line.date, line.amount] / peers[line.date, line.amount]
        turns[line.date, line.amount] += 1
        window = shifted(line.date, -USUAL_LAG), line.date
        near = by_amount.near(line.amount, *window, NEAREST, turn)
        if by_amount.count(line.amount) > NEAREST:
            clues = [key for clue in _clues_on(line) if by_clue.count(key := (line.amount, clue))]
            clues.sort(key=by_clue.count)
            if clues and current[line.amount] > THRONG:
                near = by_amount.near(line.amount, *window, NEAREST_IN_THRONG, turn)
            count = NEAREST if len(near) == NEAREST else 2 * NEAREST_IN_THRONG
            near = near + [item for key in clues[:2] for item in by_clue.near(key, *window, count, turn)]
        for item in dict.fromkeys(near):
            if option := _exact(evidence, line, item):
                yield option


def _exact(evidence: Evidence, line: Line, item: UnclearedPosting) -> MatchCandidate | None:
    if not (timing := evidence.timing.odds(item, line)):
        return None
    fit = evidence.names.fit(item, line)
    ratio, number = number_ratio(item, line)
    prospect = evidence.timing.prospect(item)
    is_round = not line.amount % 1 and cheque_of(line) is None  # a cheque is more often late than written again
    repeats = (ROUND_REPEATS if is_round else REPEATS) * prospect.unseen / prospect.unmatched
    odds = timing * ratio * evidence.surprise(line, fit.named, max(fit.unnamed, bool(number)), repeats)
    why = number or fit.why
    if not why and fit.unnamed >= SUPPORTED:
        why = "the account is usual for this bank text"
    may_repeat = prospect.unseen > prospect.unmatched / 2 and (line.date - item.date).days > USUAL_LAG
    everyday = not line.amount % 1 or evidence.history.amounts.counts[line.amount] > 1
    thin = not number and (not why or may_repeat or (everyday and prospect.pending > STILL_DUE))
    return (
        MatchCandidate("exact", (line,), (item,), odds, why, thin, fit.rival and not number)
        if odds > NEGLIGIBLE
        else None
    )


def _clues_of(evidence: Evidence, item: UnclearedPosting) -> list[Hashable]:
    """Keys under which an entry and a line that names it meet."""
    clues = [*_word_clues(item.text), *sorted(numbers_of(item))]
    return [*dict.fromkeys(clues), *((label,) for label in evidence.names.labels_of(item))]


def _clues_on(line: Line) -> list[Hashable]:
    clues = [*_word_clues(f"{line.description} {line.counterparty}"), *sorted(numbers_on(line))]
    return [*dict.fromkeys(clues), (stem(line.description),)]


def _word_clues(text: str) -> list[str]:
    return [clue for word in words(text) for clue in (word, word[:_PREFIX])]


class Namesakes:
    """Finds the lines near an entry's date whose text may name it."""

    def __init__(self, evidence: Evidence, lines: Sequence[Line]) -> None:
        self.evidence = evidence
        self._shelf = Shelf(lines, _clues_on)

    def of(self, item: UnclearedPosting) -> list[Line]:
        clues = sorted(filter(self._shelf.count, _clues_of(self.evidence, item)), key=self._shelf.count)
        window = item.date, shifted(item.date, USUAL_LAG)
        near = {x.key: x for clue in clues[:4] for x in self._shelf.near(clue, *window, NEAREST_NAMESAKES)}
        return [line for line in near.values() if line.amount * item.amount > 0]


def amend_options(
    evidence: Evidence, lines: Sequence[Line], items: Sequence[UnclearedPosting], namesakes: Namesakes, rates: Rates
) -> Iterator[MatchCandidate]:
    by_amount = Shelf(lines, lambda line: [line.amount, *([abs(line.original.number)] if line.original else [])])
    by_side = Shelf(lines, lambda line: [line.amount > 0])
    by_account = Shelf(lines, lambda line: [s.account for s in evidence.names.fresh[line.key].suggestions[:1]])
    for item in [*items, *evidence.foreign_items]:
        keys = [*amounts.swaps(item.amount), *{abs(posting.number) for posting in item.entry.postings}]
        window = item.date, shifted(item.date, USUAL_LAG)
        named = namesakes.of(item)
        near = named + [line for key in keys for line in by_amount.near(key, *window, NEAREST)]
        if not (item.entry.payee and named):
            near += by_account.near(main_account(item.entry, item.posting.account), *window, NEAREST_IN_ACCOUNT)
        if _is_exchange(evidence, item):
            near += by_side.near(item.amount > 0, *window, NEAREST)
        near = [x for x in near if x.amount * item.amount > 0]
        near = [x for x in near if (x.amount, x.currency) != (item.amount, item.posting.currency)]
        repeats = Counter[Hashable]()
        for line in sorted({line.key: line for line in near}.values(), key=lambda x: abs((x.date - item.date).days)):
            looks = line.amount, stem(line.description)
            repeats[looks] += 1
            if repeats[looks] <= MAX_REPEATS:
                yield from _amendments(evidence, line, item, rates)


def _is_exchange(evidence: Evidence, item: UnclearedPosting) -> bool:
    """A transfer across currencies has no payee to go by, and one of its amounts is usually a guess."""
    others = (other for other in item.others if other.currency != item.posting.currency and not other.cost)
    return any(evidence.books.is_own(other.account) for other in others)


def _amendments(evidence: Evidence, line: Line, item: UnclearedPosting, rates: Rates) -> Iterator[MatchCandidate]:
    timing = evidence.timing.odds(item, line)
    if timing < NEGLIGIBLE:
        return
    fit = evidence.names.fit(item, line)
    ratio, number = number_ratio(item, line)
    is_linked = bool(fit.why or number or amounts.is_swap(item.amount, line.amount) or _is_exchange(evidence, item))
    is_usual = is_linked or evidence.names.is_usual(item, line)
    if fit.rival or not (is_usual or line.original):
        return
    chance, cause, converted = _change_of_amount(evidence, line, item, rates)
    if not (is_usual or converted):
        return
    if ratio == SAME_CHEQUE:
        chance = max(chance, 1 / SAME_CHEQUE**2)  # the same cheque, whatever was typed
    weight = timing * ratio * evidence.surprise(line, fit.named, max(fit.unnamed, bool(number)))
    if weight * chance > NEGLIGIBLE and settle([line], [item]):
        # The account alone is too weak a link to change an entry on, unless the amounts differ by a slip.
        kind: Kind = "amend" if is_linked or converted or amounts.slips(item.amount, line.amount) else "doubt"
        yield MatchCandidate(
            kind, (line,), (item,), weight * chance, " and ".join(filter(None, (number or fit.why, cause)))
        )
    if abs(line.amount) < abs(item.amount) and line.currency == item.posting.currency:
        unfinished = math.exp(-max(evidence.timing.prospect(item).age, 0) / PARCEL_DAYS)
        odds = IN_PARTS * timing * unfinished * evidence.visit(line, fit.named + fit.unnamed * (not fit.why))
        if odds > NEGLIGIBLE:
            yield MatchCandidate("doubt", (line,), (item,), odds, "this line may be a first part of it")


def _change_of_amount(evidence: Evidence, line: Line, item: UnclearedPosting, rates: Rates) -> tuple[float, str, bool]:
    """Its probability, its cause, and whether the entry has the very amount that the bank says it converted."""
    posting, step = item.posting, evidence.history.amounts.step(line.amount)
    abroad = [(abs(p.number), p.currency) for p in item.entry.postings if p.currency != line.currency]
    abroad += [(abs(posting.weight.number), posting.weight.currency)] if posting.weight else []
    if line.original:
        charged = abs(line.original.number), line.original.currency
        if charged in abroad:
            return 1.0, f"the bank converted {charged[0]:f} {charged[1]}", True
        if charged[0] == abs(item.amount) and not abroad:
            return WRONG_CURRENCY, f"the typed amount was in {charged[1]}", True
    if posting.currency != line.currency:
        chance = rates.density(item.amount, posting.currency, line, named=True) * step
        return chance, f"the bank converted {abs(item.amount):f} {posting.currency}", False
    tipping = amounts.takes_tips(" ".join([item.text, line.description, *(other.account for other in item.others)]))
    typed = item.amount + 0 * abs(line.amount)  # with the bank's decimal places
    causes = amounts.adjustments(typed, line.amount, step, tipping=tipping, foreign=bool(abroad))
    for cause, chance in amounts.slips(typed, line.amount).items():
        # A slip is likelier where the bank's amount is usual at this payee and the typed one is not.
        odds = chance * evidence.history.share_of_amount(line) / evidence.history.share_of_amount(line, typed)
        causes[cause] = odds / (1 + odds)
    return sum(causes.values()), max(causes, key=lambda cause: causes[cause]), False
