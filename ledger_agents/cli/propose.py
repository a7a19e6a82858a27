"""`propose`: has the reviewer check Beancount text."""

import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

from ledger_agents.cli.common import JsonOption, LedgerArgument, open_ledger, show, working
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.shell import quoted
from ledger_agents.service.user import user

if TYPE_CHECKING:
    from ledger_agents.service.schemas import ProposeDocument


def propose(
    ledger: LedgerArgument,
    file: Annotated[str, typer.Argument(metavar="FILE", help="Beancount text, or - for standard input.")],
    apply: Annotated[bool, typer.Option("--apply", help="Write it if it passes.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Put Beancount text before the reviewer. Exits 0 only if it passes."""
    text = _text_of(file)
    opened = open_ledger(ledger, to_write=apply)

    from ledger_agents.service import propose as service

    with working("Reviewing"):
        document = service.propose(opened, text, apply, user())
    show(document, as_json, lambda verdict: _for_people(verdict, quoted(ledger)))
    if document.verdict != "pass":
        raise typer.Exit(1)


def _text_of(file: str) -> str:
    from ledger_agents.service.inputs import MAX_TEXT_BYTES, check_text_size

    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as stream:
            return check_text_size(stream.read(MAX_TEXT_BYTES + 1)).decode("utf-8-sig")
    except OSError as error:
        raise Refusal("no-file", f"{file} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError as error:
        raise Refusal("not-utf-8", f"{file} is not UTF-8 at byte {error.start}. Save it as UTF-8.") from None


def _for_people(document: "ProposeDocument", ledger: str) -> None:
    from ledger_agents.cli.display import finding_lines, say, show_diff

    show_diff(document.diff)
    for finding in document.findings:
        if finding.entry:
            say(finding.entry)
        say(*finding_lines([finding]))
    if document.applied:
        ending = f"Written as commit {document.commit}."
    elif document.proposal:
        ending = f"Nothing was written. To write it: ledger-agents approve {ledger} {document.proposal}"
    else:
        ending = "Nothing was written."
    say(*document.notes, [(f"Verdict: {document.verdict}. ", "bold"), ending])
