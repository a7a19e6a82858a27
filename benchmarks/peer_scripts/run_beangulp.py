# /// script
# requires-python = ">=3.11"
# dependencies = ["beangulp==0.2.0", "smart_importer==1.2", "beancount==3.2.3", "scikit-learn==1.9.1"]
# ///
"""Appends a statement's new lines to a ledger with beangulp and smart_importer. Takes LEDGER STATEMENT ACCOUNT."""

import datetime as dt
import sys
from contextlib import redirect_stdout
from decimal import Decimal

from beangulp import Ingest, extract, similar
from beangulp.importers import csvbase
from smart_importer import PredictPostings


class Bank(csvbase.Importer):
    date = csvbase.Date("date")
    payee = csvbase.Column("description")  # the history names shops as payees, and the model learns field by field
    narration = csvbase.Column("description")
    amount = csvbase.Amount("amount")

    def identify(self, filepath):
        return filepath.endswith(".csv")

    def deduplicate(self, entries, existing):
        # The default takes amounts within 5% for the same, which would drop many new lines.
        same_amount = similar.heuristic_comparator(epsilon=Decimal("1e-9"))
        extract.mark_duplicate_entries(entries, existing, dt.timedelta(days=5), same_amount)


def main(ledger: str, statement: str, account: str) -> None:
    ingest = Ingest([Bank(account, "USD")], hooks=[PredictPostings().hook])
    with open(ledger, "a", encoding="utf-8") as end, redirect_stdout(end):
        ingest.cli(["extract", "--quiet", "--existing", ledger, statement])


if __name__ == "__main__":
    main(*sys.argv[1:])
