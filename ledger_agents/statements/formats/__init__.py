"""A module for each file format. Start at `registry.py`, which has the `Format` protocol and the list of formats."""
