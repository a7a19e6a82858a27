"""Recognises PDFs and images. The package `statements.pdf` reads them, and is imported only then."""

import re

from ledger_agents.statements.file import StatementFile
from ledger_agents.statements.parsed import Parsed

_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP", re.DOTALL)


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024] and not data.startswith(b"PK") and not _IMAGE.match(data)


def recognises(file: StatementFile) -> bool:
    return is_pdf(file.data) or bool(_IMAGE.match(file.data))


def read(file: StatementFile) -> Parsed:
    from ledger_agents.statements.pdf.read import read_pdf

    return read_pdf(file)
