"""Puts the entries that a person typed in place of a proposal's. What a bank has shown must stay as it is."""

from collections.abc import Callable, Hashable, Sequence

from ledger_agents.domain.entries import Mark, Posting, Transaction, as_known
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.plural import counted
from ledger_agents.domain.proposal import Change, Part, Proposal
from ledger_agents.ledger.entry_text import has_own_spelling, respelt


def with_text(proposal: Proposal, typed: Sequence[Change]) -> Proposal:
    """Returns the proposal with its transactions replaced by the typed ones, in order."""
    olds = [change for change in proposal.changes if isinstance(change.after, Transaction)]
    if other := next((change.entry for change in typed if not isinstance(change.entry, Transaction)), None):
        raise Refusal("bad-edit", f"`{other}` is no transaction. Take it out, and propose it as text of its own.")
    if len(typed) != len(olds):
        wanted = counted(len(olds), "transaction")
        raise Refusal("bad-edit", f"The proposal has {wanted}, and the text has {len(typed)}. Keep their number.")
    made = {id(old): _replaced(old, new) for old, new in zip(olds, typed, strict=True)}
    parts = {part for old in olds for part in _typed_parts(old, made[id(old)])}
    return proposal.replace(
        changes=tuple(made.get(id(change), change) for change in proposal.changes),
        needs_account=proposal.needs_account and "accounts" not in parts,
        edited_parts=tuple(sorted({*proposal.edited_parts, *parts})),
    )


def _replaced(old: Change, typed: Change) -> Change:
    was, now = old.after, typed.after
    assert isinstance(was, Transaction) and isinstance(now, Transaction)
    unchanged = set(map(_figures, was.postings))
    postings = [each if _figures(each) in unchanged else as_known(each) for each in _with_marks(was, now)]
    keeps_spelling = has_own_spelling(typed.text)
    if isinstance(old.before, Transaction):
        if now.date != was.date or keeps_spelling:
            raise Refusal(
                "not-editable",
                f"{old.before} is in the ledger already. Its date, comments, flags on postings and metadata without "
                "quotes can only be changed there.",
            )
        entry = now.replace(postings=_in_written_rows(old.before, postings), file=was.file, line=was.line)
        return old.replace(after=entry)
    # An entry that the product makes has the bank's posting first.
    ordered = sorted(postings, key=lambda posting: not (posting.marks and posting.marks == was.postings[0].marks))
    if not keeps_spelling:
        return Change(None, now.replace(postings=tuple(ordered)))
    if ordered != postings:
        raise Refusal("bad-edit", f"Keep the bank's posting, on {was.postings[0].account}, as the first.")
    return respelt(typed, now.replace(postings=tuple(postings)))


def _with_marks(was: Transaction, now: Transaction) -> list[Posting]:
    """Returns the typed postings, with the marks of the cleared postings that they repeat."""
    if any(mark != Mark() for posting in now.postings for mark in posting.marks):
        raise Refusal("bad-edit", "A posting's `date`, `source_desc` and bank id are the bank's. Take them out.")
    postings = [posting.replace(marks=()) for posting in now.postings]
    for cleared in (posting for posting in was.postings if posting.marks):
        place = next((i for i, p in enumerate(postings) if not p.marks and _figures(p) == _figures(cleared)), None)
        if place is None:
            shown = f"{cleared.number:f} {cleared.currency} on {cleared.account}"
            raise Refusal("bad-edit", f"The bank shows {shown}. Keep that posting, and change the others.")
        postings[place] = postings[place].replace(marks=cleared.marks)
    return postings


def _figures(posting: Posting) -> Hashable:
    return posting.account, posting.number, posting.currency


def _in_written_rows(written: Transaction, postings: Sequence[Posting]) -> tuple[Posting, ...]:
    """Gives each posting the row of the written posting that it continues, so that the row's comment stays."""
    likenesses: list[Callable[[Posting, Posting], bool]] = [
        lambda was, now: (_figures(was), was.lot, was.price) == (_figures(now), now.lot, now.price),
        lambda was, now: not was.cost and not now.cost and was.account == now.account,
        lambda was, now: not was.cost and not now.cost and not was.marks and not now.marks,
    ]
    left, placed = sorted(postings, key=lambda posting: not posting.marks), {}
    for is_like in likenesses:
        for index, was in enumerate(written.postings):
            if index not in placed and (now := next((each for each in left if is_like(was, each)), None)):
                left.remove(now)
                placed[index] = now.replace(row=was.row, elided=was.elided, cost=was.cost)
    return *(placed[index] for index in sorted(placed)), *(posting.replace(row=0) for posting in left)


def _typed_parts(old: Change, new: Change) -> set[Part]:
    """Returns the parts that the person changed, which the reviewer checks for slips."""
    was, now = old.after, new.after
    assert isinstance(was, Transaction) and isinstance(now, Transaction)
    others = [posting for posting in now.postings if not posting.marks]
    figures = [{(_figures(p), p.weight) for p in entry.postings} for entry in (was, now)]
    is_converted = any(p.weight or p.currency != now.postings[0].currency for p in now.postings)
    changed: dict[Part, bool] = {
        "words": was.payee != now.payee,
        "date": was.date != now.date,
        "accounts": {p.account for p in was.postings} != {p.account for p in now.postings},
        "shares": figures[0] != figures[1] and (len(others) > 1 or is_converted),
        # The bank's amount bounds postings that all go one way in its currency.
        "amounts": figures[0] != figures[1] and (len({p.number > 0 for p in others}) > 1 or is_converted),
    }
    return {part for part, differs in changed.items() if differs}
