"""Exports the review page's rows as CSV."""

import csv
import io
import re
from collections.abc import Iterable

from ledger_agents.service.review_rows import ReviewRow

_COLUMNS = ("account", "date", "amount", "currency", "description", "state", "payee", "booked to", "reason", "findings")
# A spreadsheet that is set to split at semicolons or tabs starts new cells inside the text.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])""")


def as_csv(rows: Iterable[ReviewRow]) -> str:
    table = []
    for row in rows:
        proposal, findings = (row.item.proposal, row.item.findings) if row.item else (None, ())
        outcome = (
            row.state,
            ", ".join(entry.payee for entry in row.entries if entry.payee),
            ", ".join(posting.account for entry in row.entries for posting in row.other_postings(entry)),
            proposal.reason if proposal else "",
            " ".join(finding.message for finding in findings),
        )
        table += [
            (line.account, line.date, f"{line.amount:f}", *map(_text, (line.currency, line.description, *outcome)))
            for line in row.lines
        ]
    out = io.StringIO()
    csv.writer(out).writerows([_COLUMNS, *sorted(table)])
    return out.getvalue()


def _text(value: str) -> str:
    """Returns the value with an apostrophe wherever a spreadsheet would start a formula."""
    return _FORMULA.sub(r"\1'", value)
