"""Decodes a bank's text, makes it safe to show, and folds it for lookups in the vocabulary."""

import json
import re
import unicodedata
from functools import lru_cache
from itertools import islice

from ledger_agents.history.text import plain

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp932", "cp949"),
    *("cp874", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("iso-8859-2", "cp850", "cp852", "cp866", "koi8-r", "euc-jp", "mac-roman"),
)
# Python's codecs for what browsers mean by these names
_CODECS = {"shift_jis": "cp932", "gbk": "gb18030", "euc-kr": "cp949", "big5": "cp950", "windows-874": "cp874"}
# The detector often takes these Windows pages for their rarer ISO kin, which differ in a few letters.
_CODECS |= {"iso-8859-2": "cp1250", "iso-8859-4": "cp1257", "iso-8859-7": "cp1253", "iso-8859-13": "cp1257"}
_MORE_THAN_SIGNS = re.compile(rb"[\x81-\x9f\xa1\xa2\xa4-\xff]|\xa3[A-Za-z]")  # than €, £ and no-break spaces
_SAMPLE_ROWS = 2000
_EXCERPT = 80
_PUNCTUATION = re.compile(r"[^\w\u0900-\u0e7f\u3099\u309a]+|_")  # the ranges hold marks that belong to their words
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)")


def encoding_of(data: bytes) -> str:
    """Returns the encoding that Firefox would detect. Most other detectors fail on text that is nearly all ASCII."""
    if (unicode_form := json.detect_encoding(data)) != "utf-8" or data.isascii():  # browsers do not detect UTF-16
        return unicode_form
    if not _MORE_THAN_SIGNS.search(data):  # the detector takes a lone pound sign for the Polish letter Ł
        return "cp1252"
    import rs_chardet

    # The detector is slow, and a download may stop inside a character, so it sees a sample of whole rows.
    rows = (row for row in data.splitlines(keepends=True) if not row.isascii() and row.endswith((b"\n", b"\r")))
    name = rs_chardet.detect_rs_enc_name(b"".join(islice(rows, _SAMPLE_ROWS)) or data).lower()
    return _CODECS.get(name, name)


def decode(data: bytes, encoding: str) -> str:
    return data.decode(encoding, errors="replace").lstrip("\ufeff")


def clean(text: str) -> str:
    """Returns the text with its white space collapsed and without control characters."""
    text = " ".join((text if text.isascii() else unicodedata.normalize("NFC", text)).split())
    return text if text.isprintable() else " ".join("".join(filter(str.isprintable, text)).split())


def joined(*parts: str) -> str:
    """Returns the parts as a single description, leaving out each part that another part contains."""
    kept: list[str] = []
    for part in map(clean, filter(None, parts)):
        if part and not any(part in other for other in kept):
            kept = [*(other for other in kept if other not in part), part]
    return " ".join(kept)


def excerpt(text: str) -> str:
    """Returns the cleaned text, shortened for a message."""
    text = clean(text[: _EXCERPT * 4])
    return text if len(text) <= _EXCERPT else text[: _EXCERPT - 1] + "…"


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Returns the text's words in lower case, without accents or punctuation, and with camel case split."""
    return " ".join(_PUNCTUATION.sub(" ", plain(_CAMEL_HUMP.sub(" ", text))).split())
