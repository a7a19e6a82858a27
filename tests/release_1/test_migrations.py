"""What the migrations work out from the rows of release 0.1.0."""

import json
from contextlib import closing

import sqlalchemy as sa

from ledger_agents.settings import Settings
from ledger_agents.store import audit, runs
from ledger_agents.store.database import SQLITE_FILE, Store
from tests.release_1.test_opening import load_rows, migrate


def test_old_statements_get_their_account_and_days(tmp_path):
    url = f"sqlite:///{tmp_path}/old.db"
    load_rows(url)
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        migrate(connection, "0005")
        rows = connection.exec_driver_sql("SELECT body, account, first_date, last_date FROM statements")
        places = {json.loads(body)["file"]: place for body, *place in rows}
    assert places["bank.csv"] == ["Assets:Bank", "2026-03-13", "2026-03-24"]
    assert places["card.csv"] == ["Liabilities:Card", "2026-04-03", "2026-04-05"]


def test_compressed_records_read_as_before_and_audit_rows_keep_their_bytes(tmp_path):
    url = f"sqlite:///{tmp_path}/{SQLITE_FILE}"
    load_rows(url)
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        log = connection.exec_driver_sql("SELECT * FROM audit ORDER BY seq").all()
        documents = dict(connection.exec_driver_sql("SELECT id, document FROM runs WHERE state = 'done'").all())
    with closing(Store.open(Settings(home=tmp_path, database_url=None))) as store:
        assert list(audit.stream(store)) == log
        assert documents and {run: runs.get(store, run).document for run in documents} == documents
