"""Looks up the answers about a ledger's files: those of its statements, and those in an editable YAML file."""

import os
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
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


@dataclass(frozen=True, slots=True)
class NewAnswers:
    """The answers that the user gave, or that a file proved, about one account's files of one layout."""

    layout: str
    account: str
    answers: Mapping[str, str]  # by topic
    numbers: Mapping[str, str] = field(default_factory=dict)  # accounts, by the bank's number for them
    overridden: Mapping[str, str] = field(default_factory=dict)  # the YAML file's values then, by topic or number


class _Content(msgspec.Struct, forbid_unknown_fields=True):
    ledger: str = ""
    numbers: dict[str, str] = {}
    layouts: dict[str, dict[str, dict[str, str]]] = {}


@lru_cache(maxsize=8)
def _yaml_data(content: bytes) -> object:
    import yaml

    return yaml.load(content, yaml.BaseLoader) or {}  # this loader keeps a number's leading zeros


@dataclass(frozen=True, slots=True)
class SavedAnswers:
    """The answers that are saved for a ledger. Only `save` writes."""

    home: Path
    ledger: str  # the main file's path, or empty where files are read without a ledger
    unsaved: tuple[NewAnswers, ...] = ()  # looked up as if they were saved

    @property
    def path(self) -> Path:
        name = f"{Path(self.ledger).stem}-{sha256(os.fsencode(self.ledger))[:8]}" if self.ledger else "no-ledger"
        return self.home / "statements" / f"{name}.yaml"

    def including(self, new: Sequence[NewAnswers]) -> "SavedAnswers":
        """Returns a copy that also knows the new answers, without saving them."""
        return replace(self, unsaved=(*(each for each in self.unsaved if each not in new), *new))

    def overriding(self, new: NewAnswers) -> NewAnswers:
        """Returns the answers with the file's values that they override. A later edit of such a value wins again."""
        content = self._load()
        written = content.layouts.get(new.layout, {}).get(new.account or _NO_ACCOUNT, {}) | content.numbers
        return replace(new, overridden={key: written[key] for key in (*new.answers, *new.numbers) if key in written})

    def answers(self, layout: str, account: str) -> dict[str, str]:
        return self._load(self.unsaved).layouts.get(layout, {}).get(account or _NO_ACCOUNT, {})

    def accounts_with(self, layout: str) -> list[str]:
        return [account for account in self._load(self.unsaved).layouts.get(layout, {}) if account != _NO_ACCOUNT]

    def numbers(self) -> dict[str, str]:
        return self._load(self.unsaved).numbers

    def save(self, new: Sequence[NewAnswers]) -> None:
        """Adds the new answers to the file, unless the file has them all."""
        new = [self.overriding(each) for each in new]
        if not new or self._load(new) == self._load():
            return
        import yaml
        from filelock import FileLock

        from ledger_agents.files.write import hidden_sibling, replace_file

        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(hidden_sibling(self.path, "lock")):
            content = self._load(new)
            content.ledger = self.ledger
            text = yaml.safe_dump(msgspec.to_builtins(content), allow_unicode=True, sort_keys=False, width=1000)
            replace_file(self.path, (_HEAD + text).encode())

    def _load(self, new: Sequence[NewAnswers] = ()) -> _Content:
        """Returns the file's content with the new answers added."""
        content = _read(self.path) if self.path.exists() else _Content()
        written = deepcopy(content)
        for each in new:
            account = each.account or _NO_ACCOUNT
            its = written.layouts.get(each.layout, {}).get(account, {})
            content.layouts.setdefault(each.layout, {}).setdefault(account, {}).update(
                _unedited(each.answers, its, each)
            )
            content.numbers.update(_unedited(each.numbers, written.numbers, each))
        return content


def _unedited(values: Mapping[str, str], written: Mapping[str, str], new: NewAnswers) -> dict[str, str]:
    """Returns those of the new answers' values for which the file has not been given another value since."""
    return {key: value for key, value in values.items() if written.get(key) in (None, new.overridden.get(key))}


def _read(path: Path) -> _Content:
    import yaml

    try:
        return msgspec.convert(_yaml_data(path.read_bytes()), _Content)
    except (OSError, yaml.YAMLError, msgspec.ValidationError) as error:
        raise Refusal("bad-memory", f"{path} cannot be read: {error}. Correct or delete it.") from None
