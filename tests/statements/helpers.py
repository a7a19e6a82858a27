"""Reads statements that are shown inline."""

import io
import os
import zipfile
from decimal import Decimal
from pathlib import Path
from textwrap import dedent

import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.statements.read import read_source
from ledger_agents.statements.saved_answers import SavedAnswers

BANK, CARD = "Assets:Bank", "Liabilities:Card"


def saved_answers(books=None):
    return SavedAnswers(Path(os.environ["LEDGER_AGENTS_HOME"]), books.main if books else "")


def read(content, account=BANK, books=None, importers=None, **answers):
    data = content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()
    answers = {topic.rstrip("_"): value for topic, value in answers.items()}
    reading = read_source(Source("download", data, account, answers), books, saved_answers(books), importers)
    saved_answers(books).save(reading.new_answers)
    return reading


def statement(*arguments, **options):
    (only,) = read(*arguments, **options).statements
    return only


def refusal(*arguments, **options):
    with pytest.raises(Refusal) as raised:
        read(*arguments, **options)
    return raised.value


def amounts(found):
    return [line.amount for line in found.lines]


def days(found):
    return [str(line.date) for line in found.lines]


def rules(found):
    return [doubt.rule for doubt in found.findings]


def numbers(text):
    return [Decimal(number) for number in text.split()]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()
