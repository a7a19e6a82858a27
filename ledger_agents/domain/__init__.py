"""The frozen records that all other packages share. Nothing here reads or writes a file.

Start at `entries` (what a ledger holds), `statement` (what a bank reports) and `proposal` (the changes between them).
`books` is a loaded ledger with its indexes, and `draft` is a proposal as byte edits.
"""
