"""Compares each account with its bank's balance, and writes the `balance` assertions that follow.

The bank closes March at 975.00. The books have 675.00, after a cheque for 300.00 that has not cleared. The difference,
975.00 - 300.00 - 675.00, is zero, so the account reconciles and gets this assertion:

    2026-04-01 balance Assets:Giro  675.00 ~ 0 EUR
      bank_balance: "975.00 EUR"

Start at report.py. difference.py does the arithmetic, and hints.py says where to look if the difference is not zero.
assertions.py adds assertions, and assertion_corrections.py keeps the earlier ones true.
"""
