import pytest

from ledger_agents.statements.pdf import extract, native
from tests.statements.pdfs.generator import invent, printed, spoilt
from tests.statements.pdfs.judge import judged
from tests.statements.pdfs.layouts import LAYOUTS
from tests.statements.pdfs.surroundings import surrounded

# `python -m benchmarks.pdfs` tries each layout with both producers and many more months.
NUMBERED = [pytest.param(seed, layout, id=layout.name) for seed, layout in enumerate(LAYOUTS)]


@pytest.fixture(autouse=True)
def no_child(monkeypatch):
    """Runs PDFium in this process, as starting a child takes longer than reading. `test_files.py` has the child."""
    limits = {"limits": extract._LIMITS}
    monkeypatch.setattr(extract, "_replies", lambda _, data, request: native._read_pdf(data, request | limits))


@pytest.mark.parametrize(("seed", "layout"), NUMBERED)
def test_a_layout_is_read_with_no_doubt(seed, layout):
    months = invent(layout, seed, count=(4, 9, 25, 9, 60)[seed % 5])
    producer = layout.producers[seed % len(layout.producers)]
    assert judged(layout, months, printed(surrounded(layout, seed), months, producer)) == ("right", "")


@pytest.mark.parametrize(("seed", "layout"), NUMBERED[::2])
def test_a_dropped_row_or_a_changed_digit_never_passes(seed, layout):
    months = invent(layout, seed, count=9)
    data = printed(layout, spoilt(layout, months, ("dropped", "changed")[seed // 2 % 2], seed))
    assert judged(layout, months, data)[0] in ("held", "refused")


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("south african cheque", 1, id="an overdraft has no mark, and a credit has Cr"),
        pytest.param("finnish day headings", 4, id="a day's heading ends a page"),
        pytest.param("american regional", 60, id="a row starts with an amount that could be a day"),
        pytest.param("app with pockets", 72, id="foreign amounts stand beneath the lines of several pages"),
    ],
)
def test_a_month_that_few_seeds_give_is_read_with_no_doubt(name, seed):
    layout = next(layout for layout in LAYOUTS if name in layout.name)
    months = invent(layout, seed)
    assert judged(layout, months, printed(layout, months)) == ("right", "")
