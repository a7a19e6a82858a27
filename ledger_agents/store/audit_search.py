"""Finds rows of the audit log by their text. The database narrows the rows down, and the terms decide."""

import re
from collections.abc import Iterator, Sequence

import msgspec
import sqlalchemy as sa

from ledger_agents.domain.search_terms import Term, has_all
from ledger_agents.store.audit import TABLE, Turn, matching, storable
from ledger_agents.store.database import Store

_TEXTS = ("given", "said", "detail", "actor", "run")
# SQLite knows the letter case of ASCII only, JSON escapes quotes, and LIKE has signs of its own.
_ANY_SIGN = re.compile(r"[^A-Za-z0-9.-]+")


def search(
    store: Store,
    terms: list[Term],
    *,
    ledgers: Sequence[str] | None = None,
    before: int | None = None,
    **exactly: str | None,
) -> Iterator[Turn]:
    """Yields the rows with all the terms, newest first, from below row `before`. `exactly` filters by column."""
    tests = [TABLE.c[name] == storable(value) for name, value in exactly.items() if value]
    for term in terms:
        patterns = {f"%{_ANY_SIGN.sub('%', needle)}%" for needle in term.needles}
        tests.append(sa.or_(*(TABLE.c[name].ilike(pattern) for name in _TEXTS for pattern in patterns)))
    if ledgers is not None:
        tests.append(TABLE.c.ledger.in_(ledgers))
    if before is not None:
        tests.append(TABLE.c.seq < before)
    return (turn for turn in matching(store, tests, newest_first=True) if not terms or has_all(terms, _text(turn)))


def _text(turn: Turn) -> str:
    detail = msgspec.json.encode(turn.detail).decode() if not turn.changed else str(turn.detail)
    return "\n".join([turn.given, turn.said, detail, turn.actor, turn.run])


def about(store: Store, ledger: str, proposals: Sequence[str]) -> Iterator[Turn]:
    """Yields the ledger's rows that name one of the proposals, and its undoing commits, oldest first."""
    named = [TABLE.c.detail.contains(storable(f'"{name}"'), autoescape=True) for name in proposals]
    undoes = (TABLE.c.kind == "commit") & TABLE.c.detail.contains('"undoes":"')
    return matching(store, [TABLE.c.ledger == ledger, sa.or_(undoes, *named)])


def of_kinds(store: Store, run: str, kinds: Sequence[str]) -> list[Turn]:
    """Returns the run's rows of these kinds, oldest first. The run "" has the rows that belong to no run."""
    return list(matching(store, [TABLE.c.run == storable(run), TABLE.c.kind.in_(kinds)]))


def row(store: Store, seq: int) -> Turn | None:
    return next(matching(store, [TABLE.c.seq == seq]), None)
