"""Gets the words of a PDF or an image, with their places, from the child process in `native.py`."""

import base64
import json
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import SecretStr

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.record import digest
from ledger_agents.domain.statement import Place
from ledger_agents.settings import FromEnvironment
from ledger_agents.statements import limits
from ledger_agents.statements.formats.pdf import is_pdf
from ledger_agents.statements.pdf.rows import Row, rows_of
from ledger_agents.user_packages import extra_command

_PATIENCE = 180  # seconds for a page
_LIMITS = {
    "pages": limits.MAX_PAGES,
    "scans": limits.MAX_SCANNED_PAGES,
    "pixels": limits.MAX_PIXELS,
    "characters": limits.MAX_PAGE_CHARACTERS,
    "memory": 4_000_000_000,
}
_GIVE_PASSWORD = "Give its password, or add it to LEDGER_AGENTS_PDF_PASSWORDS."
_REFUSALS = {
    "password": ("password", f"is locked. {_GIVE_PASSWORD}"),
    "wrong-password": ("password", f"is locked, and the password does not open it. {_GIVE_PASSWORD}"),
    "pages": ("too-large", f"has more than {limits.MAX_PAGES:,} pages. Split it."),
    "scans": ("too-large", f"has more than {limits.MAX_SCANNED_PAGES} scanned pages. Split it."),
    "pixels": ("too-large", f"has an image of more than {limits.MAX_PIXELS:,} pixels. Scan it at 300 dpi."),
    "characters": ("too-large", f"has a page of more than {limits.MAX_PAGE_CHARACTERS:,} characters. Print it anew."),
    "ocr": ("needs-ocr", "has scanned pages, which need OCR. Add it with:"),
    "damaged": ("unreadable", "is damaged, and cannot be opened. Download or scan it again."),
}
_KEPT_SCANS = 16
_scans: dict[str, "Pages"] = {}  # a job may read a file several times, and OCR takes seconds a page


class PdfSettings(FromEnvironment):
    pdf_passwords: SecretStr = SecretStr("")  # a line for each; all are tried on a locked file


class Pages(NamedTuple):
    rows: list[Row]  # from the top of the first page down
    unread: list[int]  # the numbers of the scanned pages, if OCR is not installed


def pages_in(name: str, data: bytes, password: str = "") -> Pages:
    """Returns the rows of text on all pages. A file that is all scans is refused if OCR is not installed."""
    key = digest([data, password])
    if known := _scans.get(key):
        return known
    rows: list[Row] = []
    unread = []
    for reply in _replies(name, data, {"passwords": _passwords(password)}):
        if reply["words"] is None:
            unread.append(reply["number"])
        else:
            rows += rows_of(reply["words"], reply["number"], reply["angle"], reply["scanned"])
    if unread and not rows:
        raise needs_ocr(name)
    pages = Pages(sorted(rows, key=lambda row: row.page), unread)
    if any(row.scanned for row in rows) and pages.rows[-1].page <= limits.MAX_SCANNED_PAGES:
        _scans[key] = pages
        for old in list(_scans)[:-_KEPT_SCANS]:
            _scans.pop(old, None)
    return pages


def needs_ocr(name: str) -> Refusal:
    return _refusal(name, "ocr")


def _passwords(given: str) -> list[str]:
    return list(filter(None, [given, *PdfSettings.read().pdf_passwords.get_secret_value().splitlines()]))


def text_of(name: str, data: bytes, password: str = "") -> str:
    """Returns the text of any PDF or image, with a line for each row. Raises a `Refusal` if there is none to get."""
    return "\n".join(row.text for row in pages_in(name, data, password).rows)


def excerpt_of(name: str, data: bytes, place: Place) -> bytes:
    """Returns a PNG of the part of the page around a place."""
    request = {"passwords": _passwords(""), "page": place.page, "angle": place.angle, "box": place.box}
    (reply,) = _replies(name, data, request)
    return base64.b64decode(reply["png"])


def _replies(name: str, data: bytes, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yields the child's replies. A child that crashes or falls silent has met a damaged file."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("native.py"))]
    header = json.dumps(request | {"pdf": is_pdf(data), "limits": _LIMITS}).encode()
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        assert child.stdin and child.stdout
        try:
            with suppress(OSError), child.stdin:  # a broken pipe, EINVAL on Windows
                child.stdin.write(header + b"\n" + data)
            while (line := _next_line(child)).endswith(b"\n"):
                reply = json.loads(line)
                if "refused" in reply:
                    raise _refusal(name, reply["refused"])
                yield reply
            if child.wait():
                raise _refusal(name, "damaged")
        finally:
            child.kill()


def _next_line(child: subprocess.Popen[bytes]) -> bytes:
    assert child.stdout
    watchdog = threading.Timer(_PATIENCE, child.kill)
    watchdog.start()
    try:
        return child.stdout.readline()
    finally:
        watchdog.cancel()


def _refusal(name: str, key: str) -> Refusal:
    code, problem = _REFUSALS[key]
    refusal = Refusal(code, f"{name} {problem} {extra_command(key)}" if key == "ocr" else f"{name} {problem}")
    refusal.file = name
    return refusal
