"""Finds the header of a broker's table, and the role that each header's words suggest."""

import re
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from ledger_agents.history.trade_words import kinds_in
from ledger_agents.statements.amounts import amount_parts
from ledger_agents.statements.dates import YEAR_FIRST, is_date, loose_date_parts
from ledger_agents.statements.table.grid import Grid, Row
from ledger_agents.statements.text import fold
from ledger_agents.statements.vocabulary import currency_of, header_meanings

ISIN = re.compile(r"\b[A-Z]{2}[A-Z0-9]{9}\d\b")
TICKER = re.compile(r"[A-Z][A-Z0-9]{0,5}(?:[.:/-][A-Z]{1,4})?")
_INVESTING = re.compile(
    r"shares?\b|\bfund|invest|securit|instrument|stock|\bnav\b|wertpapier|anteile|nominal|titre|valeur\b|\bparts\b|titul"
    r"|trade date|handelstag|schlusstag"
)
_TRADE_IN_WORDS = re.compile(
    r"(?i:\b(?:bought|sold|buy|sell|b|s) [\d.,]+ )(?:shares?\b|.*\([A-Z]{2,5}\)$|[A-Z][A-Z0-9]{1,5} @ \d)"
)
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_TOTAL = re.compile(r"(?:\w+ )?(?:(?:sub)?totals?|summe|gesamt\w*|totaal|totale|totalt)")
_OF_CHARGES = re.compile(r"\b(?:in[ck]l|ex[ck]l|after|before|net of)\w* .*")  # as in "Total (including fees)"
_SAMPLE = 60
_FEWEST_COLUMNS = 4
# The first role whose pattern is found in the folded header is the header's role.
_ROLES = {
    "settled": r"settle\w* date|abrechnungsdatum|date (?:de )?(?:reglement|valeur)|value date"
    r"|valuta ?(?:datum|tag)|wertstellung",
    "date": r"\bdate\b|datum|\w*tag$|fecha|^data\b|^time(?:stamp)?\b|^dato|dag$",
    "rate": r"(?:exchange|conversion|currency) rate|\bfx\b(?!.*fee)|wechselkurs|devisenkurs|taux|cours de change|cambio"
    r"|wisselkoers|valutakurs",
    "currency": r"^(?:\w+ )?(?:currency|ccy)(?! conv)|wahrung|devise|divisa|moneda"
    r"|^(?:\w+s|instrument)?valuta$",
    "status": r"^(?:order )?(?:status|statut|estado|stato)$",
    "balance": r"balance|saldo|solde|kontostand",
    "ignored": r"gain|profit|result|p l\b|basis|gewinn|plus value|\bid\b|\bref|order n|exchange$|venue|borse|place"
    r"|^order$|^market(?: code)?$|multiplier"
    r"|percent|\bbps\b|\bg v\b|einstand|(?:dividend|distribution) (?:\w+ )?per share",
    "code": r"isin|cusip|sedol|\bwkn\b|valor(?:en)?n",
    "ticker": r"symbol|ticker|\bepic\b|mnemo|simbolo|kurzel|(?:stock|instrument) code",
    "accrued": r"accrued|stuckzins|coupon couru|interets courus|rateo",
    "tax": r"\btax|withh|stamp|steuer|impot|\bttf\b|retenue|prelevement|belasting|retenc|impuest|ritenut|impost|skatt",
    "fees": r"\bfees?\b|\bcomm\b|commis|charge|levy|brokerage|gebuhr|provision|kosten|spesen|entgelt|frais|courtage"
    r"|comision|gastos|spese|avgift|prowizja",
    "gross": r"gross|brut|principal|kurswert|local value|controvalore",
    "price": r"price|\bnav\b|unit (?:cost|value)|per (?:share|unit)|kurs|preis|cours|prix|liquidative|precio|prezzo"
    r"|preco|koers|\bpris|cena",
    "units": r"quantit|\bqty\b|shares|\bunits?\b|stuck|\bstk\b|anzahl|anteile|nominal|menge|\bqte\b|nombre de|\bparts\b"
    r"|cantidad|titulos|participaciones|aantal|antal|ilosc|liczba",
    "debit": r"debit|money out|paid out|\bsoll\b|belastung",
    "credit": r"credit|money in|paid in|\bhaben\b|gutschrift",
    "amount": r"amount|total|\bnet|value|proceeds|consideration|betrag|summe|gesamt|^wert\b|montant|importe|importo"
    r"|bedrag|totaal|belop|kwota|erlos|umsatz|waarde|cash flow|mutatie|^(?:change|anderung|varia[tcz]ione?)$",
    "source": r"source",
    "account": r"account(?! type)|^depot|^konto|^compte",
    "action": r"action|activity|^category$|\btype?\b|type$|^side|buy sell|trans\w* code|^transaction$|event|\w*art$"
    r"|vorgang|aktion|^transaktion|operation|\bsens\b|nature|\btipo|operacion|operazione",
    "text": r"descri|detail|narrative|memo|note|comment|text|beschreibung|libelle|concepto|omschrijving",
    "name": r"security|instrument|investment|\bfund|stock|product|produkt|holding|asset|\bname|wertpapier|bezeichnung"
    r"|titel|valeur|titre|support|produit|titolo|^valor$|vardepapper",
}
_PATTERNS = {role: re.compile(words) for role, words in _ROLES.items()}


