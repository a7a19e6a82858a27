import pickle
from contextlib import closing

import pytest
from beancount import loader

from ledger_agents.domain.draft import Draft, FileEdit, Splice
from ledger_agents.domain.errors import Refusal
from ledger_agents.ledger import includes
from ledger_agents.ledger.load import load_books
from ledger_agents.ledger.parse_proposal import MAX_TEXT_BYTES, parse_proposal
from ledger_agents.ledger.session import LedgerSession
from tests.ledger.helpers import CHART, drafted, lay_out, purchase

SHOP = '2025-01-01 * "shop"\n  Assets:Bank  -1.00 USD\n  Expenses:Food\n'
WITH_PLUGIN = 'option "insert_pythonpath" "TRUE"\nplugin "mine"\n' + CHART + SHOP


def plugin(body):
    return f"__plugins__ = ['run']\ndef run(entries, options):\n    {body}\n    return entries, []\n"


@pytest.fixture
def session(tmp_path):
    (tmp_path / "main.beancount").write_text(CHART + SHOP)
    with closing(LedgerSession(str(tmp_path / "main.beancount"), tmp_path)) as opened:
        yield opened


def test_a_ledger_that_crashes_beancount_is_refused_by_place_and_loads_once_mended(session, tmp_path):
    (tmp_path / "main.beancount").write_text(CHART + SHOP.replace("-1.00", "10/0"))
    with pytest.raises(Refusal, match=r"main.beancount:6: a division by zero"):
        session.books()
    (tmp_path / "main.beancount").write_text(CHART + SHOP)
    assert len(session.books().transactions) == 1


@pytest.mark.parametrize("body", ["raise SystemExit(3)", "import os; os.abort()"])
def test_a_plugin_that_exits_does_not_take_this_process_with_it(session, tmp_path, body):
    (tmp_path / "main.beancount").write_text(WITH_PLUGIN)
    (tmp_path / "mine.py").write_text(plugin(body))
    with pytest.raises(Refusal, match="plugin"):
        session.books()


def test_two_ledgers_plugins_of_one_name_do_not_collide_and_may_print(tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "main.beancount").write_text(WITH_PLUGIN)
        (tmp_path / name / "mine.py").write_text(plugin(f"print('hello'); entries[-1].meta['by'] = '{name}'"))
        with closing(LedgerSession(str(tmp_path / name / "main.beancount"), tmp_path)) as session:
            books = session.books()
        assert (books.transactions[0].meta, books.booked[0].meta) == ((), (("by", name),))


def test_beancounts_pickle_cache_is_neither_run_nor_deleted(session, tmp_path):
    cache = tmp_path / ".main.beancount.picklecache"
    cache.write_bytes(content := pickle.dumps(([], [], {"include": []})))
    assert len(session.books().transactions) == 1
    assert cache.read_bytes() == content


def test_outside_edits_and_newly_included_files_are_noticed(session, tmp_path):
    assert session.books() is session.books()
    lay_out(tmp_path, {"main.beancount": CHART + 'include "*.bean"\n', "a.bean": SHOP})
    assert len(session.books().transactions) == 1
    (tmp_path / "b.bean").write_text(SHOP)
    assert len(session.books().transactions) == 2


def test_a_trial_touches_no_file_and_equals_a_real_write_and_load(session, tmp_path):
    before = lay_out(tmp_path, {"main.beancount": CHART + 'include "y/*.bean"\n', "y/2025.bean": SHOP})
    draft = drafted(before, purchase("2025-02-01"), purchase("2026-02-01"))
    tried = session.trial(session.text(), draft)
    assert load_books(before.main) == before
    assert lay_out(tmp_path, {edit.path: edit.after for edit in draft.edits}) == tried
    entries, errors, _ = loader.load_file(before.main)
    assert (len(entries), errors) == (len([*tried.entries()]), [])
    session.written(tried)
    assert session.books() is tried


