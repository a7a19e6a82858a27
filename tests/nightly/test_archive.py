"""Where a settled statement goes."""

import errno
import os

from beancount import loader
from beancount.core.data import Document

from ledger_agents.commit.filesystem import Disk
from ledger_agents.nightly import process_inbox
from tests.nightly.helpers import COFFEE, FUEL, JUNE, fates, table
from tests.service.helpers import LEDGER

FILED = "Assets/Bank/2025-06-09.june.csv"


def test_beancount_finds_it_in_the_documents_folder(office):
    client = office.add("home", 'option "documents" "papers"\n' + LEDGER)
    (client.folder / "papers").mkdir()
    client.drop(JUNE, COFFEE, FUEL)
    (file,) = office.report("sure").files
    entries, errors, _ = loader.load_file(str(client.main))
    assert [(e.account, str(e.date), e.filename) for e in entries if isinstance(e, Document)] == [
        ("Assets:Bank", "2025-06-09", file.filed_as)
    ]
    assert (errors, client.files("inbox"), client.files("papers")) == ([], [], [FILED])


def test_it_stays_until_its_last_line_is_approved_and_then_goes_to_the_archive(office, client):
    client.drop(JUNE, COFFEE, FUEL)
    office.night()
    assert client.files("inbox") == [JUNE]
    client.approve_all()
    assert fates(office.report()) == {JUNE: "filed"}
    assert (client.folder / "archive" / FILED).read_text() == table(COFFEE, FUEL)


def test_a_name_that_is_taken_is_never_overwritten(office, client):
    for rows in (FUEL,), (COFFEE, FUEL), (COFFEE, FUEL):
        client.drop(JUNE, *rows)
        office.night("sure")
    assert client.files("archive") == [FILED.replace("june", name) for name in ("june-2", "june-3", "june")]
    assert (client.folder / "archive" / FILED).read_text() == table(FUEL)


def test_a_documents_folder_in_the_inbox_is_not_used(office):
    client = office.add("home", 'option "documents" "inbox"\n' + LEDGER)
    client.drop(JUNE, FUEL)
    office.night("sure")
    assert (client.files("inbox"), client.files("archive")) == ([], [FILED])


def test_a_file_that_cannot_be_moved_stays_and_is_tried_again(office, client):
    (client.folder / "archive").write_text("in the way")
    client.drop(JUNE, FUEL)
    assert (fates(office.report("sure")), client.files("inbox")) == ({JUNE: "cannot-file"}, [JUNE])
    (client.folder / "archive").unlink()
    assert (fates(office.report("sure")), client.cleared()) == ({JUNE: "filed"}, ["COMET FUEL 77"])


def test_it_is_copied_to_an_archive_on_another_disk(office, client, monkeypatch):
    def move(self, source, target, real=Disk.move):
        if os.path.dirname(source) != os.path.dirname(target):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        real(self, source, target)

    monkeypatch.setattr(Disk, "move", move)
    client.drop(JUNE, FUEL)
    office.night("sure")
    assert (client.files("inbox"), client.files("archive")) == ([], [FILED])
    assert (client.folder / "archive" / FILED).read_text() == table(FUEL)


def test_a_download_that_replaced_it_during_the_night_is_not_filed_unread(office, client, monkeypatch):
    def reconcile(*arguments, real=process_inbox.reconcile, **options):
        client.drop(JUNE, COFFEE, FUEL)
        return real(*arguments, **options)

    client.drop(JUNE, FUEL)
    with monkeypatch.context() as patch:
        patch.setattr(process_inbox, "reconcile", reconcile)
        assert fates(office.report("sure")) == {JUNE: "file-changed"}
    assert (fates(office.report("sure")), len(client.cleared())) == ({JUNE: "filed"}, 2)
