"""Prints runs, proposals and reconciliations in a terminal."""

import os
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from rich.text import Text

from ledger_agents.cli.common import console, plain
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import DOUBTFUL_LINE
from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.service.proposal_state import state_of_document
from ledger_agents.service.schemas import (
    BankLine,
    DecisionDocument,
    LineOutcome,
    ProposalDocument,
    QuestionDocument,
    RunDocument,
)

_STYLES = {
    "written": "green",
    "sure": "green",
    "unsure": "yellow",
    "held": "yellow",
    "question": "yellow",
    "blocked": "red",
    "hold": "yellow",
    "block": "red",
}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_INDENT = " " * 4
_MOST_OUTSTANDING = 15
Part = str | tuple[str, str]  # text, or text and its style


def say(*lines: Sequence[Part] | str) -> None:
    """Prints styled lines. A pipe gets plain text, because Rich is slow for thousands of lines."""
    out = console()
    parts = [
        [(part, "") if isinstance(part, str) else part for part in ([line] if isinstance(line, str) else line)]
        for line in lines
    ]
    if not out.is_terminal:
        out.file.write("".join(plain("".join(text for text, _ in line)) + "\n" for line in parts))
        return
    for line in parts:
        out.print(Text.assemble(*((plain(text), style) for text, style in line)), soft_wrap=True)


def show_diff(diff: str) -> None:
    say(*([(line.rstrip("\r"), _DIFF_STYLES.get(line[:1], "dim"))] for line in diff.split("\n")[:-1]))


def finding_lines(findings: Iterable[Finding], indent: str = _INDENT) -> list[Sequence[Part]]:
    return [
        [indent, (f"{f.verdict} {f.rule}: ", _STYLES[f.verdict]), f"{f.message} ", (f.remedy, "italic")]
        for f in findings
    ]


def _state(shown: LineOutcome | ProposalDocument) -> tuple[str, str]:
    word = state_of_document(shown)
    return word, _STYLES.get(word, "dim")


def _bank_line(line: BankLine) -> str:
    return f"{line.date} {line.amount:>12,f}  {line.description}"


def _reason(item: LineOutcome | ProposalDocument) -> str:
    return "" if item.question and item.reason in item.question.text else item.reason


def _details(item: LineOutcome | ProposalDocument) -> list[Sequence[Part]]:
    """Returns the lines for corrections, findings and the question. The question replaces the finding that asks it."""
    findings = [finding for finding in item.findings if not item.question or finding.rule != DOUBTFUL_LINE]
    return [
        *([_INDENT, str(correction)] for correction in item.corrections),
        *finding_lines(findings),
        *(_question_lines(item.question) if item.question else ()),
    ]


def _question_lines(question: QuestionDocument) -> Iterator[Sequence[Part]]:
    """Yields a question's lines, with dates and amounts aligned below the bank line's for comparison."""
    yield [_INDENT, (question.text, "yellow")]
    if question.other_line:
        yield [(f"{'  other':<9}", "dim"), _bank_line(question.other_line)]
    if entry := question.entry:
        words = " · ".join(filter(None, (entry.payee, entry.narration)))
        place = f"  {os.path.basename(entry.place or '')}"
        yield [(f"{'  entry':<9}", "dim"), f"{entry.date} {'':>12}  {words}", (place, "dim")]
        yield from ([f"{'':<20}{posting.amount:>12,f}  {posting.account}"] for posting in entry.postings)
    for number, each in enumerate(question.answers, 1):
        yield [
            _INDENT,
            (f"{number}. {each.answer:<10}", "bold"),
            each.label,
            (" (likelier)" if number == 1 else "", "dim"),
        ]


def answer_hint(items: Iterable[LineOutcome | ProposalDocument], ledger: str) -> list[str]:
    count = sum(bool(item.question) for item in items)
    return [f"Questions: {count:,}. To settle one: ledger-agents answer {ledger} ID ANSWER"] if count else []


def _outcome_lines(line: LineOutcome) -> list[Sequence[Part]]:
    word, style = _state(line)
    target = f" → {', '.join(line.accounts)}" if line.accounts else ""
    name = f"  [{line.proposal}]" if line.status in ("waiting", "blocked") else ""
    return [
        [(f"{word:<8}", style), " ", _bank_line(line), (name, "dim")],
        [_INDENT, (line.action + target, "bold"), "  ", (_reason(line), "dim")],
        *_details(line),
    ]


