"""Gathers the evidence for a PDF's sign. Its arithmetic is none, as that holds with all signs reversed too."""

from collections.abc import Sequence

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.balances import balance_direction, has_running_balance
from ledger_agents.statements.ledger_evidence import LedgerEvidence
from ledger_agents.statements.parsed import Parsed

_STRONG, _FAIR, _WEAK = 4, 2, 1
_A_LINE, _SEVERAL_LINES = 3, 6  # sums of the lines' weights
_CLEAR_LEAD = 3


def sign_evidence(
    parsed: Parsed, statements: Sequence[Statement], known: Sequence[int], card: bool, ledger: LedgerEvidence | None
) -> dict[str, int]:
    """Returns how strongly each kind of evidence speaks for the signs as read; negative if against them.

    `known` has the weights of the lines whose words or payees show their side.
    """
    assert parsed.printed_signs
    lines = [line for statement in statements for line in statement.lines if line.amount]
    bank = bool(statements[0].account) and not card
    debt = card or (not bank and parsed.printed_signs.card)
    directions = [(statement, balance_direction(statement)) for statement in statements]
    in_ledger = sum(ledger.balance_sign(each) * direction for each, direction in directions) if ledger else 0
    printed = not (parsed.signed or parsed.printed_signs.chosen or debt)  # cards print purchases with either sign
    moves = _side(sum(direction for _, direction in directions))
    if debt:
        balance = _FAIR * _side(sum(_debt_sign(each) * direction for each, direction in directions))
    elif bank:
        balance = _FAIR * moves
    else:  # it may be a card's debt, though few cards print a running balance
        balance = _WEAK * moves * (parsed.printed_signs.chosen or has_running_balance(lines))
    only_in = bank and balance > 0 and all(line.amount > 0 for line in lines)  # such a month needs no signs
    return {
        "the sides that the file names": _STRONG * parsed.signed,
        "the ledger's balance": _STRONG * _side(in_ledger),
        "the lines' texts and payees": _weight_of_known(known, bank),
        "the balance": balance,
        "the printed signs": (printed or only_in) * (_FAIR if bank and not balance else _WEAK),
        "the side with most lines": (_FAIR if debt else _WEAK) * _mostly_out(lines),
    }


def _side(number: int) -> int:
    return (number > 0) - (number < 0)


def _debt_sign(statement: Statement) -> int:
    """Returns 1 if a debt is printed as negative, -1 if as positive, and 0 if the balances have both signs."""
    balances = (statement.opening_balance, statement.closing_balance, *(line.balance for line in statement.lines))
    signs = {1 if balance < 0 else -1 for balance in balances if balance}
    return sum(signs)


def _weight_of_known(weights: Sequence[int], bank: bool) -> int:
    """Returns the weight of the known lines together. A bank account's words mislead more often than a card's."""
    total = sum(weights)
    agreeing = sum(weight * total > 0 for weight in weights)
    if abs(total) >= _SEVERAL_LINES and agreeing >= _CLEAR_LEAD * (len(weights) - agreeing):
        return _STRONG * _side(total)
    return (_WEAK if bank else _FAIR) * _side(total) if abs(total) >= _A_LINE else 0


def _mostly_out(lines: Sequence[Line]) -> int:
    """Returns 1 if a clear majority of the lines are money out, -1 if money in, and otherwise 0."""
    lead = sum(1 if line.amount < 0 else -1 for line in lines)
    return _side(lead) if abs(lead) > 1 and _CLEAR_LEAD * abs(lead) >= len(lines) else 0
