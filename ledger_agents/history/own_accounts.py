"""Finds the user's own accounts in bank texts, by their names and numbers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from ledger_agents.domain.books import Books
from ledger_agents.domain.funds import NUMBER_KEY
from ledger_agents.domain.statement import Statement
from ledger_agents.history.likeness import presence
from ledger_agents.history.text import folded, stem, words
from ledger_agents.history.transfers import says_transfer

_CACHED_TEXTS = 1 << 14
_LAST_DIGITS = 4  # that banks print of an account's number
_TRANSIT_ACCOUNT = re.compile(r"transit|transfer|clearing|zero.?sum|in.?flight|umbuch|virement")
LEAVING = re.compile(
    r"to|out|outgoing|sent|withdrawal|debit|an|auf|nach|ausgang|belastung|vers|emis|a|para|hacia|enviad[ao]|verso|"
    r"naar|till|til|do|na|wychodzacy"
)
ARRIVING = re.compile(
    r"from|in|incoming|received|deposit|credit|von|vom|eingang|gutschrift|de|depuis|recu|desde|rec[ei]bid[ao]|da|dal|"
    r"van|fran|fra|od|ze?|przychodzacy"
)
_BANKING = re.compile(
    r"online|internet|web|mobile|app|bank\w*|sepa|ach|instant|faster|payment|pymt|pmt|order|standing|recurring|"
    r"scheduled|auto\w*|intern\w*|own|my|funds|money|ref\w*|conf\w*|id|no|nr|acc|acct|account|ending|the|thank|you|"
    r"top|up|\w*konto|eigen\w*|compte|cuenta|cont[ao]|\w*rekening|iban|bic|x+"
)
# Banks and people have different words for one kind of account.
_KINDS = (
    re.compile(
        r"sav|savings?|saver|spar|spar(?:konto|buch)|tagesgeld\w*|epargne|livret|ahorros?|risparmio|spaarrek\w*"
    ),
    re.compile(r"chk|che(?:ck|qu)ing|current|giro|girokonto|courant|corriente|corrente|betaalrekening|lonekonto"),
)
_SAYS_NOTHING = frozenset(("card", "bank", "account", "credit", "us", "uk", "de", "eu"))  # in an account's name
_NAME_KEYS = ("name", "nickname", "alias", "bank", "institution")  # of an `open` entry's metadata
_DIGITS = re.compile(r"\d+")
_YEAR_OR_AMOUNT = re.compile(r"\b20\d\d\b|\d+[.,]\d\d\b")
_GROUPS = re.compile(r"\b\d{4}(?:[ -]\d{4})+(?:[ -]\d{1,4})\b")  # as IBANs and card numbers are printed


def is_called_transit(account: str) -> bool:
    return bool(_TRANSIT_ACCOUNT.search(folded(account)))


class OwnAccounts:
    """The names and numbers by which a bank's text may speak of the user's accounts."""

    def __init__(self, books: Books, statements: Iterable[Statement]) -> None:
        self._words: dict[str, set[str]] = {}
        self._numbers: dict[str, set[tuple[str, str]]] = defaultdict(set)  # account and number, by the last digits
        self._named: dict[tuple[str, str], dict[str, list[str]]] = {}
        for name, account in books.accounts.items():
            if books.is_own(name) and not is_called_transit(name):
                called = [name.partition(":")[2], *(value for key, value in account.meta if key in _NAME_KEYS)]
                self._words[name] = set(words(" ".join(called))) - _SAYS_NOTHING
                numbers = (value for key, value in account.meta if NUMBER_KEY.search(key))
                self._add_numbers(name, " / ".join((name, *numbers)))
        self._currencies = {code.lower() for account in books.accounts.values() for code in account.currencies}
        for statement in statements:
            self._currencies.add(statement.currency.lower())
            self._add_numbers(statement.account, statement.number)

    def _add_numbers(self, account: str, text: str) -> None:
        for number in _numbers_in(text):
            self._numbers[number[-_LAST_DIGITS:]].add((account, number))

    def numbered(self, text: str, own: str) -> set[str]:
        """Returns the other accounts whose number, or its last digits, appears in a text of the `own` account."""
        return {
            account
            for printed in (_numbers_in(text) if self._numbers else ())
            for account, number in self._numbers.get(printed[-_LAST_DIGITS:], ())
            if account != own and (number.endswith(printed) or printed.endswith(number))
        }

    def named(self, text: str, own: str) -> dict[str, list[str]]:
        """Returns the other accounts that a text of the `own` account names best, each with the naming words."""
        key = stem(text), own
        if key not in self._named:
            mine = self._words.get(own, set())
            found = {a: [name for name in names - mine if _stands_in(name, text)] for a, names in self._words.items()}
            most = max(map(len, found.values()), default=0)
            self._named[key] = {account: names for account, names in found.items() if most and len(names) == most}
        return self._named[key]

    def names_stranger(self, text: str, own: str) -> bool:
        """Whether a text has words besides the bank's own and the user's accounts, as a person's name would be."""
        return bool(self.subject(text, own))

    def subject(self, text: str, *accounts: str) -> set[str]:
        """Returns the text's words that are neither banking terms nor the names of these accounts."""
        names = [name for a in (*accounts, *self.named(text, accounts[0])) for name in self._words.get(a, ())]
        free = set(_free_words(text)) - self._currencies
        return {word for word in free if not any(_stands_in(name, word) for name in names)}


@lru_cache(_CACHED_TEXTS)
def _numbers_in(text: str) -> frozenset[str]:
    """Returns the runs of digits that could be an account's number. Groups of digits count as one run."""
    joined = _GROUPS.sub(lambda found: "".join(_DIGITS.findall(found[0])), text)
    runs = _DIGITS.findall(_YEAR_OR_AMOUNT.sub("/", joined))
    return frozenset(run for run in runs if len(run) >= _LAST_DIGITS and run.strip("0"))


@lru_cache(_CACHED_TEXTS)
def _free_words(text: str) -> tuple[str, ...]:
    """Returns the words that are not banking terms for a transfer, its direction or a kind of account."""
    lists = (_BANKING, LEAVING, ARRIVING, *_KINDS)
    return tuple(w for w in stem(text).split() if not says_transfer(w) and not any(x.fullmatch(w) for x in lists))


@lru_cache(_CACHED_TEXTS)
def _stands_in(name: str, text: str) -> bool:
    """Whether the text has the name, or another word for the same kind of account."""
    kinds = [kind for kind in _KINDS if kind.fullmatch(name)]
    return bool(presence(name, text)) or any(kind.fullmatch(word) for kind in kinds for word in words(text))
