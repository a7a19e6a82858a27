"""Books a broker's lines as the ledger books its own, and compares holdings. Nothing here reads or writes a file.

Start at `TradePlan` in plan.py. It finds each security's commodity (securities.py), learns the ledger's accounts and
spelling (habits.py), matches trades that were typed (typed.py), and books the rest (booking.py) against the lots that
are held on each day (held_lots.py, inventory.py). labels.py names new lots.
holdings.py compares the broker's positions with the books.
"""
