"""Reads CSV with any separator, and text in blocks of `label: value` rows."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import islice

from ledger_agents.statements.amounts import amount_parts
from ledger_agents.statements.dates import is_date
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.limits import MAX_COLUMNS, check_count
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.table.find_tables import looks_like_line
from ledger_agents.statements.table.grid import Ending, Grid, NumberedCells, Row, grid_of
from ledger_agents.statements.table.read import read_tables
from ledger_agents.statements.vocabulary import header_meanings

_SEPARATORS = {"\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars", ",": "CSV"}
_DECLARED = re.compile(r'\A"?sep=(.)"?[^\w\r\n]*(?=[\r\n])', re.IGNORECASE)
_WRAPPED_ROW = re.compile(r'^"((?:[^"\n]|"")++)";*$', re.MULTILINE)
_LINE_ENDS = ("\n", "\r")
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 60_000, 80


def recognises(file: StatementFile) -> bool:
    """Returns True: any text that no other format recognises is tried as a table."""
    return True


def read(file: StatementFile) -> Parsed:
    context = FileContext(file)
    if not file.head:
        raise context.refusal("is empty", "Download it again.")
    grid, ending = _grid(context.text(), context)
    return read_tables([grid], context, ending)


def _grid(text: str, context: FileContext) -> tuple[Grid, Ending | None]:
    """Returns the text's rows under the separator that fits best, and how the last row ends."""
    check_count(context.name, max(text.count("\n"), text.count("\r")) - 1)
    text = _unwrapped(_DECLARED.sub("", text.replace("\0", "").rstrip("\x1a")))
    sample = text.lstrip()[:_SAMPLE_CHARACTERS]
    quotes = "\"'" if re.search(r"'[,;\t|]'", sample) else '"'
    dialects = [(separator, quote) for separator in _SEPARATORS if separator in sample for quote in quotes]
    separator, quote = max(dialects or [(",", '"')], key=lambda dialect: _fit(sample, *dialect))
    if not _fit(sample, separator, quote)[0] and (labelled := _labelled_blocks(text)):
        context.format = "labelled text"
        rows, ending = labelled
        return grid_of(rows, context), ending
    context.format = _SEPARATORS[separator]
    last: deque[NumberedCells] = deque(maxlen=1)
    grid = grid_of(_rows(text, separator, quote, last.append, context), context)
    return grid, _ending(text, *last[0], separator, quote) if last else None


def _unwrapped(text: str) -> str:
    """Returns the text without quotation marks around whole rows.

    A spreadsheet that expects another separator takes each row for a single cell, and saves it so.
    """
    rows = text[:_SAMPLE_CHARACTERS].splitlines()[:_SAMPLE_ROWS]
    wrapped = [found[1] for row in rows if (found := _WRAPPED_ROW.fullmatch(row))]
    if not any(
        _fit(row.replace('""', '"'), separator, '"')[0]
        for row in wrapped
        for separator in ",;"
        if row.count(separator) > 1
    ):
        return text
    return _WRAPPED_ROW.sub(lambda found: found[1].replace('""', '"'), re.sub(r"\r\n?", "\n", text))


def _labelled_blocks(text: str) -> tuple[list[NumberedCells], Ending] | None:
    """Returns a header and rows if each transaction is a block of `label: value` rows, and the ending."""
    blocks: list[tuple[int, dict[str, str]]] = []
    for row, line in enumerate(text.splitlines(), 1):
        label, colon, value = (part.strip() for part in line.partition(":"))
        if colon and "date" in header_meanings(label) and (not blocks or label in blocks[0][1]):
            blocks.append((row, {}))
        if colon and blocks:
            blocks[-1][1][label] = value
    header = list(blocks[0][1])[:MAX_COLUMNS] if blocks else []
    if not any("amount" in header_meanings(label) for label in header):
        return None
    row, last = blocks[-1]
    ending = Ending(row, min(len(last), len(header)), "closed" if text.endswith(_LINE_ENDS) else "bare")
    return [(0, header), *((row, [block.get(label, "") for label in header]) for row, block in blocks)], ending


def _reader(text: str, separator: str, quote: str) -> "csv._reader._reader":  # type: ignore[name-defined]
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, quotechar=quote, skipinitialspace=True)


def _fit(sample: str, separator: str, quote: str) -> tuple[int, int, int]:
    """Scores a separator by the rows with a date and an amount, the known headers, and the cells in usual rows."""
    try:
        rows = [[c.strip(" \t'=\"") for c in row] for row in islice(_reader(sample, separator, quote), _SAMPLE_ROWS)]
    except csv.Error:
        return 0, 0, 0
    rows = [row[:MAX_COLUMNS] for row in rows if len(row) > 1]
    dated = [row for row in rows if any(map(is_date, row))]
    records = [row for row in dated if any(amount_parts(cell) and not is_date(cell) for cell in row)]
    widths = Counter(map(len, records or rows)).most_common(1)
    headers = 0 if records else sum(bool(header_meanings(cell)) for row in rows[:20] for cell in row)
    return len(records), headers, widths[0][1] * widths[0][0] if widths else 0


def _rows(
    text: str, separator: str, quote: str, seen: Callable[[NumberedCells], None], context: FileContext
) -> Iterator[NumberedCells]:
    """Yields each row's number and cells, and passes them to `seen` as well."""
    reader, row = _reader(text, separator, quote), 1
    try:
        for cells in reader:
            if reader.line_num > row:
                _check_quotes(cells, separator, row, context)
            seen((row, cells))
            yield row, cells
            row = reader.line_num + 1
    except csv.Error:
        raise context.bad_row(row, "a cell is endless, or its quotation mark is never closed") from None


def _ending(text: str, row: int, cells: list[str], separator: str, quote: str) -> Ending | None:
    """Returns how the last row ends, unless a line end shows that it is whole."""
    written = "".join(islice(io.StringIO(text, newline=None), row - 1, None))
    # Inside quotation marks, a further row would run into the last cell.
    if len(list(_reader(f"{written}\n.", separator, quote))) == 1:
        return Ending(row, len(cells), "open")
    if text.endswith(_LINE_ENDS):
        return None
    closed = written.rstrip().endswith(quote) and not cells[-1].rstrip().endswith(quote)
    return Ending(row, len(cells), "closed" if closed or written.rstrip().endswith(quote * 3) else "bare")


def _check_quotes(cells: list[str], separator: str, row: int, context: FileContext) -> None:
    """Refuses a row in which a stray quotation mark has pulled the following rows into a cell."""
    for cell in cells:
        for line in cell.split("\n")[1:]:
            parts = [part.strip(' "') for part in line.split(separator, MAX_COLUMNS)]
            if len(parts) >= len(cells) and looks_like_line(Row(row, parts)):
                raise context.bad_row(row, "a quotation mark is never closed, so the next rows run into this one")
