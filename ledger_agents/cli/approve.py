"""`approve`, `answer`, `reject`, `reopen`, `discard` and `undo`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ledger_agents.cli.common import DiffOption, JsonOption, LedgerArgument, open_ledger, show, working
from ledger_agents.service.user import user

if TYPE_CHECKING:
    from ledger_agents.service.schemas import DecisionDocument

Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Proposals, as `review` lists them.")]


def run_decision(job: "Callable[[], DecisionDocument]", as_json: bool, diff: bool = False) -> None:
    """Runs a decision under a spinner, and prints its document."""
    from ledger_agents.cli.summary import show_decision

    with working("Reviewing"):
        document = job()
    show(document, as_json, lambda decided: show_decision(decided, diff=diff))


def approve(
    ledger: LedgerArgument,
    ids: Ids = None,
    sure: Annotated[bool, typer.Option("--sure", help="All that is sure.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="All that is not blocked, held ones too.")] = False,
    diff: DiffOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write waiting proposals. The reviewer checks them again first."""
    if bool(ids) + sure + everything != 1:
        raise typer.BadParameter("give proposal ids, --sure or --all")
    opened = open_ledger(ledger, to_write=True)

    from ledger_agents.service import approve as service

    if ids:
        run_decision(lambda: service.approve(opened, dict.fromkeys(ids), user()), as_json, diff)
    else:
        run_decision(lambda: service.approve_every(opened, "sure" if sure else "all", user()), as_json, diff)


def answer(
    ledger: LedgerArgument,
    name: Annotated[str, typer.Argument(metavar="ID", help="A proposal with a question, as `review` lists it.")],
    given: Annotated[
        Literal["same", "different", "remove", "keep"],
        typer.Argument(metavar="ANSWER", case_sensitive=False, help="same or different; remove or keep."),
    ],
    as_json: JsonOption = False,
) -> None:
    """Settle a doubtful line. The answer is kept, and the change that the question showed is written."""
    opened = open_ledger(ledger, to_write=True)

    from ledger_agents.service.answer import answer_and_write

    run_decision(lambda: answer_and_write(opened, name, None, given, user()), as_json)


def reject(
    ledger: LedgerArgument,
    ids: Ids = None,
    everything: Annotated[bool, typer.Option("--all", help="All that waits.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Keep proposals out of the books. Their lines are not proposed again."""
    if bool(ids) == everything:
        raise typer.BadParameter("give proposal ids or --all")
    opened = open_ledger(ledger)

    from ledger_agents.service import approve as service
    from ledger_agents.service import review

    names = ids or [proposal.id for proposal in review.list_proposals(opened, user(), with_accounts=False).proposals]
    run_decision(lambda: service.reject(opened, dict.fromkeys(names), user()), as_json)


def reopen(
    ledger: LedgerArgument,
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="Rejected or answered proposals.")],
    as_json: JsonOption = False,
) -> None:
    """Take rejections or answers back, so that the lines wait again."""
    opened = open_ledger(ledger)

    from ledger_agents.service import approve as service

    run_decision(lambda: service.reopen(opened, ids, user()), as_json)


def discard(
    ledger: LedgerArgument,
    run: Annotated[str | None, typer.Argument(metavar="[RUN]", help="Default: every run.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Withdraw statements that were handed in by mistake."""
    opened = open_ledger(ledger)

    from ledger_agents.service import undo as service

    run_decision(lambda: service.discard(opened, run, user()), as_json)


def undo(
    ledger: LedgerArgument,
    commit: Annotated[str | None, typer.Argument(metavar="[COMMIT]", help="Default: the latest.")] = None,
    diff: DiffOption = False,
    as_json: JsonOption = False,
) -> None:
    """Take a commit back, and keep later edits."""
    opened = open_ledger(ledger, to_write=True)

    from ledger_agents.service import undo as service

    run_decision(lambda: service.undo(opened, commit, user()), as_json, diff)
