"""Reads brokers' files into lines that carry their trades.

`ofx.py` and `qif.py` read those formats' investment accounts. `table.py` reads exports: `headers.py` and `columns.py`
find the tables and columns, `rows.py` and `sentences.py` read a row, and `events.py` and `related_rows.py` say what
it is. `positions.py` reads holdings, and `sections.py` turns a report in sections into tables. `arithmetic.py` proves
that units times price, with charges, gives the cash.
"""
