"""What a ledger's past holds, in the forms that several packages need: texts, postings and prices."""
