"""The program's entry point. Most of a small run is Python starting and stopping, so both are kept short."""

import atexit
import gc
import importlib
import io
import os
import sys
from contextlib import suppress

from ledger_agents.service.preload import start_beancount

_LOADING = ("demo", "reconcile", "review", "approve", "edit", "reject", "undo", "propose", "check", "backtest")


def main() -> None:
    command = sys.argv[1] if sys.argv[1:] else ""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and Beancount needs the other core
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    gc.set_threshold(200_000, 20, 20)  # the default rescans every import and every loaded entry many times
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe's encoding, on Windows above all, may lack a bank's letters
    status: list[int] = []
    atexit.register(_leave, status)  # registered first, so it runs after every other clean-up
    if command in _LOADING and "--help" not in sys.argv:
        start_beancount()  # it imports Beancount while this process imports Typer

    from ledger_agents.cli.main import build_app

    try:
        build_app(command)()
    except SystemExit as ending:
        if isinstance(ending.code, int):
            status.append(ending.code)
        raise


def _leave(status: list[int]) -> None:
    """Ends the process without freeing each object in turn."""
    with suppress(OSError, ValueError):  # Python's own exit reports a stream that cannot be flushed
        sys.stdout.flush()
        sys.stderr.flush()
        if status:
            os._exit(status[0])


def tune_for_one_job() -> None:
    """Call it before importing the database layer and AutoGen."""
    from pydantic import BaseModel

    gc.set_threshold(2_000_000, 20, 20)  # next to none of what a job allocates is garbage
    BaseModel.model_config["defer_build"] = True  # AutoGen defines a hundred models, and a job uses few of them
    # AutoGen imports jsonref, which imports requests if it can, to fetch schemas that we never ask for.
    if "requests" not in sys.modules:
        sys.modules["requests"] = None  # type: ignore[assignment]
        try:
            with suppress(ImportError):
                importlib.import_module("jsonref")
        finally:
            del sys.modules["requests"]