def proposal_lines(proposal: ProposalDocument) -> list[Sequence[Part]]:
    word, style = _state(proposal)
    own = {line.account for line in proposal.lines[:1]}
    accounts = dict.fromkeys(p.account for entry in proposal.entries for p in entry.postings if p.account not in own)
    subjects = [f"{_bank_line(line)}  ({line.account})" for line in proposal.lines] or [
        " ".join(f"{entry.date} {entry.payee} {entry.narration.removeprefix(str(entry.date))}".split())
        for entry in [*proposal.entries, *proposal.removed][:5]
    ]
    first, *more = subjects or ["Balance assertions"]
    return [
        [(f"{word:<8}", style), " ", first, (f"  [{proposal.id}]", "dim")],
        *([" " * 9, subject] for subject in more),
        [
            _INDENT,
            (proposal.action + (f" → {', '.join(accounts)}" if accounts else ""), "bold"),
            "  ",
            (_reason(proposal), "dim"),
        ],
        *_details(proposal),
    ]


def reconciliation_lines(account: Reconciliation, some_wait: bool) -> list[Sequence[Part]]:
    def row(label: str, amount: Decimal | None, style: str = "") -> list[Part]:
        return [f"  {label[:46]:<46}", (f"{'not given' if amount is None else f'{amount:,f}':>14}", style)]

    items = account.outstanding
    more = items[_MOST_OUTSTANDING:]
    return [
        [
            (f"{account.account} ({account.currency}) at {account.end}", "bold"),
            ", once what waits is approved" if some_wait else "",
        ],
        row("Bank balance", account.bank_balance),
        *(
            row(f"{'Overdue' if item.stale else 'Outstanding'} {item.date} {item.payee or item.narration}", item.amount)
            for item in items[:_MOST_OUTSTANDING]
        ),
        *([row(f"{len(more)} more outstanding", sum((item.amount for item in more), Decimal(0)))] if more else []),
        row("Book balance", account.book_balance),
        *(
            []
            if account.difference is None
            else [row("Difference", account.difference, "red" if account.difference else "green")]
        ),
        ["  ", ("Reconciled: the lines and the balance are proved.", "green")]
        if account.proved
        else ["  ", ("Not reconciled.", "yellow")],
        *([f"  {reason}"] for reason in account.unproved),
        *([f"  {hint}"] for hint in account.hints),
    ]


def show_run(run: RunDocument, ledger: str, *, diff: bool = True) -> None:
    for account in dict.fromkeys(line.account for line in run.lines):
        lines = [line for line in run.lines if line.account == account]
        known = sum(line.status == "known" for line in lines)
        say([(account, "bold underline"), (f"  {known:,} cleared earlier" if known else "", "dim")])
        say(*(text for line in lines if line.status != "known" for text in _outcome_lines(line)), "")
    for proposal in run.other_proposals:
        say(*proposal_lines(proposal), "")
    if diff and run.diff:
        say([("Written:" if run.commit else "Approving everything would write:", "bold")])
        show_diff(run.diff + "\n")
    waiting = {line.account for line in run.lines if line.status == "waiting"}
    for reconciliation in run.accounts:
        say(*reconciliation_lines(reconciliation, reconciliation.account in waiting), "")
    skipped = ", ".join(f"{count:,} {kind}" for kind, count in run.skipped.items())
    say(*run.notes)
    if skipped:
        say(f"Rows that are not booked lines: {skipped}.")
    say(*_next_steps(run, ledger))


def _next_steps(run: RunDocument, ledger: str) -> list[str]:
    statuses = [line.status for line in run.lines]
    tally = ", ".join(f"{statuses.count(status):,} {status}" for status in dict.fromkeys(statuses))
    undecided = {"waiting", "blocked"} & {*statuses, *(proposal.status for proposal in run.other_proposals)}
    steps = [f"Lines: {tally or 'none'}. Transcript: ledger-agents audit show {run.run}"]
    steps.append(
        f"Written. To take it back: ledger-agents undo {ledger} {run.commit}" if run.commit else "Nothing was written."
    )
    steps += answer_hint([*run.lines, *run.other_proposals], ledger)
    if undecided:
        steps.append(f"To decide what waits: ledger-agents review {ledger}")
    return steps


def show_decision(decision: DecisionDocument) -> None:
    say(*(line for proposal in decision.proposals for line in proposal_lines(proposal)))
    show_diff(decision.diff)
    say(*decision.notes)
    if decision.commit:
        say(f"Written as commit {decision.commit}.")
    if not (decision.proposals or decision.notes or decision.commit):
        say("Nothing to do.")
