"""The database, SQLite or PostgreSQL, with a module for each kind of record.

Start at `database.py`. A function that takes a `Store` opens its own transaction, and a function that takes a
`Session` is a part of the caller's.
"""
