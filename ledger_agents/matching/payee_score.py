"""What a bank's text says for or against an entry: its name, the names used before, its account, its numbers."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.statement import Line
from ledger_agents.history.likeness import presence
from ledger_agents.history.postings import main_account, payee_key
from ledger_agents.history.text import references, stem, words
from ledger_agents.matching.amount_score import PRICE_STEP
from ledger_agents.matching.base_rates import BaseRates
from ledger_agents.matching.uncleared import UnclearedPosting, cheque_of

# How often the bank's text shows a name that stands in each place.
SHOWN_PAYEE, SHOWN_PAYER, SHOWN_NARRATION, SHOWN_BESIDE_PAYEE = 0.9, 0.6, 0.3, 0.1
PRINTED_ELSEWHERE = 0.1  # the name's rarest word is missing, though the bank prints it on other lines
TRUST_IN_SUGGESTIONS = 0.85
SAME_CHEQUE, OTHER_CHEQUE, NO_CHEQUE, SAME_REFERENCE = 1000.0, 1e-5, 0.2, 30.0
BOTH_CHEQUES = 4.0  # the entry says that it is a cheque, and gives no number
NAMED = 0.25  # from this chance on, the text is taken to name the entry
IN_A_SENTENCE, SHORTEST_NAME = 0.5, 4  # as in "dinner at Saffron", where the bank's text begins with that word
SECOND_PAYEE = 0.25  # the odds that a text which has stood for one payee once will stand for another
RIVAL_ENTRIES, RIVAL_LOYALTY = 2, 0.8  # a payee is well known from so many entries, with this share in one account


@dataclass(slots=True)
class Fit:
    """How much likelier than by chance the line's text is for the entry."""

    named: float  # by its name, or as a text that the ledger has seen with that name
    unnamed: float  # by its account alone, if the bank shows no name
    why: str  # empty unless the text names the entry
    rival: bool  # the text names another well-known payee


