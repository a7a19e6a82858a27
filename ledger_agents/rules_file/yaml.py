"""YAML read as mappings, lists and text, with the place of each value.

No scalar is given a type here, so an amount never becomes a float and `off` never becomes False.
"""

from collections.abc import Iterator
from typing import Any

import yaml
from msgspec import Struct

from ledger_agents.domain.errors import Refusal

Key = tuple[str | int, ...]
"""The way from the top of a document to a value."""

MAX_DEPTH = 12
MAX_VALUES = 200_000  # with aliases written out
_NULLS = ("", "~", "null", "Null", "NULL")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class YamlDocument(Struct):
    path: str
    value: Any = None
    starts: dict[Key, Any] = {}  # the event that starts each value
    lines: dict[Key, int] = {}  # of each key or list item, from 1

    def line_of(self, key: Key) -> int:
        """Returns the line of a value, or of the nearest list or mapping that holds it."""
        return next((self.lines[key[:size]] for size in range(len(key), 0, -1) if key[:size] in self.lines), 1)


def bad_rules(path: str, line: int, message: str) -> Refusal:
    return Refusal("bad-rules", f"{path}, line {line}: {message}")


def read_yaml(path: str, text: str) -> YamlDocument:
    try:
        return _YamlReader(path, text).read()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        remedy = "Indent with spaces, and put quotes around a value that starts with * or holds ': '."
        raise bad_rules(path, line, f"this is not YAML ({error.problem}). {remedy}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise bad_rules(path, line, "there is a control character. Take it out.") from None


class _YamlReader:
    def __init__(self, path: str, text: str) -> None:
        self.document = YamlDocument(path)
        self.events: Iterator[Any] = yaml.parse(text, _LOADER)
        self.anchors: dict[str, tuple[Any, int]] = {}  # each with its number of values
        self.values = 0

    def read(self) -> YamlDocument:
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                if self.document.value is not None and getattr(event, "value", None) != "":
                    raise self._refusal(event, "a second document starts here. Take out the --- above it.")
                self.document.value = self.document.value or self._value(event, ())
        return self.document

    def _refusal(self, event: Any, message: str) -> Refusal:
        return bad_rules(self.document.path, event.start_mark.line + 1, message)

    def _value(self, event: Any, key: Key) -> Any:
        if len(key) > MAX_DEPTH or self.values > MAX_VALUES:
            raise self._refusal(event, f"keep the rules within {MAX_DEPTH} levels and {MAX_VALUES:,} values.")
        self.document.starts[key] = event
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if event.tag:
            raise self._refusal(event, f"the tag {event.tag} is not understood. Put quotes around the value.")
        before = self.values
        self.values += 1
        if isinstance(event, yaml.ScalarEvent):
            value: Any = None if not event.style and event.value in _NULLS else event.value
        else:
            value = self._list(key) if isinstance(event, yaml.SequenceStartEvent) else self._mapping(key)
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before
        return value

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            raise self._refusal(event, f'put quotes around a pattern that starts with a star: "*{event.anchor}".')
        value, size = self.anchors[event.anchor]
        self.values += size
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def _list(self, key: Key) -> list[Any]:
        items = []
        for index, event in enumerate(self._children()):
            self.document.lines[(*key, index)] = event.start_mark.line + 1
            items.append(self._value(event, (*key, index)))
        return items

    def _mapping(self, key: Key) -> dict[str, Any]:
        items: dict[str, Any] = {}
        for event in self._children():
            line = event.start_mark.line + 1
            if not isinstance(event, yaml.ScalarEvent):
                raise self._refusal(event, "a key must be a plain word. Write it as `key: value`.")
            inner = (*key, event.value)
            if event.value in items:
                first = self.document.lines[inner]
                raise self._refusal(event, f"{event.value} is already set on line {first}. Join the two, or drop one.")
            self.document.lines[inner] = line
            items[event.value] = self._value(next(self.events), inner)
        return items
