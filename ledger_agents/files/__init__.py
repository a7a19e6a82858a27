"""Durable writes to the disk. Start at `write.replace_file`. Ledger files are written only by `commit`."""
