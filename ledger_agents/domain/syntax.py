"""Regular expressions for Beancount's dated lines, for code that scans a ledger's text without loading it."""

DATE = r"\d{4}[-/]\d+[-/]\d+"


def directive_start(keyword: str) -> str:
    """Returns a pattern for a directive's date and keyword. Beancount needs no space around the keyword."""
    return rf"{DATE}[ \t\r]*{keyword}[ \t\r]*"
