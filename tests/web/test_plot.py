import datetime as dt
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from ledger_agents.domain.reconciliation import DailyBalance
from ledger_agents_api.web.plot import plot_of

MAY = [dt.date(2026, 5, day) for day in range(1, 11)]
amounts = st.decimals(-(10**9), 10**9, places=2)


def test_the_lines_part_where_the_marker_stands():
    ten, five = Decimal(10), Decimal(5)
    days = [DailyBalance(MAY[0], ten, ten, ten), *(DailyBalance(MAY[day], five, ten, ten) for day in (4, 9))]
    plot = plot_of(days, MAY[4])
    bank, books = plot.bank.split(), plot.cleared.split()
    assert bank[:2] == books[:2]
    assert bank[2] != books[2]
    assert float(bank[2].partition(",")[0]) == plot.parted == 40


@given(st.lists(st.tuples(st.none() | amounts, amounts, amounts), min_size=1, max_size=len(MAY)))
def test_any_balances_stay_inside_the_frame(balances):
    plot = plot_of([DailyBalance(date, *values) for date, values in zip(MAY, balances, strict=False)], None)
    points = f"{plot.bank} {plot.book} {plot.cleared}".replace("M", "").replace(",", " ").split()
    assert all(0 <= float(number) <= 100 for number in points)
    assert 2 <= len(plot.levels) <= 7
