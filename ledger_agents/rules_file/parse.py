"""Turns the text of a rules file into rules, and refuses it with a line and a remedy for each error."""

import reprlib
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import ValidationError

from ledger_agents.domain.category_rule import CategoryRule
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.findings import VALIDITY
from ledger_agents.domain.rules import ChartRule, Check, Rules, Thresholds
from ledger_agents.rules_file.yaml import Key, YamlDocument, bad_rules, read_yaml

_KEYS: dict[str | int, tuple[str, ...]] = {
    "": tuple(Rules.model_fields),
    "chart": tuple(ChartRule.model_fields),
    "categorize": tuple(field.alias or name for name, field in CategoryRule.model_fields.items()),
    "checks": get_args(Check),
    "thresholds": tuple(Thresholds.__annotations__),
}
_SECTIONS = ("chart", "categorize", "checks", "thresholds", "placeholder_accounts")
_SHAPES = {
    "tuple_type": "write a list, with `- ` before each item",
    "dict_type": "write `key: value` lines",
    "model_type": "write `key: value` lines",
}
MAX_PROBLEMS = 10


def parse_rules(path: str, text: str) -> Rules:
    document = read_yaml(path, text)
    value = {} if document.value is None else document.value
    if isinstance(value, dict):  # a section may be empty, as when its items are commented out
        value = {key: item for key, item in value.items() if item is not None or key not in _SECTIONS}
    problems = _blanks(value)
    try:
        rules = Rules.model_validate(value)
    except ValidationError as error:
        raise _refusal(document, {problem["loc"]: _explain(problem) for problem in error.errors()} | problems) from None
    if problems:
        raise _refusal(document, problems)
    return rules


def _blanks(value: Any) -> dict[Key, str]:
    """Returns an error for each key without a value, which would otherwise mean no limit."""
    if not isinstance(value, dict):
        return {}
    tables: dict[Key, Any] = {(): value}
    for section in ("chart", "categorize"):
        if isinstance(rules := value.get(section), list):
            tables |= {(section, index): rule for index, rule in enumerate(rules) if isinstance(rule, dict)}
    return {
        (*place, key): f"{key} has no value. Give it one, or take the line out."
        for place, table in tables.items()
        for key, item in table.items()
        if item is None
    }


def _refusal(document: YamlDocument, problems: dict[Key, str]) -> Refusal:
    placed = sorted((document.line_of(key), message) for key, message in problems.items())[:MAX_PROBLEMS]
    return Refusal("bad-rules", "\n".join(bad_rules(document.path, *problem).message for problem in placed))


def _explain(problem: Any) -> str:
    names = [part for part in problem["loc"] if isinstance(part, str) and part != "[key]"]
    name = names[-1] if names else "the file"
    if problem["type"] == "extra_forbidden" or "[key]" in problem["loc"]:
        return _unknown(name, names[0] if names[1:] else "")
    if problem["type"] == "missing":
        return f"this rule has no {name}. Add it."
    remedy = _SHAPES.get(problem["type"]) or problem["msg"].removeprefix("Value error, ").replace("Input", "it", 1)
    shown = "empty" if problem["input"] is None else reprlib.repr(problem["input"])
    return f"{name} cannot be {shown}: {remedy}."


def _unknown(name: str, section: str) -> str:
    if section == "checks" and name in VALIDITY:
        return f"{name} is a check for validity, so its level cannot be set. Take the line out."
    known = _KEYS.get(section, ())
    close = get_close_matches(name.lower(), known, 1)
    advice = f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(known)}."
    return f"{reprlib.repr(name)} is not a known key{section and ' of ' + section}. {advice}"
