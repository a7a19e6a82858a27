"""Adds a `categorize` rule to the text of a rules file, as a splice, so that comments and layout survive."""

import codecs
import json
from collections.abc import Iterator
from contextlib import contextmanager

import yaml
from filelock import FileLock

from ledger_agents.domain.category_rule import CategoryRule
from ledger_agents.domain.errors import Refusal
from ledger_agents.files.write import hidden_sibling
from ledger_agents.rules_file.parse import parse_rules
from ledger_agents.rules_file.yaml import read_yaml

BOM = codecs.BOM_UTF8
LOCK_SECONDS = 10
_SECTION = "categorize"


@contextmanager
def editing(path: str) -> Iterator[None]:
    """Locks the rules file, so that two people who save a rule at once both keep theirs."""
    try:
        with FileLock(hidden_sibling(path, "lock"), timeout=LOCK_SECONDS):
            yield
    except OSError as error:
        reason = error.strerror or "another save is under way"
        raise Refusal("rules-not-saved", f"{path} was not changed: {reason}. Mend that, and save again.") from None


def with_first_rule(path: str, text: str, rule: CategoryRule) -> str:
    """Returns the text with the rule first under `categorize`, and refuses if anything else would read differently."""
    old = parse_rules(path, text)
    if old.categorize[:1] == (rule,):
        return text
    fields = rule.model_dump(mode="json", exclude_defaults=True, by_alias=True)
    edited = _spliced(path, text, [f"{key}: {_quoted(value)}" for key, value in fields.items()])
    try:
        right = parse_rules(path, edited) == old.model_copy(update={_SECTION: (rule, *old.categorize)})
    except Refusal:
        right = False
    if not right:
        raise Refusal("rules-not-saved", f"The layout of {path} is unusual. Add {json.dumps(fields)} to {_SECTION}.")
    return edited


def _quoted(value: object) -> str:
    style = '"' if isinstance(value, str) else None
    text = yaml.safe_dump([value], default_style=style, default_flow_style=True, allow_unicode=True, width=2**30)
    return text.strip()[1:-1]


def _spliced(path: str, text: str, fields: list[str]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    document = read_yaml(path, text)
    start = document.starts.get((_SECTION,))
    is_list = isinstance(start, yaml.SequenceStartEvent)
    if start and is_list and start.flow_style:
        at = start.end_mark.index
        return f"{text[:at]}{{{', '.join(fields)}}}, {text[at:]}"

    lines = (text if text.endswith("\n") or not text else text + newline).splitlines(keepends=True)
    if start is None:
        lines.append(f"{_SECTION}:{newline}")
    below = len(lines) if start is None else document.lines[_SECTION,]
    first_item = next(line for line in lines[below:] if line.lstrip().startswith("-")) if is_list else "  -"
    indent = first_item[: first_item.index("-")]
    lines.insert(below, f"{indent}- " + f"{newline}{indent}  ".join(fields) + newline)
    return "".join(lines)
