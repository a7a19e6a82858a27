"""`demo`: the main job on a scratch copy of a sample ledger."""

from typing import Annotated, Literal

import typer

from ledger_agents.cli.common import DiffOption, JsonOption, VerboseOption, open_ledger, open_workspace, show, working
from ledger_agents.cli.reconcile import ApplyOption
from ledger_agents.cli.serve import LOOPBACK, PORT, PortOption
from ledger_agents.domain.shell import quoted
from ledger_agents.service.user import user


def demo(
    sample: Annotated[
        Literal["household", "bakery", "investor"], typer.Option(help="Which invented ledger.")
    ] = "household",
    apply: ApplyOption = "none",
    diff: DiffOption = False,
    verbose: VerboseOption = False,
    serve: Annotated[bool, typer.Option("--serve", help="Then serve the review pages on the copy.")] = False,
    port: PortOption = PORT,
    as_json: JsonOption = False,
) -> None:
    """Reconcile a scratch copy of a sample ledger."""
    if serve and as_json:
        raise typer.BadParameter("--serve prints a sign-in link, so it does not go with --json.")
    from ledger_agents.service.demo import copy_sample

    main, sources = copy_sample(sample)
    ledger = open_ledger(str(main), to_serve=serve)

    from ledger_agents.cli.display import say
    from ledger_agents.cli.summary import show_run
    from ledger_agents.service.reconcile import reconcile
    from ledger_agents.service.schemas import RunDocument

    def for_people(run: RunDocument) -> None:
        say(f"A copy of the sample is in {main.parent}", "", [("The agents", "bold underline")], *turns, "")
        show_run(run, quoted(str(main)), diff=diff, verbose=verbose)

    turns: list[str] = []
    with working("Reconciling"):
        document = reconcile(ledger, sources, apply, user(), progress=turns.append)
    if not serve:
        return show(document, as_json, for_people)

    from ledger_agents_api import server

    say(f"A copy of the sample is in {main.parent}")
    workspace = open_workspace()
    return server.serve(workspace, workspace.adopt(ledger.session).main, LOOPBACK, port)
