"""What every command shares. Nothing heavy is imported until a command runs."""

import atexit
import functools
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from ledger_agents.cli.startup import tune_for_one_job
from ledger_agents.domain.errors import Ambiguous, Refusal
from ledger_agents.domain.shell import quoted
from ledger_agents.service.preload import start_loading

if TYPE_CHECKING:
    from pydantic import BaseModel
    from rich.console import Console

    from ledger_agents.service.workspace import Ledger, Workspace

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
DiffOption = Annotated[bool, typer.Option(help="Show the exact edits.")]
VerboseOption = Annotated[bool, typer.Option("--verbose", "-v", help="List the sure lines too.")]
LedgerArgument = Annotated[
    str, typer.Argument(metavar="LEDGER", help="The main Beancount file, or a name given with `ledger add`.")
]

_SPINNER_DELAY_SECONDS = 1.0
_OPTIONS_NAMED = 4
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], " ")
_D = TypeVar("_D", bound="BaseModel")


def console(*, stderr: bool = False) -> "Console":
    """Returns a Rich console that reads no markup, so that users' text stays text."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: str) -> str:
    """Returns the text without control characters, so that it cannot drive a terminal."""
    return text.translate(_CONTROLS)


def show(document: _D, as_json: bool, for_people: Callable[[_D], object]) -> None:
    """Prints the document as JSON, or through `for_people`."""
    if as_json:
        sys.stdout.buffer.write(document.model_dump_json().encode() + b"\n")
    else:
        for_people(document)


def warn(message: str) -> None:
    print(plain(message), file=sys.stderr)


def _advice(refusal: Refusal) -> str:
    """Returns the sentence that names the option which answers the refusal, if there is such an option."""
    choices = refusal.question.choices[:_OPTIONS_NAMED] if isinstance(refusal, Ambiguous) else ()
    options = [f"--{refusal.topic} {quoted(choice.value)}" for choice in choices] or [f"--{refusal.topic}"]
    return f" Answer with {' or '.join(options)}." if refusal.topic else ""


def refusing(command: Callable[..., None]) -> Callable[..., None]:
    """Wraps a command so that a refusal is printed and exits with 1. Its JSON flag must be named `as_json`."""

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        try:
            command(**arguments)
        except Refusal as refusal:
            refusal.message += _advice(refusal)
            if arguments.get("as_json"):
                print(json.dumps(refusal.document()))
            else:
                warn(f"Error: {refusal.message}")
            raise typer.Exit(1) from None

    return wrapper


@contextmanager
def working(what: str) -> Iterator[Callable[[str], None]]:
    """Shows a spinner on a terminal once the work has taken a second. Yields a function that sets the text."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    status = console(stderr=True).status(what)
    delay = threading.Timer(_SPINNER_DELAY_SECONDS, status.start)
    delay.start()
    try:
        yield lambda text: status.update(plain(text).replace("[", "("))
    finally:
        delay.cancel()
        delay.join()
        status.stop()


def interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def open_workspace() -> "Workspace":
    from ledger_agents.service.workspace import Workspace

    workspace = Workspace.open()
    atexit.register(workspace.store.close)  # SQLite then folds its log into the database file
    return workspace


def open_ledger(name_or_path: str, *, to_serve: bool = False, to_write: bool = False) -> "Ledger":
    """Returns the ledger, which Beancount loads in the background while this process imports the rest."""
    to_write |= to_serve
    session = start_loading(name_or_path, to_write=to_write) if os.path.isfile(name_or_path) else None
    if not to_serve:
        tune_for_one_job()
    if session:
        return open_workspace().adopt(session)
    ledger = open_workspace().named(name_or_path)
    ledger.session.preload(to_write=to_write)
    return ledger
