"""Finds and reads a ledger's rules: the defaults, then its preset, then its own file."""

import os
import re
from functools import cache
from typing import Any

import yaml
from msgspec import Struct

from ledger_agents.bundled import bundled
from ledger_agents.domain.category_rule import CategoryRule
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.record import sha256
from ledger_agents.domain.rules import Rules
from ledger_agents.files.held import retried
from ledger_agents.rules_file.parse import parse_rules
from ledger_agents.rules_file.yaml import bad_rules


def as_yaml(rules: Rules) -> str:
    """Returns the text of a rules file that gives these rules, with the preset worked in."""
    value = rules.model_dump(mode="json", exclude={"preset"}, exclude_none=True)
    value |= rules.model_dump(mode="json", include={"chart", "categorize"}, exclude_defaults=True)
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True)


def json_schema() -> dict[str, Any]:
    """Returns the JSON schema of a rules file, for editors."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Rules.model_json_schema()}


NAME = "ledger-agents.yaml"
MAX_BYTES = 2_000_000
_NEAR_MISS = re.compile(r"\.?ledger[-_ .]?agents?(\.(ya?ml|ymal|yam|toml))+(\.txt)?", re.IGNORECASE)


class RulesFile(Struct, frozen=True):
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
    """Returns the rules with every default level and threshold, which rules that were built in code may lack."""
    base = defaults()
    whole = len(rules.checks) == len(base.checks) and len(rules.thresholds) == len(base.thresholds)
    return rules if whole else rules.over(base)


def add_category_rule(main: str, rule: CategoryRule) -> None:
    """Saves a rule ahead of the others, since the first match wins. Every other byte of the file stays."""
    from ledger_agents.files.write import replace_file
    from ledger_agents.rules_file import add_rule  # its file lock is slow to import

    path = _path(main)
    with add_rule.editing(path):
        data = _read(path) or b""
        mark = add_rule.BOM if data.startswith(add_rule.BOM) else b""
        replace_file(path, mark + add_rule.with_first_rule(path, _text(path, data), rule).encode())


@cache
def _bundled(name: str) -> Rules:
    path = bundled("rules") / f"{name}.yaml"
    return parse_rules(str(path), path.read_text(encoding="utf-8"))


def _path(main: str) -> str:
    """Returns the rules file's path: beside the main file, or else beside the target of that symbolic link."""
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
        with retried(lambda: open(path, "rb")) as file:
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
