"""Completes what FastAPI makes of the routes: the token, the refusals, and the examples."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from ledger_agents.service.schemas import RefusalDocument
from ledger_agents_api.middleware import API

_DESCRIPTION = """\
Make a token with `ledger-agents token create NAME --role ROLE`. A `viewer` reads. A `proposer` also sends statements,
text and edits, which then wait. An `approver` also decides and writes.

Amounts are decimal strings, signed as the posting on the statement's account. Dates are ISO.
"""
_REFUSALS = {
    400: "The body cannot be parsed, or the host is not this server's.",
    401: "No token, or one that is unknown or revoked.",
    403: "The role does not allow it, or the ledger wants a second person.",
    404: "There is no such thing, or it is not yours to see.",
    409: "The proposal or commit has changed or been decided.",
    413: "The request is too large.",
    422: "The request, a statement, the ledger or its rules cannot be used as they are.",
    429: "Too many requests wait for this ledger.",
    503: "The ledger or the database is not available just now.",
}
# In the order of the work:
_TAGS = ("Server", "Ledgers", "Runs", "Statements", "Proposals", "Decisions", "Feeds", "Audit")
_ONLY_FOR_CHANGES = ("409", "413")

REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": RefusalDocument, "description": description} for status, description in _REFUSALS.items()
}


@cache
def examples() -> dict[str, Any]:
    """Returns the examples by schema name, and those of refusals by HTTP status."""
    found: dict[str, Any] = yaml.safe_load(Path(__file__).with_name("examples.yaml").read_text(encoding="utf-8"))
    return found


def document_of(app: FastAPI) -> dict[str, Any]:
    if app.openapi_schema is None:
        document = get_openapi(title=app.title, version=app.version, description=_DESCRIPTION, routes=app.routes)
        document["paths"] = {p: item for p, item in document["paths"].items() if p.startswith((API, "/health"))}
        document["tags"] = [{"name": name} for name in _TAGS]
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        for path, item in document["paths"].items():
            for method, operation in item.items():
                operation["security"] = [{"token": []}] if path.startswith(API) else []
                _complete(method, operation)
        app.openapi_schema = document
    return app.openapi_schema


def _complete(method: str, operation: dict[str, Any]) -> None:
    for status in _ONLY_FOR_CHANGES if method == "get" else ():
        operation["responses"].pop(status, None)
    for status, part in [("", operation.get("requestBody", {})), *operation["responses"].items()]:
        if status.isdigit() and int(status) in _REFUSALS:  # a refusal is JSON, also where the answer is a stream
            part["content"] = {"application/json": next(iter(part["content"].values()))}
        for content in part.get("content", {}).values():
            name = content.get("schema", {}).get("$ref", "").rpartition("/")[2]
            if example := examples().get(status) or examples().get(name):
                content["example"] = example
