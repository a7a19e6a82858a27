import pytest

from tests.browser import PATIENCE_MS, browser  # noqa: F401
from tests.server import server  # noqa: F401
from tests.web.helpers import Books, Tab


@pytest.fixture
def books(server, tmp_path):  # noqa: F811
    return Books(server, tmp_path)


@pytest.fixture
def new_tab(browser, books):  # noqa: F811
    """Opens a browser of someone who is not signed in. No script may fail, break the policy or call another host."""
    contexts, faults = [], []

    def open_tab(**options):
        context = browser.new_context(base_url=books.server.url, **options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        context.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
        contexts.append(context)
        return Tab(context.new_page(), books)

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def tab(new_tab):
    return new_tab().sign_in()
