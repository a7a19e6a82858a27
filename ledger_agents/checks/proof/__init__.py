"""The reviewer's own proof that statements and books agree. It shares no logic with matching.

See docs/internals/proof.md.
"""
