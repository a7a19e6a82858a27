"""Finds candidates of one line and one posting: at the same amount, or at an amount that needs amending."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from ledger_agents.domain.days import shifted
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import main_account
from ledger_agents.history.text import stem, words
from ledger_agents.matching import amount_score as amounts
from ledger_agents.matching.candidates import CandidateKind, MatchCandidate
from ledger_agents.matching.clear import clear_postings
from ledger_agents.matching.constants import (
    CHARGED_IN_PARTS_SHARE,
    CLUE_LETTERS,
    LATER_PART_DAYS,
    MANY_EQUAL_AMOUNTS,
    MAX_EQUAL_AMENDMENTS,
    NEAREST_AMONG_MANY,
    NEAREST_BY_ACCOUNT,
    NEAREST_BY_AMOUNT,
    NEAREST_BY_NAME,
    NEGLIGIBLE_ODDS,
    REPEATS_PER_DAY,
    ROUND_REPEATS_PER_DAY,
    SAME_CHEQUE_FACTOR,
    STILL_DUE_CHANCE,
    USUAL_ACCOUNT_RATIO,
    USUAL_LAG,
    WRONG_CURRENCY_SHARE,
)
from ledger_agents.matching.date_index import DateIndex
from ledger_agents.matching.evidence import MatchEvidence
from ledger_agents.matching.exchange_rates import Rates
from ledger_agents.matching.payee_score import number_ratio, numbers_of, numbers_on
from ledger_agents.matching.uncleared import UnclearedPosting, cheque_of


def exact_candidates(
    evidence: MatchEvidence, lines: Sequence[Line], postings: Sequence[UnclearedPosting]
) -> Iterator[MatchCandidate]:
    """Yields each line with the nearest postings of its amount, by date and by name."""
    wanted = {line.amount for line in lines}
    postings = [posting for posting in postings if posting.amount in wanted]
    by_amount = DateIndex(postings, lambda posting: [posting.amount])
    common = [posting for posting in postings if by_amount.count(posting.amount) > NEAREST_BY_AMOUNT]
    by_clue = DateIndex(common, lambda posting: [(posting.amount, clue) for clue in _clues_of(evidence, posting)])
    # An unmarked past adds many postings of an amount, but none near the lines.
    current = Counter(posting.amount for posting in postings if posting.date >= evidence.timing.start)
    peers, turns = Counter((line.date, line.amount) for line in lines), Counter[Hashable]()
    for line in lines:
        if not by_amount.count(line.amount):
            continue
        turn = turns[line.date, line.amount] / peers[line.date, line.amount]
        turns[line.date, line.amount] += 1
        window = shifted(line.date, -USUAL_LAG), line.date
        near = by_amount.near(line.amount, *window, NEAREST_BY_AMOUNT, turn)
        if by_amount.count(line.amount) > NEAREST_BY_AMOUNT:
            clues = [key for clue in _clues_on(line) if by_clue.count(key := (line.amount, clue))]
            clues.sort(key=by_clue.count)
            if clues and current[line.amount] > MANY_EQUAL_AMOUNTS:
                near = by_amount.near(line.amount, *window, NEAREST_AMONG_MANY, turn)
            count = NEAREST_BY_AMOUNT if len(near) == NEAREST_BY_AMOUNT else 2 * NEAREST_AMONG_MANY
            near = near + [posting for key in clues[:2] for posting in by_clue.near(key, *window, count, turn)]
        for posting in dict.fromkeys(near):
            if candidate := _exact(evidence, line, posting):
                yield candidate


def _exact(evidence: MatchEvidence, line: Line, posting: UnclearedPosting) -> MatchCandidate | None:
    if not (timing := evidence.timing.odds(posting, line)):
        return None
    fit = evidence.names.fit(posting, line)
    ratio, number = number_ratio(posting, line)
    chances = evidence.timing.chances(posting)
    is_round = not line.amount % 1 and cheque_of(line) is None  # a cheque is more often late than written again
    repeats = (ROUND_REPEATS_PER_DAY if is_round else REPEATS_PER_DAY) * chances.unseen / chances.unmatched
    odds = timing * ratio * evidence.text_and_amount_weight(line, fit.named, max(fit.unnamed, bool(number)), repeats)
    why = number or fit.why
    if not why and fit.unnamed >= USUAL_ACCOUNT_RATIO:
        why = "the account is usual for this bank text"
    may_repeat = chances.unseen > chances.unmatched / 2 and (line.date - posting.date).days > USUAL_LAG
    everyday = not line.amount % 1 or evidence.base_rates.amounts.counts[line.amount] > 1
    weak_evidence = not number and (not why or may_repeat or (everyday and chances.pending > STILL_DUE_CHANCE))
    return (
        MatchCandidate("exact", (line,), (posting,), odds, why, weak_evidence, fit.rival and not number)
        if odds > NEGLIGIBLE_ODDS
        else None
    )


def _clues_of(evidence: MatchEvidence, posting: UnclearedPosting) -> list[Hashable]:
    """Returns the keys under which to look up the lines that may name the posting's entry."""
    clues = [*_word_clues(posting.text), *sorted(numbers_of(posting))]
    return [*dict.fromkeys(clues), *((label,) for label in evidence.names.labels_of(posting))]


