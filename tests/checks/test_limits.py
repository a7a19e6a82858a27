"""The limits of a rules file, and what bank lines and amendments answer for."""

import pytest

from ledger_agents.checks.run import REVISABLE, screen
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change, Proposal
from tests.checks.helpers import BOOKS, TODAY, bank_line, cleared, entry, review, rules_from, verdicts, verdicts_on
from tests.support import books_from

NOVEL = entry("06-05", "Folio", "30.00", "Expenses:Books")
LOCK = "locked_through: 2023-06-05"


def chart(limit, accounts="Expenses:Books"):
    return f"chart:\n  - {{accounts: '{accounts}', {limit}}}"


@pytest.mark.parametrize(
    ("rule", "broken", "kept"),
    [
        ("not-postable", "postable: false", "postable: true"),
        ("missing-meta", "require_meta: [isbn]", "require_meta: []"),
        ("never-with", "never_with: ['Liabilities:*']", "never_with: ['Assets:*', 'Expenses:*']"),
        ("only-with", "only_with: [Assets:Giro]", "only_with: [Assets:Giro, Liabilities:Visa]"),
        ("only-with", "only_with: []", "only_with: 'Liabilities:*'"),
        ("wrong-side", "side: credit", "side: debit"),
        ("max-amount", "max_amount: 29.99 EUR", "max_amount: 30 EUR"),
    ],
)
def test_a_chart_rule_blocks_unless_it_says_hold(rule, broken, kept):
    assert verdicts_on(NOVEL, rules=chart(broken)) == {rule: "block"}
    assert verdicts_on(NOVEL, rules=chart(broken + ", verdict: hold")) == {rule: "hold"}
    assert verdicts_on(NOVEL, rules=chart(kept)) == {}


@pytest.mark.parametrize(
    "postings",
    [
        "Expenses:Books 20.00 EUR\n  Expenses:Books 20.00 EUR",
        "Expenses:Books 44.00 USD @@ 40.00 EUR",
        "Expenses:Books -40.00 EUR",
    ],
)
def test_a_limit_counts_the_accounts_whole_movement(postings):
    text = f'2023-06-05 * "Refund or not"\n  {postings}\n  Assets:Giro'
    assert verdicts_on(text, rules=chart("max_amount: 30 EUR"))["max-amount"] == "block"


def test_required_metadata_may_be_on_the_entry_or_the_posting_but_not_blank_or_on_another_posting():
    def judged(text):
        return verdicts_on(text, rules=chart("require_meta: isbn"))

    assert judged(NOVEL.replace('""\n', '""\n  isbn: "1"\n')) == {}
    assert judged(NOVEL.replace("EUR\n", 'EUR\n    isbn: "1"\n')) == {}
    assert judged(NOVEL.replace('""\n', '""\n  isbn: " "\n')) == {"missing-meta": "block"}
    assert judged(NOVEL + '    isbn: "1"\n') == {"missing-meta": "block"}


def test_a_pad_cannot_go_around_a_chart_rule():
    text = "2023-06-01 pad Assets:Giro Expenses:Books\n2023-06-02 balance Assets:Giro 5.00 EUR"
    assert verdicts_on(text, rules=chart("postable: false"))["not-postable"] == "block"
    assert verdicts_on(text, rules=chart("max_amount: 30 EUR"))["max-amount"] == "block"


@pytest.mark.parametrize("pattern", ["Expenses:Boks", "Expense:*"])
def test_a_misspelt_pattern_is_no_open_gate(pattern):
    assert verdicts_on(NOVEL, rules=chart("postable: false", pattern)) == {"idle-rule": "hold"}


def test_a_rule_for_accounts_that_do_not_exist_yet_is_quiet():
    assert verdicts_on(NOVEL, rules=chart("postable: false", "Expenses:Boats:*")) == {}


def test_the_lock_includes_its_last_day_and_every_kind_of_entry():
    assert verdicts_on(NOVEL, rules=LOCK) == {"locked-period": "block"}
    assert verdicts_on("2023-06-05 price USD 0.9 EUR", rules=LOCK) == {"locked-period": "block"}
    assert verdicts_on(NOVEL, rules="locked_through: 2023/06/04") == {}


