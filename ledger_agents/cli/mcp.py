"""`mcp`: serves one ledger to an AI assistant."""

from pathlib import Path
from typing import Annotated

import typer

from ledger_agents.cli.common import LedgerArgument, open_ledger
from ledger_agents.service.user import user


def mcp(
    ledger: LedgerArgument,
    apply: Annotated[bool, typer.Option("--apply", help="Write what passes. What is held still waits.")] = False,
    statements: Annotated[
        Path | None,
        typer.Option(
            exists=True, file_okay=False, metavar="FOLDER", help="Whose files it may reconcile. Default: the inbox."
        ),
    ] = None,
) -> None:
    """Let an AI assistant read a ledger and propose to it, over MCP on standard input and output."""
    opened = open_ledger(ledger, to_serve=True)

    from ledger_agents_api.mcp.server import create_server

    create_server(opened, f"mcp:{user()}", apply, statements or Path(opened.main).with_name("inbox")).run()
