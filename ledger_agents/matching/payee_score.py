"""Scores a bank's text against an entry: by its name, by earlier bank texts, by its account and its numbers."""

import math
from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.statement import Line
from ledger_agents.history.likeness import presence
from ledger_agents.history.postings import main_account, payee_key
from ledger_agents.history.text import references, stem, words
from ledger_agents.matching.base_rates import BaseRates
from ledger_agents.matching.constants import (
    KNOWN_PAYEE_ACCOUNT_SHARE,
    KNOWN_PAYEE_ENTRIES,
    MIN_NAME_LETTERS,
    MISSING_WORD_FACTOR,
    NAME_IN_NARRATION_CHANCE,
    NAMED_CHANCE,
    NARRATION_SHOWN_SHARE,
    NO_CHEQUE_FACTOR,
    OTHER_CHEQUE_FACTOR,
    PAYEE_SHOWN_SHARE,
    PAYER_SHOWN_SHARE,
    PRICE_STEP,
    SAME_CHEQUE_FACTOR,
    SAME_REFERENCE_FACTOR,
    SECOND_NAME_SHOWN_SHARE,
    SECOND_PAYEE_ODDS,
    TRUST_IN_SUGGESTIONS,
    UNNUMBERED_CHEQUE_FACTOR,
)
from ledger_agents.matching.uncleared import UnclearedPosting, cheque_of


class NameFit(Struct):
    """How much likelier than by chance the line's text is for the entry."""

    named: float  # by its name, or as a text that the ledger has seen with that name
    unnamed: float  # by its account alone, if the bank shows no name
    why: str  # empty unless the text names the entry
    rival: bool  # the text names another well-known payee


