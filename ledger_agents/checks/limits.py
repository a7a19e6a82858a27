"""Checks a transaction against the `chart` rules of the rules file. `min_balance.py` checks their floors."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from ledger_agents.checks.chart import nearest
from ledger_agents.checks.levels import hold
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Money, Posting, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import ChartRule, Rules, matches

_Breach = tuple[str, str, str]  # the rule's name, the evidence and the remedy


class Limits:
    def __init__(self, books: Books, rules: Rules) -> None:
        self.books = books
        self.chart = rules.chart
        self._by_account: dict[str, list[ChartRule]] = {}

    def on(self, account: str) -> list[ChartRule]:
        """Returns the chart rules that cover the account."""
        if account not in self._by_account:
            self._by_account[account] = [rule for rule in self.chart if matches(account, rule.accounts)]
        return self._by_account[account]

    def check(self, entry: Transaction, was: Transaction | None = None) -> list[Finding]:
        """Returns the rules that the entry breaks. With `was`, only what the amendment breaks, or worsens."""
        found = [
            Finding(name, rule.verdict, message, remedy, account=account)
            for account in dict.fromkeys(posting.account for posting in entry.postings)
            for rule in self.on(account)
            for name, message, remedy in _breaches(rule, account, entry, was)
        ]
        old = self.check(was) if was and found else []
        return [finding for finding in found if finding not in old]

    @cached_property
    def misspelt(self) -> dict[str, str]:
        """Returns the patterns that match no account, by the account that was probably meant."""
        accounts = self.books.accounts
        named = {p for rule in self.chart for p in (*rule.accounts, *rule.never_with) if p not in accounts}
        found: dict[str, str] = {}
        for pattern in sorted(p for p in named if not any(matches(account, (p,)) for account in accounts)):
            depth = pattern.removesuffix(":*").count(":") + 1
            heads = {a: ":".join(a.split(":")[:depth]) + ":*" * (a.count(":") >= depth) for a in accounts}
            meant = nearest(pattern, set(heads.values()))
            found |= {account: pattern for account, head in heads.items() if head == meant}
        return found

    def check_spelling(self, account: str) -> Iterator[Finding]:
        if self.chart and (pattern := self.misspelt.get(account)):
            message = f"The chart rule on {pattern} matches no account, and may have been meant for {account}."
            yield hold("idle-rule", message, "Correct the pattern in the rules file, or take it out.", account)


def _breaches(rule: ChartRule, account: str, entry: Transaction, was: Transaction | None) -> Iterator[_Breach]:
    postings = [posting for posting in entry.postings if posting.account == account]
    if not rule.postable:
        yield "not-postable", f"{account} takes no postings.", "Choose another account."
    for key in rule.require_meta:
        if not all(_has(key, entry, posting) for posting in postings):
            yield "missing-meta", f"{account} needs the metadata {key}.", f'Add {key}: "..." to the entry or posting.'
    for posting in postings:
        if rule.side and posting.number and (posting.number > 0) != (rule.side == "debit"):
            sign = "positive" if posting.number > 0 else "negative"
            message = f"{account} takes only {rule.side}s, and this leg is {sign}."
            yield "wrong-side", message, "Check the signs, or choose another account."
    if limit := rule.max_amount:
        total = _total(entry, account, limit.currency)
        if total > limit.number and (was is None or total > _total(was, account, limit.currency)):
            message = f"{account} would move by {Money(total, limit.currency)}, over its limit of {limit}."
            yield "max-amount", message, "Check the amount, or raise max_amount."
    if rule.never_with or rule.only_with is not None:
        yield from _forbidden_partners(rule, account, entry)


def _forbidden_partners(rule: ChartRule, account: str, entry: Transaction) -> Iterator[_Breach]:
    for other in dict.fromkeys(posting.account for posting in entry.postings if posting.account != account):
        if matches(other, rule.never_with):
            yield "never-with", f"{account} may not be in one entry with {other}.", "Check both accounts."
        if rule.only_with is not None and not matches(other, rule.only_with):
            message = f"{account} goes only with {', '.join(rule.only_with) or 'itself'}, not with {other}."
            yield "only-with", message, "Check both accounts."


def _has(key: str, entry: Transaction, posting: Posting) -> bool:
    in_mark = key == "check" and any(mark.cheque for mark in posting.marks)
    return in_mark or any(name == key and value.strip() for name, value in (*entry.meta, *posting.meta))


def _total(entry: Transaction, account: str, currency: str) -> Decimal:
    """Returns the size of the entry's movement on the account. Another currency counts at its price or cost."""
    postings = (p if p.currency == currency else p.weight or p for p in entry.postings if p.account == account)
    return abs(sum((posting.number for posting in postings if posting.currency == currency), Decimal(0)))
