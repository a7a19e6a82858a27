"""Stores a run's document without the bank lines that were known before the run: it refers to those instead."""

from itertools import groupby

import msgspec
from sqlmodel import Session

from ledger_agents.domain.record import Record, short_id
from ledger_agents.store import pieces
from ledger_agents.store.pieces import Spans

_NULL = msgspec.Raw(b"null")


class _Stored(Record, frozen=True):
    document: dict[str, msgspec.Raw]  # its `lines` have null in the place of each known line
    known: tuple[tuple[str, Spans], ...] = ()  # those lines in their order, by series


class _Line(Record, frozen=True):
    account: str
    status: str


def stored(session: Session, ledger: str, document: str) -> str:
    """Stores the document's known lines, and returns the rest with references to them."""
    fields = msgspec.json.decode(document, type=dict[str, msgspec.Raw])
    lines, decode = _lines(fields), msgspec.json.Decoder(_Line).decode
    accounts = {at: line.account for at, line in enumerate(map(decode, lines)) if line.status == "known"}
    known = []
    for account, places in groupby(accounts, key=accounts.get):
        series = short_id(["runs", ledger, account])
        known.append((series, pieces.put(session, series, [bytes(lines[at]) for at in places])))
    if known:
        fields["lines"] = _array([_NULL if at in accounts else line for at, line in enumerate(lines)])
    return msgspec.json.encode(_Stored(fields, tuple(known))).decode()


def whole(session: Session, body: str) -> str:
    """Returns the document that `stored` was given."""
    kept = msgspec.json.decode(body, type=_Stored)
    fields = kept.document
    if kept.known:
        known = (msgspec.Raw(line) for series, spans in kept.known for line in pieces.get(session, series, spans))
        fields["lines"] = _array([next(known) if line == _NULL else line for line in _lines(fields)])
    return msgspec.json.encode(fields).decode()


def _lines(fields: dict[str, msgspec.Raw]) -> list[msgspec.Raw]:
    return msgspec.json.decode(fields.get("lines", b"[]"), type=list[msgspec.Raw])


def _array(items: list[msgspec.Raw]) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(items))
