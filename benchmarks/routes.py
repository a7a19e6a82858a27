"""The API's routes, the pages and the MCP tools, with the ledger loaded, at one size and at ten times that size."""

import asyncio
import tempfile
import time
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters

from benchmarks.books import ACCOUNT, statement_text, write_sample
from benchmarks.commands import ENTRY, compare
from ledger_agents.store import audit
from tests.server import PROGRAM, Server, environment, serving

AUDIT_ROWS_PER_LINE = 100
LEDGER = "/api/v1/ledgers/books"
READS = (
    *(f"{LEDGER}{path}" for path in ("", "/accounts", "/entries?text=cafe", "/rules", "/check", "/proposals", "/runs")),
    *(f"{LEDGER}{path}" for path in ("/commits", "/audit?text=nowhere")),
    *("/api/v1/ledgers", "/api/v1/audit", "/api/v1/audit/verify"),
    *("/", "/night", "/audit", "/audit/chain", "/ledgers/books", "/ledgers/books/lines.csv"),
    f"/ledgers/books/statement?account={ACCOUNT}&currency=USD",
)


def fill_audit_log(server: Server, ledger: Path, rows: int) -> None:
    event = audit.Event(run="earlier", ledger=str(ledger), agent="reader", kind="found", said="30 bank lines.")
    with server.store.writing() as session:
        for _ in range(rows):
            audit.append_in(server.store, session, event)


def over_http(folder: Path, transactions: int, lines: int) -> dict[str, float]:
    sample, seconds = write_sample(folder / "books", transactions, lines), {}
    with serving(folder) as server, server.client(path="") as client:

        def call(method: str, path: str, name: str = "", **options: Any) -> Any:
            start = time.perf_counter()
            answer = client.request(method, path, **options).raise_for_status()
            seconds[f"{method} {name or path.removeprefix(LEDGER) or LEDGER}"] = time.perf_counter() - start
            return answer.json() if path.startswith("/api") else None

        def on_a_proposal(method: str, verb: str, **fields: str) -> Any:
            waiting = client.get(f"{LEDGER}/proposals").json()["proposals"]
            proposal = next(each for each in waiting if each["action"] == "new")
            body = None if method == "GET" else {"version": proposal["version"], **fields}
            return call(method, f"{LEDGER}/proposals/{proposal['id']}{verb}", f"/proposals/ID{verb}", json=body)

        server.add("books", sample.main)
        fill_audit_log(server, sample.main, AUDIT_ROWS_PER_LINE * lines)
        client.get(f"{LEDGER}/accounts").raise_for_status()
        upload = {"files": ("statement.csv", statement_text(sample.rows))}
        run = call("POST", f"{LEDGER}/runs", files=upload, data={"account": ACCOUNT})["run"]
        for path in READS:
            call("GET", path, path)
        for path in (f"{LEDGER}/runs/{run}", f"{LEDGER}/runs/{run}/turns", f"/runs/{run}"):
            call("GET", path, path.replace(run, "ID"))
        for verb in ("", "/candidates"):
            on_a_proposal("GET", verb)
        on_a_proposal("PATCH", "", narration="Edited")
        for verb in ("/rule", "/approve", "/reject"):
            on_a_proposal("POST", verb)
        commit = call("POST", f"{LEDGER}/approvals", json={"every": "all"})["commit"]
        call("POST", f"{LEDGER}/commits/{commit}/undo", "/commits/ID/undo")
        call("POST", f"{LEDGER}/proposals", json={"text": ENTRY, "apply": True})
        call("POST", f"{LEDGER}/accounts", json={"account": "Expenses:Garden"})
        call("POST", f"{LEDGER}/runs/{run}/discard", "/runs/ID/discard")
    return seconds


async def over_mcp(folder: Path, transactions: int, lines: int) -> dict[str, float]:
    sample, seconds = write_sample(folder / "books", transactions, lines), {}
    statement = {"name": "statement.csv", "text": statement_text(sample.rows), "account": ACCOUNT}
    calls: list[tuple[str, dict[str, Any]]] = [
        ("list_accounts", {}),  # waits for the load; the second one counts
        ("list_accounts", {}),
        ("get_rules", {}),
        ("search_entries", {"text": "cafe"}),
        ("list_statements", {}),
        ("reconcile_statements", {"files": [statement]}),
        ("list_proposals", {}),
        ("propose_entries", {"text": ENTRY}),
    ]
    command = StdioServerParameters(command=PROGRAM, args=["mcp", str(sample.main)], env=environment(folder / "home"))
    async with Client(command) as client:
        for tool, arguments in calls:
            start = time.perf_counter()
            assert not (await client.call_tool(tool, arguments)).is_error
            seconds[tool] = time.perf_counter() - start
    return seconds


def seconds_for(transactions: int, lines: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        return over_http(folder, transactions, lines) | asyncio.run(over_mcp(folder / "mcp", transactions, lines))


if __name__ == "__main__":
    compare(seconds_for)
