"""Finds each statement's account: from the user, from its number, or from what the ledger has of its lines."""

import re
from collections import Counter
from collections.abc import Sequence

from ledger_agents.domain.errors import Ambiguous, Choice, Refusal
from ledger_agents.domain.funds import NUMBER_KEY
from ledger_agents.domain.statement import Line, Source, Statement
from ledger_agents.statements.ledger_evidence import LedgerEvidence, sampled
from ledger_agents.statements.questions import ask, preview
from ledger_agents.statements.saved_answers import SavedAnswers
from ledger_agents.statements.text import excerpt

SKIP = "skip"
FEWEST_POSTINGS = 3
CLEAR_LEAD = 4
_MASK = re.compile(r"[*•…]|[xX]{2,}|\.\.\.")
_SHORTEST_NUMBER = 4


def _same_number(one: str, other: str) -> bool:
    """Returns whether two account numbers agree. An IBAN ends in the number, and a mask shows only the end."""
    shorter, longer = sorted(
        (re.sub(r"[\W_]", "", _MASK.split(number)[-1]).upper() for number in (one, other)), key=len
    )
    return len(shorter) >= _SHORTEST_NUMBER and bool(shorter.strip("0")) and longer.endswith(shorter)


def given_accounts(source: Source) -> dict[str, str]:
    """Returns the accounts that the user named, by account number. The whole file's account is under ""."""
    pairs = (pair.rpartition("=") for pair in source.answers.get("account", "").split(",") if pair)
    named = {number.strip(): name.strip() for number, _, name in pairs}
    return named | ({"": source.account} if source.account else {})


def _lines(statements: Sequence[Statement]) -> Sequence[Line]:
    return sampled([line for statement in statements for line in statement.lines])


class AccountFinder:
    """Finds the accounts of a file's statements, and refuses a named account that the ledger lacks."""

    def __init__(self, source: Source, evidence: LedgerEvidence, saved: SavedAnswers) -> None:
        self._source, self._saved, self._books = source, saved, evidence.books
        self.evidence = evidence
        self.own = [name for name in self._books.accounts if self._books.is_own(name)]
        self.given = given_accounts(source)
        for number, account in self.given.items():
            if account not in self.own and not (number and account == SKIP):
                raise self._unknown(account)

    def _unknown(self, account: str) -> Refusal:
        from difflib import get_close_matches

        if account in self._books.accounts:
            problem = f"{account} cannot have a statement. Name the bank's or card's account, an asset or a liability."
        else:
            names = {name.lower(): name for name in self.own}
            near = [names[name] for name in get_close_matches(excerpt(account).lower(), names, cutoff=0.4)]
            remedy = f"Did you mean {' or '.join(near)}?" if near else "Open it first."
            problem = f"the ledger has no account {excerpt(account)}. {remedy}"
        return Refusal("unknown-account", f"{self._source.name}: {problem}")

    def assign(self, statements: Sequence[Statement], layout: str) -> list[str]:
        """Returns each statement's account, or SKIP. The user is asked about an account that cannot be found."""
        groups: dict[tuple[str, str], list[Statement]] = {}
        for statement in statements:
            groups.setdefault((statement.number, statement.currency), []).append(statement)
        several, whole = len({number for number, _ in groups}) > 1, self.given.get("", "")
        if whole and not several:
            return [self.given.get(statement.number, whole) for statement in statements]
        found = {key: self._find(*key, _lines(group), layout) for key, group in groups.items()}
        unknown = [key for key, account in found.items() if not account and (not several or _lines(groups[key]))]
        if whole and whole not in found.values() and len({number for number, _ in unknown}) == 1:
            found |= dict.fromkeys(unknown, whole)
        elif unknown:
            raise self._question(groups[unknown[0]], several)
        return [found[statement.number, statement.currency] or SKIP for statement in statements]

    def _find(self, number: str, currency: str, lines: Sequence[Line], layout: str) -> str:
        if number and number in self.given:
            return self.given[number]
        if len(owners := self.owners(number, currency)) == 1:
            return owners[0]
        found = self._by_overlap(lines) or self._by_payees(lines, self._saved.accounts_with(layout))
        return found if found in self.own and self._takes(found, currency) else ""

    def _takes(self, account: str, currency: str) -> bool:
        return not currency or self._books.accounts[account].takes(currency)

    def owners(self, number: str, currency: str) -> list[str]:
        """Returns the accounts whose `open` entry has the number, or else the account saved for the number."""
        if not number:
            return []
        usable = [name for name in self.own if self._takes(name, currency)]
        declared = [name for name in usable if self._declares(name, number)]
        remembered = self._saved.numbers().get(number, "")
        return declared or ([remembered] if remembered in (SKIP, *usable) else [])

    def _declares(self, account: str, number: str) -> bool:
        meta = self._books.accounts[account].meta
        return any(NUMBER_KEY.search(key) and _same_number(value, number) for key, value in meta)

    def _by_overlap(self, lines: Sequence[Line]) -> str:
        """Returns the account that has clearly the most of the lines. A card's lines may be written flipped."""
        counts = self.evidence.overlap(lines)
        flipped = self.evidence.overlap(lines, or_flipped=True)
        # A bank account's payments to a card are the card's postings flipped, but they are few of its lines.
        cards = (name for name, count in flipped.items() if 2 * count > len(lines) >= FEWEST_POSTINGS)
        counts |= Counter({name: flipped[name] for name in cards if self._books.kind_of(name) == "liabilities"})
        (best, most), (_, second) = [*counts.most_common(2), ("", 0), ("", 0)][:2]
        return best if most >= max(min(FEWEST_POSTINGS, len(lines)), 2, CLEAR_LEAD * second) else ""

    def _by_payees(self, lines: Sequence[Line], candidates: Sequence[str]) -> str:
        """Returns the candidate that knows most of the payees, if it knows far more than any other account."""
        if not candidates or not lines:
            return ""
        counts = Counter({name: self.evidence.familiar(name, lines) for name in self.own})
        (best, most), (_, second) = [*counts.most_common(2), ("", 0), ("", 0)][:2]
        return best if best in candidates and 2 * most >= len(lines) and most > 2 * second else ""

    def _question(self, group: Sequence[Statement], several: bool) -> Ambiguous:
        number, lines = group[0].number, _lines(group)
        usable = [n for n in self.own if self._takes(n, group[0].currency) and not self._books.accounts[n].closed]
        ranked = sorted(usable, key=lambda name: -self.evidence.familiar(name, lines))
        if several:
            earlier = self._source.answers.get("account", "")
            text = f"The file holds several accounts. Which of yours is {number}? It can be left out with {SKIP}."
            choices = [Choice(f"{earlier},{number}={n}".lstrip(","), n, preview(lines)) for n in (*ranked, SKIP)]
        else:
            text = "Which account is this statement for?"
            choices = [Choice(name, name, preview(lines)) for name in ranked]
        return ask(self._source.name, "account", text, choices)
