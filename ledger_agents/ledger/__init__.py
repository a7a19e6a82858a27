"""Loads a ledger with Beancount, and turns changes into byte edits. Nothing here writes to a ledger.

A change that marks the bank's posting as cleared becomes one splice, which adds the last two lines:

    2024-03-01 * "Juniper" "Lunch"   ; the user's comments and layout stay
      Expenses:Food    4.50 USD
      Assets:Bank
        date: 2024-03-04
        source_desc: "JUNIPER CAFE 12"

Reading starts at `session`, which runs `load` in a child process and tries drafts, by `incremental_load` if it can.
Editing starts at `draft`: `placement` and `render` add new entries, and `amend` changes written entries.
"""
