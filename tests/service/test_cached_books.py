"""A month end as separate commands, each with a session of its own."""

import msgspec
import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.ledger import books_cache
from ledger_agents.ledger.books_cache import BooksCache
from ledger_agents.ledger.load import load_books
from ledger_agents.ledger.subprocess import BeancountProcess
from ledger_agents.service import approve, ledgers
from tests.service.helpers import COFFEE, FUEL, LEDGER, entry, statement


@pytest.fixture(autouse=True)
def every_ledger_is_large(monkeypatch):
    monkeypatch.setattr(books_cache, "LEAST_BYTES", 0)


@pytest.fixture
def cache(client, home):
    return BooksCache(home, client.ledger.main)


@pytest.fixture
def full_loads(monkeypatch):
    """The requests to Beancount that read the ledger from the disk."""
    asked, ask = [], BeancountProcess.ask

    def recording(process, request):
        if not request.overlay:
            asked.append("confirm" if request.fingerprint else "load")
        ask(process, request)

    monkeypatch.setattr(BeancountProcess, "ask", recording)
    return asked


def next_command(client, *, to_write=False):
    client.workspace.close()
    client.ledger = client.workspace.at(client.main)
    client.ledger.session.preload(to_write=to_write)


@pytest.mark.parametrize("to_write", [True, False])
def test_only_the_first_command_and_the_write_load_the_ledger(client, cache, full_loads, to_write):
    client.reconcile(statement(COFFEE, FUEL))
    next_command(client)
    client.edit(client.waiting()[0], narration="Edited")
    assert full_loads == ["load"]
    next_command(client, to_write=to_write)
    assert all(client.approve(proposal).notes == [] for proposal in client.waiting())
    next_command(client)
    assert client.ledger.books() == cache.load() == load_books(client.ledger.main)
    assert (full_loads, client.balance("Assets:Bank")) == (["load", "confirm"], "766.00")


def test_wrong_cached_books_cause_no_write(client, cache):
    typed = entry("2025-06-03", "Juniper Coffee", "-4.00", "Expenses:Coffee")
    client.main.write_text("\n" * typed.count("\n") + LEDGER)
    without = load_books(client.ledger.main)
    client.main.write_text(typed + LEDGER)
    cache.save(msgspec.structs.replace(without, files={without.main: client.main.read_bytes()}))
    cache.wait()
    client.reconcile(statement(COFFEE))
    (doubled,), before = client.waiting(), client.text
    assert doubled.action == "new"

    next_command(client, to_write=True)
    with pytest.raises(Refusal, match="has changed since it was shown"):
        client.approve(doubled)
    assert (client.text, [proposal.action for proposal in client.waiting()]) == (before, ["match"])
    approve.approve_every(client.ledger, "all", "ann")
    assert client.balance("Assets:Bank") == "796.00"


def test_the_cached_books_go_when_the_ledger_is_removed_or_moved(client, cache, home):
    store = client.workspace.store
    for forget in (
        lambda: ledgers.remove_ledger(store, "home", "ann"),
        lambda: ledgers.move_ledger(store, "home", str(client.main.rename(client.main.with_stem("moved"))), "ann"),
    ):
        ledgers.add_ledger(store, "home", str(client.main))
        client.ledger.books()
        client.workspace.close()
        assert cache.path.exists()
        forget()
        assert not any((home / "books").iterdir())
        next_command(client)
