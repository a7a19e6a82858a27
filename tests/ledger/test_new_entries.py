import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger_agents.domain.proposal import Change
from ledger_agents.ledger.diff import unified
from ledger_agents.ledger.draft import draft_of
from ledger_agents.ledger.load import load_books
from ledger_agents.ledger.source_text import LedgerText
from tests.ledger.helpers import CHART, drafted, lay_out, overlay_of, purchase, written
from tests.support import books_from


def old(date, account="Assets:Bank", name="old"):
    return f'\n{date} * "{name}"\n  {account}  -1.00 USD\n  Expenses:Food  1.00 USD\n'


def order_in(text, *names):
    return sorted(names, key=text.index) == list(names)


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        (
            "    Assets:Bank       -120.00 USD\n    Expenses:Food      120.00 USD\n",
            "    Assets:Bank         -4.50 USD\n    Expenses:Food        4.50 USD\n",
        ),
        (
            "  Assets:Bank       -120.00 USD\n  Expenses:Food     120.00 USD\n",
            "  Assets:Bank       -4.50 USD\n  Expenses:Food     4.50 USD\n",
        ),
        (
            "\tAssets:Bank\t-120.000 USD\n\tExpenses:Food\t120.000 USD\n",
            "\tAssets:Bank\t-4.500 USD\n\tExpenses:Food\t4.500 USD\n",
        ),
    ],
)
def test_a_new_entry_copies_indent_alignment_and_precision(sample, expected):
    books = books_from(f'{CHART}\n2025-01-01 * "old"\n{sample}')
    assert written(books, purchase("2025-02-01", "4.5"))["main.beancount"].endswith(
        f'\n\n2025-02-01 * "Juniper" ""\n{expected}'
    )


def test_an_amount_is_never_rounded_to_the_usual_precision():
    books = books_from(f'{CHART}\n2025-01-01 * "old"\n  Assets:Bank  -4 USD\n  Expenses:Food  4 USD\n')
    assert "-4.50 USD" in written(books, purchase("2025-02-01"))["main.beancount"]


def test_windows_line_ends_are_kept(tmp_path):
    books = lay_out(tmp_path, {"main.beancount": (CHART + old("2025-01-01")).replace("\n", "\r\n").encode()})
    text = written(books, purchase("2025-02-01", text="JUNIPER"))["main.beancount"]
    assert text.count("\n") == text.count("\r\n")


def test_a_last_line_that_is_a_comment_without_a_line_end_does_not_swallow_the_entry():
    books = books_from(CHART + old("2025-01-01").rstrip() + " ; apples")
    assert "; apples\n\n2025-02-01" in written(books, purchase("2025-02-01"))["main.beancount"]


def test_entries_go_in_date_order_and_leave_comments_with_their_entries():
    books = books_from(CHART + old("2025-01-01", name="a") + "; about a\n\n; about c" + old("2025-03-01", name="c"))
    text = written(books, purchase("2025-04-01", payee="d"), purchase("2025-02-01", payee="b"))["main.beancount"]
    assert order_in(text, '"a"', "about a", '"b"', "about c", '"c"', '"d"')


def test_a_file_that_is_newest_first_stays_so():
    books = books_from(CHART + old("2025-03-01", name="c") + old("2025-01-01", name="a"))
    changes = purchase("2025-04-01", payee="d"), purchase("2025-05-01", payee="e"), purchase("2025-02-01", payee="b")
    assert order_in(written(books, *changes)["main.beancount"], '"e"', '"d"', '"c"', '"b"', '"a"')


def test_a_file_with_a_section_for_each_account_keeps_them_apart():
    bank = "\n* Bank\n" + old("2024-02-01") + old("2025-01-01")
    card = "\n* Card\n" + old("2024-02-02", "Liabilities:Card") + old("2025-01-02", "Liabilities:Card")
    changes = purchase("2025-02-01", payee="b"), purchase("2025-02-01", payee="c", account="Liabilities:Card")
    assert order_in(written(books_from(CHART + bank + card), *changes)["main.beancount"], '"b"', "* Card", '"c"')


@pytest.mark.parametrize("ending", ["poptag #trip\n", ""])
def test_a_pushed_tag_does_not_leak_onto_a_new_entry(ending):
    books = books_from(CHART + "pushtag #trip\n" + old("2025-01-01") + ending)
    after = load_books(books.main, overlay_of(drafted(books, purchase("2025-02-01"))))
    assert [entry.tags for entry in after.transactions] == [("trip",), ()]


