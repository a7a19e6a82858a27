"""Reads brokers' files into lines that carry their trades.

`ofx.py` reads OFX investment statements. `table.py` reads exports: `headers.py` and `columns.py` find the columns,
and `events.py` says what each row is. `arithmetic.py` proves that units times price, with charges, gives the cash.
"""
