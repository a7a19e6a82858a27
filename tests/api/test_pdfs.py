import datetime as dt

from tests.api.books import ok
from tests.statements.pdfs.generator import Layout, invent, printed
from tests.statements.pdfs.layouts import Table

PLAIN = Layout("plain", Table())
MONTHS = invent(PLAIN, 0, count=3, start=dt.date(2026, 10, 1))


def test_a_password_opens_a_pdf_and_is_kept_nowhere(books, server):
    def send(**fields):
        files = {"files": ("october.pdf", printed(PLAIN, MONTHS, password="tern-9-secret"))}
        return books.http.post("/runs", files=files, data={"account": "Assets:Bank", **fields})

    assert ok(send(password="wrong"), 422)["error"]["code"] == "password"
    assert "cannot be queued" in send(password="tern-9-secret", wait="false").text
    assert len(ok(send(password="tern-9-secret"))["lines"]) == 3
    kept = [path.read_bytes() for path in server.home.rglob("*") if path.is_file()]
    assert kept and not any(b"tern-9-secret" in data for data in kept)
