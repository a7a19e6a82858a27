"""Stored proposals get typed directives and structured lots, and `doubts` becomes `findings` in all records."""

import json
import re
from decimal import Decimal
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_Json = dict[str, Any]
# The fields that a directive's `values` held, in their order.
_FIELDS = {
    "balance": ("tolerance",),
    "pad": ("source",),
    "price": ("currency",),
    "commodity": ("currency",),
    "document": ("path",),
    "note": ("comment",),
    "event": ("name", "value"),
    "query": ("name", "query"),
}
_LOT = re.compile(r"([-+.\dE]+), ([^,]+)(?:, (\d{4}-\d\d-\d\d))?(?:, (.*))?", re.DOTALL)
_STRING = r'"(?:[^"\\]|\\.)*"'
_FIRST_LINE = re.compile(rf'^\d{{4}}[-/](?:[^";\n]|{_STRING})*', re.MULTILINE | re.DOTALL)


def upgrade() -> None:
    connection = op.get_bind()
    for name in ("proposals", "statements"):
        table = sa.table(name, *map(sa.column, ("ledger", "id", "body")))
        is_old = sa.or_(*(table.c.body.contains(word) for word in ('"doubts"', '"cost"', '"Directive"')))
        for ledger, key in connection.execute(sa.select(table.c.ledger, table.c.id).where(is_old)).all():
            is_this = sa.and_(table.c.ledger == ledger, table.c.id == key)
            body = connection.execute(sa.select(table.c.body).where(is_this)).scalar_one()
            connection.execute(table.update().where(is_this).values(body=upgraded(body)))


def upgraded(body: str) -> str:
    # Users' metadata is stored as lists of pairs, so every key of an object is the name of a field.
    return json.dumps(json.loads(body, object_hook=_record), ensure_ascii=False, separators=(",", ":"))


def _record(record: _Json) -> _Json:
    if "doubts" in record:
        record["findings"] = record.pop("doubts")
    if "cost" in record:
        record |= _cost_and_lot(record["cost"])
    for side in ("before", "after"):
        if isinstance(entry := record.get(side), dict) and entry.get("type") == "Directive":
            record[side] = _directive(entry, record.get("text", ""))
    return record


def _cost_and_lot(text: str) -> _Json:
    """Only the booked lot was stored. A cost that spells the lot out books the same."""
    found = _LOT.fullmatch(text)
    if not found:  # booking had failed
        return {"cost": {}}
    lot = {"per_unit": str(Decimal(found[1])), "currency": found[2], "date": found[3], "label": found[4]}
    return {"cost": lot, "lot": lot}


def _directive(old: _Json, text: str) -> _Json:
    """A booking method, tags and links were not stored, so they are read from the proposed text."""
    kind, values = old.pop("kind"), old.pop("values", [])
    new = old | {"type": kind.capitalize()} | dict(zip(_FIELDS.get(kind, ()), values, strict=False))
    first_line = found[0] if (found := _FIRST_LINE.search(text)) else ""
    if kind == "open":
        method = re.search(r'"(\w+)"', first_line)
        new |= {"currencies": values, "booking": method[1] if method else ""}
    elif kind == "custom":
        new |= {"name": values[0], "values": values[1:]}
    elif kind in ("note", "document"):
        labels = first_line.rpartition('"')[2]
        for field, sign in (("tags", "#"), ("links", r"\^")):
            new[field] = sorted(set(re.findall(rf"{sign}([\w/.-]+)", labels)))
    return new
