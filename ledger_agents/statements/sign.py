"""Decides whether money out is written as negative: from the file, then from the ledger, and otherwise by asking."""

from collections.abc import Sequence

from msgspec import Struct

from ledger_agents.domain.errors import Ambiguous, Choice, Refusal
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.balances import balance_direction
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.ledger_evidence import LedgerEvidence, sampled
from ledger_agents.statements.parsed import GIVEN, REMEMBERED, Parsed
from ledger_agents.statements.questions import AS_WRITTEN, FLIPPED, ask, preview
from ledger_agents.statements.scoring.confirmation import TO_CONFIRM
from ledger_agents.statements.sign_evidence import sign_evidence
from ledger_agents.statements.text import excerpt
from ledger_agents.statements.vocabulary import hints

# The weights of a line's evidence. A lone refund looks like a purchase, so it takes more than a payee to flip a file.
_CERTAIN, _LIKELY, _USUAL = 3, 2, 1
_ENOUGH, _WORTH_KEEPING, _OVERWHELMING = 3, 6, 20
_MOSTLY_IN = "has mostly positive amounts, and nothing shows that they are money in"
_NOTHING_ELSE = "nothing shows otherwise"
_FEW_LINES = 2
_MANY_DEPOSITS = 4
_WELL_KNOWN = 50  # postings; with fewer, an unknown payer is nothing unusual


class SignDecision(Struct, frozen=True):
    value: str
    reason: str
    firm: bool = False  # strong enough to be saved
    finding: Finding | None = None
    confirmable: bool = False  # approving the lines saves the value for their layout


def decide_sign(
    file: StatementFile, parsed: Parsed, statements: Sequence[Statement], card: bool, evidence: LedgerEvidence | None
) -> SignDecision:
    """Returns whether a single account's statements are right as written or must be flipped, or asks."""
    if "sign" in file.answers:
        return SignDecision(file.answers["sign"], GIVEN, firm=True)
    lines = [line for statement in statements for line in statement.lines if line.amount]
    account, remembered = statements[0].account, file.remembered.get("sign")
    direction = 0 if parsed.balances_signed else sum(map(balance_direction, statements))
    if parsed.printed_signs and lines:
        return _for_pdf(file, parsed, statements, lines, card, evidence)
    if parsed.signed or not lines:
        return _for_signed(file, parsed, lines, account, rises_with_debits=direction < 0 and bool(account) and not card)
    weights = _weights(sampled(lines), account, card, evidence)
    if card:
        weights.append(_weight_of_debt(sampled(lines), statements, direction))
    elif _balance_decides(sampled(lines), weights, direction, account):
        return SignDecision(AS_WRITTEN if direction > 0 else FLIPPED, "the balance then moves with the amounts", True)
    unsigned = _seems_unsigned(lines, weights) and not parsed.sides_unnamed
    if remembered == FLIPPED and unsigned:
        return _held(f"{file.name} seems to give no sign to money in or to money out.", account, FLIPPED)
    if remembered:
        return _remembered(file, lines, weights)
    decision = _for_card(lines, weights) if card else _for_bank(lines, weights, parsed.sides_unnamed)
    if decision and (card or not evidence or not _strange_deposits(lines, weights, account, evidence)):
        doubtful = parsed.assessments and not card and decision.value == AS_WRITTEN and _mostly_in(lines, weights)
        return _held_once(f"{file.name} {_MOSTLY_IN}.", account) if doubtful else decision
    if card and sum(weights) < 0 < _ENOUGH * sum(line.amount < 0 for line in lines) < len(lines):
        return _held(f"{file.name} has too few lines to prove that its purchases are positive.", account, FLIPPED)
    if card and unsigned:
        raise _no_signs(file, sampled(lines)[weights.index(_CERTAIN)])
    # A lone refund, or a month of nothing but deposits, should not stop a run. Its lines wait for a person instead.
    if evidence and not parsed.sides_unnamed and (len(lines) <= _FEW_LINES if card else min(weights) >= 0):
        return _held(f"{file.name} does not show whether its positive amounts are money in.", account)
    raise _question(file, lines, "Nothing shows which amounts are money out.")


def _remembered(file: StatementFile, lines: Sequence[Line], weights: Sequence[int]) -> SignDecision:
    remembered = file.remembered["sign"]
    if sum(weights) * (1 if remembered == FLIPPED else -1) < _OVERWHELMING:
        return SignDecision(remembered, REMEMBERED)
    raise _question(file, lines, f"Most lines contradict the remembered answer, {remembered}.")


