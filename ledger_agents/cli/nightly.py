"""`nightly`: runs one night over every added ledger."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ledger_agents.cli.common import JsonOption, console, open_workspace, show, warn
from ledger_agents.domain.errors import NotFound

if TYPE_CHECKING:
    from ledger_agents.nightly.digest import Digest


def nightly(
    apply: Annotated[
        Literal["none", "sure", "all"] | None,
        typer.Option(case_sensitive=False, help="What to write. Without it, each ledger's `nightly_apply` decides."),
    ] = None,
    processes: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Ledgers at a time. The default is one for each core, up to 8."),
    ] = None,
    on_workers: Annotated[bool, typer.Option("--on-workers", help="Have the running workers do it, and wait.")] = False,
    last: Annotated[bool, typer.Option("--last", help="Only show the latest night's digest.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Reconcile the inbox of every added ledger, and file what is settled."""
    from ledger_agents.cli.digest import show_digest
    from ledger_agents.nightly.digest_text import failures

    digest = _last() if last else _night(apply, processes, on_workers)
    show(digest, as_json, show_digest)
    if not digest.ok:
        for failure in failures(digest):  # cron mails this even where the output is thrown away
            warn(failure)
        raise typer.Exit(1)


def _last() -> "Digest":
    from ledger_agents.nightly.digest import last_digest

    if digest := last_digest(open_workspace().store):
        return digest
    raise NotFound("no-night", "No night has run yet. `ledger-agents nightly` runs one.")


def _night(apply: Literal["none", "sure", "all"] | None, processes: int | None, on_workers: bool) -> "Digest":
    from ledger_agents.nightly.failures import as_refusal
    from ledger_agents.nightly.night import run_night
    from ledger_agents.nightly.notify import raise_alarm
    from ledger_agents.nightly.settings import NightSettings

    settings = NightSettings.read()
    try:
        with _progress_bar() as progress:
            if not on_workers:
                return run_night(open_workspace(), settings, apply, processes, progress)
            from ledger_agents.jobs.night_on_workers import run_night_on_workers

            return run_night_on_workers(open_workspace().store, settings, apply, progress)
    except Exception as error:
        refusal = as_refusal(error, "The night")
        raise_alarm(refusal, settings)
        raise refusal from None


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], object]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = "Ledgers", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
