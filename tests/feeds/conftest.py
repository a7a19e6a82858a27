from decimal import Decimal

import pytest

from tests.feeds import nights
from tests.feeds.providers import BankAccount, EnableBanking, SimpleFin
from tests.nightly.conftest import _own_settings, chat, office, open_office  # noqa: F401


@pytest.fixture
def client(office):  # noqa: F811
    added = office.add("home")
    added.office = office
    return added


@pytest.fixture
def today():
    with nights.clock() as clock:
        yield clock


@pytest.fixture
def checking():
    return BankAccount("Everyday Bank Checking", Decimal("800.00"))


@pytest.fixture
def simplefin(checking):
    with SimpleFin({"ACT-1": checking}) as server:
        yield server


@pytest.fixture
def enable_banking(checking, monkeypatch):
    with EnableBanking({"ACT-1": checking}) as server:
        monkeypatch.setenv("LEDGER_AGENTS_ENABLE_BANKING_URL", server.url)
        yield server


@pytest.fixture(params=["simplefin", "enable_banking"])
def provider(request):
    return request.getfixturevalue(request.param)
