"""Invented tables in many layouts are read right or held, and a damaged copy is never proved."""

from dataclasses import replace

import pytest

from benchmarks.tables import held_out, layouts
from benchmarks.tables.judge import damaged, layouts_in, outcome, result
from benchmarks.tables.month import invent

# Nothing in these files proves what their columns mean.
HELD = {"wallet_with_other_funds", "unknown_status_and_no_balance"}
# Its one balance cannot show a gap.
UNCHECKED = {"french_postal_account"}


@pytest.mark.parametrize("layout", [*layouts_in(layouts), *layouts_in(held_out)], ids=lambda layout: layout.name)
def test_a_layout_is_read_right_or_held_and_its_damaged_copies_are_not_proved(layout, tmp_path):
    month = invent(layout, 1)
    found, reason = result(layout, month, tmp_path)
    assert found == ("right but held" if layout.name in HELD else "right"), reason
    if layout.balances and layout.name not in UNCHECKED:
        assert "proved" not in {outcome(layout, copy, tmp_path) for copy in damaged(layout, month, 1)}
        # A running balance alone cannot miss the first or last row, but it misses any other.
        gapped = replace(month, movements=[*month.movements[:2], *month.movements[3:]])
        assert outcome(layout, gapped, tmp_path) in ("held", "refused")
