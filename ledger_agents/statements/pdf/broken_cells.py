"""Joins the dates and amounts that a page prints in pieces: over several rows, or with the cents in a column."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ledger_agents.statements.pdf.labels import TokenRow
from ledger_agents.statements.pdf.rows import Row, Word
from ledger_agents.statements.pdf.tokens import Notation, Token, side_of_mark, tokens_of, whole_date

_NEAR = 0.8  # heights of text between the rows of a cell
_LONGEST_PIECE = 10
_UNITS, _CENTS = re.compile(r"[-$£€]?\d{1,3}(,\d{3})*"), re.compile(r"\d\d(-|[A-Z]{2})?")
_HAS_CENTS = re.compile(r"\d[.,]\d\d\b(?![./])")


def with_cents_joined(rows: list[Row]) -> list[Row]:
    """Returns the rows with `1,204 50` as a single word, if the document parts its cents in no other way."""
    if sum(bool(_HAS_CENTS.search(row.text)) for row in rows[:200]) > len(rows[:200]) / 10:
        return rows
    joined = [replace(row, cells=(row.cells[0], *map(_with_cents, row.cells[1:]))) for row in rows]
    changed = [row for row, before in zip(joined, rows, strict=True) if row.cells != before.cells]
    return joined if 3 * len(changed) > len(rows) and any("," in row.text for row in changed) else rows


def _with_cents(cell: tuple[Word, ...]) -> tuple[Word, ...]:
    if len(cell) in (2, 3) and _UNITS.fullmatch(cell[0].text) and _CENTS.fullmatch(cell[1].text):
        return cell[0]._replace(text=f"{cell[0].text}.{cell[1].text}", right=cell[1].right), *cell[2:]
    return cell


def token_rows(rows: Sequence[Row], notation: Notation) -> list[TokenRow]:
    """Returns the rows' tokens, with each date or side that has wrapped put together."""
    found = [TokenRow(0, row, tokens_of(row, notation)) for row in rows]
    for index, (at, below) in enumerate(pairwise(found)):
        if below.tokens and at.row.gap_to(below.row) < _NEAR:
            _take_side(at, below)
            for token in at.tokens[:3]:
                _join_date(token, found[index : index + 3])
    kept = [at for at in found if at.tokens]
    for index, at in enumerate(kept):
        at.index = index
    return kept


def _take_side(at: TokenRow, below: TokenRow) -> None:
    mark = below.tokens[-1]
    if len(mark.text) > 1 and (side := side_of_mark(mark.text)):
        for token in [token for token in at.of("money") if not token.mark and token.overlaps(mark)][:1]:
            token.mark, token.value = side, token.value if side == "money_in" else -token.value
            below.tokens.pop()


def _join_date(first: Token, rows: Sequence[TokenRow]) -> None:
    """Makes a date of a token and the tokens beneath it, on the row of these that has an amount."""
    is_cut = first.text.endswith(("/19", "/20", "-19", "-20", ".19", ".20"))
    if len(first.text) > _LONGEST_PIECE or (first.kind == "date" and not is_cut):
        return
    pieces = [first]
    for upper, at in pairwise(rows):
        piece = next((t for t in at.tokens[:3] if t.overlaps(first) and t.kind != "date"), None)
        if not piece or len(piece.text) > _LONGEST_PIECE or upper.row.gap_to(at.row) >= _NEAR:
            break
        pieces.append(piece)
    while len(pieces) > 1:
        texts = [piece.text for piece in pieces]
        text = "".join(texts) if is_cut or first.text[-1] in "-/" else " ".join(texts)
        if (date := whole_date(text, first)) and (not date.yearless or any(map(str.isalpha, text))):
            for at, piece in zip(rows, pieces, strict=False):
                at.tokens.remove(piece)
            home = next((at for at in rows[: len(pieces)] if at.of("money")), rows[0])
            home.tokens = sorted([date, *home.tokens], key=lambda token: token.left)
            return
        pieces.pop()
