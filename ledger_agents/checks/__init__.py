"""The reviewer's checks. Each yields findings, which hold a proposal for a person or block it.

    2025-03-01 * "Landlord" "Rent"      The ledger has 950.00 here every month, so `unusual_amount.py` holds it:
      Expenses:Rent   9500.00 USD       slipped-decimal, "Was 950.00 meant?"
      Assets:Bank

Start at `run.py`, which lists the checks on a proposal by itself. `trial.py` lists those on a trial load of the draft,
`whole_ledger.py` runs the checks over written entries, and `proof/` proves that statements are reconciled.
"""
