"""Refuses archives other than ZIP, and images that cannot be opened, each with a remedy."""

import re

from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.parsed import Parsed

_HEIF = re.compile(rb"....ftyp", re.DOTALL)
_PACKED = re.compile(rb"\x1f\x8b|Rar!|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ")


def recognises(file: StatementFile) -> bool:
    return bool(_HEIF.match(file.data) or _PACKED.match(file.data))


def read(file: StatementFile) -> Parsed:
    context = FileContext(file)
    if _HEIF.match(file.data):
        raise context.refusal("is a HEIC image or a video", "Save the picture as JPEG or PNG.", "unknown-format")
    raise context.refusal("is a compressed archive other than ZIP", "Unpack it first.", "unknown-format")
