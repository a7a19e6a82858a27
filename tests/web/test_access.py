"""Sessions, roles and the export, over plain HTTP."""

import csv
import io
import re

import pytest

from ledger_agents.service.tokens import revoke_tokens
from tests.web.helpers import LEDGER, RENT, Books


def signed_in(books, role="approver"):
    """A client with a session and no token, and the header that the pages' script would send."""
    client = books.server.client(None, path="")
    secret = books.server.token(role, f"{role}-{books.name}", [books.name])
    answer = client.post("/session/token", json={"secret": f" {secret}\n"})
    assert answer.is_success
    return client, {"X-CSRF-Token": re.search(r'name="csrf" content="(.+?)"', client.get("/").text)[1]}, answer


def approve_all(client, books, headers):
    return client.post(f"/api/v1/ledgers/{books.name}/approvals", json={"every": "all"}, headers=headers)


def pages_of(books):
    ledger, run = f"/ledgers/{books.name}", books.hand_in(RENT)["run"]
    return [ledger, f"{ledger}/lines.csv", f"{ledger}/statement?account=Assets:Bank&currency=USD", f"/runs/{run}"]


def test_no_page_shows_anything_without_a_sign_in(books):
    client = books.server.client(None, path="")
    for url in ["/", "/night", "/audit", "/audit/chain", *pages_of(books)]:
        answer = client.get(url)
        assert answer.status_code == 401
        assert "<h1>Sign in</h1>" in answer.text
    assert client.post(f"/ledgers/{books.name}/changes", json={}).status_code == 401
    assert client.post("/session/token", json={"secret": "wrong"}).status_code == 401
    assert client.post("/session/link", json={"secret": ""}).status_code == 401


def test_a_session_is_hidden_from_scripts_and_writes_only_with_its_csrf_token(books):
    books.hand_in(RENT)
    client, csrf, answer = signed_in(books)
    assert {"httponly", "samesite=strict"} <= set(answer.headers["set-cookie"].lower().split("; "))
    for headers in ({}, {"X-CSRF-Token": "wrong"}):
        assert approve_all(client, books, headers).status_code == 403
        assert client.delete("/session", headers=headers).status_code == 403
    assert books.main.read_text() == LEDGER
    assert approve_all(client, books, csrf).is_success
    assert books.booked() == ["Expenses:Rent 500.00"]


def test_a_plain_form_cannot_sign_anyone_in(books):
    body = f'{{"secret": "{books.server.token("viewer", f"form-{books.name}")}"}}'
    for headers in ({"Content-Type": "text/plain"}, {}):
        answer = books.server.client(None, path="").post("/session/token", content=body, headers=headers)
        assert "set-cookie" not in answer.headers


@pytest.mark.parametrize("role", ["viewer", "proposer"])
def test_the_tokens_role_holds_for_the_session(books, role):
    urls = pages_of(books)
    client, csrf, _ = signed_in(books, role)
    assert all(client.get(url).is_success for url in urls)
    assert approve_all(client, books, csrf).status_code == 403
    assert books.main.read_text() == LEDGER


def test_a_session_sees_only_the_tokens_ledgers(books, tmp_path_factory):
    other = Books(books.server, tmp_path_factory.mktemp("other"))
    client, csrf, _ = signed_in(books)
    assert {client.get(url).status_code for url in pages_of(other)} == {404}
    assert client.post(f"/ledgers/{other.name}/changes", json={}, headers=csrf).status_code == 404
    assert other.name not in client.get("/").text
    assert "Nothing matches" in client.get("/audit?text=LARCH").text
    assert "cannot check it" in client.get("/audit/chain").text


def test_revoking_the_token_ends_the_session(books):
    client, _, _ = signed_in(books)
    revoke_tokens(books.server.store, f"approver-{books.name}", "test")
    assert client.get("/").status_code == 401


def test_signing_out_ends_the_session_for_a_copy_of_the_cookie_too(books):
    client, csrf, answer = signed_in(books)
    copy = {"Cookie": answer.headers["set-cookie"].partition(";")[0]}
    assert client.get("/", headers=copy).is_success
    assert client.delete("/session", headers=csrf).is_success
    assert client.get("/", headers=copy).status_code == 401


def test_a_wrong_address_gets_a_page_that_says_so(books):
    client, _, _ = signed_in(books)
    statement = f"/ledgers/{books.name}/statement"
    for url in ("/nowhere", "/runs/none", "/audit?before=x", statement, f"{statement}?account=A:B&currency=USD"):
        answer = client.get(url, headers={"Accept": "text/html"})
        assert answer.is_client_error
        assert "This page cannot be shown" in answer.text


@pytest.mark.parametrize("separator", [",", ";"])
def test_bank_text_is_no_formula_in_the_export(books, separator):
    books.hand_in("2026-05-01,=1+2,-1.00", "2026-05-02,@ABS(A1),-2.00", "2026-05-03,SHOP;+3*4,-3.00")
    text = signed_in(books)[0].get(f"/ledgers/{books.name}/lines.csv").content.decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]
    rows = [(row["description"], row["amount"]) for row in csv.DictReader(io.StringIO(text))]
    assert rows == [("'=1+2", "-1.00"), ("'@ABS(A1)", "-2.00"), ("SHOP;'+3*4", "-3.00")]