def _for_pdf(
    file: StatementFile,
    parsed: Parsed,
    statements: Sequence[Statement],
    lines: Sequence[Line],
    card: bool,
    evidence: LedgerEvidence | None,
) -> SignDecision:
    """Decides the sign of a PDF by all the evidence, and holds it once where that conflicts or is thin."""
    account = statements[0].account
    weights = _weights(sampled(lines), account, card, evidence)
    if "sign" in file.remembered:
        return _remembered(file, lines, () if parsed.signed else weights)
    found = sign_evidence(parsed, statements, [w for w in weights if abs(w) > _USUAL], card, evidence)
    side = 1 if sum(found.values()) >= 0 else -1
    value = AS_WRITTEN if side > 0 else FLIPPED
    ranked = sorted(found, key=lambda name: -side * found[name])
    support, against = (sum(max(way * weight, 0) for weight in found.values()) for way in (side, -side))
    reason = f"by {ranked[0]}" if support else _NOTHING_ELSE
    if support >= max(_LIKELY, _ENOUGH * against):
        return SignDecision(value, reason, firm=support >= _ENOUGH and not against and not parsed.signed)
    doubt = f"{ranked[0]} and {ranked[-1]} disagree on" if against else "too little shows"
    return _held_once(f"{file.name}: {doubt} which amounts are money out.", account, value, reason)


def _mostly_in(lines: Sequence[Line], weights: Sequence[int]) -> bool:
    """Returns whether few lines are negative and nothing supports that. Some banks write spending as positive."""
    negative = sum(line.amount < 0 for line in lines)
    return sum(weights) <= 0 < negative and len(lines) - negative >= max(_MANY_DEPOSITS, _ENOUGH * negative)


def _seems_unsigned(lines: Sequence[Line], weights: Sequence[int]) -> bool:
    """Returns whether all amounts are positive, although a line is surely money in and others look spent."""
    return _CERTAIN in weights and min(weights) < 0 and all(line.amount > 0 for line in lines)


def _strange_deposits(lines: Sequence[Line], weights: Sequence[int], account: str, evidence: LedgerEvidence) -> bool:
    """Returns whether all lines are bare positive amounts that match no payee or transfer of a busy account."""
    if any(weights) or any(line.amount < 0 or line.balance is not None for line in lines):
        return False
    well_known = len(evidence.books.bank_postings(account)) >= _WELL_KNOWN
    return well_known and not evidence.familiar(account, lines) and not evidence.overlap(lines, or_flipped=True)


def _no_signs(file: StatementFile, payment: Line) -> Refusal:
    """Returns the refusal for a card's file whose payments and purchases have the same sign.

    Neither answer to the question would be right, and words do not tell every refund from a purchase.
    """
    problem = f'"{excerpt(payment.description)}" looks like money in, but has the same sign as the purchases'
    remedy = (
        "Give the purchases a minus sign, or download another format. "
        f"If all lines are purchases, its sign is {FLIPPED}, and if none is, {AS_WRITTEN}."
    )
    refusal = FileContext(file).bad_row(payment.row, problem, remedy)
    refusal.topic = "sign"
    return refusal


def _held(message: str, account: str, value: str = AS_WRITTEN) -> SignDecision:
    """Returns a decision that holds the lines until a person confirms the sign."""
    side, other = ("in", FLIPPED) if value == AS_WRITTEN else ("out", AS_WRITTEN)
    remedy = f"They were read as money {side}. Approve them if so, or have the file read again with the sign {other}."
    finding = Finding("statement-sign", "hold", message, remedy, account=account)
    return SignDecision(value, _NOTHING_ELSE, finding=finding)


def _held_once(message: str, account: str, value: str = AS_WRITTEN, reason: str = _NOTHING_ELSE) -> SignDecision:
    finding = Finding("statement-sign", "hold", message, TO_CONFIRM, account=account)
    return SignDecision(value, reason, finding=finding, confirmable=True)


def _for_signed(
    file: StatementFile, parsed: Parsed, lines: Sequence[Line], account: str, rises_with_debits: bool
) -> SignDecision:
    """Decides the sign of a file that states each line's side."""
    if remembered := file.remembered.get("sign"):
        return SignDecision(remembered, REMEMBERED)
    if rises_with_debits:  # either the columns are the other way round, or this is a card's statement
        raise _question(file, lines, "The balance rises with the debits, as a card's does.")
    if parsed.debits_positive:
        return _held(f"{file.name} gives its debits positive amounts.", account)
    return SignDecision(AS_WRITTEN, "the file gives each line's side")


