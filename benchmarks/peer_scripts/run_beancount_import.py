# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "beancount-import==1.5.0", "beangulp==0.2.0", "beancount==3.2.3", "scikit-learn==1.9.1", "nltk==3.10.4",
# ]
# ///
"""Accepts beancount-import's first candidate for each line of a statement. Takes LEDGER STATEMENT ACCOUNT.

The calls are those of its web server. The server itself is left out, so its imports and messages cost no time.
"""

import sys
from decimal import Decimal
from pathlib import Path

from beancount_import import reconcile, training
from beangulp.importers import csvbase

SERVER_DEFAULTS = {
    "fuzzy_match_days": 5,
    "fuzzy_match_amount": Decimal("0.01"),
    "ignore_account_for_classification_pattern": training.DEFAULT_IGNORE_ACCOUNT_FOR_CLASSIFICATION_PATTERN,
    "account_pattern": None,
    "classifier_cache": None,
    "price_output": None,
    "transaction_output_map": None,
    "open_account_output_map": None,
    "balance_account_output_map": None,
}


class Bank(csvbase.Importer):
    date = csvbase.Date("date")
    narration = csvbase.Column("description")
    amount = csvbase.Amount("amount")

    def identify(self, filepath):
        return filepath.endswith(".csv")


def main(ledger: str, statement: str, account: str) -> None:
    ignored = Path(ledger).with_name("ignored.beancount")
    ignored.touch()
    source = {
        "module": "beancount_import.source.generic_importer_source",
        "directory": str(Path(statement).parent),
        "account": account,
        "importer": Bank(account, "USD"),
    }
    options = SERVER_DEFAULTS | {"data_sources": [source], "default_output": ledger}
    loaded = reconcile.Reconciler(ledger, lambda status: None, str(ignored), options).loaded_future.result()
    while loaded.num_pending:
        offered, _, _ = loaded.get_next_candidates()
        loaded.accept_candidate(offered.candidates[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
