"""The addresses to which a row of the review page leads."""

from dataclasses import dataclass
from urllib.parse import quote

from ledger_agents.service.review_rows import ReviewRow


@dataclass(frozen=True)
class RowLinks:
    ledger: str
    fava: str | None

    def receipt(self, proposal: str, name: str) -> str:
        return f"/api/v1/ledgers/{self.ledger}/proposals/{proposal}/receipts/{quote(name)}"

    def in_fava(self, row: ReviewRow) -> str:
        """Returns the address of the account's journal on the entry's day, which holds wherever the entry moves."""
        day = next((entry.date for entry in row.entries), row.date)
        account = quote(row.accounts[0], safe=":")  # Fava's page does not decode a colon, and would show no entries
        return f"{self.fava}/account/{account}/?time={day}"
