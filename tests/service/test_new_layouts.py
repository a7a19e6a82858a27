"""A layout that nothing proves is held once, until a person confirms or corrects it."""

from ledger_agents.domain.statement import Source
from ledger_agents.service import approve, review, statement_list, undo
from ledger_agents.service.queue import waiting
from tests.service.helpers import BANK
from tests.statements.helpers import zipped


def download(day, **answers):
    text = f"Zib,Vorn,Plek\n2025-06-{day},JUNIPER COFFEE 12,-4.00\n2025-06-{day + 1},COMET FUEL 77,-{day}.00\n"
    return Source(f"{day}.csv", text.encode(), BANK, answers)


def held(document):
    return [any(finding.rule == "statement-reading" for finding in line.findings) for line in document.lines]


def test_a_guessed_layout_waits_until_its_lines_are_approved(client):
    before = client.text
    first = client.reconcile(download(10), download(13), apply="sure")
    assert held(first) == [True] * 4 and "Read as: date=Zib,amount=Plek" in first.lines[0].findings[0].message
    assert held(client.reconcile(download(16), apply="sure")) == [True, True]
    assert client.text == before
    client.approve(*client.waiting())
    assert held(client.reconcile(download(20))) == [False, False]


def test_undoing_the_approval_takes_the_confirmation_back(client):
    client.reconcile(download(10))
    undo.undo(client.ledger, client.approve(*client.waiting()).commit, "ann")
    assert held(client.reconcile(download(20))) == [True, True]


def test_naming_the_columns_confirms_the_layout(client):
    assert held(client.reconcile(download(10, columns="date=Zib,amount=Plek"))) == [False, False]
    assert held(client.reconcile(download(20))) == [False, False]


def test_a_wrong_guess_is_corrected_by_handing_the_file_in_again(client):
    data = b"2025-06-14,2025-06-16,JUNIPER COFFEE 12,-4.00\n2025-06-17,2025-06-19,COMET FUEL 77,-30.00\n"
    assert held(client.reconcile(Source("june.csv", data, BANK), apply="sure")) == [True, True]
    corrected = client.reconcile(Source("june.csv", data, BANK, {"columns": "date=2"}), apply="all")
    assert [line.date.day for line in corrected.lines] == [16, 19] and held(corrected) == [False, False]
    assert (client.balance(BANK), client.waiting()) == ("766.00", [])


def still_held(client):
    review.refresh(client.ledger, "ann")
    items = [item for item in waiting(client.ledger).items.values() if item.proposal.lines]
    return [any(finding.rule.startswith("statement-") for finding in item.findings) for item in items]


def lines_seen(client):
    return {name: item.version for name, item in waiting(client.ledger).items.items() if item.proposal.lines}


def test_confirming_a_layout_releases_the_files_that_wait_until_it_is_undone(client):
    other = Source("other.csv", b"Tam,Vorn,Plek\n2025-07-21,JUNIPER COFFEE 12,-7.00\n", BANK)
    first = client.reconcile(download(10), download(13), other).lines[0]
    commit = approve.approve(client.ledger, {first.proposal: first.version}, "ann").commit
    assert sorted(still_held(client)) == [False, False, False, True]
    undo.undo(client.ledger, commit, "ann")
    assert still_held(client) == [True] * 5


def test_a_released_line_can_be_approved_as_it_was_shown(client):
    client.reconcile(download(10), download(13))
    for name, version in lines_seen(client).items():
        assert approve.approve(client.ledger, {name: version}, "ann").commit


def test_writing_everything_confirms_no_layout(client):
    assert client.reconcile(download(10), apply="all").commit
    assert held(client.reconcile(download(13))) == [True, True]
    assert approve.approve_every(client.ledger, "all", "ann").commit
    assert held(client.reconcile(download(20))) == [True, True]


def test_a_file_that_does_not_add_up_confirms_no_layout(client):
    head = b"Opening balance,800.00\nClosing balance,700.00\n"
    client.reconcile(download(10).replace(data=head + download(10).data))
    assert approve.approve(client.ledger, lines_seen(client), "ann").commit
    assert held(client.reconcile(download(20))) == [True, True]


def test_mostly_positive_amounts_are_held_once(client):
    def month(number):
        rows = "".join(f"2025-0{number}-1{day},ZIB,{day - 1.5}0\n" for day in range(1, 6))
        return Source(f"{number}.csv", f"Date,Text,Amount\n{rows}".encode(), BANK)

    client.reconcile(month(6), month(7))
    assert still_held(client) == [True] * 10
    client.approve(client.edit(next(each for each in client.waiting() if each.lines), account="Expenses:Coffee"))
    assert still_held(client) == [False] * 9


def test_a_file_and_its_zip_are_one_statement(client):
    file = download(10)
    client.reconcile(file)
    client.reconcile(Source("june.zip", zipped({"10.csv": file.data}), BANK))
    assert statement_list.list_statements(client.ledger).total == 1


def test_the_column_that_a_file_was_sorted_by_dates_the_shorter_files_too(client):
    def file(*pairs):
        rows = "".join(f"2025-06-{one},2025-06-{other},JUNIPER COFFEE 12,-{one}.00\n" for one, other in pairs)
        return Source(f"{pairs[0]}.csv", f"Transaction date,Value date,Text,Amount\n{rows}".encode(), BANK)

    client.reconcile(file((14, 15), (13, 16), (17, 17)))
    later = client.reconcile(file((21, 23)))
    assert (later.lines[0].date.day, held(later)) == (23, [False])
