"""Suggests the account for a new bank line, and decides whether that is sure.

    2025-02-03 * "Juniper Coffee"       The line "SQ *JUNIPER COFFEE 0412", -4.20, is worded like this entry, so
      Assets:Bank       -3.80 USD       Expenses:Coffee gets its vote. The line is sure only once six such entries
      Expenses:Coffee                   in a row have gone there.

Start at `categorize.py`. A rule, a correction or an importer decides first. Otherwise `neighbours.py` finds similar
entries, `features.py` makes signals of them, `ranker.py` weighs those, and `sure.py` decides what is sure.
"""
