import mimetypes

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from ledger_agents_api.errors import log
from ledger_agents_api.middleware import SecurityMiddleware
from ledger_agents_api.web import pages


@pytest.mark.parametrize(("suffix", "expected"), [(".js", "text/javascript"), (".css", "text/css")])
def test_scripts_and_styles_keep_their_type_where_the_system_calls_them_plain_text(suffix, expected):
    mimetypes.add_type("text/plain", suffix)
    app = FastAPI()
    pages.mount(app)
    name = next(pages.STATIC.rglob(f"*{suffix}")).relative_to(pages.STATIC).as_posix()
    assert TestClient(app).get(f"/static/{name}").headers["content-type"].startswith(expected)


def test_a_static_file_is_logged_only_if_it_fails(caplog):
    app = FastAPI()
    pages.mount(app)
    app.get("/plain")(lambda: "text")
    client = TestClient(SecurityMiddleware(app, ["testserver"]))
    name = next(pages.STATIC.rglob("*.css")).relative_to(pages.STATIC).as_posix()
    with caplog.at_level("INFO", log.name):
        statuses = [client.get(f"/static/{name}").status_code, client.post(f"/static/{name}").status_code]
        client.get("/plain")
    assert statuses == [200, 405]
    assert [record.args[2] for record in caplog.records if record.name == log.name] == [405, 200]
