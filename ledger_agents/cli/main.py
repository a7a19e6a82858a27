"""The commands of the `ledger-agents` program."""

import importlib

import typer

from ledger_agents.cli.common import refusing

# Each command's module, in the order of `--help`. It has a function of the command's name, or a Typer `app` of them.
MODULES = {
    "demo": "demo",
    "reconcile": "reconcile",
    "read": "read",
    "review": "review",
    "approve": "approve",
    "answer": "approve",
    "edit": "review",
    "reject": "approve",
    "reopen": "approve",
    "discard": "approve",
    "statements": "statements",
    "undo": "approve",
    "propose": "propose",
    "check": "check",
    "backtest": "backtest",
    "rules": "rules",
    "serve": "serve",
    "feed": "feed",
    "nightly": "nightly",
    "worker": "worker",
    "mcp": "mcp",
    "audit": "audit",
    "ledger": "ledgers",
    "token": "token",
}


def build_app(only: str = "") -> typer.Typer:
    """Returns the Typer app with every command, or `only` the named one: each takes a millisecond or two."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def about() -> None:
        """Reconcile bank statements against a Beancount ledger, without ever harming the books."""

    for name in [only] if only in MODULES else MODULES:
        module = importlib.import_module(f"{__package__}.{MODULES[name]}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(refusing(getattr(module, name)))
    return app