@pytest.mark.parametrize(("level", "expected"), [("off", {}), ("block", {"duplicate": "block"})])
def test_a_check_can_be_raised_or_turned_off(level, expected):
    assert verdicts_on(NOVEL, NOVEL, f"checks: {{duplicate: {level}}}") == expected


def test_a_threshold_can_be_moved():
    later = NOVEL.replace("06-05", "06-12")
    assert verdicts_on(later, NOVEL) == {}
    assert verdicts_on(later, NOVEL, "thresholds: {duplicate_days: 7}") == {"duplicate": "hold"}


def judged(proposal, rules="", books=None):
    return verdicts(review([proposal], books or books_from(BOOKS), rules).get(proposal.id, []))


def test_a_bank_lines_amount_sign_and_repetition_are_facts():
    lines = [bank_line(name, "05-09", amount) for name, amount in enumerate(["58.66", "58.66", "5866.00", "-61.00"])]
    assert review([line.replace(id=str(line.id)) for line in lines], books_from(BOOKS)) == {}


def test_a_guessed_or_edited_account_is_judged_and_one_that_the_users_rule_gave_is_not():
    line = bank_line("a", "06-05", "50.00", "Equity:Drawings")
    assert judged(line) == {"equity-plug": "hold"}
    assert judged(line.replace(sure=True)) == {}
    assert judged(line.replace(sure=True, edited_by="me")) == {"equity-plug": "hold"}
    assert judged(bank_line("a", "06-05", "50.00", "Assets:Giro")) == {"no-effect": "hold"}


@pytest.mark.parametrize("account", ["Expenses:Choir", "Expenses:Allotment", "Expenses:Nothing", "Expenses:Books"])
def test_a_finding_that_another_account_would_mend_names_the_account(account):
    proposal = bank_line("a", "06-05", "9.00", account)
    [finding] = screen([proposal], books_from(BOOKS), rules_from(chart("postable: false")), TODAY)["a"]
    assert (finding.rule in REVISABLE, finding.account) == (True, account)


def test_unfinished_and_opening_proposals_and_doubts_wait_for_a_person():
    line = bank_line("a", "06-05", "9.00")
    unfinished = line.with_entry(line.new_entry.replace(postings=line.new_entry.postings[:1])).replace(
        needs_account=True
    )
    assert verdicts(screen([unfinished], books_from(BOOKS), rules_from(), TODAY)["a"]) == {"no-account": "hold"}
    assert judged(line.replace(action="opening")) == {"opening-balance": "hold"}
    doubted = line.replace(findings=(Finding("statement-balance", "hold", "It does not add up.", "Look."),))
    assert judged(doubted, "checks: {statement-balance: block}") == {"statement-balance": "block"}


def test_clearing_passes_in_a_locked_period_and_against_a_chart_rule():
    books = books_from(BOOKS + NOVEL.replace("*", "!"))
    assert judged(cleared(books.transactions[-1]), LOCK + "\n" + chart("postable: false"), books) == {}
    assert judged(cleared(books.transactions[-1], "33.00"), LOCK, books) == {"locked-period": "block"}


@pytest.mark.parametrize(
    ("amount", "limit", "expected"),
    [
        ("33.00", "require_meta: [isbn]", {}),
        ("33.00", "max_amount: 31 EUR", {"max-amount": "block"}),
        ("33.00", "max_amount: 20 EUR", {"max-amount": "block"}),
        ("25.00", "max_amount: 20 EUR", {}),
        ("33.00", "side: credit", {}),
    ],
)
def test_an_amendment_answers_only_for_what_it_changes(amount, limit, expected):
    books = books_from(BOOKS + NOVEL)
    assert judged(cleared(books.transactions[-1], amount), chart(limit), books) == expected


@pytest.mark.parametrize(("lock", "expected"), [("2023-05-24", {}), ("2023-05-25", {"locked-period": "block"})])
def test_a_removal_and_a_corrected_amount_respect_the_lock(lock, expected):
    books = books_from(BOOKS)
    wages = books.transactions[-1]
    for proposal in (Proposal("cleared", "remove", (), (Change(wages, None),), ""), cleared(wages, "-2151.00")):
        assert verdicts(review([proposal], books, f"locked_through: {lock}").get("cleared", [])) == expected