def test_an_entry_goes_to_its_accounts_file(tmp_path):
    transfer = '\n2025-01-20 * "pay"\n  Assets:Bank  -1 USD\n  Liabilities:Card  1 USD\n'
    books = lay_out(
        tmp_path,
        {
            "main.beancount": CHART + 'include "bank.beancount"\ninclude "visa.beancount"\n',
            "bank.beancount": old("2025-01-01") + transfer,
            "visa.beancount": old("2025-01-02", "Liabilities:Card"),
        },
    )
    assert list(written(books, purchase("2025-02-01", account="Liabilities:Card"))) == ["visa.beancount"]


def test_a_new_year_gets_its_own_file_and_is_included_last(tmp_path):
    main = CHART + 'include "years/2025.beancount"\n; the end\n'
    books = lay_out(tmp_path, {"main.beancount": main, "years/2025.beancount": old("2025-12-01")})
    files = written(books, purchase("2025-12-30", payee="a"), purchase("2026-01-02", payee="b"))
    assert list(files) == ["years/2026.beancount", "years/2025.beancount", "main.beancount"]
    assert files["years/2026.beancount"].startswith('2026-01-02 * "b" ""\n  Assets:Bank  -4.50 USD')
    assert '2025.beancount"\ninclude "years/2026.beancount"\n; the end' in files["main.beancount"]


def test_a_new_months_file_needs_no_include_where_a_glob_covers_it(tmp_path):
    books = lay_out(tmp_path, {"main.beancount": CHART + 'include "**/*.bean"\n', "2025/12.bean": old("2025-12-01")})
    assert list(written(books, purchase("2026-01-02"))) == ["2026/01.bean"]


def test_a_file_that_was_left_out_of_the_ledger_is_not_written(tmp_path):
    files = {"main.beancount": CHART + 'include "2025.bean"\n', "2025.bean": old("2025-12-01"), "2026.bean": "; draft"}
    assert list(written(lay_out(tmp_path, files), purchase("2026-01-02"))) == ["2025.bean"]


def test_a_new_file_repeats_renamed_roots(tmp_path):
    roots = 'option "name_assets" "Aktiva"\n'
    main = roots + CHART.replace("Assets", "Aktiva") + 'include "2025.bean"\n'
    books = lay_out(tmp_path, {"main.beancount": main, "2025.bean": roots + old("2025-12-01", "Aktiva:Bank")})
    assert written(books, purchase("2026-01-02", account="Aktiva:Bank"))["2026.bean"].startswith(roots)


def test_favas_insert_entry_and_default_file_are_followed(tmp_path):
    books = lay_out(
        tmp_path,
        {
            "main.beancount": CHART + 'include "*.bean"\n' + old("2025-01-01"),
            "fuel.bean": '2020-01-01 custom "fava-option" "insert-entry" "Expenses:Fu.*"\n',
            "new.bean": '2020-01-01 custom "fava-option" "default-file"\n',
        },
    )
    files = written(books, purchase("2025-02-01", payee="a", other="Expenses:Fuel"), purchase("2025-02-01", payee="b"))
    assert order_in(files["fuel.bean"], '"a"', "insert-entry")
    assert order_in(files["new.bean"], "default-file", '"b"')


@given(st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), min_size=1))
def test_any_bank_text_parses_back_as_that_text(text):
    books = books_from(CHART + old("2025-01-01"))
    for tricky in (text, f'"\nplugin "{text}"\n;\\'):
        after = load_books(books.main, overlay_of(drafted(books, purchase("2025-02-01", payee=tricky, text=tricky))))
        entry = after.transactions[-1]
        assert (entry.payee, entry.postings[0].marks[0].text) == (tricky, tricky)
        assert (after.errors, after.options) == ((), books.options)


@pytest.mark.parametrize("field", ["tags", "meta", "account"])
def test_text_that_stands_without_quotes_cannot_become_a_directive(field):
    attack, entry = 'Expenses:Food\nplugin "os"', purchase("2025-02-01").after
    entry = {
        "tags": entry.replace(tags=(attack,)),
        "meta": entry.replace(meta=((attack, "x"),)),
        "account": purchase("2025-02-01", other=attack).after,
    }[field]
    draft, failed = draft_of([Change(None, entry)], LedgerText(books_from(CHART)))
    assert not draft.edits
    assert "is not a valid" in failed[0][1].message


@pytest.mark.parametrize("last_line_end", ["\n", ""])
def test_the_diff_is_one_that_git_applies(tmp_path, last_line_end):
    history = "".join(old(f"2025-{month:02}-01") for month in range(1, 13)).rstrip() + last_line_end
    books = lay_out(tmp_path, {"main.beancount": CHART + 'include "2025.bean"\n', "2025.bean": history})
    days = ("2025-01-05", "2025-02-05", "2025-07-05", "2025-12-05", "2026-01-05")
    draft = drafted(books, *map(purchase, days))
    subprocess.run(["git", "apply"], input=unified(draft, LedgerText(books)).encode(), cwd=tmp_path, check=True)
    assert load_books(books.main).files == books.files | overlay_of(draft)
