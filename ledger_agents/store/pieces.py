"""Stores each piece of overlapping lists once, such as the lines of a rolling download.

A series numbers its pieces in the order in which they first came, and a list is stored as spans of those numbers:

    Monday's download     a b c d      adds a b c d     [(0, 4)]
    Tuesday's             b c d e      adds e           [(1, 4)]
    Wednesday's           c D e f      adds D f         [(2, 1), (5, 1), (4, 1), (6, 1)]

A number never gets another piece. The pieces that came together share a compressed row.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import msgspec
import sqlalchemy as sa
from sqlmodel import Field, Session, SQLModel

from ledger_agents.domain.errors import Conflict
from ledger_agents.store.packed import pack, unpack

Spans = Sequence[tuple[int, int]]
"""Each span is its first number and its length."""

_PIECES_IN_A_ROW = 500
_LOOK_BACK = 3  # times the list's length. A piece from before that is stored again, so that storing never gets slower
_LEAST_LOOK_BACK = 100
_DECODER = msgspec.msgpack.Decoder(list[bytes | None])


class PiecesRow(SQLModel, table=True):
    __tablename__ = "pieces"

    series: str = Field(primary_key=True)
    stop: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})  # the number after its last piece
    start: int
    data: bytes  # a MessagePack list, with nil for each piece that was erased


_TABLE = SQLModel.metadata.tables["pieces"]
_OF_SERIES = _TABLE.c.series == sa.bindparam("name")
_END = sa.select(sa.func.max(_TABLE.c.stop)).where(_OF_SERIES)
_BETWEEN = sa.select(_TABLE.c.start, _TABLE.c.data).where(
    _OF_SERIES, _TABLE.c.stop > sa.bindparam("first"), _TABLE.c.start <= sa.bindparam("last")
)


def put(session: Session, series: str, pieces: Sequence[bytes]) -> Spans:
    """Stores the pieces that the series lacks, and returns the spans that stand for the whole list."""
    end, recent = _end(session, series), max(_LOOK_BACK * len(pieces), _LEAST_LOOK_BACK)
    numbers = {piece: number for number, piece in _between(session, series, end - recent, end).items()} if end else {}
    new = [piece for piece in dict.fromkeys(pieces) if piece not in numbers]
    numbers |= {piece: number for number, piece in enumerate(new, end)}
    for offset in range(0, len(new), _PIECES_IN_A_ROW):
        its, start = new[offset : offset + _PIECES_IN_A_ROW], end + offset
        row = {"series": series, "start": start, "stop": start + len(its), "data": _encoded(its)}
        session.connection().execute(_TABLE.insert(), row)
    return _spans_of(numbers[piece] for piece in pieces)


def get(session: Session, series: str, spans: Spans) -> list[bytes]:
    """Returns the list that `put` was given."""
    found = by_number(session, series, [spans])
    return [found[number] for number in numbers_of(spans)]


def by_number(session: Session, series: str, lists: Iterable[Spans]) -> dict[int, bytes]:
    """Returns the pieces of several lists, each piece once."""
    wanted = _numbers_in(lists)
    found = _between(session, series, min(wanted), max(wanted)) if wanted else {}
    if not wanted <= found.keys():  # readers take no lock
        raise Conflict("changed", "A statement was withdrawn while it was being read. Try again.")
    return {number: found[number] for number in wanted}


def keep_only(session: Session, series: str, lists: Iterable[Spans]) -> None:
    """Erases every piece of the series that is in none of the lists."""
    wanted, connection = _numbers_in(lists), session.connection()
    for start, data in connection.execute(_BETWEEN, {"name": series, "first": 0, "last": _end(session, series)}).all():
        pieces = _DECODER.decode(unpack(data))
        kept = [piece if number in wanted else None for number, piece in enumerate(pieces, start)]
        if kept != pieces:
            update = _TABLE.update().where(_TABLE.c.series == series, _TABLE.c.stop == start + len(pieces))
            connection.execute(update.values(data=_encoded(kept)))


def numbers_of(spans: Spans) -> list[int]:
    return [*chain.from_iterable(range(first, first + length) for first, length in spans)]


def _numbers_in(lists: Iterable[Spans]) -> set[int]:
    return set().union(*map(numbers_of, lists))


def _spans_of(numbers: Iterable[int]) -> Spans:
    spans: list[tuple[int, int]] = []
    for number in numbers:
        first, length = spans.pop() if spans and sum(spans[-1]) == number else (number, 0)
        spans.append((first, length + 1))
    return spans


def _end(session: Session, series: str) -> int:
    return session.connection().execute(_END, {"name": series}).scalar() or 0


def _between(session: Session, series: str, first: int, last: int) -> dict[int, bytes]:
    """Returns the pieces of the rows that hold the numbers from `first` to `last`."""
    rows = session.connection().execute(_BETWEEN, {"name": series, "first": first, "last": last})
    numbered = (each for start, data in rows for each in enumerate(_DECODER.decode(unpack(data)), start))
    return {number: piece for number, piece in numbered if piece is not None}


def _encoded(pieces: Sequence[bytes | None]) -> bytes:
    return pack(msgspec.msgpack.encode(pieces))
