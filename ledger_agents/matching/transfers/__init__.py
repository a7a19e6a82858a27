"""Recognises money that moves between two of the user's accounts.

    Assets:Giro     2026-03-02  -900.00  TRANSFER TO SAVINGS 4471
    Assets:Reserve  2026-03-03   900.00  TRANSFER FROM GIRO

These two lines become one entry, with a mark on each posting:

    2026-03-02 * "TRANSFER TO SAVINGS 4471"
      Assets:Giro     -900.00 EUR
      Assets:Reserve   900.00 EUR

Start at between_lines.py, which finds transfers that nobody typed in. typed.py finds those that are in the books
already. odds.py weighs a pair of lines, from their texts (wording.py) and any fee (fees.py).
"""
