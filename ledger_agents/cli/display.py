"""Prints proposals and reconciliations in a terminal."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal

from rich.text import Text

from ledger_agents.cli.common import console, plain
from ledger_agents.cli.entry_lines import INDENT, Part, entry_lines
from ledger_agents.domain.findings import Finding, without_entry
from ledger_agents.domain.proposal import DOUBTFUL_LINE
from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.service.proposal_state import state_of_document
from ledger_agents.service.schemas import (
    BankLine,
    LineOutcome,
    ProposalDocument,
    QuestionDocument,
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
_ORIGINS = {
    "opening": "Opening balance",
    "balance": "Balance assertions",
    "text": "Proposed as text",
    "prices": "Prices",
    "imported": "From your importer",
}
_MOST_ENTRIES = 20
Shown = LineOutcome | ProposalDocument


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


def finding_lines(findings: Iterable[Finding], indent: str = INDENT) -> list[Sequence[Part]]:
    return [
        [indent, (f"{f.verdict} {f.rule}: ", _STYLES[f.verdict]), f"{f.message} ", (f.remedy, "italic")]
        for f in findings
    ]


def _state(shown: LineOutcome | ProposalDocument) -> tuple[str, str]:
    word = state_of_document(shown)
    return word, _STYLES.get(word, "dim")


def _bank_line(line: BankLine) -> str:
    return f"{line.date} {line.amount:>12,f}  {line.description}"


def _reason_lines(item: Shown) -> list[Sequence[Part]]:
    """Returns the reason, unless the question, the heading or a finding says the same."""
    has_no_account = not item.suggestions and any(finding.rule == "no-account" for finding in item.findings)
    is_said = item.action == "text" or has_no_account or (item.question and item.reason in item.question.text)
    return [[INDENT, (item.reason, "dim")]] if item.reason and not is_said else []


def _details(item: Shown, said: Collection[Finding]) -> list[Sequence[Part]]:
    """Returns the lines for corrections, findings and the question. The question replaces the finding that asks it."""
    findings = [finding for finding in item.findings if not item.question or finding.rule != DOUBTFUL_LINE]
    return [
        *([INDENT, str(correction)] for correction in item.corrections),
        *finding_lines(finding for finding in findings if without_entry(finding) not in said),
        *(_question_lines(item.question) if item.question else ()),
    ]


def _question_lines(question: QuestionDocument) -> Iterator[Sequence[Part]]:
    """Yields a question's lines, with dates and amounts aligned below the bank line's for comparison."""
    yield [INDENT, (question.text, "yellow")]
    if question.other_line:
        yield [(f"{'  other':<9}", "dim"), _bank_line(question.other_line)]
    if entry := question.entry:
        words = " · ".join(filter(None, (entry.payee, entry.narration)))
        place = f"  {os.path.basename(entry.place or '')}"
        yield [(f"{'  entry':<9}", "dim"), f"{entry.date} {'':>12}  {words}", (place, "dim")]
        yield from ([f"{'':<20}{posting.amount:>12,f}  {posting.account}"] for posting in entry.postings)
    for number, each in enumerate(question.answers, 1):
        yield [
            INDENT,
            (f"{number}. {each.answer:<10}", "bold"),
            each.label,
            (" (likelier)" if number == 1 else "", "dim"),
        ]


def answer_hint(items: Iterable[Shown], ledger: str) -> list[str]:
    count = sum(bool(item.question) for item in items)
    return [f"Questions: {count:,}. To settle one: ledger-agents answer {ledger} ID ANSWER"] if count else []


def proposal_lines(item: Shown, said: Collection[Finding] = ()) -> list[Sequence[Part]]:
    """Returns the lines for a bank line or a proposal. Findings in `said` stand elsewhere, and are only named."""
    word, style = _state(item)
    lines = [item] if isinstance(item, LineOutcome) else item.lines
    name = item.proposal if isinstance(item, LineOutcome) else item.id
    first, *more = [f"{_bank_line(line)}  ({line.account})" for line in lines] or [_ORIGINS.get(item.action, "")]
    removed = item.removed if isinstance(item, ProposalDocument) else ()
    named = "".join(f"  {finding.rule}" for finding in item.findings if without_entry(finding) in said)
    return [
        [(f"{word:<8}", style), " ", first, (f"  [{name}]" if name else "", "dim"), (named, style)],
        *([" " * 9, subject] for subject in more),
        *(line for entry in item.entries[:_MOST_ENTRIES] for line in entry_lines(item.action, entry, lines)),
        *([[INDENT, f"and {len(item.entries) - _MOST_ENTRIES:,} more"]] if item.entries[_MOST_ENTRIES:] else []),
        *(line for entry in removed for line in entry_lines("remove", entry, ())),
        *_reason_lines(item),
        *_details(item, said),
    ]


def _holding_lines(account: Reconciliation) -> Iterator[Sequence[Part]]:
    if account.holdings:
        yield ["  ", (f"{'Units':<32}{'Broker':>14}{'Books':>14}", "dim")]
    for held in account.holdings:
        style = "red" if held.difference else "green"
        yield [f"  {held.security:<32}{held.broker_units:>14,f}", (f"{held.book_units:>14,f}", style)]


def reconciliation_lines(
    account: Reconciliation, some_wait: bool, most_outstanding: int | None = 15
) -> list[Sequence[Part]]:
    def row(label: str, amount: Decimal | None, style: str = "") -> list[Part]:
        return [f"  {label[:46]:<46}", (f"{'not given' if amount is None else f'{amount:,f}':>14}", style)]

    items = account.outstanding
    more = items[len(items[:most_outstanding]) :]
    return [
        [
            (f"{account.account} ({account.currency}) at {account.end}", "bold"),
            ", once what waits is approved" if some_wait else "",
        ],
        row("Bank balance", account.bank_balance),
        *(
            row(f"{'Overdue' if item.stale else 'Outstanding'} {item.date} {item.payee or item.narration}", item.amount)
            for item in items[:most_outstanding]
        ),
        *([row(f"{len(more)} more outstanding", sum((item.amount for item in more), Decimal(0)))] if more else []),
        row("Book balance", account.book_balance),
        *(
            []
            if account.difference is None
            else [row("Difference", account.difference, "red" if account.difference else "green")]
        ),
        *_holding_lines(account),
        ["  ", ("Reconciled: the lines and the balance are proved.", "green")]
        if account.proved
        else ["  ", ("Not reconciled.", "yellow")],
        *([f"  {reason}"] for reason in account.unproved),
        *([f"  {hint}"] for hint in account.hints),
    ]
