"""`feed add`, `link`, `take-back`, `sync`, `list`, `renew`, `consent` and `remove`."""

import datetime as dt
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ledger_agents.cli.approve import run_decision
from ledger_agents.cli.common import (
    JsonOption,
    LedgerArgument,
    interactive,
    open_ledger,
    plain,
    refusing,
    show,
    warn,
    working,
)
from ledger_agents.cli.reconcile import ApplyOption
from ledger_agents.domain.errors import Conflict
from ledger_agents.domain.shell import quoted
from ledger_agents.service.user import user

if TYPE_CHECKING:
    from ledger_agents.nightly.feed_sync import SyncDocument
    from ledger_agents.service.feed_status import FeedList, FeedStatus
    from ledger_agents.service.workspace import Ledger

app = typer.Typer(help="Feeds, which fetch a bank's statements.", no_args_is_help=True)
_CONSENT_PROBLEMS = ("no-consent", "consent-ending", "access-revoked")
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="Your name for the feed, such as `bank`.")]


@app.command()
@refusing
def add(
    ledger: LedgerArgument,
    name: NameArgument,
    simplefin: Annotated[
        str | None, typer.Option(metavar="TOKEN", help="A SimpleFIN setup token, or - to read it from standard input.")
    ] = None,
    time_zone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="SimpleFIN: the banks' zone. The default is America/New_York.")
    ] = None,
    enable_banking: Annotated[
        str | None, typer.Option(metavar="APPLICATION", help="The id of your Enable Banking application.")
    ] = None,
    key: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Enable Banking: the application's .pem file.")
    ] = None,
    bank: Annotated[str, typer.Option(metavar="NAME", help="Enable Banking: the bank.")] = "",
    country: Annotated[str, typer.Option(metavar="XX", help="Enable Banking: the bank's country.")] = "",
    business: Annotated[bool, typer.Option("--business", help="Enable Banking: these are a firm's accounts.")] = False,
    redirect_url: Annotated[
        str, typer.Option(metavar="URL", help="Enable Banking: which of the application's redirect URLs to use.")
    ] = "",
    command: Annotated[
        str | None, typer.Option("--command", metavar="COMMAND", help="A downloader that prints a statement.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Connect a feed. Under an existing name, it replaces the access and keeps the links."""
    if [simplefin, enable_banking, command].count(None) != 2:
        raise typer.BadParameter("Give one of --simplefin, --enable-banking and --command.")
    if enable_banking is not None and not (key and bank and country):
        raise typer.BadParameter("--enable-banking needs --key, --bank and --country.")
    opened = open_ledger(ledger)
    from ledger_agents.service import feeds

    if simplefin is not None:
        token = _read_token() if simplefin == "-" else simplefin
        status = feeds.add_simplefin(opened, name, token, user(), time_zone, any_server=True)
    elif enable_banking is not None and key:
        chosen = feeds.Bank(enable_banking, bank, country, business, redirect_url)
        status = feeds.add_enable_banking(opened, name, chosen, key.read_text(errors="replace"), user())
    else:
        status = feeds.add_command(opened, name, command or "", user())
    _go_on(opened, ledger, status, as_json)


def _read_token() -> str:
    return str(typer.prompt("Setup token", hide_input=True, err=True)) if sys.stdin.isatty() else sys.stdin.readline()


@app.command()
@refusing
def renew(ledger: LedgerArgument, name: NameArgument, as_json: JsonOption = False) -> None:
    """Ask for a new Enable Banking consent."""
    opened = open_ledger(ledger)
    from ledger_agents.service.feeds import renew_consent

    _go_on(opened, ledger, renew_consent(opened, name, user()), as_json)


@app.command()
@refusing
def consent(
    ledger: LedgerArgument,
    name: NameArgument,
    address: Annotated[str, typer.Argument(metavar="ADDRESS", help="Where the bank sent your browser.")],
    as_json: JsonOption = False,
) -> None:
    """Complete an Enable Banking consent."""
    opened = open_ledger(ledger)
    from ledger_agents.service.feeds import give_consent

    _go_on(opened, ledger, give_consent(opened, name, address, user()), as_json)


def _go_on(opened: "Ledger", ledger: str, status: "FeedStatus", as_json: bool) -> None:
    """Shows a connected feed. On a terminal, it first takes the user through the consent and the suggested links."""
    from ledger_agents.nightly.feed_links import change_links
    from ledger_agents.service import feeds

    if interactive() and not as_json:
        if status.consent_url:
            print(plain(f"Give your consent in a browser:\n\n  {status.consent_url}\n"))
            address = typer.prompt("Then paste the address at which the browser ends")
            status = feeds.give_consent(opened, status.name, address, user())
        for each in status.accounts:  # each answer is saved at once, so that quitting loses none
            if each.suggestion and typer.confirm(plain(f"Is {each.name} at {each.bank} your {each.suggestion}?")):
                status = change_links(opened, status.name, {each.id: each.suggestion}, user())
    show(status, as_json, lambda status: _print_feed(status, ledger))


@app.command()
@refusing
def link(
    ledger: LedgerArgument,
    name: NameArgument,
    pairs: Annotated[list[str], typer.Argument(metavar="ID=ACCOUNT...", help="ID=skip takes a link away.")],
    since: Annotated[
        dt.datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="Fetch from this day. The default is where the books leave off."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Say which of the feed's accounts is which of the ledger's."""
    links = {remote: account for remote, _, account in (pair.rpartition("=") for pair in pairs)}
    if "" in links:
        raise typer.BadParameter("Write each link as ID=ACCOUNT. `feed list` shows the ids.")
    opened = open_ledger(ledger)
    from ledger_agents.nightly.feed_links import change_links

    status = change_links(opened, name, links, user(), since.date() if since else None)
    show(status, as_json, lambda status: _print_feed(status, ledger))


@app.command("take-back")
@refusing
def take_back(
    ledger: LedgerArgument,
    name: NameArgument,
    accounts: Annotated[list[str], typer.Argument(metavar="ACCOUNT...", help="The accounts of the wrong links.")],
    written: Annotated[bool, typer.Option("--written", help="Change the ledger without asking.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Take back what a wrong link wrote, once you have changed the link."""
    opened = open_ledger(ledger)
    from ledger_agents.nightly.feed_links import take_back_links

    try:
        run_decision(lambda: take_back_links(opened, name, accounts, user(), written=written), as_json)
    except Conflict as refusal:
        if refusal.code != "written":
            raise
        if as_json or not interactive():
            refusal.message += " --written confirms."
            raise
        typer.confirm(plain(refusal.message.replace("Confirm that first.", "Take them back?")), abort=True)
        run_decision(lambda: take_back_links(opened, name, accounts, user(), written=True), as_json)


@app.command()
@refusing
def sync(ledger: LedgerArgument, apply: ApplyOption = "none", as_json: JsonOption = False) -> None:
    """Fetch the ledger's feeds, and reconcile what they bring."""
    opened = open_ledger(ledger, to_write=apply != "none")
    from ledger_agents.nightly.feed_sync import fetch_now, reconcile_fetched

    def for_people(synced: "SyncDocument") -> None:
        from ledger_agents.cli.summary import show_run

        if run:
            show_run(run, quoted(ledger))
        else:
            print(
                plain(
                    "\n".join(
                        [*synced.notes, "Nothing was reconciled." if synced.files else "Nothing new was fetched."]
                    )
                )
            )
        for feed in synced.feeds:
            _print_feed(feed, ledger)

    with working("Fetching"):
        synced, run = reconcile_fetched(opened, fetch_now(opened), apply, user())
    show(synced, as_json, for_people)
    for failure in synced.failures():
        warn(failure)
    if not synced.ok:
        raise typer.Exit(1)


@app.command("list")
@refusing
def list_(ledger: LedgerArgument, as_json: JsonOption = False) -> None:
    """List the feeds, with their accounts, pending lines and problems. Nothing is fetched."""
    opened = open_ledger(ledger)
    from ledger_agents.service.feeds import list_feeds

    def for_people(found: "FeedList") -> None:
        for feed in found.feeds:
            _print_feed(feed, ledger)
        if not found.feeds:
            print("The ledger has no feed. `ledger-agents feed add` connects one.")

    show(list_feeds(opened), as_json, for_people)


@app.command()
@refusing
def remove(ledger: LedgerArgument, name: NameArgument, as_json: JsonOption = False) -> None:
    """Delete a feed and its secrets. What it has fetched stays."""
    opened = open_ledger(ledger)
    from ledger_agents.service.feeds import remove_feed

    said = f"The feed {name} is removed. Revoke its access at the provider too."
    show(remove_feed(opened, name, user()), as_json, lambda _: print(said))


def _print_feed(feed: "FeedStatus", ledger: str) -> None:
    until = f", consent until {feed.consent_ends:%Y-%m-%d}" if feed.consent_ends else ""
    lines = [f"{feed.name} ({feed.provider or 'damaged'}{until})"]
    for each in feed.accounts:
        through = f", fetched through {each.fetched_through}" if each.fetched_through else ""
        about = ", ".join(filter(None, [each.name, each.bank, each.currency]))
        lines.append(f"  {each.id}  {about}: {each.account or 'not linked'}{through}")
        lines += [f"    pending {line.date} {line.amount:>12,f}  {line.description}" for line in each.pending]
    lines += [f"  {'Failed' if problem.fails else 'Warning'}: {problem.message}" for problem in feed.problems]
    if pairs := [f"{each.id}={each.suggestion}" for each in feed.accounts if each.suggestion]:
        lines.append(f"If these are right: ledger-agents feed link {quoted(ledger, feed.name, *pairs)}")
    command = f"{quoted(ledger)} {feed.name}"
    if wrong := sorted({left.account for each in feed.accounts for left in each.elsewhere}):
        lines.append(f"To take those lines back: ledger-agents feed take-back {command} {quoted(*wrong)}")
    for each in feed.accounts:
        if each.elsewhere and each.account:
            pair, since = quoted(f"{each.id}={each.account}"), max(left.keep_since for left in each.elsewhere)
            lines.append(f"To keep them and go on after them: ledger-agents feed link {command} {pair} --since {since}")
    if feed.provider == "enable-banking" and any(problem.code in _CONSENT_PROBLEMS for problem in feed.problems):
        lines.append(f"To renew the consent: ledger-agents feed renew {command}")
    if feed.consent_url:
        lines += [
            f"Give your consent in a browser: {feed.consent_url}",
            "Then give the address at which the browser ends:",
            f'  ledger-agents feed consent {command} "ADDRESS"',
        ]
    print(plain("\n".join(lines)))