@lru_cache(maxsize=512)
def role_of(header: str) -> str:
    words = fold(header)
    words = _OF_CHARGES.sub("", words).strip() or words
    return next((role for role, pattern in _PATTERNS.items() if pattern.search(words)), "")


def is_dated(row: Row) -> bool:
    return any(is_date(first_date(cell)) for cell in row.cells)


def is_total(row: Row) -> bool:
    return not is_dated(row) and any(_TOTAL.fullmatch(fold(cell)) for cell in row.cells)


def first_date(cell: str) -> str:
    """Returns the booking date of a cell such as `03/04/2025 as of 03/01/2025`."""
    return cell.partition(" as of ")[0]


def with_serial_dates_written(grid: Grid) -> Grid:
    """Returns the grid with each of a spreadsheet's day numbers, under a header for dates, written as a date."""
    for place, (header, below) in enumerate(pairwise(grid[:_SAMPLE]), 1):
        numbered = any(map(_SERIAL.fullmatch, below.cells)) and not is_dated(below)
        dates = {i for i, cell in enumerate(header.cells) if numbered and role_of(cell) in ("date", "settled")}
        if any(_SERIAL.fullmatch(below.cell(index)) for index in dates):
            cells = ([_written(cell) if i in dates else cell for i, cell in enumerate(r.cells)] for r in grid[place:])
            return [*grid[:place], *map(Row, (row.number for row in grid[place:]), cells)]
    return grid


def _written(cell: str) -> str:
    parts = loose_date_parts(cell) if _SERIAL.fullmatch(cell) else None
    return str(parts.on(YEAR_FIRST)) if parts else cell


def broker_header(grid: Grid) -> int | None:
    """Returns the place of the header in a grid that may be a broker's. Most banks' grids end here."""
    for place, header in enumerate(grid[:_SAMPLE]):
        if header.filled < _FEWEST_COLUMNS or is_dated(header):
            continue
        rows = grid[place + 1 : place + _SAMPLE]
        if rows and not is_dated(rows[0]) and "date" in map(role_of, rows[0].cells) and rows[0].filled > header.filled:
            continue  # the header is next; this row ends a list of holdings
        if any(map(is_dated, rows[:2])) and (
            names_securities(header, rows) or _shows_securities(header, rows) or tells_of_trades(rows)
        ):
            return place
    return None


