"""Reads the statements in a PDF, a scan or a photograph, with no template for any bank. Start at `read.py`.

1. `extract.py` gets the words and their places from a child process, `native.py`. `rows.py` lines them up.
2. `tokens.py` finds the dates and amounts in each row. `labels.py` tells headers and printed balances.
3. `tables.py` gathers dated rows into tables, and `columns.py` finds their columns and the roles that those may have.
4. `parts.py` says where another account or month may begin.
5. `search.py` tries columns' roles, sections' signs and lists that may be left out, the likeliest first.
   `candidate.py` builds each reading, with its balances and totals from `figures.py` and its dates from `calendar.py`.
   `statements.scoring` decides.

`extract.text_of` gives the plain text of any PDF or image.
"""