def test_a_trial_never_runs_a_plugin_that_the_draft_brings(session):
    books = session.books()
    draft = Draft((FileEdit(books.main, books.files[books.main], (Splice(0, b"", b'plugin "this"\n'),)),))
    with pytest.raises(Refusal, match="would run a plugin"):
        session.trial(session.text(), draft)


@pytest.mark.parametrize(
    "pattern", ["*.bean", "**/*.bean", "a/**", "a/?.bean", "[ab]/**/x.bean", "a/.*", "../*/x.bean"]
)
def test_a_drafted_file_is_included_exactly_when_glob_would_find_it(tmp_path, pattern):
    names = ["x.bean", "a/x.bean", "a/b/x.bean", "a/.x.bean", ".a/x.bean", "a/x.txt"]
    lay_out(tmp_path, dict.fromkeys(["main.beancount", *names], ""))
    paths = {str(tmp_path / name) for name in names}
    full = str(tmp_path / pattern)
    assert {path for path in paths if includes.covers(full, path)} == includes.on_disk(full) & paths


def test_a_named_include_finds_its_file_on_disk_or_in_the_draft_and_nothing_else(tmp_path):
    lay_out(tmp_path, {"main.beancount": "", "saved.bean": ""})
    drafted = {str(tmp_path / "new.bean"), str(tmp_path / "other.bean")}
    found = [includes.expand(f"{tmp_path}/./{name}", drafted) for name in ("saved.bean", "new.bean", "none.bean")]
    assert found == [[str(tmp_path / "saved.bean")], [str(tmp_path / "new.bean")], []]


def proposed(session, text):
    return parse_proposal(text, session.text(), session.load_over)


def test_proposed_text_keeps_its_own_spelling_whatever_saved_it(session):
    text = "; why\n" + SHOP + "\n2025-01-02 price EUR 1.1 USD ; rate\n"
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), "".join(f"    {line}\n" for line in text.splitlines())):
        changes, faults = proposed(session, saved)
        assert ([change.text for change in changes], faults) == (["; why\n" + SHOP, text.splitlines(True)[-1]], ())
        assert str(changes[0].after.postings[1].number) == "1.00"


@pytest.mark.parametrize(
    ("text", "rule", "words"),
    [
        ('plugin "os"\n' + SHOP, "not-bookkeeping", "plugin"),
        ('* "\noption "title" "x"\n' + SHOP, "not-bookkeeping", "option"),
        ('include "/etc/passwd"\n', "not-bookkeeping", "include"),
        ("pushtag #a\n" + SHOP, "not-bookkeeping", "pushtag"),
        (SHOP.replace("-1.00", "1/0"), "syntax", "Line 2: a division by zero"),
        (SHOP + 'garbage "', "syntax", "Line 4"),
        ("; nothing\n", "syntax", "no entry"),
    ],
)
def test_what_is_not_bookkeeping_or_does_not_parse_is_blocked(session, text, rule, words):
    fault = proposed(session, text)[1][0]
    assert (fault.rule, fault.verdict) == (rule, "block")
    assert words in fault.message


def test_a_sale_is_booked_against_the_ledgers_own_lots(session, tmp_path):
    (tmp_path / "main.beancount").write_text(
        CHART + '2025-01-01 * "buy"\n  Assets:Bank  2 X {7 USD}\n  Liabilities:Card\n'
    )
    (change,), _ = proposed(session, '2025-02-01 * "sell"\n  Assets:Bank  -1 X {}\n  Liabilities:Card\n')
    assert change.after.postings[1].number == 7


def test_text_past_the_limit_is_refused(session):
    with pytest.raises(Refusal, match="in parts"):
        proposed(session, ";" * (MAX_TEXT_BYTES + 1))


def test_errors_that_arrive_after_the_books_are_there_for_the_trial(session, tmp_path):
    (tmp_path / "main.beancount").write_text(CHART + SHOP + "2025-01-02 balance Assets:Bank 5 USD\n" + SHOP)
    text = session.text()
    after = session.trial(text, drafted(text.books, purchase("2025-02-01")))
    assert [error.excess.number for books in (text.books, after) for error in books.errors] == [-7, -7]
