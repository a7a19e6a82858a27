"""Decides what each bank line is: an entry in the books, one side of a transfer, or a new entry.

Someone typed this entry, and the bank then reports `2026-03-04  -43.17  CARD LINDEN GROC 8841`:

    2026-03-02 * "Linden Grocer"
      Assets:Giro    -43.17 EUR
      Expenses:Food

The line may be that purchase, or another purchase. The pair becomes a candidate, whose odds multiply three scores:
a lag of two days is usual, the names agree, and the amount is rare. The solver weighs all candidates against each
other. This one wins, and the proposal marks the posting as cleared:

    2026-03-02 * "Linden Grocer"
      Assets:Giro    -43.17 EUR
        date: 2026-03-04
        source_desc: "CARD LINDEN GROC 8841"
      Expenses:Food

Start at `plan` in match.py. The steps are:

1. deduplicate.py and identity/ set aside the lines that have been seen before.
2. one_to_one.py, grouped.py, in_parts.py, transfers/ and wrong_account.py find candidates, scored by *_score.py.
3. solver.py chooses among the candidates, and sure.py says which choices may be written unattended.
4. proposals.py and clear.py turn the choices into changes to entries.

constants.py has the weights and limits of steps 2 to 4. Nothing in this package reads or writes a file.
"""
