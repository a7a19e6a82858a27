"""Chooses the columns that make a line's text: first by their headers, then by the words that they hold."""

import re
from collections.abc import Sequence

from ledger_agents.statements.amounts import amount_parts
from ledger_agents.statements.table.columns import Column, spread
from ledger_agents.statements.table.find_tables import MONEY, TEXTS
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.vocabulary import cell_meaning

TEXT_ROLES = ("description", "counterparty", "payee", "payer", "more-text")
# A word of three letters or two ideographs. Letters that touch a digit are a part of a code.
_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{3,}(?![^\W_])|[\u0900-\u0e4f\u2e80-\ud7ff]{2,}")
_NO_MORE_THAN_KINDS = ("kind", "unrelated", "direction", "status", "aside", "currency", "own_account")
_SOME = 0.2


def find_texts(roles: Roles) -> None:
    """Assigns the columns that are headed as text. They give a line the same text in every download."""
    excluded = ("unrelated", "direction", "balance", "currency", "aside", "kind", "cheque", "status")
    usable = [c for c in roles.free("text", "empty") if not c.means(*excluded) and not _is_money(c)]
    usable += [c for c in roles.free("text") if "/" in c.header and c.means("description") and c not in usable]
    named = [c for c in usable if not c.means("identifier", "account")]
    payees, payers = ([c for c in named if c.meanings & {"payee", "payer"} == {role}] for role in ("payee", "payer"))
    names = [c for c in named if c.means("counterparty") and not c.means("payee", "payer") and c in roles.free()]
    roles.give("counterparty", [min(names, key=_has_only_codes, default=None)])
    if payees and payers and not roles.is_assigned("counterparty"):
        roles.give("payee", payees[:1])
        roles.give("payer", payers[:1])
    else:
        parties = [column for column in named if column.means("counterparty", "payee", "payer")]
        roles.give("counterparty", [max(parties, key=lambda column: len(set(column.sample)), default=None)])
    left = [column for column in usable if column in roles.free()]
    described = [c for c in left if c.means("description") and (c in named or c.means("reference"))]
    # Ahead of the date, such a header is about the account or the kind of line.
    if 2 * (date := roles.all("date")[0].index) < len(roles.columns):
        described = [column for column in described if column.index > date] or described
    described = described or [c for c in left if c.means("reference") and c.has_words]
    described += [c for c in left if c.means("note") and c in named and c not in described]
    if not any(map(_tells_lines_apart, (*described, *roles.all("counterparty", "payee", "payer")))):
        references = [column for column in left if column.means("reference") and not column.means("id")]
        described += [
            column
            for column in left
            if column not in described and (column in references or (column in named and _is_descriptive(column)))
        ]
    for column in left:  # a text may run on through the unnamed columns to its right
        follows = any(c.index == column.index - 1 for c in described) and column not in described
        if follows and described[0].header and not column.header and (_is_descriptive(column) or not column.sample):
            described.append(column)
    filled = [column for column in described if _tells_lines_apart(column) or not column.sample]
    roles.give("description", filled or described)
    roles.give_first("type", lambda column: column.means("kind") and column.has_words)
    if not any(column.sample for column in roles.all("description", "counterparty", "payee", "payer", "type")):
        roles.give_first("type", lambda column: _is_descriptive(column) and not column.means("aside"))


def _tells_lines_apart(column: Column) -> bool:
    """Returns whether a column has text, other than a filler such as "No Description"."""
    return not all(cell_meaning(cell) == "no_text" for cell in column.sample)


def _is_money(column: Column) -> bool:
    return column.means(*MONEY, "fee") and not column.means(*TEXTS)


def _is_descriptive(column: Column) -> bool:
    """Returns whether an unnamed column has words beyond a line's side or its time of day."""
    sides = column.mostly(lambda cell: cell_meaning(cell) in ("money_in", "money_out") or cell[-2:] in ("AM", "PM"), 1)
    return column.has_words and not sides


def _has_only_codes(column: Column) -> bool:
    return column.mostly(lambda cell: any(map(str.isdigit, cell)) and not _WORD.search(cell), 1)


def add_worded_columns(roles: Roles, rows: Sequence[Row]) -> None:
    """Adds to the text each column with no role yet whose words may say who was paid, or why.

    No arithmetic checks the text, so a column of words is left out only if it is shown to say nothing more.
    """
    rows = spread(rows)
    for column in (*roles.free("text", "number"), *roles.all("type")):
        if _says_more(column, roles.all(*TEXT_ROLES), rows):
            roles.add("more-text", [column])


def _says_more(column: Column, texts: Sequence[Column], rows: Sequence[Row]) -> bool:
    if column in texts or (column.kind == "number" and column.means(*MONEY, "balance", "fee", "aside")):
        return False
    if not column.mostly(lambda cell: _words(cell) and not cell_meaning(cell) and not amount_parts(cell), _SOME):
        return False
    own, present = _wordings([column], rows), _wordings(texts, rows)
    if present == {""}:
        return True
    if len(own) == 1 and len(rows) > 1:  # the same on every line, as the holder's name is
        return False
    has_phrases = column.mostly(lambda cell: " " in _words(cell), _SOME)
    coded = column.means("identifier", "account", "cheque") and not has_phrases
    if column.means(*_NO_MORE_THAN_KINDS) or (coded and not column.means("reference")):
        lead = len(own - {""}) - len(present - {""})
        return lead > 0 or (
            not lead and column.means("description", "counterparty") and not column.means("kind", "account")
        )
    return True


def _words(cell: str) -> str:
    return " ".join(_WORD.findall(cell))


def _wordings(columns: Sequence[Column], rows: Sequence[Row]) -> set[str]:
    """Returns the different texts that the columns give the rows, without their numbers and codes."""
    return {_words(" ".join(row.cell(column.index) for column in columns)) for row in rows}
