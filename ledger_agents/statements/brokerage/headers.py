"""Finds the header of a broker's table, and the role that each header's words suggest."""

import re
from functools import lru_cache

from ledger_agents.history.trade_words import kinds_in
from ledger_agents.statements.amounts import amount_parts
from ledger_agents.statements.dates import is_date
from ledger_agents.statements.table.grid import Grid, Row
from ledger_agents.statements.text import fold
from ledger_agents.statements.vocabulary import currency_of, header_meanings

ISIN = re.compile(r"\b[A-Z]{2}[A-Z0-9]{9}\d\b")
TICKER = re.compile(r"[A-Z][A-Z0-9]{0,5}(?:[.:/-][A-Z]{1,4})?")
_INVESTING = re.compile(
    r"shares?\b|\bfund|invest|securit|instrument|stock|\bnav\b|wertpapier|anteile|nominal|titre|valeur\b|\bparts\b|titul"
)
_SAMPLE = 60
_FEWEST_COLUMNS = 4
# The first role whose pattern is found in the folded header is the header's role.
_ROLES = {
    "settled": r"settle\w* date|date (?:de )?(?:reglement|valeur)|value date|valuta ?(?:datum|tag)|wertstellung",
    "date": r"\bdate\b|datum|\w*tag$|fecha|^data\b|^time\b|^dato|dag$",
    "rate": r"exchange rate|\bfx\b(?!.*fee)|wechselkurs|devisenkurs|taux|cours de change|cambio|wisselkoers|valutakurs",
    "currency": r"^(?:\w+ )?(?:currency|ccy)(?! conv)|wahrung|devise|divisa|moneda|^valuta$",
    "balance": r"balance|saldo|solde|kontostand",
    "ignored": r"gain|profit|result|p l\b|basis|gewinn|plus value|\bid\b|\bref|order n|exchange$|venue|borse|place",
    "code": r"isin|cusip|sedol|\bwkn\b|valor(?:en)?n",
    "ticker": r"symbol|ticker|\bepic\b|mnemo|simbolo|kurzel|stock code",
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
    r"|bedrag|totaal|belop|kwota",
    "source": r"source",
    "account": r"account(?! type)|^depot|^konto|^compte",
    "action": r"action|activity|\btype?\b|^side|buy sell|trans\w* code|^transaction$|event|\w*art$|vorgang|aktion"
    r"|^transaktion|operation|\bsens\b|nature|\btipo|operacion|operazione",
    "text": r"descri|detail|narrative|memo|note|comment|text|beschreibung|libelle|concepto|omschrijving",
    "name": r"security|instrument|investment|\bfund|stock|product|produkt|holding|asset|\bname|wertpapier|bezeichnung"
    r"|titel|valeur|titre|support|produit|titolo|^valor$|vardepapper",
}
_PATTERNS = {role: re.compile(words) for role, words in _ROLES.items()}


@lru_cache(maxsize=512)
def role_of(header: str) -> str:
    words = fold(header)
    return next((role for role, pattern in _PATTERNS.items() if pattern.search(words)), "")


def is_dated(row: Row) -> bool:
    return any(is_date(first_date(cell)) for cell in row.cells)


def first_date(cell: str) -> str:
    """Returns the booking date of a cell such as `03/04/2025 as of 03/01/2025`."""
    return cell.partition(" as of ")[0]


def broker_header(grid: Grid) -> int | None:
    """Returns the place of the header in a grid that may be a broker's. Most banks' grids end here."""
    for place, header in enumerate(grid[:_SAMPLE]):
        if header.filled < _FEWEST_COLUMNS or is_dated(header):
            continue
        rows = grid[place + 1 : place + _SAMPLE]
        if rows and not is_dated(rows[0]) and "date" in map(role_of, rows[0].cells) and rows[0].filled > header.filled:
            continue  # the header is next; this row ends a list of holdings
        if any(map(is_dated, rows[:2])) and (names_securities(header, rows) or _shows_securities(header, rows)):
            return place
    return None


def cut_at_headers(grid: Grid, start: int) -> list[tuple[Grid, int]]:
    """Returns the table whose header is at `start` and each table below it, with the places of their headers."""
    tables = [(grid[: start + 1], start)]
    for row in grid[start + 1 :]:
        table, place = tables[-1]
        is_header = row.filled >= _FEWEST_COLUMNS and not is_dated(row) and not any(map(amount_parts, row.cells))
        if is_header and row.cells != table[place].cells and names_securities(row, []):
            tables.append(([row], 0))
        else:
            table.append(row)
    return tables


def names_securities(header: Row, rows: Grid) -> bool:
    """Whether the header is a broker's. A fuel card's has quantities and prices too, but no word for securities."""
    roles = set(map(role_of, header.cells))
    if "units" in roles and (roles & {"code", "ticker"} or _INVESTING.search(fold(str(header)))):
        return bool(roles & {"code", "ticker", "name", "price"})
    codes = [index for index, cell in enumerate(header.cells) if role_of(cell) in ("code", "ticker")]
    cells = (row.cell(index) for index in codes for row in rows)
    return any(ISIN.fullmatch(cell) or (cell.isalpha() and TICKER.fullmatch(cell)) for cell in cells)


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
