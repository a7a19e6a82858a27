"""OFX corrections replace or delete the line that they name."""

from itertools import permutations

import pytest

from tests.statements.helpers import amounts, numbers, read, statement


def transaction(name, day, amount, corrects="", action=""):
    correction = f"<CORRECTFITID>{corrects}" * bool(corrects) + f"<CORRECTACTION>{action}" * bool(action)
    return f"<STMTTRN><DTPOSTED>202506{day:02}<TRNAMT>{amount}<FITID>{name}{correction}<NAME>Tern Cycles</STMTTRN>"


def block(*transactions, account="4410"):
    lines = f"<BANKTRANLIST>{''.join(transactions)}</BANKTRANLIST>"
    return f"<STMTRS><ACCTID>{account}{lines}<LEDGERBAL><BALAMT>70.00<DTASOF>20250630</LEDGERBAL></STMTRS>"


def ofx(*blocks):
    return f"<OFX>{''.join(blocks)}</OFX>"


A, OTHER = transaction("A", 2, "-80.00"), transaction("Z", 1, "-3.00")
B = transaction("B", 3, "-8.00", "A", "REPLACE")
CASES = {
    "a replacement": ([A, B], [("B", "A")], ()),
    "a replacement of an earlier download's line": ([B], [("B", "A")], ()),
    "a deletion": ([A, transaction("B", 3, "-80.00", "A", "DELETE")], [], ("A",)),
    "a deletion of an earlier download's line": ([transaction("B", 3, "80.00", "A", "delete")], [], ("A",)),
    "a chain": ([A, B, transaction("C", 3, "-9.00", "B", "REPLACE")], [("C", "B")], ("A",)),
    "a chain that ends in a deletion": ([A, B, transaction("C", 4, "-8.00", "B", "DELETE")], [], ("A", "B")),
    "two replacements of one line": ([A, B, transaction("C", 4, "-9.00", "A", "REPLACE")], [("C", "A")], ("B",)),
    "a replacement under the same id": ([A, transaction("A", 2, "-8.00", "A", "REPLACE")], [("A", "A")], ()),
    "a deletion under the same id": ([A, transaction("A", 2, "-80.00", "A", "DELETE")], [], ("A",)),
    "a circle": ([B, transaction("A", 4, "-80.00", "B", "REPLACE")], [("A", "B")], ()),
    "a filler": ([transaction("A", 2, "-8.00", "0"), transaction("B", 3, "-9.00", "B")], [("A", ""), ("B", "")], ()),
}


@pytest.mark.parametrize(("transactions", "lines", "deletes"), CASES.values(), ids=CASES)
def test_corrections_do_what_they_say_in_any_order(transactions, lines, deletes):
    for order in permutations([OTHER, *transactions]):
        reading = read(ofx(block(*order)))
        (found,) = reading.statements
        assert [(line.bank_id, line.corrects) for line in found.lines] == [("Z", ""), *lines]
        assert (found.deletes, found.closing_balance) == (deletes, 70)
        assert reading.skipped.get("cancelled", 0) == len(transactions) - len(lines)
        assert not any(line.findings for line in found.lines)


def test_a_correction_reaches_the_accounts_other_statements_but_no_other_account():
    found = read(ofx(block(OTHER, A), block(A, account="9920"), block(B))).statements
    by_number = sorted((s.number, amounts(s), s.closing_balance) for s in found)
    assert by_number == [("4410", numbers("-8"), 70), ("4410", numbers("-3"), None), ("9920", numbers("-80"), 70)]


@pytest.mark.parametrize(
    ("transactions", "said"),
    [
        ([A, transaction("A", 2, "-5.00"), B], "several lines have that id"),
        ([A, transaction("B", 3, "-8.00", "A")], "neither REPLACE nor DELETE"),
    ],
)
def test_an_unclear_correction_holds_the_lines_that_it_may_mean(transactions, said):
    found = statement(ofx(block(OTHER, *transactions)))
    other, *held = found.lines
    assert (other.findings, found.deletes, len(held)) == ((), (), len(transactions))
    assert all(said in line.findings[0].message and not line.corrects for line in held)
