from ledger_agents.cli.audit_history import history_lines
from ledger_agents.service.entry_history import EntryHistory


def test_postings_are_printed_under_their_transaction_and_not_under_a_document():
    document, purchase = '2025-06-20 document Assets:Bank "fuel.pdf"', '2025-06-20 * "Comet Fuel"'
    history = EntryHistory(
        ledger="main.beancount",
        proposal="0123456789ab",
        lines=[],
        entries=[f"{purchase}\n  Assets:Bank  -41.37 USD\n  Expenses:Fuel\n", document],
        postings=["Assets:Bank -41.37 USD"],
        files=[],
        proposers=["ann"],
        reason="",
        verdict="pass",
        findings=[],
        outcome="proposed",
        decided=None,
        commit=None,
        steps=[],
    )
    printed = list(history_lines(history))
    assert printed[1:4] == [f"Entry: {purchase}", "    Assets:Bank -41.37 USD", f"Entry: {document}"]
