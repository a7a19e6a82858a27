"""What `read` and `reconcile` share: statement arguments, the options that override a reading, and the prompt."""

import glob
import os.path
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from ledger_agents.cli.common import plain, warn
from ledger_agents.domain.errors import Ambiguous, Question, Refusal

if TYPE_CHECKING:
    from ledger_agents.domain.statement import Source

Result = TypeVar("Result")

_ACCOUNT = re.compile(r"[^\s:=/\\]{2,}(:[^\s:=/\\]+)+")
_HIDDEN = re.compile(r"(?i)(^|/)(\.|thumbs\.db$|desktop\.ini$)")


def _override(name: str, metavar: str, help: str) -> Any:
    return typer.Option(f"--{name}", metavar=metavar, help=help, rich_help_panel="How to read the file")


Dates = Annotated[str | None, _override("dates", "ORDER", "day-first, month-first or year-first.")]
Sign = Annotated[str | None, _override("sign", "SIGN", "as-written, or flipped where money out is shown as positive.")]
DecimalMark = Annotated[str | None, _override("decimal", "MARK", "The decimal mark: point or comma.")]
Currency = Annotated[str | None, _override("currency", "CODE", "The currency of the amounts.")]
Columns = Annotated[
    str | None, _override("columns", "ROLES", "Roles by column name or number, such as 'date=Posted,amount=4'.")
]
Encoding = Annotated[str | None, _override("encoding", "NAME", "The text encoding, such as cp1250.")]
Account = Annotated[
    str | None, _override("account", "ACCOUNTS", "For a file of several accounts: NUMBER=ACCOUNT,NUMBER=skip.")
]
Importers = Annotated[Path | None, _override("importers", "FILE", "A Python file of your own beangulp importers.")]


def answers_from(**options: str | None) -> dict[str, str]:
    """Returns the options that were given, by the topic of the question that each answers."""
    return {topic: value for topic, value in options.items() if value is not None}


def sources_from(arguments: list[str], answers: dict[str, str]) -> "list[Source]":
    """Reads each `[ACCOUNT=]FILE`."""
    from ledger_agents.domain.statement import Source
    from ledger_agents.service.inputs import check_one_accounts

    pairs = [_split(argument) for argument in arguments]
    remedy = "Give the option once with those files alone, as ACCOUNT=FILE. The answer is remembered."
    check_one_accounts(answers, [account for account, _ in pairs], remedy)
    return [Source(_label(name), _content(name), account, answers) for account, name in pairs]


def sources_with_folders(arguments: list[str], answers: dict[str, str]) -> "list[Source]":
    """Reads each `[ACCOUNT=]FILE`, and the files below each `[ACCOUNT=]FOLDER`."""
    arguments = [each for argument in arguments for each in _matching(argument)]
    listed = _with_folders_listed(arguments)
    pairs = zip(listed, sources_from(listed, answers), strict=True)
    return [source.replace(in_folder=argument not in arguments) for argument, source in pairs]


def _matching(argument: str) -> list[str]:
    """Returns an argument for each file that a wildcard matches. No shell expands ACCOUNT=*.csv, and cmd nothing."""
    account, name = _split(argument)
    paths = [] if _exists(name) else sorted(glob.glob(os.path.expanduser(name), recursive=True))
    return [f"{account}={path}" if account else path for path in paths] or [argument]


def _with_folders_listed(arguments: list[str]) -> list[str]:
    """Returns the `[ACCOUNT=]FILE` arguments with each folder replaced by the files below it, except hidden files."""
    listed = []
    for argument in arguments:
        account, name = _split(argument)
        folder = Path(os.path.expanduser(name))
        if not folder.is_dir():
            listed.append(argument)
            continue
        paths = [
            p for p in sorted(folder.rglob("*")) if p.is_file() and not _HIDDEN.search(p.relative_to(folder).as_posix())
        ]
        if not paths:
            raise Refusal("not-a-file", f"{name} is a folder with no files. Check the path.")
        listed += [f"{account}={path}" if account else str(path) for path in paths]
    return listed


def _label(name: str) -> str:
    """Returns a file's name as valid UTF-8, which the database and the output need."""
    return name.encode(errors="replace").decode()


def _split(argument: str) -> tuple[str, str]:
    """Splits `[ACCOUNT=]FILE` into the account, which may be empty, and the file's name."""
    account, equals, name = argument.partition("=")
    if not equals or _exists(argument) or not (_ACCOUNT.fullmatch(account) or _exists(name)):
        return "", argument
    return account, name


def _exists(name: str) -> bool:
    return os.path.exists(os.path.expanduser(name))


def _content(name: str) -> bytes:
    from ledger_agents.service.inputs import MAX_FILE_BYTES, check_size

    path = Path(os.path.expanduser(name))  # a shell leaves the ~ in ACCOUNT=~/FILE alone
    try:
        if path.is_dir():
            raise Refusal("not-a-file", f"{name} is a folder. Name the statement files in it.")
        check_size(name, path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise Refusal("no-file", f"{name} cannot be read: {error.strerror}. Check the path.") from None
    check_size(name, len(data))
    return data


def asking(job: "Callable[[list[Source]], Result]", sources: "list[Source]") -> Result:
    """Runs the job and returns its result. In a terminal, asks the user each question raised, and tries again."""
    while True:
        try:
            return job(sources)
        except Ambiguous as ambiguous:
            question = ambiguous.question
            offered = [choice.value for choice in question.choices]
            asked = [s for s in sources if s.name == question.file and s.answers.get(question.topic) not in offered]
            if not (asked and question.choices and sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            answer = {question.topic: _prompt(question)}
            sources = [s.replace(answers={**s.answers, **answer}) if s is asked[0] else s for s in sources]
        except Refusal as refusal:
            if refusal.code != "password" or not (sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            sources = _with_password(sources, refusal.file or "")


def _with_password(sources: "list[Source]", locked: str) -> "list[Source]":
    """Asks for a locked file's password. The files after it get the password too, as a bank keeps to the same."""
    first = next((index for index, source in enumerate(sources) if locked.startswith(source.name)), 0)
    again = " (the last did not open it)" if sources[first].password else ""
    password = typer.prompt(plain(f"Password for {locked}{again}"), hide_input=True, err=True)
    return [*sources[:first], *(source.replace(password=password) for source in sources[first:])]


def _prompt(question: Question) -> str:
    warn(f"\n{question.file}: {question.text}")
    values = {str(number): choice.value for number, choice in enumerate(question.choices, 1)}
    alike = len({choice.preview for choice in question.choices}) == 1  # as among accounts, which may be many
    for line in question.choices[0].preview if alike else ():
        warn(f"       {line}")
    for number, choice in zip(values, question.choices, strict=True):
        typer.secho(plain(("" if alike else "\n") + f"  {number}. {choice.label}"), bold=True, err=True)
        for line in () if alike else choice.preview:
            warn(f"       {line}")
    while True:
        typed = typer.prompt(f"\nWhich one? (1-{len(values)})", err=True).strip()
        if typed in values or typed in values.values():
            return str(values.get(typed, typed))
