"""Release 0.1.0 stored a lot as a string, a directive as a kind with values, and findings as `doubts`."""

import json

import msgspec
import sqlalchemy as sa

from ledger_agents.checks.trial import verify
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Statement
from ledger_agents.ledger.load import load_books
from ledger_agents.store.queue import Queued
from tests.ledger.helpers import CHART, drafted, lay_out, overlay_of
from tests.release_1.test_opening import load_rows, migrate

FINDING = {"rule": "statement-balance", "verdict": "hold", "message": "Off by 1.", "remedy": "Look."}
LINE = {"date": "2024-03-01", "amount": "1", "currency": "USD", "description": '"cost"', "doubts": [FINDING]}
USD_5 = {"number": "5", "currency": "USD"}


def old_directive(text, **fields):
    after = {"type": "Directive", "date": text[:10], "kind": text.split()[1], **fields}
    return {"before": None, "after": after, "text": f'; a "comment" #here\n{text}\n'}


def old_trade(date, amount, units, cost, cash):
    lot = {"account": "Assets:Broker", "number": units, "currency": "ACME", "cost": cost, "row": 1}
    postings = [
        lot | {"weight": {"number": str(-cash), "currency": "USD"}},
        {"account": "Assets:Bank", "number": str(cash), "currency": "USD", "row": 2},
    ]
    after = {"type": "Transaction", "date": date, "flag": "*", "payee": "", "narration": "", "postings": postings}
    return {
        "before": None,
        "after": after,
        "text": f'{date} * ""\n  Assets:Broker {amount}\n  Assets:Bank {cash} USD\n',
    }


def old_changes(paper):
    bank = {"account": "Assets:Bank"}
    return [
        old_directive('2024-02-01 open Assets:Broker ACME "FIFO"', account="Assets:Broker", values=["ACME"]),
        old_directive("2024-02-01 close Expenses:Fuel", account="Expenses:Fuel"),
        old_directive("2024-02-01 pad Assets:Bank Liabilities:Card", **bank, values=["Liabilities:Card"]),
        old_directive("2024-02-02 balance Assets:Bank 5 ~ 0 USD", **bank, amount=USD_5, values=["0"]),
        old_directive("2024-02-01 commodity ACME", values=["ACME"]),
        old_directive("2024-02-01 price ACME 5 USD", amount=USD_5, values=["ACME"]),
        old_directive('2024-02-01 document Assets:Bank "a.pdf" #tax ^bill ; #no', **bank, values=[paper]),
        old_directive('2024-02-01 note Assets:Bank "Room #4; ask"', **bank, values=["Room #4; ask"]),
        old_directive('2024-02-01 event "location" "Oslo"', values=["location", "Oslo"]),
        old_directive('2024-02-01 query "cash" "SELECT 1"', values=["cash", "SELECT 1"]),
        old_directive('2024-02-01 custom "budget" "food" 5', values=["budget", "food", "5"]),
        old_trade("2024-03-01", '4 ACME {5 USD, "a, b"}', "4", "5, USD, 2024-03-01, a, b", -20),
        old_trade("2024-03-02", "-1 ACME {} @ 6 USD", "-1", "5, USD, 2024-03-01, a, b", 5),
    ]


def migrated(tmp_path, table, record):
    url = f"sqlite:///{tmp_path}/old.db"
    load_rows(url)
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        connection.exec_driver_sql(f"UPDATE {table} SET body = ?", (json.dumps(record),))
        migrate(connection, "0006")
        return connection.exec_driver_sql(f"SELECT body FROM {table}").scalar()


def test_an_old_proposal_with_lots_and_directives_still_passes_the_trial(tmp_path):
    books = lay_out(tmp_path, {"main.beancount": CHART, "a.pdf": b"%PDF"})
    changes = old_changes(str(tmp_path / "a.pdf"))
    old = {"id": "a", "action": "text", "lines": [LINE], "changes": changes, "reason": "", "doubts": [FINDING]}
    body = migrated(tmp_path, "proposals", {"proposal": old, "findings": [], "version": "", "run": "", "proposers": []})
    proposal = msgspec.json.decode(body, type=Queued).proposal
    assert proposal.findings[0].message == proposal.lines[0].findings[0].message == "Off by 1."
    after = load_books(books.main, overlay_of(drafted(books, *proposal.changes)))
    assert (len(list(after.entries())), after.errors) == (len(books.directives) + len(changes), ())
    assert [f.rule for f in verify(proposal.changes, books, after, Rules())[""]] == ["moved-pad"]  # as for any pad


def test_an_old_statement_keeps_what_holds_its_lines(tmp_path):
    old = {"file": "a.csv", "account": "Assets:Bank", "currency": "USD", "lines": [LINE], "doubts": [FINDING]}
    statement = msgspec.json.decode(migrated(tmp_path, "statements", old), type=Statement)
    assert statement.findings[0].message == statement.lines[0].findings[0].message == "Off by 1."
    assert statement.lines[0].description == '"cost"'
