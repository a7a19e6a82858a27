"""Puts a count before a noun in the right number: "1 entry", "2 entries"."""


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
