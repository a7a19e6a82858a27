"""The `ledger-agents` program. A command parses its options, calls the service and prints the document.

Start with `main.py`, which lists each command's module. Commands import heavy modules only when they run.

A command's docstring is its `--help` text.
"""
