"""Works out what the rows and columns of a table mean. Start at `read.py`, which calls the steps in order.

Account: 12345678                           a title: stated_balances.py
Date        Text     Out    In    Balance   the header: find_tables.py, roles.py, amount_columns.py
2025-03-03  Orbit    18.40        981.60    a line of -18.40: amount_cells.py, sides.py, lines.py
            Books                           wrapped text, joined to that line: lines.py
Pending     Fuel     40.00                  left out and noted: skipped_rows.py
"""
