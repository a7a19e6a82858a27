import pytest

from ledger_agents.statements.pdf import extract, native
from tests.statements.pdfs.generator import invent, printed, spoilt
from tests.statements.pdfs.judge import judged
from tests.statements.pdfs.layouts import LAYOUTS

# `python -m benchmarks.pdfs` tries each layout with both producers and many more months.
NUMBERED = [pytest.param(seed, layout, id=layout.name) for seed, layout in enumerate(LAYOUTS)]


@pytest.fixture(autouse=True)
def no_child(monkeypatch):
    """Runs PDFium in this process, as starting a child takes longer than reading. `test_files.py` has the child."""
    limits = {"limits": extract._LIMITS}
    monkeypatch.setattr(extract, "_replies", lambda _, data, request: native._read_pdf(data, request | limits))


@pytest.mark.parametrize(("seed", "layout"), NUMBERED)
def test_a_layout_is_read_with_no_doubt(seed, layout):
    months = invent(layout, seed)
    producer = layout.producers[seed % len(layout.producers)]
    assert judged(layout, months, printed(layout, months, producer)) == ("right", "")


@pytest.mark.parametrize(("seed", "layout"), NUMBERED)
def test_a_dropped_row_or_a_changed_digit_never_passes(seed, layout):
    months = invent(layout, seed, count=9)
    data = printed(layout, spoilt(layout, months, ("dropped", "changed")[seed % 2], seed))
    assert judged(layout, months, data)[0] in ("held", "refused")
