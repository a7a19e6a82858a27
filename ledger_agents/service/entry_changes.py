"""Describes an entry's postings in words, and what a proposal changes in a written entry."""

from collections.abc import Iterator, Mapping

from ledger_agents.domain.entries import Posting, Transaction, successors
from ledger_agents.domain.proposal import Change
from ledger_agents.ledger import render
from ledger_agents.ledger.style import Style

_STYLE = Style()


def terms_of(posting: Posting) -> str:
    """Returns the posting's cost and price as the ledger spells them, or "" if it has neither."""
    if not (posting.cost or posting.weight):
        return ""
    return "".join(render.units(posting, _STYLE).split(" ", 2)[2:])


def differences(change: Change) -> list[str]:
    """Returns what the change alters in a written transaction, apart from the bank's marks and corrections."""
    before, after = change.before, change.after
    if not isinstance(before, Transaction) or not isinstance(after, Transaction):
        return []
    found = [
        f"{name} {getattr(before, name) or 'none'} → {getattr(after, name) or 'none'}"
        for name in ("flag", "payee", "narration")
        if getattr(before, name) != getattr(after, name)
    ]
    found += _added_and_removed(_labels(before), _labels(after))
    meant, added = successors(before, after)
    for was, now in zip(before.postings, meant, strict=True):
        found += _of_posting(was, now) if now else [f"removes {was.account} {_amount(was)}"]
    return [*found, *(f"adds {posting.account} {_amount(posting)}" for posting in added)]


def _of_posting(was: Posting, now: Posting) -> Iterator[str]:
    if was.account != now.account:
        yield f"{was.account} → {now.account}"
    if _amount(was) != _amount(now) and not now.marks:  # a cleared amount is listed as the bank's correction
        yield f"{now.account} {_amount(was)} → {_amount(now)}"
    if now.elided and not was.elided:
        yield f"takes {_amount(was)} off {now.account}, for Beancount to work out"
    if was.marks == now.marks:
        yield from (f"{each} on {now.account}" for each in _added_and_removed(_meta(was), _meta(now)))


def _amount(posting: Posting) -> str:
    return f"{posting.number:f} {posting.currency} {terms_of(posting)}".strip()


def _meta(owner: Transaction | Posting) -> dict[str, str]:
    return {key: f"{key}: {value}" for key, value in owner.meta}


def _labels(entry: Transaction) -> dict[str, str]:
    labels = [*(f"#{tag}" for tag in entry.tags), *(f"^{link}" for link in entry.links)]
    return {label: label for label in labels} | _meta(entry)


def _added_and_removed(olds: Mapping[str, str], news: Mapping[str, str]) -> Iterator[str]:
    for key in {**olds, **news}:
        if key not in olds or key not in news:
            yield f"adds {news[key]}" if key in news else f"removes {olds[key]}"
        elif olds[key] != news[key]:
            yield f"{olds[key]} → {news[key]}"
