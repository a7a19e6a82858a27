"""Reads XLSX, XLS and ODS workbooks as tables of text."""

import datetime as dt
import io
import re
from decimal import Decimal
from typing import TYPE_CHECKING

from ledger_agents.domain.errors import Refusal
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.formats.archive import ZIP, member_names, unzipped
from ledger_agents.statements.limits import MAX_CELLS, check_count
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.table.grid import Grid, grid_of
from ledger_agents.statements.table.read import read_tables
from ledger_agents.statements.text import excerpt

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_XLS = b"\xd0\xcf\x11\xe0"
_ODS_CONTENT = "content.xml"
_DECIMAL_COMMA = re.compile(r"[-+]?[\d. ]+,\d\d")
_CELL_COLUMN = re.compile(rb"""\sr=["']([A-Z]{1,7})\d""")
_ODS_REPEAT = re.compile(rb"""number-(rows|columns)-repeated\s*=\s*["'](\d{1,12})""")
_CELL_ROW = re.compile(rb"""\sr=["'][A-Z]{0,7}(\d{1,12})""")


def recognises(file: StatementFile) -> bool:
    if file.data.startswith(ZIP):
        return any(name == _ODS_CONTENT or name.lower().startswith("xl/") for name in member_names(file))
    return file.data.startswith(_XLS)


def read(file: StatementFile) -> Parsed:
    context = FileContext(file, "XLS")
    if file.data.startswith(ZIP):
        members = unzipped(file)
        _check_extent(members, context)
        context.format = "ODS" if _ODS_CONTENT in members else "XLSX"
    return read_tables(_grids(file.data, context), context)


def _grids(data: bytes, context: FileContext) -> list[Grid]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return [_grid(workbook.get_sheet_by_name(name, load_merged_cells=False), context) for name in names]
    except (Refusal, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the library's Rust is no Exception
        remedy = "If it has a password, save a copy without one. Otherwise download it again."
        raise context.refusal(f"cannot be opened as a spreadsheet: {excerpt(str(error))}", remedy) from None


def _grid(sheet: "CalamineSheet", context: FileContext) -> Grid:
    check_count(context.name, sheet.height * sheet.width, MAX_CELLS, "cells")
    rows = sheet.to_python(preserve_errors=True)
    # Numbers are spelled like those that the sheet holds as text, so that a column has one decimal mark.
    comma = any(isinstance(cell, str) and _DECIMAL_COMMA.fullmatch(cell) for row in rows for cell in row)
    first = sheet.start[0] + 1 if sheet.start else 1
    return grid_of(enumerate(([_text(cell, "," if comma else ".") for cell in row] for row in rows), first), context)


def _text(cell: object, mark: str) -> str:
    if isinstance(cell, float):
        # A spreadsheet keeps 15 digits. What lies beyond is the noise of binary fractions.
        whole, _, fraction = f"{Decimal(f'{round(cell, 9):.15g}'):f}".partition(".")
        # One or three decimals get another, so that they look neither cut short nor like a group of thousands.
        if len(fraction) in (1, 3):
            fraction += "0"
        return whole + mark + fraction if fraction else whole
    return cell.isoformat() if isinstance(cell, dt.date) else str(getattr(cell, "value", cell))


def _check_extent(members: dict[str, bytes], context: FileContext) -> None:
    """Refuses a sheet whose cells lie so far apart that the rectangle around them could exhaust memory."""
    check_count(context.name, _repeated_cells(members.get(_ODS_CONTENT, b"")), MAX_CELLS, "cells")
    for content in members.values():
        letters = max(set(_CELL_COLUMN.findall(content)), key=lambda found: (len(found), found), default=b"")
        width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
        height = max(map(int, _CELL_ROW.findall(content)), default=0)
        check_count(context.name, width * height, MAX_CELLS, "cells")


def _repeated_cells(content: bytes) -> int:
    """Returns the cells in an ODS file's rectangle, counting repeats but not empty cells at the end."""
    height = width = rows = 0
    for row in content.split(b"<table:table-row")[1:]:
        head, *cells = row.split(b"<table:table-cell")
        rows += _repeats(head)
        if filled := [index for index, cell in enumerate(cells, 1) if b"value" in cell]:
            height, width = rows, max(width, sum(map(_repeats, cells[: filled[-1]])))
        if b"</table:table>" in row:  # the next sheet's rows are laid out from this one's last filled row
            rows = height
    return height * width


def _repeats(element: bytes) -> int:
    return int(found[2]) if (found := _ODS_REPEAT.search(element)) else 1