def _clues_on(line: Line) -> list[Hashable]:
    """Returns the keys under which a line is filed: its words, its numbers and its text's stem."""
    clues = [*_word_clues(f"{line.description} {line.counterparty}"), *sorted(numbers_on(line))]
    return [*dict.fromkeys(clues), (stem(line.description),)]


def _word_clues(text: str) -> list[str]:
    return [clue for word in words(text) for clue in (word, word[:CLUE_LETTERS])]


class LinesByName:
    """Finds the lines near an entry's date whose text may name it."""

    def __init__(self, evidence: MatchEvidence, lines: Sequence[Line]) -> None:
        self.evidence = evidence
        self._shelf = DateIndex(lines, _clues_on)

    def of(self, posting: UnclearedPosting) -> list[Line]:
        """Returns the nearby lines of the posting's sign that share a word or number with its entry."""
        clues = sorted(filter(self._shelf.count, _clues_of(self.evidence, posting)), key=self._shelf.count)
        window = posting.date, shifted(posting.date, USUAL_LAG)
        near = {x.key: x for clue in clues[:4] for x in self._shelf.near(clue, *window, NEAREST_BY_NAME)}
        return [line for line in near.values() if line.amount * posting.amount > 0]


def amend_candidates(
    evidence: MatchEvidence,
    lines: Sequence[Line],
    postings: Sequence[UnclearedPosting],
    lines_by_name: LinesByName,
    rates: Rates,
) -> Iterator[MatchCandidate]:
    """Yields each posting with the lines of another amount that a name, an account or a typing error links to it."""
    by_amount = DateIndex(lines, lambda line: [line.amount, *([abs(line.original.number)] if line.original else [])])
    by_side = DateIndex(lines, lambda line: [line.amount > 0])
    by_account = DateIndex(
        lines, lambda line: [s.account for s in evidence.names.new_entries[line.key].suggestions[:1]]
    )
    for posting in [*postings, *evidence.foreign_postings]:
        keys = [*amounts.swaps(posting.amount), *{abs(written.number) for written in posting.entry.postings}]
        window = posting.date, shifted(posting.date, USUAL_LAG)
        named = lines_by_name.of(posting)
        near = named + [line for key in keys for line in by_amount.near(key, *window, NEAREST_BY_AMOUNT)]
        if not (posting.entry.payee and named):
            near += by_account.near(main_account(posting.entry, posting.account), *window, NEAREST_BY_ACCOUNT)
        if _is_exchange(evidence, posting):
            near += by_side.near(posting.amount > 0, *window, NEAREST_BY_AMOUNT)
        near = [x for x in near if x.amount * posting.amount > 0]
        near = [x for x in near if (x.amount, x.currency) != (posting.amount, posting.currency)]
        repeats = Counter[Hashable]()
        for line in sorted({line.key: line for line in near}.values(), key=lambda x: abs((x.date - posting.date).days)):
            twin_key = line.amount, stem(line.description)
            repeats[twin_key] += 1
            if repeats[twin_key] <= MAX_EQUAL_AMENDMENTS:
                yield from _amendments(evidence, line, posting, rates)


