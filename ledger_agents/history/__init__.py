"""Reads a ledger's past in the forms that several packages need.

`text.py` folds texts and `likeness.py` compares them. `postings.py` gives past postings with their payees and main
accounts, and `prices.py` the known prices. `combined_funds.py` and `fund_habits.py` serve accounts that have funds.
`open_items.py` works out what is owed, on the accounts of `owed_accounts.py`, and `settlements.py` which lines pay it.
"""
