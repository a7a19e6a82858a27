"""What has been learnt about a ledger's statements, in a YAML file that the user may edit."""

import os
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path

import msgspec

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.record import sha256

_HEAD = """\
# What ledger-agents remembers about statements. Edit or delete anything; comments are not kept.
# numbers: a bank's account number, and its account.
# layouts: a file's columns, then an account, then answers named as on the command line.
"""
_NO_ACCOUNT = "no account"


class _Remembered(msgspec.Struct, forbid_unknown_fields=True):
    ledger: str = ""
    numbers: dict[str, str] = {}
    layouts: dict[str, dict[str, dict[str, str]]] = {}


@lru_cache(maxsize=8)
def _parsed(content: bytes) -> object:
    import yaml

    return yaml.load(content, yaml.BaseLoader) or {}  # it keeps every value as text, and a number's leading zeros


class SavedAnswers:
    """`ledger` is the main file's path, or empty where files are read without one."""

    def __init__(self, home: Path, ledger: str) -> None:
        name = f"{Path(ledger).stem}-{sha256(os.fsencode(ledger))[:8]}" if ledger else "no-ledger"
        self.path = home / "statements" / f"{name}.yaml"
        self._ledger = ledger

    def answers(self, layout: str, account: str) -> dict[str, str]:
        return self._load().layouts.get(layout, {}).get(account or _NO_ACCOUNT, {})

    def accounts_with(self, layout: str) -> list[str]:
        return [account for account in self._load().layouts.get(layout, {}) if account != _NO_ACCOUNT]

    def numbers(self) -> dict[str, str]:
        return self._load().numbers

    def keep_answers(self, layout: str, account: str, answers: Mapping[str, str]) -> None:
        key = account or _NO_ACCOUNT
        kept = self._load().layouts.get(layout, {}).get(key)
        if kept is None or not answers.items() <= kept.items():
            self._change(lambda known: known.layouts.setdefault(layout, {}).setdefault(key, {}).update(answers))

    def keep_numbers(self, numbers: Mapping[str, str]) -> None:
        if not numbers.items() <= self.numbers().items():
            self._change(lambda known: known.numbers.update(numbers))

    def _load(self) -> _Remembered:
        if not self.path.exists():
            return _Remembered()
        import yaml

        try:
            return msgspec.convert(_parsed(self.path.read_bytes()), _Remembered)
        except (OSError, yaml.YAMLError, msgspec.ValidationError) as fault:
            raise Refusal("bad-memory", f"{self.path} cannot be read: {fault}. Correct or delete it.") from None

    def _change(self, change: Callable[[_Remembered], None]) -> None:
        import yaml
        from filelock import FileLock

        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.path.with_name(f".{self.path.name}.lock")):
            known = self._load()
            known.ledger = self._ledger
            change(known)
            text = yaml.safe_dump(msgspec.to_builtins(known), allow_unicode=True, sort_keys=False, width=1000)
            draft = self.path.with_name(f".{self.path.name}.new")
            draft.write_text(_HEAD + text, encoding="utf-8")
            draft.replace(self.path)
