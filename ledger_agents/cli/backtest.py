"""`backtest`: how the proposed entries would have done on the ledger's own past."""

from typing import TYPE_CHECKING, Annotated

import typer

from ledger_agents.cli.common import JsonOption, LedgerArgument, open_ledger, plain, show, working

if TYPE_CHECKING:
    from ledger_agents.service.backtest import BacktestReport, Tally

_MOST_MISTAKES = 20  # --json has them all


def backtest(
    ledger: LedgerArgument,
    account: Annotated[str, typer.Argument(metavar="ACCOUNT", help="An account that gets statements.")],
    months: Annotated[int, typer.Option(min=1, help="How many of its latest months to replay.")] = 12,
    as_json: JsonOption = False,
) -> None:
    """Replay an account's past, to see how far `--apply sure` can be trusted. Writes nothing."""
    opened = open_ledger(ledger)
    from ledger_agents.service import backtest as service

    with working("Replaying"):
        report = service.backtest(opened.books(), opened.rules(), account, months)
    show(report, as_json, _print)


def _row(title: str, tally: "Tally") -> str:
    right, whole, sure = (f"{n:8,} {n / tally.lines:4.0%}" for n in (tally.right, tally.whole, tally.sure))
    return f"{title:8}{tally.lines:8,}{right}{whole}{sure}{tally.sure_wrong:16,}"


def _print(report: "BacktestReport") -> None:
    print(f"{'Month':8}{'Lines':>8}{'Accounts':>13}{'Whole entry':>13}{'Sure':>13}{'Sure but wrong':>16}")
    print(*(_row(month.month, month) for month in report.months), _row("All", report), "", sep="\n")
    for mistake in report.mistakes[-_MOST_MISTAKES:]:
        print(plain(f"{mistake.date} {mistake.description} {mistake.amount:f}"))
        booked = ", ".join(mistake.booked) if "accounts" in mistake.differs else "other amounts"
        print(plain(f"  Sure of {', '.join(mistake.proposed)}, but you booked {booked}."))
    if report.sure_wrong_at_most is None:
        print("No line was sure, so `--apply sure` would have added no entry.")
    else:
        print(
            f"{report.sure_wrong:,} of {report.sure:,} sure lines had a wrong posting. "
            f"So many lines put the true rate at up to {report.sure_wrong_at_most:.1%} (95% confidence)."
        )
    if report.by_rule:
        print(f"Your rules match {report.by_rule:,} of the lines. Rules written after them flatter the result.")
    if report.without_bank_text:
        print(
            f"The payee or narration stood in for the bank's text in {report.without_bank_text:,} of the lines. "
            "If you typed those yourself, real statements will be harder."
        )