class NameScorer:
    """Scores the texts of one account's lines against entries."""

    def __init__(self, base_rates: BaseRates, account: str, new_entries: Mapping[str, Proposal]) -> None:
        self.base_rates, self.account, self.new_entries = base_rates, account, new_entries
        self._fits: dict[tuple[object, ...], NameFit] = {}
        self._labels: dict[str, Counter[str]] = {}
        self._accounts: dict[str, Counter[str]] = {}  # by payee

    def fit(self, posting: UnclearedPosting, line: Line) -> NameFit:
        """Returns how well the line's text fits the posting's entry."""
        entry, account = posting.entry, main_account(posting.entry, posting.account)
        key = entry.payee, entry.narration, account, stem(line.description), line.counterparty, line.amount
        if key not in self._fits:
            self._fits[key] = self._fit(posting, line, account)
        return self._fits[key]

    def labels_of(self, posting: UnclearedPosting) -> Counter[str]:
        """Counts the bank's texts that have cleared entries with this entry's name."""
        name = payee_key(posting.entry)
        if name not in self._labels:
            precedents = self.base_rates.by_name.get(name, ()) if name else ()
            self._labels[name] = Counter(p.label for p in precedents if p.from_bank)
        return self._labels[name]

    def _fit(self, posting: UnclearedPosting, line: Line, account: str) -> NameFit:
        entry, text = posting.entry, f"{line.description} {line.counterparty}".strip()
        share = self.base_rates.share_of_text(line)
        likeness, rarity = self._likeness(entry.payee or entry.narration, text, share)
        if not entry.payee and _leading_word(text) in words(entry.narration):
            likeness = max(likeness, NAME_IN_NARRATION_CHANCE)
        shown = self._shown(posting, is_seen=likeness >= NAMED_CHANCE)
        named = shown * likeness / rarity
        if entry.payee and entry.narration:
            beside, rarity = self._likeness(entry.narration, text, share)
            named += SECOND_NAME_SHOWN_SHARE * beside / rarity
            likeness = max(likeness, beside * NAMED_CHANCE)
        unnamed = (1 if cheque_of(line) is not None else 1 - shown) * self.account_ratio(line, account)

        labels = self.labels_of(posting)
        novelty = (len(labels) + 1) / (labels.total() + len(labels) + 1)
        before = labels[stem(line.description)]
        named = novelty * named + before / (labels.total() + len(labels) + 1) / share
        if likeness >= NAMED_CHANCE:
            why = "the names agree"
        elif before and before >= NAMED_CHANCE * min(labels.total(), len(self.base_rates.habit(line).precedents)):
            why = "this bank text has stood for that name before"
        else:
            why = ""
        rival = not why and not before and bool(entry.payee) and self._names_another(line, account)
        stranger = self.stranger_chance(line) if entry.payee and not why and not before else 1.0
        return NameFit(named, novelty * unnamed * stranger, why, rival)

    def stranger_chance(self, line: Line) -> float:
        """Returns the chance that a line stands for a payee for which its text has never stood."""
        payees = self.base_rates.habit(line).payees
        return (
            (max(len(payees) - 1, 0) + SECOND_PAYEE_ODDS) / (payees.total() + SECOND_PAYEE_ODDS)
            if cheque_of(line) is None
            else 1.0
        )

    def _shown(self, posting: UnclearedPosting, *, is_seen: bool) -> float:
        """Returns the chance that the bank's text shows the entry's name."""
        entry, base_rates = posting.entry, self.base_rates
        if any(written.marks for written in entry.postings):
            return SECOND_NAME_SHOWN_SHARE  # the name came from another bank
        shown = (
            NARRATION_SHOWN_SHARE if not entry.payee else PAYEE_SHOWN_SHARE if posting.amount < 0 else PAYER_SHOWN_SHARE
        )
        name = payee_key(entry)
        if is_seen or not base_rates.printed_words.isdisjoint(name.split()):
            return shown
        # A frequent name that no line shows is the user's own word for the payee.
        absent = math.exp(-len(base_rates.by_name.get(name, ())) * len(base_rates.lines) / base_rates.size)
        return shown * absent / (shown * absent + 1 - shown)

    def _likeness(self, name: str, text: str, share: float) -> tuple[float, float]:
        """Returns the chance that the text shows the name, and the share of all texts that would fit as well."""
        counts, size = self.base_rates.word_counts, self.base_rates.size
        found = whole = 0.0
        rarity = missed = 1.0
        for rank, word in enumerate(words(name)):
            weight = math.log(1 + size / (counts[word] + 1)) * min(len(word), 4) / (1 + rank / 2)
            whole += weight
            if clarity := presence(word, text):
                found += weight * clarity
                rarity = min(rarity, max(counts[word] / size, share))
            elif word in self.base_rates.printed_words:
                missed = min(missed, counts[word] / size)
        penalty = MISSING_WORD_FACTOR if missed < rarity else 1
        return ((found / whole) ** 2 * penalty if found else 0.0), rarity

    def account_chance(self, line: Line, account: str, prior: float) -> float:
        """Returns the chance that the line belongs in the account, by earlier lines and by the suggestions."""
        suggestions = self.new_entries[line.key].suggestions if line.key else ()
        suggested = TRUST_IN_SUGGESTIONS * sum(s.confidence for s in suggestions if s.account == account)
        rest = 1 - TRUST_IN_SUGGESTIONS * min(sum(s.confidence for s in suggestions), 1)
        accounts = self.base_rates.habit(line).accounts
        novelty = len(accounts) + 1
        return (accounts[account] + novelty * (suggested + rest * prior)) / (accounts.total() + novelty)

    def is_usual(self, posting: UnclearedPosting, line: Line) -> bool:
        """Whether the line more likely than not belongs in the main account of the posting's entry."""
        return self.account_chance(line, main_account(posting.entry, posting.account), 0.0) > 0.5

    def account_ratio(self, line: Line, account: str) -> float:
        """Returns how much likelier this line belongs in the account than any line does."""
        accounts = self.base_rates.accounts
        prior = (accounts[account] + 1) / (len(self.base_rates.precedents) + len(accounts) + 2)
        return self.account_chance(line, account, prior) / prior

    def _names_another(self, line: Line, account: str) -> bool:
        """Whether the line names a well-known payee that has never been booked to the account."""
        if cheque_of(line) is not None or line.amount > 0 or self.base_rates.habit(line).accounts[account]:
            return False
        if self.base_rates.is_own(account) and line.amount % PRICE_STEP:  # a transfer's payee is the user's own label
            return False
        for name in self.base_rates.names_in(stem(line.description)):
            if (accounts := self._accounts.get(name)) is None:
                confirmed = (p for p in self.base_rates.by_name[name] if p.entry.payee and p.entry.flag != "!")
                accounts = self._accounts[name] = Counter(p.account for p in confirmed)
            # A round amount is a weak link, so a payee that was seen once is enough to break it.
            if accounts.total() >= (KNOWN_PAYEE_ENTRIES if line.amount % PRICE_STEP else 1) and not accounts[account]:
                return max(accounts.values()) >= KNOWN_PAYEE_ACCOUNT_SHARE * accounts.total()
        return False


def _leading_word(text: str) -> str:
    return next((word for word in words(text) if len(word) >= MIN_NAME_LETTERS), "")


def numbers_of(posting: UnclearedPosting) -> frozenset[str]:
    numbers = references(" ".join((posting.text, *posting.entry.links)))
    return numbers | {posting.cheque} if posting.cheque else numbers


def numbers_on(line: Line) -> frozenset[str]:
    cheque = cheque_of(line)
    return frozenset([cheque]) if cheque else references(line.description)


def number_ratio(posting: UnclearedPosting, line: Line) -> tuple[float, str]:
    """Returns the factor that cheque numbers and references give the odds, and the reason if they agree."""
    numbers = numbers_of(posting)
    if not numbers:
        return (UNNUMBERED_CHEQUE_FACTOR if posting.cheque is not None and cheque_of(line) is not None else 1.0), ""
    typed, printed = posting.cheque, cheque_of(line)
    if shared := numbers & numbers_on(line):
        if typed in shared or printed in shared:
            return SAME_CHEQUE_FACTOR, f"the cheque number {min(shared)} agrees"
        if posting.entry.payee != line.description != posting.entry.narration:  # a copied text repeats a shop's number
            return SAME_REFERENCE_FACTOR, f"the number {min(shared)} agrees"
    if typed and printed:
        return OTHER_CHEQUE_FACTOR, ""
    return (NO_CHEQUE_FACTOR if typed and printed is None else 1.0), ""
