"""Reads a ledger's rules file, and adds a rule to it. Start at `load.py`."""
