"""A receipt or invoice that is filed with a proposal's entry."""

from ledger_agents.domain.record import Record

RECEIPTS = "receipts"  # their folder in the inbox
DOCUMENT_KEY = "document"  # Fava links every metadata key that starts with this


class Attachment(Record, frozen=True):
    name: str  # the file's name in the ledger's folder, and the value of the entry's `document`
    hash: str
    kept: str  # the service's copy, from which the commit takes the bytes
    path: str = ""  # where it is filed; the folder follows the entry's account
