"""Refuses PDFs, images and archives other than ZIP, each with a remedy."""

import re

from ledger_agents.statements.file import DOWNLOAD, FileContext, StatementFile
from ledger_agents.statements.parsed import Parsed

_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp", re.DOTALL)
_PACKED = re.compile(rb"\x1f\x8b|Rar!|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ")


def recognises(file: StatementFile) -> bool:
    return bool(_picture_kind(file.data) or _PACKED.match(file.data))


def read(file: StatementFile) -> Parsed:
    context = FileContext(file)
    if kind := _picture_kind(file.data):
        remedy = f"{DOWNLOAD}, or name a beangulp importer for it with --importers."
        raise context.refusal(f"is {kind}, which is made for reading by eye", remedy, "unknown-format")
    raise context.refusal("is a compressed archive other than ZIP", "Unpack it first.", "unknown-format")


def _picture_kind(data: bytes) -> str:
    if _IMAGE.match(data):
        return "an image"
    return "a PDF" if b"%PDF-" in data[:1024] else ""