def _is_exchange(evidence: MatchEvidence, posting: UnclearedPosting) -> bool:
    """Whether the entry is a transfer across currencies, which has no payee and usually one guessed amount."""
    others = (other for other in posting.others if other.currency != posting.currency and not other.cost)
    return any(evidence.books.is_own(other.account) for other in others)


def _amendments(
    evidence: MatchEvidence, line: Line, posting: UnclearedPosting, rates: Rates
) -> Iterator[MatchCandidate]:
    """Yields the posting's amendment to the line's amount, and a warning if the line may be only a first part."""
    timing = evidence.timing.odds(posting, line)
    if timing < NEGLIGIBLE_ODDS:
        return
    fit = evidence.names.fit(posting, line)
    ratio, number = number_ratio(posting, line)
    is_linked = bool(
        fit.why or number or amounts.is_swap(posting.amount, line.amount) or _is_exchange(evidence, posting)
    )
    is_usual = is_linked or evidence.names.is_usual(posting, line)
    if fit.rival or not (is_usual or line.original):
        return
    chance, cause, converted = _change_of_amount(evidence, line, posting, rates)
    if not (is_usual or converted):
        return
    if ratio == SAME_CHEQUE_FACTOR:
        chance = max(chance, 1 / SAME_CHEQUE_FACTOR**2)  # the same cheque, whatever was typed
    weight = timing * ratio * evidence.text_and_amount_weight(line, fit.named, max(fit.unnamed, bool(number)))
    if weight * chance > NEGLIGIBLE_ODDS and clear_postings([line], [posting]):
        # The account alone is too weak a link to change an entry on, unless the amounts differ by a slip.
        kind: CandidateKind = (
            "amend" if is_linked or converted or amounts.slips(posting.amount, line.amount) else "warning"
        )
        yield MatchCandidate(
            kind, (line,), (posting,), weight * chance, " and ".join(filter(None, (number or fit.why, cause)))
        )
    if abs(line.amount) < abs(posting.amount) and line.currency == posting.currency:
        unfinished = math.exp(-max(evidence.timing.chances(posting).age, 0) / LATER_PART_DAYS)
        odds = (
            CHARGED_IN_PARTS_SHARE
            * timing
            * unfinished
            * evidence.text_weight(line, fit.named + (0 if fit.why else fit.unnamed))
        )
        if odds > NEGLIGIBLE_ODDS:
            yield MatchCandidate("warning", (line,), (posting,), odds, "this line may be a first part of it")


def _change_of_amount(
    evidence: MatchEvidence, line: Line, posting: UnclearedPosting, rates: Rates
) -> tuple[float, str, bool]:
    """Returns the probability that the posting's amount became the line's, and the likeliest cause.

    The third value says whether the entry has exactly the amount that the bank says it converted.
    """
    written, step = posting.written, evidence.base_rates.amounts.step(line.amount)
    abroad = [(abs(p.number), p.currency) for p in posting.entry.postings if p.currency != line.currency]
    abroad += [(abs(written.weight.number), written.weight.currency)] if written.weight else []
    if line.original:
        charged = abs(line.original.number), line.original.currency
        if charged in abroad:
            return 1.0, f"the bank converted {charged[0]:f} {charged[1]}", True
        if charged[0] == abs(posting.amount) and not abroad:
            return WRONG_CURRENCY_SHARE, f"the typed amount was in {charged[1]}", True
    if written.currency != line.currency:
        chance = rates.density(posting.amount, written.currency, line, named=True) * step
        return chance, f"the bank converted {abs(posting.amount):f} {written.currency}", False
    tipping = amounts.takes_tips(
        " ".join([posting.text, line.description, *(other.account for other in posting.others)])
    )
    typed = posting.amount + 0 * abs(line.amount)  # with the bank's decimal places
    causes = amounts.adjustments(typed, line.amount, step, tipping=tipping, foreign=bool(abroad))
    for cause, chance in amounts.slips(typed, line.amount).items():
        # A slip is likelier where the bank's amount is usual at this payee and the typed one is not.
        odds = chance * evidence.base_rates.share_of_amount(line) / evidence.base_rates.share_of_amount(line, typed)
        causes[cause] = odds / (1 + odds)
    return sum(causes.values()), max(causes, key=lambda cause: causes[cause]), False