class Names:
    def __init__(self, history: BaseRates, account: str, fresh: Mapping[str, Proposal]) -> None:
        self.history, self.account, self.fresh = history, account, fresh
        self._fits: dict[tuple[object, ...], Fit] = {}
        self._labels: dict[str, Counter[str]] = {}
        self._accounts: dict[str, Counter[str]] = {}  # by payee

    def fit(self, item: UnclearedPosting, line: Line) -> Fit:
        entry, account = item.entry, main_account(item.entry, item.posting.account)
        key = entry.payee, entry.narration, account, stem(line.description), line.counterparty, line.amount
        if key not in self._fits:
            self._fits[key] = self._fit(item, line, account)
        return self._fits[key]

    def labels_of(self, item: UnclearedPosting) -> Counter[str]:
        """The bank's texts that have cleared entries with this name."""
        name = payee_key(item.entry)
        if name not in self._labels:
            precedents = self.history.by_name.get(name, ()) if name else ()
            self._labels[name] = Counter(p.label for p in precedents if p.from_bank)
        return self._labels[name]

    def _fit(self, item: UnclearedPosting, line: Line, account: str) -> Fit:
        entry, text = item.entry, f"{line.description} {line.counterparty}".strip()
        share = self.history.share_of_text(line)
        likeness, rarity = self._likeness(entry.payee or entry.narration, text, share)
        if not entry.payee and _leading_word(text) in words(entry.narration):
            likeness = max(likeness, IN_A_SENTENCE)
        shown = self._shown(item, is_seen=likeness >= NAMED)
        named = shown * likeness / rarity
        if entry.payee and entry.narration:
            beside, rarity = self._likeness(entry.narration, text, share)
            named += SHOWN_BESIDE_PAYEE * beside / rarity
            likeness = max(likeness, beside * NAMED)
        unnamed = (1 if cheque_of(line) is not None else 1 - shown) * self.account_ratio(line, account)

        labels = self.labels_of(item)
        novelty = (len(labels) + 1) / (labels.total() + len(labels) + 1)
        before = labels[stem(line.description)]
        named = novelty * named + before / (labels.total() + len(labels) + 1) / share
        if likeness >= NAMED:
            why = "the names agree"
        elif before and before >= NAMED * min(labels.total(), len(self.history.habit(line).precedents)):
            why = "this bank text has stood for that name before"
        else:
            why = ""
        rival = not why and not before and bool(entry.payee) and self._names_another(line, account)
        stranger = self.stranger_chance(line) if entry.payee and not why and not before else 1.0
        return Fit(named, novelty * unnamed * stranger, why, rival)

    def stranger_chance(self, line: Line) -> float:
        """The chance that a line stands for a payee for which its text has never stood."""
        payees = self.history.habit(line).payees
        return (
            (max(len(payees) - 1, 0) + SECOND_PAYEE) / (payees.total() + SECOND_PAYEE)
            if cheque_of(line) is None
            else 1.0
        )

    def _shown(self, item: UnclearedPosting, *, is_seen: bool) -> float:
        """The chance that the bank's text shows the entry's name."""
        entry, history = item.entry, self.history
        if any(posting.marks for posting in entry.postings):
            return SHOWN_BESIDE_PAYEE  # the name came from another bank
        shown = SHOWN_NARRATION if not entry.payee else SHOWN_PAYEE if item.amount < 0 else SHOWN_PAYER
        name = payee_key(entry)
        if is_seen or not history.printed_words.isdisjoint(name.split()):
            return shown
        # A frequent name that no line shows is the user's own word for the payee.
        absent = math.exp(-len(history.by_name.get(name, ())) * len(history.lines) / history.size)
        return shown * absent / (shown * absent + 1 - shown)

    def _likeness(self, name: str, text: str, share: float) -> tuple[float, float]:
        """The chance that the text shows the name, and the share of all texts that would do as well."""
        counts, size = self.history.word_counts, self.history.size
        found = whole = 0.0
        rarity = missed = 1.0
        for position, word in enumerate(words(name)):
            weight = math.log(1 + size / (counts[word] + 1)) * min(len(word), 4) / (1 + position / 2)
            whole += weight
            if clarity := presence(word, text):
                found += weight * clarity
                rarity = min(rarity, max(counts[word] / size, share))
            elif word in self.history.printed_words:
                missed = min(missed, counts[word] / size)
        penalty = PRINTED_ELSEWHERE if missed < rarity else 1
        return ((found / whole) ** 2 * penalty if found else 0.0), rarity

    def account_chance(self, line: Line, account: str, prior: float) -> float:
        """That the line belongs in the account, by the lines with its text and by the categoriser's suggestions."""
        suggestions = self.fresh[line.key].suggestions if line.key else ()
        suggested = TRUST_IN_SUGGESTIONS * sum(s.confidence for s in suggestions if s.account == account)
        rest = 1 - TRUST_IN_SUGGESTIONS * min(sum(s.confidence for s in suggestions), 1)
        accounts = self.history.habit(line).accounts
        novelty = len(accounts) + 1
        return (accounts[account] + novelty * (suggested + rest * prior)) / (accounts.total() + novelty)

    def is_usual(self, item: UnclearedPosting, line: Line) -> bool:
        """Whether the line more likely than not belongs in the account of the item's entry."""
        return self.account_chance(line, main_account(item.entry, item.posting.account), 0.0) > 0.5

    def account_ratio(self, line: Line, account: str) -> float:
        accounts = self.history.accounts
        prior = (accounts[account] + 1) / (len(self.history.precedents) + len(accounts) + 2)
        return self.account_chance(line, account, prior) / prior

    def _names_another(self, line: Line, account: str) -> bool:
        if cheque_of(line) is not None or line.amount > 0 or self.history.habit(line).accounts[account]:
            return False
        if self.history.is_own(account) and line.amount % PRICE_STEP:  # a transfer's payee is the user's own label
            return False
        for name in self.history.names_in(stem(line.description)):
            if (accounts := self._accounts.get(name)) is None:
                confirmed = (p for p in self.history.by_name[name] if p.entry.payee and p.entry.flag != "!")
                accounts = self._accounts[name] = Counter(p.account for p in confirmed)
            # A round amount is a weak link, so a payee that was seen once is enough to break it.
            if accounts.total() >= (RIVAL_ENTRIES if line.amount % PRICE_STEP else 1) and not accounts[account]:
                return max(accounts.values()) >= RIVAL_LOYALTY * accounts.total()
        return False


def _leading_word(text: str) -> str:
    return next((word for word in words(text) if len(word) >= SHORTEST_NAME), "")


def numbers_of(item: UnclearedPosting) -> frozenset[str]:
    numbers = references(" ".join((item.text, *item.entry.links)))
    return numbers | {item.cheque} if item.cheque else numbers


def numbers_on(line: Line) -> frozenset[str]:
    cheque = cheque_of(line)
    return frozenset([cheque]) if cheque else references(line.description)


def number_ratio(item: UnclearedPosting, line: Line) -> tuple[float, str]:
    """What cheque numbers and other references say."""
    numbers = numbers_of(item)
    if not numbers:
        return (BOTH_CHEQUES if item.cheque is not None and cheque_of(line) is not None else 1.0), ""
    typed, printed = item.cheque, cheque_of(line)
    if shared := numbers & numbers_on(line):
        if typed in shared or printed in shared:
            return SAME_CHEQUE, f"the cheque number {min(shared)} agrees"
        if item.entry.payee != line.description != item.entry.narration:  # a copied text repeats a shop's number
            return SAME_REFERENCE, f"the number {min(shared)} agrees"
    if typed and printed:
        return OTHER_CHEQUE, ""
    return (NO_CHEQUE if typed and printed is None else 1.0), ""
