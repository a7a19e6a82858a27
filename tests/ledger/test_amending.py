import datetime as dt
from decimal import Decimal

from ledger_agents.domain.entries import Mark, Money, Posting
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rebase import rebase
from tests.ledger.helpers import CHART, lay_out, with_posting, written
from tests.support import books_from

MARK = Mark(dt.date(2025, 1, 3), "JUNIPER 12")
DINNER = '2025-01-01 * "Dinner"\n  Assets:Bank     -50.00 USD ; card\n  Expenses:Food    50.00 USD\n'


def changed(text, edit):
    books = books_from(CHART + text)
    entry = books.transactions[-1]
    return written(books, Change(entry, edit(entry)))["main.beancount"].removeprefix(CHART)


def proposal(name, before, after):
    return Proposal(name, "match", (), (Change(before, after),), "")


def test_marks_are_added_and_every_other_byte_stays():
    text = (
        '2025-01-01 ! "Juniper" "two\n  Assets:Bank lines" #tag ; why\n'
        '  ; first\n  Assets:Bank  -(3 + 1.50) USD\n    note: "a\nb"\n  ; second\n  Expenses:Food\n'
    )
    after = changed(text, lambda entry: with_posting(entry, 0, marks=(MARK,)).replace(flag="*"))
    marks = '    date: 2025-01-03\n    source_desc: "JUNIPER 12"\n'
    assert after == text.replace("!", "*").replace("  ; second", marks + "  ; second")


def test_an_amount_changes_in_place_and_keeps_its_column_and_comment():
    after = changed(DINNER, lambda e: with_posting(with_posting(e, 0, number=Decimal(-105)), 1, number=Decimal(105)))
    assert after == '2025-01-01 * "Dinner"\n  Assets:Bank    -105.00 USD ; card\n  Expenses:Food   105.00 USD\n'


def test_an_elided_leg_stays_elided():
    text = '2025-01-01 * "Dinner"\n  Assets:Bank  -50.00 USD\n  Expenses:Food ; all\n'
    after = changed(text, lambda e: with_posting(with_posting(e, 0, number=Decimal(-60)), 1, number=Decimal(60)))
    assert after == text.replace("50", "60")


def test_a_foreign_amount_gets_the_banks_total_as_its_price():
    def in_dollars(entry):
        entry = with_posting(entry, 0, number=Decimal("-54.10"), currency="USD")
        return with_posting(entry, 1, weight=Money(Decimal("54.10"), "USD"))

    assert "50.00 EUR @@ 54.10 USD" in changed(DINNER.replace("USD", "EUR"), in_dollars)


def test_a_leg_can_move_to_another_account_and_a_leg_can_be_added():
    def edit(entry):
        entry = with_posting(entry, 1, account="Liabilities:Card", number=Decimal("45.00"), marks=(MARK,))
        return entry.replace(postings=(*entry.postings, Posting("Expenses:Fuel", Decimal(5), "USD")))

    assert changed(DINNER.rstrip(), edit).endswith('"JUNIPER 12"\n  Expenses:Fuel     5.00 USD\n')


def test_several_lines_clear_one_posting_and_one_line_clears_several():
    parts = (MARK.replace(part=Decimal(-20), bank_id="a1", ofx=True), MARK.replace(part=Decimal(-30), cheque="0042"))
    after = changed(
        DINNER, lambda e: with_posting(with_posting(e, 0, marks=parts), 1, marks=(MARK.replace(total=Decimal(90)),))
    )
    for line in ('ofx_fitid: "a1"', "bank_part: -20", "date_2: 2025-01-03", 'check_2: "0042"', "bank_total: 90"):
        assert line in after


def test_a_cheque_number_that_was_typed_in_advance_is_not_written_twice():
    books = books_from(CHART + DINNER.replace("; card", "\n    check: 1041"))
    entry = books.transactions[0]
    meant = proposal("a", entry, with_posting(entry, 0, marks=(MARK.replace(cheque="1041"),)))
    assert written(books, *rebase([meant], books).changes)["main.beancount"].count("check:") == 1


def test_metadata_that_forges_a_place_does_not_misdirect_the_edit():
    text = DINNER.replace('"Dinner"\n', '"Dinner"\n  filename: "/etc/other"\n  lineno: 2\n')
    assert "; card\n    date: 2025-01-03" in changed(text, lambda entry: with_posting(entry, 0, marks=(MARK,)))


def test_bytes_that_are_not_utf8_in_a_comment_survive(tmp_path):
    books = lay_out(tmp_path, {"main.beancount": (CHART + DINNER).encode().replace(b"card", b"caf\xe9")})
    entry = books.transactions[0]
    after = with_posting(with_posting(entry, 0, number=Decimal(-60)), 1, number=Decimal(60))
    assert "-60.00 USD ; caf\ufffd" in written(books, Change(entry, after))["main.beancount"]


def test_a_proposal_finds_its_entry_after_it_has_moved_and_gained_a_mark():
    entry = books_from(CHART + DINNER).transactions[0]
    now = books_from(CHART + "\n\n" + DINNER + "    date: 2025-01-02\n")
    (change,) = rebase([proposal("a", entry, with_posting(entry, 0, marks=(MARK,)))], now).changes
    assert [len(posting.marks) for posting in change.after.postings] == [1, 1]
    assert change.before.line == entry.line + 2


def test_twin_entries_that_have_moved_are_each_cleared_once():
    twins = books_from(CHART + DINNER + DINNER).transactions
    proposals = [
        proposal(name, twin, with_posting(twin, 0, marks=(MARK,))) for name, twin in zip("ab", twins, strict=True)
    ]
    changes = rebase(proposals, books_from(CHART + "\n" * 3 + DINNER + DINNER)).changes
    assert len({change.before.line for change in changes}) == 2


def test_a_proposal_whose_entry_was_edited_is_lost():
    entry = books_from(CHART + DINNER).transactions[0]
    meant = proposal("a", entry, with_posting(entry, 0, marks=(MARK,)))
    resolved = rebase([meant], books_from(CHART + DINNER.replace("50", "51")))
    assert (resolved.changes, resolved.lost) == ([], [meant])
