"""Checks input from HTTP and MCP: paging parameters, and that nothing names a file on the server."""

import re
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.domain.syntax import directive_start

PAGE = 100
LONGEST_PAGE = 5000
LARGEST_NUMBER = 2**31 - 1  # the limit of a database's integer column

Limit = Annotated[int, Field(ge=1, le=LONGEST_PAGE, description="The most to give.")]
Offset = Annotated[int, Field(ge=0, le=LARGEST_NUMBER, description="How many to skip.")]
Before = Annotated[int | None, Query(ge=0, le=LARGEST_NUMBER, description="From the page before this one.")]


Topic = Literal["account", "dates", "sign", "decimal", "currency", "columns", "encoding"]
"""The topics on which a caller may say how to read a file. Importers are code, so they are left out."""

_LONGEST_NAME = 120
_DOCUMENT = re.compile(directive_start("document") + r'[^\s"a-z:][^\s":]*:')


def source_of(name: str, data: bytes, account: str, answers: Mapping[Topic, str]) -> Source:
    """Returns an uploaded file as a `Source`. For several accounts, `account` is NUMBER=ACCOUNT,NUMBER=ACCOUNT."""
    said = {str(topic): value for topic, value in answers.items()}
    if "=" in account:
        return Source(name, data, "", {"account": account} | said)
    return Source(name, data, account.strip(), said)


def file_name(given: str | None) -> str:
    """Returns an uploaded name without its folders. The name is only a label, and a hint of the format."""
    name = PureWindowsPath(given or "").name  # it knows both kinds of slash
    name = "".join(filter(str.isprintable, name)).strip()[-_LONGEST_NAME:]
    return name if name.strip(".") else "statement"


def without_documents(text: str) -> str:
    """Returns the text, or refuses it if it has a `document` directive.

    Beancount looks for such a directive's file, so the verdict would reveal which files exist on the server.
    """
    if found := _DOCUMENT.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise Refusal(
            "names-a-path",
            f"Line {line}: a `document` directive names a file on the server. "
            "Take it out, or propose it there with `ledger-agents propose`.",
        )
    return text
