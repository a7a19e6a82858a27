"""Holds a statement whose number, postings or payees are those of another account than the given one."""

from collections.abc import Sequence

from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.account import CLEAR_LEAD, FEWEST_POSTINGS, SKIP, AccountFinder
from ledger_agents.statements.ledger_evidence import LedgerEvidence, sampled

WRONG_ACCOUNT = "wrong-account"
_FEWEST_PAYEES = 8
_ESTABLISHED = 20  # postings; a newer account has had no time to meet its payees
_STRANGE, _FAMILIAR = 0.1, 0.75  # shares of the payees
_PAYEE_LETTERS = 8


def wrong_account(statements: Sequence[Statement], accounts: AccountFinder) -> Finding | None:
    """Returns a finding if a single account's statements seem to belong to another account."""
    file, account = statements[0].file, statements[0].account
    lines = sampled([line for statement in statements for line in statement.lines])

    def finding(other: str, why: str, otherwise: str = "approve its lines") -> Finding:
        message = f"{file} was given to {account}, but {why} {other}."
        remedy = f"If it is that account's, have it read again for {other}. Otherwise {otherwise}."
        return Finding(WRONG_ACCOUNT, "hold", message, remedy, account=account)

    for number, currency in dict.fromkeys((statement.number, statement.currency) for statement in statements):
        owners = [name for name in accounts.owners(number, currency) if name != SKIP]
        if owners and account not in owners and number not in accounts.given:
            return finding(
                owners[0], f"its number, {number}, is that of", f"answer '{number}={account}' on its account"
            )
    if other := _holder_of_postings(account, lines, accounts.evidence):
        return finding(other, "most of its lines are already in")
    if other := _holder_of_payees(account, lines, accounts):
        return finding(other, "its payees are those of")
    return None


def _holder_of_postings(account: str, lines: Sequence[Line], evidence: LedgerEvidence) -> str:
    """Returns another account that already has postings for most of the lines, if there is any."""
    holders = evidence.holders(lines)
    for other in sorted(set().union(*holders)):
        amounts = [line.amount for line, names in zip(lines, holders, strict=True) if other in names]
        own = sum(account in names for names in holders)
        if len(set(amounts)) >= FEWEST_POSTINGS and 2 * len(amounts) >= len(lines) and len(amounts) > CLEAR_LEAD * own:
            return other
    return ""


def _holder_of_payees(account: str, lines: Sequence[Line], accounts: AccountFinder) -> str:
    """Returns another account that knows most of the payees, if the given account knows almost none."""
    evidence = accounts.evidence
    payees = list({line.description[:_PAYEE_LETTERS]: line for line in lines}.values())
    if len(payees) < _FEWEST_PAYEES or len(evidence.books.bank_postings(account)) < _ESTABLISHED:
        return ""
    if evidence.familiar(account, payees) > _STRANGE * len(payees):
        return ""
    count, other = max((evidence.familiar(name, payees), name) for name in accounts.own)
    return other if count >= _FAMILIAR * len(payees) else ""
