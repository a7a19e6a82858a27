import pytest

from ledger_agents.statements.pdf import extract, native


@pytest.fixture
def no_child(monkeypatch):
    """Runs PDFium in this process, as starting a child takes longer than reading. `test_files.py` has the child."""
    limits = {"limits": extract._LIMITS}
    monkeypatch.setattr(extract, "_replies", lambda _, data, request: native._read_pdf(data, request | limits))
