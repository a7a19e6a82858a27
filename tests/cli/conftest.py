import pytest

from tests.service.helpers import COFFEE, FUEL, LEDGER, statement


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with main.beancount and june.csv."""
    (tmp_path / "main.beancount").write_text(LEDGER)
    (tmp_path / "june.csv").write_bytes(statement(COFFEE + ",796.00", FUEL + ",766.00").data)
    monkeypatch.chdir(tmp_path)
    return tmp_path
