"""Where each account stands against its bank, and the balances and assertions that follow."""
