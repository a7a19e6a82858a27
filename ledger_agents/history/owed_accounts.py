"""Finds the accounts that record what is owed to the user or by the user, from their names and their use."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate
from typing import Literal

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting, Transaction
from ledger_agents.history.text import account_gist, folded, stem

Kept = Literal["items", "balance"]
"""How an account's debts are paid: item by item, as invoices are, or as a balance, as VAT is."""

_LATEST = 200  # postings that show how an account is used
_FEWEST_SETTLED = 2
_OWED = re.compile(
    r"rec[ei]+vable|payable|debtor|creditor|reimburs|\bow(?:ed|es|ing)\b|\bious?\b|\ba ?[rp]\b|outlay|invoice|unpaid|"
    r"\bclaims?\b|forderung|verbindlichk|debitor|kreditor|auslage|creance|fournisseur|cobrar|pagar|receber|proveedor|"
    r"debiteur|crediteur|fornitor|fordring|leverantor|nalezno|zobowiaz|pohledav|\bclient(?:s|es|i)$|customers$|"
    r"kunden$|lieferant|suppliers$|vendors$|\bdeposits$|(?:security|rent\w*) deposit|kaution"
)
_LENT = re.compile(r"\b(?:loans?|lent|friends?|advances?)\b")
_TAX = re.compile(r"\b(?:vat|gst|hst|tax|taxes|ust|mwst|tva|iva|btw|moms)\b|steuer")
_MONEY = re.compile(
    r"bank|che(?:ck|qu)ing|saving|cash|wallet|card|visa|amex|giro|transit|transfer|clearing|zero ?sum|mortgage"
)
INVOICE_NUMBER = re.compile(
    r"\b(?:inv|invoices?|bill|rechnung|re|rg|fa[ck]tu+r[ae]?|fattura)\W*(?:n[or]\W*)?(\d[\d/_-]*)"
)

_Posted = Sequence[tuple[Transaction, Posting]]


def owed_accounts(books: Books) -> dict[str, Kept]:
    """Returns the assets and liabilities that hold open items. An account that gets statements holds none."""
    found = ((account, _kept(books, account)) for account in books.accounts if books.is_own(account))
    return {account: kept for account, kept in found if kept}


def is_named_owed(account: str) -> bool:
    """Whether the account's name calls it a receivable, a payable or the like."""
    return bool(_OWED.search(account_gist(account)))


def is_named_tax(account: str) -> bool:
    return bool(_TAX.search(account_gist(account)))


def _kept(books: Books, account: str) -> Kept | None:
    posted = books.postings.get(account, [])
    latest = [(entry, entry.postings[at]) for entry, at in posted[-_LATEST:]]
    name = account_gist(account)
    if any(posting.marks or (posting.cost and not is_named_owed(account)) for _, posting in latest):
        return None
    if is_named_tax(account):
        return "balance" if books.kind_of(account) == "liabilities" or is_named_owed(account) else None
    if is_named_owed(account) or (books.kind_of(account) == "assets" and _LENT.search(name)):
        return "items"
    if _MONEY.search(name):
        return None
    if _LENT.search(name) and all(books.is_own(p.account) for entry, _ in latest for p in entry.postings):
        return "items"  # borrowed without interest
    sign = 1 if books.kind_of(account) == "assets" else -1
    if _has_invoices(books, latest, sign) or _is_paid_by_item(latest, sign):
        return "items"
    totals = accumulate(entry.postings[at].number for entry, at in posted)
    return "balance" if sum(not total for total in totals) >= _FEWEST_SETTLED else None


def _has_invoices(books: Books, latest: _Posted, sign: int) -> bool:
    """Whether most entries that add to the account are invoices, and owe their whole income or expense to it.

    An invoice has a link. Its number will do too, unless the account also pays for things, as a bank account does.
    """
    raised = [(entry, posting) for entry, posting in latest if posting.number * sign > 0]
    lowered = (entry for entry, posting in latest if posting.number * sign < 0)
    is_only_paid = all(sum(books.is_own(other.account) for other in entry.postings) > 1 for entry in lowered)
    linked = [
        entry
        for entry, posting in raised
        if (entry.links or (is_only_paid and INVOICE_NUMBER.search(folded(entry.narration))))
        and posting.number * sign == max(other.number * sign for other in entry.postings)
        and not all(books.is_own(other.account) for other in entry.postings)
    ]
    return len(linked) * 2 > len(raised)


def _is_paid_by_item(latest: _Posted, sign: int) -> bool:
    """Whether most of the amounts that were added to the account were taken off again under the same payee."""
    raised: Counter[tuple[str, Decimal]] = Counter()
    paid: Counter[tuple[str, Decimal]] = Counter()
    for entry, posting in latest:
        if entry.payee:
            (raised if posting.number * sign > 0 else paid)[stem(entry.payee), abs(posting.number)] += 1
    settled = (raised & paid).total()
    return settled >= _FEWEST_SETTLED and settled * 2 >= raised.total()
