"""How fast statements are read: `python -m benchmarks.reading`. Exits 1 if a target is missed."""

import datetime as dt
import gc
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path

from ledger_agents.domain.statement import Source
from ledger_agents.statements.read import read_source
from ledger_agents.statements.saved_answers import SavedAnswers

SIZES = (20_000, 200_000)
LINES_A_SECOND = 50_000
MOST_GROWTH = 13  # for ten times the lines
REPEATS = 3
SHOPS = ("Larch Street Bakery", "Tidewater Fuel", "Orbit Books", "Cedar Pharmacy", "Northgate Market")
DAYS = 3650


def movements(count: int) -> Iterator[tuple[dt.date, str, Decimal, Decimal]]:
    chance, balance = random.Random(1), Decimal("1000.00")
    for index in range(count):
        amount = Decimal(chance.randint(-20_000, 19_000) or 1).scaleb(-2)
        balance += amount
        date = dt.date(2015, 1, 1) + dt.timedelta(index * DAYS // count)
        yield date, f"{chance.choice(SHOPS)} {chance.randint(1000, 999_999)}", amount, balance


def plain_csv(count: int) -> str:
    return "Date,Description,Amount,Balance\n" + "".join(f"{d},{t},{a},{b}\n" for d, t, a, b in movements(count))


def european_csv(count: int) -> str:
    def money(number: Decimal) -> str:
        return f"{number:,}".translate(str.maketrans(",.", ".,"))

    rows = [
        f"{d:%d.%m.%Y};{t};{money(-a) if a < 0 else ''};{money(a) if a > 0 else ''};{money(b)};EUR\n"
        for d, t, a, b in movements(count)
    ]
    return "Buchungstag;Verwendungszweck;Soll;Haben;Saldo;Währung\n" + "".join(reversed(rows))


def ofx(count: int) -> str:
    records = "".join(
        f"<STMTTRN>\n<TRNTYPE>OTHER\n<DTPOSTED>{d:%Y%m%d}120000\n<TRNAMT>{a}\n<FITID>{n}\n<NAME>{t}\n</STMTTRN>\n"
        for n, (d, t, a, _) in enumerate(movements(count))
    )
    return f"<OFX><STMTRS><CURDEF>USD<BANKTRANLIST>{records}</BANKTRANLIST></STMTRS></OFX>"


def seconds(render: Callable[[int], str], count: int, memory: SavedAnswers) -> float:
    """The least processor time of a few readings."""
    source, times = Source("statement", render(count).encode(), "Assets:Bank"), []
    for _ in range(REPEATS):
        start = time.process_time()
        (statement,) = read_source(source, None, memory).statements
        times.append(time.process_time() - start)
        assert len(statement.lines) == count and not statement.findings
    return min(times)


def main() -> bool:
    gc.set_threshold(200_000, 20, 20)  # as the program does
    met = True
    with tempfile.TemporaryDirectory() as home:
        for render in (plain_csv, european_csv, ofx):
            small, large = (seconds(render, count, SavedAnswers(Path(home), "")) for count in SIZES)
            rate, growth = SIZES[1] / large, large / small
            print(
                f"{render.__name__:14}{rate:10,.0f} lines a second; ten times the lines take {growth:.1f} times as long"
            )
            met &= rate >= LINES_A_SECOND and growth <= MOST_GROWTH
    return met


if __name__ == "__main__":
    sys.exit(not main())
