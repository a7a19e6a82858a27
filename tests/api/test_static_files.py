import mimetypes

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from ledger_agents_api.web import pages


@pytest.mark.parametrize(("suffix", "expected"), [(".js", "text/javascript"), (".css", "text/css")])
def test_scripts_and_styles_keep_their_type_where_the_system_calls_them_plain_text(suffix, expected):
    mimetypes.add_type("text/plain", suffix)
    app = FastAPI()
    pages.mount(app)
    name = next(pages.STATIC.rglob(f"*{suffix}")).relative_to(pages.STATIC).as_posix()
    assert TestClient(app).get(f"/static/{name}").headers["content-type"].startswith(expected)
