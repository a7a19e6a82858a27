"""Keeps what the user's own importer put in a line's entry: postings, wording, tags, links, metadata and prices."""

from ledger_agents.categories.choice import AccountChoice
from ledger_agents.domain.entries import Meta, Posting, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Proposal, Suggestion
from ledger_agents.domain.statement import Line

_DUPLICATE = Finding(
    "duplicate",
    "hold",
    "Your importer takes this line for one that the ledger has, but no entry was matched with it.",
    "Match it with that entry or reject it. Approve it if it is new.",
)


def whole_choice(line: Line, learnt: AccountChoice, confidence: float) -> AccountChoice | None:
    """Returns the importer's postings as the choice, where they say more than one account's name.

    They are not mended. If they do not balance or name a closed account, the reviewer says so.
    """
    if not line.imported or not line.imported.is_whole:
        return None
    if line.imported.problem:
        return AccountChoice([Suggestion("", 0.0, line.imported.problem)], ())
    own, *others = line.imported.entry.postings
    if not others or own.number != line.amount:
        return None
    largest = max(others, key=lambda posting: abs((posting.weight or posting).number))
    return learnt.overruled(Suggestion(largest.account, confidence, "Your importer made this entry"), tuple(others))


def with_details(proposal: Proposal, choice: AccountChoice) -> Proposal:
    """Returns the proposal with the rest of the importer's entry. A rule's or a person's wording comes first."""
    imported, entry = proposal.lines[0].imported, proposal.new_entry
    if not imported or not entry:
        return proposal
    given = imported.entry
    # An importer that only copies the bank's text has no wording of its own.
    if given.payee or given.postings[1:] or given.narration != proposal.lines[0].description:
        payee = given.payee if choice.payee is None else choice.payee
        entry = entry.replace(payee=payee, narration=given.narration if choice.narration is None else choice.narration)
    entry = entry.replace(
        flag=given.flag,
        postings=_postings(entry, given),
        tags=tuple(sorted({*entry.tags, *given.tags})),
        links=tuple(sorted({*entry.links, *given.links})),
        meta=_joined(entry.meta, given.meta),
        unquoted=(*(key for key in entry.unquoted if key not in dict(given.meta)), *given.unquoted),
    )
    return proposal.with_entry(entry).replace(
        sure=proposal.sure and given.flag == "*" and not imported.is_duplicate,
        suggestions=() if imported.problem else proposal.suggestions,
        findings=(*proposal.findings, *[_DUPLICATE] * imported.is_duplicate),
    )


def _postings(entry: Transaction, given: Transaction) -> tuple[Posting, ...]:
    """Returns the entry's postings with the importer's metadata, and its price on the bank's posting."""
    own, *others = entry.postings
    if tuple(others) == given.postings[1:]:
        own = own.replace(price=given.postings[0].price, weight=given.postings[0].weight)
    meta = {posting.account: posting.meta for posting in given.postings[1:]}
    others = [p if p in given.postings else p.replace(meta=_joined(p.meta, meta.get(p.account, ()))) for p in others]
    return own.replace(meta=_joined(own.meta, given.postings[0].meta)), *others


def _joined(first: Meta, second: Meta) -> Meta:
    return tuple((dict(first) | dict(second)).items())
