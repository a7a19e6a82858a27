"""`rules`: the rules in force, or the schema of the rules file."""

import json
from typing import Annotated

import typer

from ledger_agents.cli.common import JsonOption, open_ledger, plain, show


def rules(
    ledger: Annotated[
        str | None, typer.Argument(metavar="[LEDGER]", help="Its file or name. Without one, the defaults are shown.")
    ] = None,
    schema: Annotated[bool, typer.Option("--schema", help="Print the JSON Schema of the rules file.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Show the rules in force: the defaults, with a ledger's preset and ledger-agents.yaml laid over them."""
    from ledger_agents.service.rules import as_yaml, defaults, json_schema

    if schema:
        print(json.dumps(json_schema(), indent=2))
    else:
        in_force = open_ledger(ledger).rules() if ledger else defaults()
        show(in_force, as_json, lambda found: print(plain(as_yaml(found)), end=""))
