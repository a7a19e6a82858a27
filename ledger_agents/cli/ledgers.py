"""`ledger add`, `list`, `move` and `remove`."""

from typing import Annotated

import typer

from ledger_agents.cli.common import JsonOption, open_workspace, plain, refusing, show

app = typer.Typer(help="Name ledgers, for the server and the nightly run.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="NAME", help="Letters, digits, dots and dashes.")]


@app.command()
@refusing
def add(
    name: Name,
    path: Annotated[str, typer.Argument(metavar="PATH", help="The main Beancount file.")],
    as_json: JsonOption = False,
) -> None:
    """Add a ledger. Its plugins are code, and will run as whoever loads it."""
    from ledger_agents.service.ledgers import add_ledger

    show(add_ledger(open_workspace().store, name, path), as_json, lambda it: print(plain(f"{it.name} is {it.path}")))


@app.command("list")
@refusing
def list_(as_json: JsonOption = False) -> None:
    """List the added ledgers."""
    from ledger_agents.service.ledgers import list_ledgers

    found = list_ledgers(open_workspace().store)
    text = "\n".join(f"{ledger.name}\t{ledger.path}" for ledger in found.ledgers) or "No ledger is added yet."
    show(found, as_json, lambda _: print(plain(text)))


@app.command()
@refusing
def move(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The ledger's name, or its old path.")],
    path: Annotated[str, typer.Argument(metavar="PATH", help="Where the main Beancount file is now.")],
    as_json: JsonOption = False,
) -> None:
    """Point a ledger's name, feeds and queue at the place to which you have moved it."""
    from ledger_agents.service.ledgers import move_ledger
    from ledger_agents.service.user import user

    moved = move_ledger(open_workspace().store, name, path, user())
    show(moved, as_json, lambda it: print(plain(f"{it.name or name} is now {it.path}")))


@app.command()
@refusing
def remove(name: Name, as_json: JsonOption = False) -> None:
    """Forget a ledger's name. Its files, its feeds and its audit log stay."""
    from ledger_agents.service.ledgers import remove_ledger
    from ledger_agents.service.user import user

    show(remove_ledger(open_workspace().store, name, user()), as_json, lambda it: print(f"Removed {it.name}."))
