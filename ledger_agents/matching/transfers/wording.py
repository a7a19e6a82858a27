"""Weighs the mirrored wording of a transfer's two bank texts."""

from ledger_agents.history.own_accounts import ARRIVING, LEAVING, OwnAccounts
from ledger_agents.history.text import references, stem
from ledger_agents.matching.constants import (
    ALIKE_TEXT_FACTOR,
    MIN_REFERENCE_DIGITS,
    MIRRORED_TEXT_FACTOR,
    SHARED_REFERENCE_FACTOR,
)


def mirroring(own: OwnAccounts, sent: str, sender: str, received: str, receiver: str) -> float:
    """Returns how much likelier each of two texts is a transfer, given the other's wording."""
    if any(len(number) >= MIN_REFERENCE_DIGITS for number in references(sent) & references(received)):
        return SHARED_REFERENCE_FACTOR
    first, second = set(stem(sent).split()), set(stem(received).split())
    if not first & second:
        return 1.0
    subjects = own.subject(sent, sender, receiver), own.subject(received, receiver, sender)
    is_opposed = any(map(LEAVING.fullmatch, first - second)) and any(map(ARRIVING.fullmatch, second - first))
    if subjects[0] == subjects[1] and is_opposed:
        return MIRRORED_TEXT_FACTOR
    differing = max(len(subjects[0] - subjects[1]), len(subjects[1] - subjects[0]))
    return ALIKE_TEXT_FACTOR if differing <= 1 and len(subjects[0] & subjects[1]) > differing else 1.0
