"""Reads the statements in a PDF, a scan or a photograph, with no template for any bank. Start at `read.py`.

1. `extract.py` gets the words and their places from a child process, `native.py`. `rows.py` lines them up.
2. `tokens.py` finds the dates and amounts in each row, helped by `broken_cells.py` and `bare_dates.py`.
   `labels.py` tells headers and printed balances. `side_by_side.py` parts two tables that share their rows.
   `day_figures.py` finds the totals and balances that head a day.
3. `tables.py` gathers dated rows, with its state in `gathering.py`, and `row_kinds.py` to tell rows apart.
   `columns.py` finds their columns and the roles that those may have.
   `strays.py` names the rows that only look like entries, and `panels.py` the boxes beside a table.
4. `parts.py` says where another account or month may begin.
5. `search.py` tries columns' roles, sections' signs and lists that may be left out, the likeliest first.
   `sums.py` finds totals by their amounts, and `summaries.py` balances.
   `candidate.py` builds each reading, with its balances from `figures.py`, its totals from `totals.py`, and its dates
   from `calendar.py` and `periods.py`.
   `statements.scoring` decides.

`extract.text_of` gives the plain text of any PDF or image.
"""
