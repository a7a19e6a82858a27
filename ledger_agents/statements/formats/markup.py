"""Reads the tables of web pages and XML workbooks, which banks often name .xls.

Entities are never expanded, and nothing is fetched.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.limits import MAX_COLUMNS, check_count
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.table.grid import Grid, grid_of
from ledger_agents.statements.table.read import read_tables
from ledger_agents.statements.text import clean

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_MARKUP = re.compile(r"<(\?xml|!doctype|html|table|workbook)|</\w+>", re.IGNORECASE)
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_CODE_PAGE = re.compile(
    r"""\s*<\?xml[^>]*encoding\s*=\s*["'](?:iso-8859|windows-|koi8|shift|euc|gb|big5)""", re.IGNORECASE
)
_SHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"


def recognises(file: StatementFile) -> bool:
    return bool(re.match(r"<[?!\w]", file.head) and _MARKUP.search(file.head))


def read(file: StatementFile) -> Parsed:
    context = FileContext(file)
    return read_tables(_grids(context.text(), context), context)


def xml_root(text: str, context: FileContext) -> Element:
    """Returns the root of an XML document, with the namespaces taken off its tags."""
    from lxml import etree

    if "<!ENTITY" in text:
        raise context.refusal("declares XML entities, which no statement needs", "Download it from the bank again.")
    file = context.file
    declared = file.guesses_encoding and _CODE_PAGE.match(text)  # the parser then decodes the bytes as declared
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(file.data.lstrip() if declared else _DECLARATION.sub("", text), parser)
    except (etree.XMLSyntaxError, ValueError) as error:
        raise context.refusal(f"is damaged XML: {clean(str(error))}", "Download it again.") from None
    for element in root.iter("*"):
        element.tag = element.tag.rpartition("}")[2]
    return root


def _grids(text: str, context: FileContext) -> list[Grid]:
    """Returns a grid for each sheet of an XML workbook, or a single grid of all the rows of a web page."""
    from lxml import etree

    if _SHEET.strip("{}") in text and "Worksheet" in text and "<td" not in text:
        context.format = "XML spreadsheet"
        sheets = xml_root(text, context).iter("Worksheet")
        return [grid_of(enumerate((_sheet_cells(row, context) for row in s.iter("Row")), 1), context) for s in sheets]
    context.format = "HTML table"
    page = etree.fromstring(_DECLARATION.sub("", text).encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
    rows = [] if page is None else [row for row in page.iter("tr") if row.find(".//tr") is None]
    if not rows:
        remedy = "Download the transactions as CSV, OFX or CAMT."
        raise context.refusal("is a web page or an XML document with no statement in it", remedy, "unknown-format")
    if not re.search("</(table|body|html)", text.lower().rpartition("<tr")[2]):
        raise context.cut_off()
    return [grid_of(enumerate((list(_page_cells(row)) for row in rows), 1), context)]


def _whole(text: str | None) -> int:
    return min(int(text[:9]), MAX_COLUMNS) if text and text.isdecimal() else 0


def _page_cells(row: Element) -> Iterator[str]:
    for cell in row.iterchildren("td", "th"):
        yield " ".join(map(str, cell.itertext()))
        yield from [""] * (_whole(cell.get("colspan")) - 1)


def _sheet_cells(row: Element, context: FileContext) -> list[str]:
    cells: list[str] = []
    for cell in row.iterchildren("Cell"):
        cells += [""] * (_whole(cell.get(f"{_SHEET}Index")) - 1 - len(cells))
        cells += ["".join(map(str, cell.itertext())), *[""] * _whole(cell.get(f"{_SHEET}MergeAcross"))]
        check_count(context.name, len(cells), MAX_COLUMNS, "columns")
    return cells
