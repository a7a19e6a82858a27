"""Hands a file to the reader for its format. The content decides, never the name.

Each library is imported only once the content calls for it, since most runs read a small CSV file.
"""

import io
import re
from dataclasses import replace

from ledger_agents.statements.formats.csv import delimited_grid
from ledger_agents.statements.formats.mt940 import is_swift, read_swift
from ledger_agents.statements.formats.ofx import is_ofx, read_ofx
from ledger_agents.statements.formats.qif import is_qif, read_qif
from ledger_agents.statements.limits import MAX_ARCHIVED_FILES, check_count, check_size
from ledger_agents.statements.pages import joined_pages
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.table.read import read_tables
from ledger_agents.statements.text import clean, decode, excerpt

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp", re.DOTALL)
_PACKED = re.compile(rb"\x1f\x8b|Rar!|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ")
_HEAD = 20_000
_DOWNLOAD = "Download the transactions from your bank as CSV, Excel, OFX, CAMT, MT940 or QIF"


def read_file(data: bytes, parsed: Parsed) -> None:
    _read_content(data, parsed, archived=False)
    parsed.statements += joined_pages(parsed.pages)  # an archive may have a file for each page


def _read_content(data: bytes, parsed: Parsed, *, archived: bool) -> None:
    if b"%PDF-" in data[:1024] or _IMAGE.match(data):
        kind = "an image" if _IMAGE.match(data) else "a PDF"
        remedy = f"{_DOWNLOAD}, or name a beangulp importer for it with --importers."
        raise parsed.refusal(f"is {kind}, which is made for reading by eye", remedy, "unknown-format")
    if _PACKED.match(data):
        raise parsed.refusal("is a compressed archive other than ZIP", "Unpack it first.", "unknown-format")
    if data.startswith(_ZIP):
        _read_zip(data, parsed, archived)
    elif data.startswith(_OLE):
        _read_workbook(data, "XLS", parsed)
    else:
        _read_text(decode(data, parsed.answer("encoding")), parsed)


def _read_text(text: str, parsed: Parsed) -> None:
    head = text.lstrip()[:_HEAD]
    if not head:
        raise parsed.refusal("is empty", "Download it again.")
    if is_ofx(head):
        read_ofx(text, parsed)
    elif head.startswith("<") and "BkToCstmr" in head:
        from ledger_agents.statements.formats.camt import read_camt

        read_camt(text, parsed)
    elif re.match(r"<[?!\w]", head) and re.search(r"<(\?xml|!doctype|html|table|workbook)|</\w+>", head, re.IGNORECASE):
        from ledger_agents.statements.formats.markup import markup_grids

        read_tables(markup_grids(text, parsed), parsed)
    elif is_qif(head):
        read_qif(text, parsed)
    elif is_swift(head):
        read_swift(text, parsed)
    else:
        read_tables([delimited_grid(text, parsed)], parsed)
    if not parsed.statements and not parsed.pages:
        raise parsed.refusal("holds no statement", f"{_DOWNLOAD}.", "unknown-format")


def _read_workbook(data: bytes, kind: str, parsed: Parsed) -> None:
    from ledger_agents.statements.formats.spreadsheet import sheet_grids

    parsed.format = kind
    read_tables(sheet_grids(data, parsed), parsed)


def _read_zip(data: bytes, parsed: Parsed, archived: bool) -> None:
    members = _unzipped(data, parsed)
    if "content.xml" in members or any(name.lower().startswith("xl/") for name in members):
        from ledger_agents.statements.formats.spreadsheet import check_extent

        check_extent(members, parsed)
        _read_workbook(data, "ODS" if "content.xml" in members else "XLSX", parsed)
        return
    if archived or not members:
        raise parsed.refusal("is an empty archive, or one inside another", "Unpack it first.")
    for name, content in sorted(members.items()):
        # The copy shares the lists that the reader adds to.
        member = replace(parsed, file=f"{parsed.file} ({clean(name)})")
        _read_content(content, member, archived=True)
        parsed.format, parsed.layout, parsed.date_format = f"{member.format}, zipped", member.layout, member.date_format
        parsed.signed &= member.signed
        parsed.balances_signed &= member.balances_signed
        parsed.sides_unnamed |= member.sides_unnamed
        statements = [*parsed.statements, *(page.statement for page in parsed.pages)]
        check_count(parsed.file, sum(len(statement.lines) for statement in statements))


def _unzipped(data: bytes, parsed: Parsed) -> dict[str, bytes]:
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_count(parsed.file, len(archive.infolist()), MAX_ARCHIVED_FILES, "files in it")
            check_size(parsed.file, sum(member.file_size for member in archive.infolist()))
            wanted = [
                m for m in archive.infolist() if not m.is_dir() and not re.search(r"(^|/)(\.|__MACOSX)", m.filename)
            ]
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in wanted):
                raise NotImplementedError("its compression is unusual")
            # Asking for the stated size keeps a member that understates it from unpacking any further.
            return {member.filename: archive.open(member).read(member.file_size + 1) for member in wanted}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError) as fault:
        remedy = "If it has a password, unpack it first. Otherwise download it again."
        raise parsed.refusal(f"cannot be unzipped: {excerpt(str(fault))}", remedy) from None
