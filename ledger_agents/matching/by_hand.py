"""A person picks the postings that some lines clear."""

import datetime as dt
from collections.abc import Sequence

from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import Conflict, Refusal
from ledger_agents.domain.proposal import Action, Candidate, Proposal
from ledger_agents.domain.statement import Line
from ledger_agents.history.combined_funds import Combined
from ledger_agents.history.likeness import likeness
from ledger_agents.matching.clear import settle, total
from ledger_agents.matching.uncleared import CandidateIds, UnclearedPosting, legs_between, shifted, uncleared

MAX_CANDIDATES = 30
DAYS_BACK, DAYS_AHEAD = 366, 31
DAYS_PER_POINT = 30  # a month's distance costs as much as the wrong name


def candidates(line: Line, books: Books) -> list[Candidate]:
    """The uncleared postings that a person might pick for a line, best first."""
    books = Combined(books, [line.account]).books
    legs = legs_between(books, line.account, shifted(line.date, -DAYS_BACK), shifted(line.date, DAYS_AHEAD))
    items = sorted(uncleared(books, legs, line.account, line.currency), key=lambda item: -_appeal(line, item))
    ids = CandidateIds(books)
    return [ids.candidate(item, comparison(line, item)) for item in items[:MAX_CANDIDATES]]


def _appeal(line: Line, item: UnclearedPosting) -> float:
    small, large = sorted((line.amount, item.amount), key=abs)
    amount = 3.0 if small == large else float(small / large)
    return amount + likeness(item.text, line.description) - abs((line.date - item.date).days) / DAYS_PER_POINT


def comparison(line: Line, item: UnclearedPosting) -> str:
    amount = "The same amount" if item.amount == line.amount else f"{abs(line.amount - item.amount):f} apart"
    return f"{amount}, {when(item.date, line.date)}"


def when(date: dt.date, other: dt.date) -> str:
    lag = (other - date).days
    if not lag:
        return "on the same day"
    return f"{abs(lag)} {'day' if abs(lag) == 1 else 'days'} {'earlier' if lag > 0 else 'later'}"


def match_by_hand(lines: Sequence[Line], candidate_ids: Sequence[str], books: Books) -> Proposal:
    """Clears the picked postings with the lines. Where the sums differ, the largest posting is amended."""
    if not lines or not candidate_ids:
        raise Refusal("nothing-to-match", "A match needs a bank line and an entry. Pick at least one of each.")
    if len({(line.account, line.currency) for line in lines}) > 1:
        raise Refusal("mixed-lines", "These lines are of several accounts or currencies. Match each by itself.")
    lines = sorted({line.key: line for line in lines}.values(), key=lambda line: (line.date, line.key))
    combined = Combined(books, [lines[0].account])
    items = sorted(
        (_item(name, lines[0], combined.books) for name in dict.fromkeys(candidate_ids)), key=lambda i: i.date
    )
    names = ", ".join(str(item.entry) for item in items)
    bank, typed = total(lines), total(items)
    changes = settle(lines, items)
    if changes is None:
        raise Refusal(
            "cannot-amend",
            f"The bank has {bank:f} and the books have {typed:f} in {names}. The entry cannot take up the difference: "
            "an amount would change sign, or it has a cost, or its other legs have cleared. "
            "Pick other entries, or edit this one in the ledger.",
        )
    reason = f"Matched by hand to {names}" + (f", amended from {typed:f} to {bank:f}" if bank != typed else "")
    action: Action = "match" if bank == typed else "amend"
    changes = tuple(map(combined.as_written, changes))
    return Proposal(min(line.key for line in lines), action, tuple(lines), changes, reason, confidence=1.0)


def _item(name: str, line: Line, books: Books) -> UnclearedPosting:
    try:
        date = dt.date.fromisoformat(name.partition("-")[0])
    except ValueError:
        raise Refusal("unknown-candidate", f"{name!r} is not a candidate's id. List the candidates first.") from None
    ids = CandidateIds(books)
    for item in uncleared(books, legs_between(books, line.account, date, date), line.account, line.currency):
        if ids.candidate(item).id == name:
            return item
    raise Conflict(
        "unknown-candidate",
        f"{line.account} has no uncleared posting {name}. It may have changed or cleared; list the candidates again.",
    )
