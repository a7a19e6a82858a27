"""Writes a reviewed draft to the ledger's files, completely or not at all, and undoes commits. Start at `commit`.

A commit takes the `lock`, writes the `journal`, and replaces each file by a `swap`. After a crash, `recovery` keeps
the commit if it reached all of its files, and otherwise takes it back.

`undo` finds entries by their content (`locate_entries`), so later edits stay. Here it removes only the `date` line:

    2024-03-01 * "Juniper" "Lunch with Ann"   ; the user changed the narration after the commit
      Expenses:Food    4.50 USD
      Assets:Bank
        date: 2024-03-04
"""
