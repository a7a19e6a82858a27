"""Decides between the ways to read a table or a PDF, by what can be checked. Start at `choose.py`.

A reader makes a `Candidate` for each way in which its file could be read, and returns `choose(candidates, context)`.

    2025-03-01  Opening balance           100.00    a balance
    2025-03-03  Larch Bakery    -6.00      94.00    a line, which the running balance bears out
    2025-03-04  Reserved: fuel  -40.00              moved no money, as the balance passes over it: passed_over.py
    2025-03-05  Orbit Books     -4.00      90.00    a line
    2025-03-31  Closing balance            90.00    a balance: 100.00 less 10.00, so the reading is proved: score.py

A reading that is neither proved nor plain is held until a person has confirmed its layout: `confirmation.py`.
"""
