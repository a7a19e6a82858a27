"""Finds and reads a ledger's rules: the defaults, then its preset, then its own file."""

import os
import re
import reprlib
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Any, get_args

import yaml
from pydantic import ValidationError

from ledger_agents.bundled import bundled
from ledger_agents.domain.category_rule import CategoryRule
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.findings import VALIDITY
from ledger_agents.domain.record import sha256
from ledger_agents.domain.rules import ChartRule, Check, Rules, Thresholds
from ledger_agents.rules_file.yaml import Document, Key, bad_rules, read_yaml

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
MAX_FAULTS = 10


def parse_rules(path: str, text: str) -> Rules:
    document = read_yaml(path, text)
    value = {} if document.value is None else document.value
    if isinstance(value, dict):  # a section may be empty, as when its items are commented out
        value = {key: item for key, item in value.items() if item is not None or key not in _SECTIONS}
    faults = _blanks(value)
    try:
        rules = Rules.model_validate(value)
    except ValidationError as error:
        raise _refusal(document, {fault["loc"]: _explain(fault) for fault in error.errors()} | faults) from None
    if faults:
        raise _refusal(document, faults)
    return rules


def _blanks(value: Any) -> dict[Key, str]:
    """Keys whose value was left out, which would otherwise mean no limit."""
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


def _refusal(document: Document, faults: dict[Key, str]) -> Refusal:
    placed = sorted((document.line_of(key), message) for key, message in faults.items())[:MAX_FAULTS]
    return Refusal("bad-rules", "\n".join(bad_rules(document.path, *fault).message for fault in placed))


def _explain(fault: Any) -> str:
    names = [part for part in fault["loc"] if isinstance(part, str) and part != "[key]"]
    name = names[-1] if names else "the file"
    if fault["type"] == "extra_forbidden" or "[key]" in fault["loc"]:
        return _unknown(name, names[0] if names[1:] else "")
    if fault["type"] == "missing":
        return f"this rule has no {name}. Add it."
    remedy = _SHAPES.get(fault["type"]) or fault["msg"].removeprefix("Value error, ").replace("Input", "it", 1)
    shown = "empty" if fault["input"] is None else reprlib.repr(fault["input"])
    return f"{name} cannot be {shown}: {remedy}."


def _unknown(name: str, section: str) -> str:
    if section == "checks" and name in VALIDITY:
        return f"{name} is a check for validity, so its level cannot be set. Take the line out."
    known = _KEYS.get(section, ())
    close = get_close_matches(name.lower(), known, 1)
    advice = f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(known)}."
    return f"{reprlib.repr(name)} is not a known key{section and ' of ' + section}. {advice}"


def as_yaml(rules: Rules) -> str:
    """A rules file that says the same. Its preset is already worked in."""
    value = rules.model_dump(mode="json", exclude={"preset"}, exclude_none=True)
    value |= rules.model_dump(mode="json", include={"chart", "categorize"}, exclude_defaults=True)
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True)


def json_schema() -> dict[str, Any]:
    """For editors."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Rules.model_json_schema()}


NAME = "ledger-agents.yaml"
MAX_BYTES = 2_000_000
_NEAR_MISS = re.compile(r"\.?ledger[-_ .]?agents?(\.(ya?ml|ymal|yam|toml))+(\.txt)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class RulesFile:
    rules: Rules
    path: str
    hash: str | None  # of the bytes that were parsed; None if there is no file


def load_rules(main: str) -> RulesFile:
    path = _path(main)
    data = _read(path)
    if data is None:
        return RulesFile(defaults(), path, None)
    own = parse_rules(path, _text(path, data))
    base = _bundled(f"presets/{own.preset}").over(defaults()) if own.preset else defaults()
    return RulesFile(own.over(base), path, sha256(data))


def defaults() -> Rules:
    return _bundled("defaults")


def complete(rules: Rules) -> Rules:
    """Rules that were built in code get the default levels and thresholds."""
    base = defaults()
    whole = len(rules.checks) == len(base.checks) and len(rules.thresholds) == len(base.thresholds)
    return rules if whole else rules.over(base)


def add_category_rule(main: str, rule: CategoryRule) -> None:
    """Saves a rule ahead of the others, since the first match wins. Every other byte of the file stays."""
    from ledger_agents.rules_file import add_rule as rules_edit  # its file lock is slow to import

    path = _path(main)
    with rules_edit.editing(path):
        data = _read(path) or b""
        mark = rules_edit.BOM if data.startswith(rules_edit.BOM) else b""
        rules_edit.replace(path, mark + rules_edit.with_first_rule(path, _text(path, data), rule).encode())


@cache
def _bundled(name: str) -> Rules:
    path = bundled("rules") / f"{name}.yaml"
    return parse_rules(str(path), path.read_text(encoding="utf-8"))


def _path(main: str) -> str:
    """Beside the main file. If that is a symbolic link, the rules beside its target still count."""
    paths = [os.path.join(os.path.dirname(file), NAME) for file in (os.path.abspath(main), os.path.realpath(main))]
    found = next((path for path in paths if os.path.lexists(path)), None)
    for folder in {os.path.dirname(path) for path in paths}:
        _refuse_near_misses(folder)
    return found or paths[0]


def _refuse_near_misses(folder: str) -> None:
    try:
        names = os.listdir(folder)
    except OSError:  # loading the ledger will say what is wrong with its folder
        return
    for name in names:
        if name != NAME and _NEAR_MISS.fullmatch(name):
            remedy = f"Move its rules into {NAME}, and remove it" if NAME in names else f"Rename it to {NAME}"
            raise Refusal("bad-rules", f"{os.path.join(folder, name)} would be ignored because of its name. {remedy}.")


def _read(path: str) -> bytes | None:
    if not os.path.lexists(path):
        return None
    if not os.path.isfile(path):
        raise Refusal("bad-rules", f"{path} is not a file, or is a broken link. Mend it or remove it.")
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refusal("bad-rules", f"{path}: {error.strerror}. Check its permissions.") from None
    if len(data) > MAX_BYTES:
        raise Refusal("bad-rules", f"{path} is larger than {MAX_BYTES:,} bytes. Use patterns to shorten it.")
    return data


def _text(path: str, data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise bad_rules(path, data.count(b"\n", 0, error.start) + 1, "this is not UTF-8. Save it as UTF-8.") from None
