"""The base of the records that exist by the hundred thousand.

They are msgspec structs because they cross from the Beancount process to this one on every load. Small records
that also appear in a JSON document are plain dataclasses, which both msgspec and Pydantic understand. So are those
that are copied with changes, which mypy then checks. The rest are plain structs, because defining a dataclass adds
0.4 ms to every command's start.
"""

import hashlib
from typing import Any, Self

import msgspec


class Record(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    def replace(self, **changes: Any) -> Self:
        """Returns a copy with some fields changed."""
        return msgspec.structs.replace(self, **changes)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest(value: object) -> str:
    """Returns a hash of records and plain values that is the same in every process."""
    return sha256(msgspec.msgpack.encode(value, order="deterministic"))


def short_id(value: object) -> str:
    """Returns a digest that is short enough to type."""
    return digest(value)[:12]
