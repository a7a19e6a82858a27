"""The cache may miss whenever it likes, but the books that it gives must be those of a full load."""

import os
import random
import shutil
import stat
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from ledger_agents.ledger import books_cache, load_inputs
from ledger_agents.ledger.attachments import as_if_filed
from ledger_agents.ledger.books_cache import BooksCache
from ledger_agents.ledger.incremental_load import load_incrementally
from ledger_agents.ledger.load import load_books
from ledger_agents.ledger.source_text import LedgerText
from tests.ledger.helpers import CHART, drafted, lay_out, overlay_of, purchase

SHOP = '2025-01-01 * "shop"\n  Assets:Bank  -1.00 USD\n  Expenses:Food\n'
PARTS = ["parts/a.bean", "parts/b.bean", "parts/deep/c.bean", "named.bean"]
DOCUMENTS = ["docs/Assets/Bank/2025-01-02.a.pdf", "docs/Expenses/Food/2025-13-01.b.pdf", "paper.pdf"]
HEADS = [
    'include "parts/**/*.bean"\n',
    'include "named.bean"\n',
    'option "documents" "docs"\n',
    '2025-01-03 document Assets:Bank "paper.pdf"\n',
]
PLUGINS = [
    "",
    "",
    "",
    'plugin "beancount.plugins.auto"\n',
    'plugin "beancount.plugins.pedantic"\n',
    'plugin "beancount.plugins.currency_accounts"\n',
    'plugin "beancount.plugins.commodity_attr" "{\'name\': None}"\n',
    "plugin \"beancount.plugins.commodity_attr\" \"{__import__('os').environ['OUTSIDE']: None}\"\n",
    'option "insert_pythonpath" "TRUE"\nplugin "reads_a_variable"\n',
]
ENTRIES = [
    SHOP,
    SHOP.replace("1.00", "2.00"),
    "2024-01-01 commodity EUR\n",
    "2024-06-01 pad Liabilities:Card Expenses:Fuel\n2024-06-02 balance Liabilities:Card 9 USD\n",
    "2025-01-02 balance Assets:Bank -1.00 USD\n",
    '2025-01-01 * "fx" #t ^l\n  k: 1\n  Assets:Bank  3 EUR @@ 10.00 USD\n    date: 2025-01-02\n  Liabilities:Card\n',
    '2025-01-01 * "lot"\n  Expenses:Fuel  2 X {7.0 USD, "a"}\n  Liabilities:Card\n',
    "garbage\n",
]
PLUGIN = """import os
__plugins__ = ["run"]
def run(entries, options):
    entries[0].meta["outside"] = os.environ["OUTSIDE"]
    return entries, []
"""


@pytest.fixture(autouse=True)
def every_ledger_is_large(monkeypatch):
    monkeypatch.setattr(books_cache, "LEAST_BYTES", 0)


def saved(home, books):
    cache = BooksCache(home, books.main)
    cache.save(books)
    cache.wait()
    return cache


def some_entries(rng):
    return "".join(rng.choices(ENTRIES, k=rng.randrange(3)))


def main_text(rng):
    return rng.choice(PLUGINS) + "".join(head for head in HEADS if rng.random() < 0.7) + CHART + some_entries(rng)


def change_something(rng, folder):
    """Makes a change from outside. Some changes, such as an unincluded file, are nothing to the ledger."""
    kind = rng.choice(["main", "part", "part", "document", "document", "folder", "variable", "nothing"])
    if kind == "main":
        (folder / "main.beancount").write_text(main_text(rng))
    elif kind == "variable":
        os.environ["OUTSIDE"] = rng.choice("abc")
    elif kind == "folder":
        path = folder / rng.choice(["docs", "parts"])
        shutil.rmtree(path) if path.exists() else path.mkdir()
    elif kind != "nothing":
        path = folder / rng.choice(PARTS if kind == "part" else DOCUMENTS)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink() if path.exists() and rng.random() < 0.6 else path.write_text(some_entries(rng))