def is_in_sections(grid: Grid) -> bool:
    """Whether rows start with their section's name and say if they are its header or its data."""
    if [row.cell(1) for row in grid[:2]] != ["Header", "Data"]:
        return False
    headers = [set(map(role_of, row.cells[2:])) for row in grid if row.cell(1) == "Header"]
    is_one_table = any({"date", "action", "text", "units", "price"} <= roles for roles in headers)
    return not is_one_table and any("amount" in roles for roles in headers)


class Table(NamedTuple):
    titles: Grid
    header: Row
    rows: Grid


def cut_at_headers(grid: Grid, start: int) -> list[Table]:
    """Returns the table whose header is at `start`, with the tables above and below it."""
    tables: list[Table] = []
    for place, row in enumerate(grid):
        if place == start or (
            _is_header(row, grid[place + 1 : place + 2]) and not (tables and row.cells == tables[-1].header.cells)
        ):
            above = tables[-1].rows if tables else grid[:place]
            titles = (
                list(takewhile(lambda each: each.filled < _FEWEST_COLUMNS - 1, reversed(above))) if tables else above
            )
            if tables and "date" not in map(role_of, tables[-1].header.cells):  # a title's date is no row's
                above[:] = above[: len(above) - len(titles)]
            tables.append(Table(titles, row, []))
        elif tables:
            tables[-1].rows.append(row)
    return tables


def _is_header(row: Row, below: Grid) -> bool:
    """Whether a row heads a list of securities, or of dated amounts."""
    if row.filled < _FEWEST_COLUMNS - 1 or is_dated(row) or any(map(amount_parts, row.cells)):
        return False
    roles = set(map(role_of, row.cells))
    is_cash = "date" in roles and bool(roles & {"amount", "debit"}) and any(map(is_dated, below))
    return is_cash or names_securities(row, [])


def tells_of_trades(rows: Grid) -> bool:
    """Whether most rows name a broker's event, and some row buys or sells a security in words."""
    trades = {row.number for row in rows[:_SAMPLE] if any(map(_TRADE_IN_WORDS.search, row.cells))}
    dated = [row for row in rows[:_SAMPLE] if is_dated(row)] if trades else []
    return 2 * sum(row.number in trades or any(map(kinds_in, row.cells)) for row in dated) > len(dated)


def names_securities(header: Row, rows: Grid) -> bool:
    """Whether the header is a broker's. A fuel card's has quantities and prices too, but no word for securities."""
    roles = set(map(role_of, header.cells))
    if "units" in roles and (roles & {"code", "ticker"} or _INVESTING.search(fold(str(header)))):
        return bool(roles & {"code", "ticker", "name", "price"})
    codes = [index for index, cell in enumerate(header.cells) if role_of(cell) in ("code", "ticker")]
    cells = (row.cell(index).partition(":")[0] for index in codes for row in rows)
    return any(ISIN.fullmatch(cell) or (cell.replace(".", "").isalpha() and TICKER.fullmatch(cell)) for cell in cells)


def _shows_securities(header: Row, rows: Grid) -> bool:
    """Whether cells show securities under headers that say too little. Arithmetic must then prove the trades."""
    if {"units", "price"} <= set(map(role_of, header.cells)):
        cells = {cell for row in rows for cell in row.cells}
        return any(ISIN.search(cell) or _is_trading(cell) for cell in cells)
    unknown = [index for index, cell in enumerate(header.cells) if not header_meanings(cell)]
    cells = {row.cell(index) for index in unknown for row in rows} if len(unknown) > 2 else set()
    return any(ISIN.fullmatch(cell) or (TICKER.fullmatch(cell) and currency_of(cell) is None) for cell in cells)


def _is_trading(cell: str) -> bool:
    """Whether a cell names an event that a shop's or a card's export would not: those only list purchases."""
    return cell.lower() in ("buy", "kauf", "achat") or not {"sell", "dividend", "reinvest"}.isdisjoint(kinds_in(cell))
