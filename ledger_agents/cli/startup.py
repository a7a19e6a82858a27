"""The program's entry point. Most of a small run is Python starting and stopping, so both are kept short."""

import atexit
import gc
import importlib
import io
import os
import sys
from contextlib import suppress

from ledger_agents.service.preload import start_beancount

_COMMANDS_THAT_LOAD = (
    "demo",
    "reconcile",
    "review",
    "approve",
    "edit",
    "reject",
    "undo",
    "propose",
    "check",
    "backtest",
)


def main() -> None:
    command = sys.argv[1] if sys.argv[1:] else ""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and Beancount needs the other core
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    gc.set_threshold(200_000, 20, 20)  # the default rescans every import and every loaded entry many times
    _keep_all_letters()
    status: list[object] = []
    atexit.register(_exit_at_once, status)  # registered first, so it runs after every other handler
    if command in _COMMANDS_THAT_LOAD and "--help" not in sys.argv:
        start_beancount()  # it imports Beancount while this process imports Typer

    from ledger_agents.cli.main import build_app

    try:
        build_app(command)(_arguments())
    except SystemExit as end:
        status.append(end.code)
        raise


def _keep_all_letters() -> None:
    """Prints UTF-8 on Windows, where a pipe or a file would get a code page that lacks many of a ledger's letters."""
    encoding = "utf-8" if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ else None
    for stream, errors in (sys.stdout, "replace"), (sys.stderr, "backslashreplace"):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors=errors)


def _arguments() -> list[str]:
    """Returns the arguments, with a leading ~ expanded on Windows, whose shells leave that to the program.

    Left to itself there, Typer would also expand wildcards and variables, even in a narration or a rule's pattern.
    """
    is_in_home = ("~/", "~\\") if sys.platform == "win32" else ()
    return [os.path.expanduser(word) if word.startswith(is_in_home) else word for word in sys.argv[1:]]


def _exit_at_once(status: list[object]) -> None:
    """Ends the process without freeing its objects one by one, which takes a quarter of a second."""
    if status and isinstance(status[0], int):
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(status[0])


def tune_for_one_job() -> None:
    """Speeds up a process that does one job and exits. Call it before importing the database layer and AutoGen."""
    from pydantic import BaseModel

    gc.set_threshold(2_000_000, 20, 20)  # a job makes almost no garbage
    # AutoGen defines a hundred models, and a job uses few of them.
    BaseModel.model_config["defer_build"] = True
    # AutoGen imports jsonref, which imports requests if it can, for remote schemas that we never use.
    if "requests" not in sys.modules:
        sys.modules["requests"] = None  # type: ignore[assignment]
        try:
            with suppress(ImportError):
                importlib.import_module("jsonref")
        finally:
            del sys.modules["requests"]
