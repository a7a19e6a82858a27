"""`token create`, `list` and `revoke`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ledger_agents.cli.common import JsonOption, open_workspace, plain, refusing, show, warn
from ledger_agents.service.user import user

if TYPE_CHECKING:
    from ledger_agents.service.tokens import NewToken, TokenList

app = typer.Typer(help="Tokens for the HTTP API.", no_args_is_help=True)


@app.command()
@refusing
def create(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Whose it is. The audit log records this name.")],
    role: Annotated[
        Literal["viewer", "proposer", "approver"],
        typer.Option(case_sensitive=False, help="A viewer reads, a proposer also submits, an approver also writes."),
    ],
    ledger: Annotated[
        list[str] | None, typer.Option(metavar="LEDGER", help="Limit it to this ledger. May be repeated.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Make a token, and show it this once."""
    from ledger_agents.service.tokens import create_token

    def for_people(token: "NewToken") -> None:
        print(token.token)
        warn(f"That is token {token.id}, for {token.name} as {token.role}. It cannot be shown again.")

    show(create_token(open_workspace().store, name, role, ledger or (), user()), as_json, for_people)


@app.command("list")
@refusing
def list_(as_json: JsonOption = False) -> None:
    """List the tokens, without their secrets."""
    from ledger_agents.service.tokens import list_tokens

    show(list_tokens(open_workspace().store), as_json, _print_tokens)


@app.command()
@refusing
def revoke(
    token: Annotated[str, typer.Argument(metavar="ID|NAME", help="One token's id, or a name for all that have it.")],
    as_json: JsonOption = False,
) -> None:
    """Revoke tokens. A running server refuses them at once."""
    from ledger_agents.service.tokens import revoke_tokens

    show(revoke_tokens(open_workspace().store, token, user()), as_json, _print_tokens)


def _print_tokens(found: "TokenList") -> None:
    for token in found.tokens:
        state = f"revoked {token.revoked[:10]}" if token.revoked else f"created {token.created[:10]}"
        print(plain("\t".join([token.id, token.name, token.role, state, ", ".join(token.ledgers or ["all ledgers"])])))
    if not found.tokens:
        print("There is no token yet.")