def written_after_trial(books):
    """Writes a purchase, and returns the trial load that a session would cache."""
    draft = drafted(books, purchase("2025-02-01"))
    quick = load_incrementally(LedgerText(books), draft, lambda overlay: load_books(books.main, overlay))
    tried = as_if_filed(quick or load_books(books.main, overlay_of(draft)), draft)
    for edit in draft.edits:
        with open(edit.path, "wb") as file:
            file.write(edit.after)
    return tried


def test_cached_books_equal_a_full_load_whatever_changes(tmp_path, home, monkeypatch):
    monkeypatch.setenv("OUTSIDE", "a")
    rng, outcomes = random.Random(1), Counter()
    books = lay_out(tmp_path, {"main.beancount": main_text(rng), "reads_a_variable.py": PLUGIN})
    for _ in range(300):
        cache = saved(home, written_after_trial(books) if rng.random() < 0.15 else books)
        change_something(rng, tmp_path)
        books, cached = load_books(books.main), cache.load()
        outcomes[cached is not None] += 1
        assert cache.ledger_digest() == (cached and books.digest)
        if cached:
            assert (cached.files, cached.transactions) == (books.files, books.transactions)
            assert cached.fingerprint() == books.fingerprint()
    assert min(outcomes[True], outcomes[False]) > 60


@pytest.fixture
def books(tmp_path):
    return lay_out(tmp_path, {"main.beancount": CHART + 'include "*.bean"\n', "a.bean": SHOP})


def test_an_edit_that_keeps_the_size_and_time_is_noticed(books, home, tmp_path):
    cache, before = saved(home, books), (tmp_path / "a.bean").stat()
    (tmp_path / "a.bean").write_text(SHOP.replace("1.00", "7.00"))
    os.utime(tmp_path / "a.bean", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cache.load() is None


def test_a_damaged_or_truncated_file_counts_as_missing(books, home):
    cache = saved(home, books)
    whole = cache.path.read_bytes()
    assert cache.load() == books
    for at in range(0, len(whole), 23):
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
            cache.path.write_bytes(damaged)
            assert cache.load() is None


def test_another_program_or_ledger_does_not_take_the_books(books, home, monkeypatch):
    cache, other = saved(home, books), BooksCache(home, books.main + "2")
    shutil.copy(cache.path, other.path)
    assert other.load() is None
    monkeypatch.setattr(books_cache, "program_digest", lambda: "a later release")
    assert cache.load() is None


def test_all_code_that_makes_books_is_in_the_programs_digest():
    modules = "ledger_agents.ledger.subprocess_main, ledger_agents.ledger.session"
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"], text=True)
    packages = {name.split(".")[1] for name in loaded.split() if name.startswith("ledger_agents.")}
    assert packages == set(load_inputs.LOADING_PACKAGES)


@pytest.mark.skipif(sys.platform == "win32", reason="the state folder's access list applies")
def test_only_the_owner_can_read_the_books(books, home):
    path = saved(home, books).path
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]


def test_racing_commands_leave_at_most_one_whole_file(books, home):
    cache = saved(home, books)
    cache.path.with_suffix(".left-by-a-killed-command").write_bytes(b"half")
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: saved(home, books).load(), range(40)))
    assert all(each in (None, books) for each in found)
    assert set(cache.path.parent.iterdir()) <= {cache.path}


def test_a_folder_that_cannot_be_written_stops_nothing(books, home):
    (home / "books").write_text("not a folder")
    assert saved(home, books).load() is None


def test_only_the_latest_ledgers_are_kept(tmp_path, home, monkeypatch):
    monkeypatch.setattr(books_cache, "MOST_LEDGERS", 2)
    caches = []
    for number in range(3):
        caches.append(saved(home, lay_out(tmp_path / str(number), {"main.beancount": CHART})))
        os.utime(caches[-1].path, (number, number))
    assert [cache.path.exists() for cache in caches] == [False, True, True]


def test_a_small_ledger_is_not_kept(books, home, monkeypatch):
    cache = saved(home, books)
    monkeypatch.setattr(books_cache, "LEAST_BYTES", 1_000)
    assert not saved(home, books).path.exists()
    assert cache.load() is None
