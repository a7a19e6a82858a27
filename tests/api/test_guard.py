import asyncio
import http.client
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.errors import Refusal
from ledger_agents_api.middleware import MAX_BODY_BYTES, MAX_UPLOAD_BYTES, SecurityMiddleware
from ledger_agents_api.state import MOST_WAITING, LedgerQueue
from tests.api.books import STATEMENT, Served, ok, refusal, write_ledger
from tests.server import PROGRAM, environment, serving

FORM = "multipart/form-data; boundary=edge"
JSON = {"Content-Type": "application/json"}
THREADS_IN_THE_POOL = 40


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:80", 200),
        ("[::1]:80", 200),
        ("books.example", 400),
        ("localhost.example", 400),
        ("localhost:x", 400),
    ],
)
def test_only_the_servers_own_names_are_answered(client, host, status):
    assert client(None, path="").get("/health", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("path", ["/health", "/api/v1/me", "/sign-in", "/nowhere"])
def test_every_answer_has_the_security_headers(client, path):
    headers = client(None, path="").get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize(
    ("role", "length", "status"),
    [(None, 1000, 401), ("viewer", MAX_BODY_BYTES + 1, 413), ("approver", MAX_UPLOAD_BYTES + 1, 413)],
)
def test_an_upload_that_cannot_be_taken_is_refused_before_it_is_sent(server, books, role, length, status):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=30)
    headers = {"Content-Type": FORM, "Content-Length": str(length)}
    headers |= {"Authorization": f"Bearer {server.token(role)}"} if role else {}
    connection.request("POST", f"/api/v1/ledgers/{books.name}/runs", headers=headers)
    assert connection.getresponse().status == status
    connection.close()


def test_a_body_of_unstated_length_is_capped_as_it_streams_in(books):
    def chunks(head, limit):
        return (head, *[b"x" * 1_000_000] * (limit // 1_000_000 + 1))

    head = b'--edge\r\nContent-Disposition: form-data; name="files"; filename="long.csv"\r\n\r\n'
    upload = books.http.post("/runs", content=iter(chunks(head, MAX_UPLOAD_BYTES)), headers={"Content-Type": FORM})
    text = books.http.post("/proposals", content=iter(chunks(b'{"text": "', MAX_BODY_BYTES)), headers=JSON)
    assert refusal(upload, 413) == refusal(text, 413) == "too-large"


@pytest.mark.parametrize(
    "body",
    [b"{", b"\xff", b"[" * 100_000, b'{"text": 1e999}', b'{"text": "\\ud800"}', b'{"\\ud800": 1}', b'{"path": "a"}'],
    ids=lambda body: repr(body[:20]),
)
def test_bad_json_gets_the_usual_refusal(books, body):
    response = books.http.post("/proposals", content=body, headers=JSON)
    assert response.status_code in (400, 422)
    assert response.json()["error"]["code"] == "bad-request"


def test_unknown_routes_and_broken_forms_get_the_usual_refusal(books):
    assert refusal(books.http.get("/nothing"), 404) == "not-found"
    assert refusal(books.http.delete("/runs"), 405) == "method-not-allowed"
    assert refusal(books.http.post("/runs", content=b"nonsense", headers={"Content-Type": FORM}), 400) == "bad-request"


def test_requests_that_wait_for_one_ledger_hold_up_nothing_else(books, new_ledger):
    other, count = new_ledger(), THREADS_IN_THE_POOL + 5
    with ThreadPoolExecutor(count) as pool:
        with ledger_lock(str(books.main)):  # as another process would
            stuck = [pool.submit(books.http.post, "/approvals", json={"every": "sure"}) for _ in range(count)]
            ok(other.upload(apply="all"))
            assert ok(books.http.get("/entries"))["total"] == 3
            assert books.waiting() == []
            assert not any(request.done() for request in stuck)
        assert {request.result().status_code for request in stuck} == {200}


def test_a_ledger_with_too_many_requests_waiting_refuses_more():
    async def crowd():
        queue = LedgerQueue(width=1)
        work = [queue.run("books", lambda: None) for _ in range(MOST_WAITING + 2)]
        return await asyncio.gather(*work, return_exceptions=True)

    *served, last = asyncio.run(crowd())
    assert not any(served)
    assert isinstance(last, Refusal)


def test_a_crash_is_logged_without_its_text(caplog):
    payee = "Marlow"

    async def crashing(scope, receive, send):
        raise ValueError(payee)

    async def ask():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(SecurityMiddleware(crashing, ()))) as caller:
            return await caller.get("http://localhost/")

    response = asyncio.run(ask())
    assert refusal(response, 500) == "failed"
    assert "crashing" in caplog.text
    assert payee not in caplog.text + response.text


def test_a_port_in_use_is_a_clear_refusal(server, tmp_path):
    port = server.url.rpartition(":")[2]
    done = subprocess.run([PROGRAM, "serve", "--port", port], env=environment(tmp_path), capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"port {port}: Address already in use" in done.stderr


def test_a_server_of_its_own_from_start_to_stop(tmp_path):
    """It is one test because a server takes seconds to start."""
    main = write_ledger(tmp_path / "My books")
    with serving(tmp_path, main, loaded_ledgers=2, allowed_hosts="books.example") as own, own.client() as api:
        process = psutil.Process(own.process.pid)
        if sys.platform == "win32":  # the program is a launcher, which starts Python
            (process,) = process.children()
        listening = [each for each in process.net_connections() if each.status == psutil.CONN_LISTEN]
        assert [(each.family, each.laddr.ip) for each in listening] == [(socket.AF_INET, "127.0.0.1")]
        assert ok(api.get("/ledgers", headers={"Host": "books.example"}))["ledgers"][0]["name"] == "My-books"

        for number in range(7):
            own.add(f"more-{number}", write_ledger(tmp_path / str(number)))
            ok(api.get(f"/ledgers/more-{number}/accounts"))
        assert len(process.children()) <= 4  # two are loaded, and two may be kept as spares

        api.base_url = f"{own.url}/api/v1/ledgers/My-books"
        books = Served("My-books", main, api)
        ok(books.upload(apply="all"))
        ok(api.get("/entries", params={"text": "Marlow"}))
        assert refusal(books.upload(STATEMENT.replace("-18.40", "Marlow")), 422)
        api.get(f"/runs/{ok(books.upload(wait='false'), 202)['run']}/events")
        family = process.children()

    log = own.log.read_text()
    assert "POST /ledgers/{name}/runs 200" in log
    secrets = [api.headers["authorization"].split()[1], own.sign_in_link.rpartition("#")[2]]
    assert not [text for text in ["marlow", "18.40", "traceback", *secrets] if text.lower() in log.lower()]
    assert stat.S_IMODE(own.home.stat().st_mode) == stat.S_IRWXU or sys.platform == "win32"  # which has no modes
    _, left = psutil.wait_procs(family, timeout=10)  # a spare one ends when it sees its pipe closed
    assert not [child for child in left if child.status() != psutil.STATUS_ZOMBIE]
