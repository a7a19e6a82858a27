"""Layouts that were written with no sight of the reader's code. The reader is never tuned on them."""
