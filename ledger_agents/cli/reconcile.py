"""`reconcile`: the main job."""

from typing import Annotated, Literal

import typer

from ledger_agents.cli import statement_options as options
from ledger_agents.cli.common import DiffOption, JsonOption, LedgerArgument, VerboseOption, open_ledger, show, working
from ledger_agents.domain.shell import quoted
from ledger_agents.service.user import user

_SOME_UNREAD = 3  # the exit status

ApplyOption = Annotated[
    Literal["none", "sure", "all"],
    typer.Option(
        case_sensitive=False,
        help="What to write. none: everything waits for review. sure: what is sure and passed. "
        "all: the first choice for all that is not blocked, with guesses flagged `!`.",
    ),
]


def reconcile(
    ledger: LedgerArgument,
    files: Annotated[list[str], typer.Argument(metavar="[ACCOUNT=]FILE...", help="Statements, or folders of them.")],
    apply: ApplyOption = "none",
    diff: DiffOption = False,
    verbose: VerboseOption = False,
    dates: options.Dates = None,
    sign: options.Sign = None,
    decimal: options.DecimalMark = None,
    currency: options.Currency = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    account: options.Account = None,
    importers: options.Importers = None,
    as_json: JsonOption = False,
) -> None:
    """Reconcile bank statements against a ledger."""
    answers = options.answers_from(
        dates=dates, sign=sign, decimal=decimal, currency=currency, columns=columns, encoding=encoding, account=account
    )
    sources = options.sources_with_folders(files, answers)
    opened = open_ledger(ledger, to_write=apply != "none")
    if importers:
        opened.settings = opened.settings.model_copy(update={"importers": importers})

    from ledger_agents.domain.statement import Source
    from ledger_agents.service import reconcile as service
    from ledger_agents.service.schemas import RunDocument

    def job(given: list[Source]) -> RunDocument:
        with working("Loading the ledger") as progress:
            return service.reconcile(opened, given, apply, user(), progress=progress)

    def for_people(run: RunDocument) -> None:
        from ledger_agents.cli.summary import show_run

        show_run(run, quoted(ledger), diff=diff, verbose=verbose)

    run = options.asking(job, sources)
    show(run, as_json, for_people)
    if run.unread:
        raise typer.Exit(_SOME_UNREAD)
