"""Tables whose rows start with their kind: a header record, the lines, and a trailer record."""

import pytest

from tests.statements.helpers import refusal, statement

LINES = "D,2025-05-14,Quill Works,900.00\nD,2025-05-15,Larch Bakery,-18.40\nD,2025-05-16,North Gas,-61.10\n"
LETTERED = f"H,20250531,12345678,USD\n{LINES}T,3,820.50\n"
NUMBERED = f"01,12345678,2025-05-01,100.00\n{LINES.replace('D,', '02,')}99,2025-05-31,3,920.50\n"


@pytest.mark.parametrize("text", [LETTERED, NUMBERED])
def test_the_lines_between_a_header_and_a_trailer_record_are_read(text):
    found = statement(text)
    assert [(str(line.amount), line.description) for line in found.lines] == [
        ("900.00", "Quill Works"),
        ("-18.40", "Larch Bakery"),
        ("-61.10", "North Gas"),
    ]
    assert not found.findings


@pytest.mark.parametrize("text", [LETTERED, NUMBERED])
def test_a_trailer_that_the_lines_do_not_bear_out_holds_them(text):
    assert "do not lead to" in statement(text.replace("18.40", "19.40")).findings[0].message


def test_a_first_or_last_line_of_another_kind_is_no_record():
    text = f"H,2025-05-13,Refund,5.00\n{LINES}T,2025-05-17,Transfer,-7.00\n"
    assert len(statement(text).lines) == 5


def test_a_damaged_line_between_the_records_refuses_the_file():
    assert "row 3" in refusal(LETTERED.replace("-18.40", "n/a")).message
