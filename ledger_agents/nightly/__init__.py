"""The nightly run: reconciles each added ledger's inbox, archives finished statements and sends a digest.

Start with `night.py` for a whole night, and `ledger_night.py` for one ledger. The schedule is in `jobs`.
"""
