"""Lists the postings that a person can match with a line, and makes the proposal for their choice."""

import datetime as dt
from collections.abc import Sequence

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.errors import Conflict, Refusal
from ledger_agents.domain.proposal import Action, Candidate, Proposal
from ledger_agents.domain.statement import Line
from ledger_agents.history.combined_funds import Combined
from ledger_agents.history.likeness import likeness
from ledger_agents.matching.clear import clear_postings, total
from ledger_agents.matching.constants import (
    DAYS_PER_RANK_POINT,
    LISTED_DAYS_AFTER,
    LISTED_DAYS_BEFORE,
    MAX_LISTED_POSTINGS,
)
from ledger_agents.matching.uncleared import CandidateIds, UnclearedPosting, postings_between, uncleared_postings


def candidates(line: Line, books: Books) -> list[Candidate]:
    """Returns the uncleared postings that a person might pick for a line, best first."""
    books = Combined(books, [line.account]).books
    refs = postings_between(
        books, line.account, shifted(line.date, -LISTED_DAYS_BEFORE), shifted(line.date, LISTED_DAYS_AFTER)
    )
    postings = sorted(
        uncleared_postings(books, refs, line.account, line.currency), key=lambda posting: -_appeal(line, posting)
    )
    ids = CandidateIds(books)
    return [ids.candidate(posting, comparison(line, posting)) for posting in postings[:MAX_LISTED_POSTINGS]]


def _appeal(line: Line, posting: UnclearedPosting) -> float:
    """Scores a posting for the list by amount, name and date. Higher is better."""
    small, large = sorted((line.amount, posting.amount), key=abs)
    amount = 3.0 if small == large else float(small / large)
    return (
        amount + likeness(posting.text, line.description) - abs((line.date - posting.date).days) / DAYS_PER_RANK_POINT
    )


def comparison(line: Line, posting: UnclearedPosting) -> str:
    """Describes how a posting differs from a line, as in "The same amount, 2 days earlier"."""
    amount = "The same amount" if posting.amount == line.amount else f"{abs(line.amount - posting.amount):f} apart"
    return f"{amount}, {when(posting.date, line.date)}"


def when(date: dt.date, other: dt.date) -> str:
    """Describes `date` as seen from `other`, as in "2 days earlier"."""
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
    postings = sorted(
        (_picked_posting(name, lines[0], combined.books) for name in dict.fromkeys(candidate_ids)), key=lambda i: i.date
    )
    names = ", ".join(str(posting.entry) for posting in postings)
    bank, typed = total(lines), total(postings)
    changes = clear_postings(lines, postings)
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


def _picked_posting(name: str, line: Line, books: Books) -> UnclearedPosting:
    """Returns the uncleared posting with this candidate id, or refuses."""
    try:
        date = dt.date.fromisoformat(name.partition("-")[0])
    except ValueError:
        raise Refusal("unknown-candidate", f"{name!r} is not a candidate's id. List the candidates first.") from None
    ids = CandidateIds(books)
    for posting in uncleared_postings(
        books, postings_between(books, line.account, date, date), line.account, line.currency
    ):
        if ids.candidate(posting).id == name:
            return posting
    raise Conflict(
        "unknown-candidate",
        f"{line.account} has no uncleared posting {name}. It may have changed or cleared; list the candidates again.",
    )