def _balance_decides(lines: Sequence[Line], weights: Sequence[int], direction: int, account: str) -> bool:
    """Returns whether the running balance shows the sign. Without an account, the file may be a card's."""
    unsigned_mixture = direction < 0 and max(weights) > 0 and all(line.amount > 0 for line in lines)
    maybe_card = not account and any("card_payment" in hints(line.description) for line in lines)
    return bool(direction) and not unsigned_mixture and not maybe_card


def _weight_of_debt(lines: Sequence[Line], statements: Sequence[Statement], direction: int) -> int:
    """Returns how strongly a card's balance speaks for the signs as written.

    The balance is a debt, which grows with spending. A positive balance may also be the credit left.
    """
    positive = {line.balance > 0 for line in lines if line.balance}
    if not positive:
        positive = {end > 0 for each in statements if (end := each.opening_balance or each.closing_balance)}
        if positive == {True} and direction > 0 and 2 * sum(line.amount > 0 for line in lines) > len(lines):
            return -len(lines)  # the credit left would fall with most lines
    if positive == {False}:
        return direction * len(lines)
    return len(lines) if positive == {True} and direction < 0 else 0


def _weights(lines: Sequence[Line], account: str, card: bool, evidence: LedgerEvidence | None) -> list[int]:
    """Returns how strongly each line speaks for the signs as written; negative if it speaks against them."""
    as_written = evidence.holders(lines) if evidence else [set()] * len(lines)
    opposite = evidence.holders([line.flipped() for line in lines]) if evidence else as_written
    weights = []
    for line, same, other in zip(lines, as_written, opposite, strict=True):
        side, words = 1 if line.amount > 0 else -1, hints(line.description)
        if account in same and account not in other:
            weights.append(_CERTAIN)
        elif "card_payment" in words and (card or not account):
            weights.append(_CERTAIN * side)
        elif "receipt" in words and "spending" not in words:
            weights.append(_LIKELY * side)
        elif account in other and account not in same:
            weights.append(-_LIKELY)
        elif evidence and (usual := evidence.usual_side(account, line)):
            weights.append(_LIKELY * side * usual)
        else:
            weights.append(-_USUAL * side if card or words == {"spending"} else 0)
    return weights


def _for_card(lines: Sequence[Line], weights: Sequence[int]) -> SignDecision | None:
    """Decides a card's sign, given that most of a card's lines are purchases. Returns None if it is unclear."""
    score, firm = sum(weights), abs(sum(weights)) >= _WORTH_KEEPING
    unsigned = all(line.amount > 0 for line in lines)
    if unsigned and min(weights) < 0 and (score > 0 or max(weights) >= _CERTAIN):  # money in and out, with no signs
        return None
    if score > 0 or (score > -_ENOUGH and 2 * sum(line.amount < 0 for line in lines) > len(lines) > 1):
        return SignDecision(AS_WRITTEN, "purchases are negative", firm)
    if score <= -_ENOUGH and (min(weights) < -_USUAL or any(line.amount < 0 for line in lines)):
        return SignDecision(FLIPPED, "purchases are positive", firm)
    return None


def _for_bank(lines: Sequence[Line], weights: Sequence[int], sides_unnamed: bool) -> SignDecision | None:
    """Decides a bank account's sign, or returns None. Money out is negative unless the lines clearly deny it."""
    score = sum(weights)
    against = sum(weight < 0 for weight in weights)
    if score <= -_WORTH_KEEPING and against >= _ENOUGH * sum(weight > 0 for weight in weights):
        one_sided = all(line.amount > 0 for line in lines)
        if one_sided and max(weights) > 0:  # money in and out, and no sign on either
            return None
        return SignDecision(FLIPPED, "known payments are positive", firm=True)
    if sides_unnamed:
        mostly_out = 3 * sum(line.amount < 0 for line in lines) >= 2 * len(lines) > _FEW_LINES * 2
        usual = score >= _ENOUGH or (mostly_out and score >= 0)
        return SignDecision(AS_WRITTEN, "the lines then go their usual way") if usual else None
    if any(line.amount < 0 for line in lines):
        return SignDecision(AS_WRITTEN, "money out is negative") if score > -_WORTH_KEEPING else None
    if score >= 0 and (len(lines) < _MANY_DEPOSITS or (score and not against)):
        return SignDecision(AS_WRITTEN, "all lines are money in")
    return None


def _question(file: StatementFile, lines: Sequence[Line], why: str) -> Ambiguous:
    choices = [
        Choice(AS_WRITTEN, "As written", preview(lines)),
        Choice(FLIPPED, "With the signs flipped", preview(map(Line.flipped, lines))),
    ]
    return ask(file.name, "sign", f"{why} Which reading has money out as negative?", choices)
