"""Few shops, prices and days, so that twins, sums and transfers turn up by themselves."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from tests.matching.helpers import GIRO, RESERVE, SampleLedger, entry, statement

ROW = st.tuples(
    st.integers(1, 9),
    st.sampled_from(["-2.80", "-5.60", "-14.35", "-13.45", "20.00", "-20.00", "40.00"]),
    st.sampled_from(["Tram", "Linden Grocer", "Da Vito", "Transfer"]),
).map(lambda row: "03-0{} {} {}".format(*row))
ROWS = st.lists(ROW, min_size=1, max_size=14).map(lambda rows: sorted(row.upper() for row in rows))
TYPED = st.lists(ROW, max_size=8).map(lambda rows: "".join(map(entry, rows)))


def parts(rows, first_end, overlap):
    """Two downloads, each of whole days."""
    early = [row for row in rows if int(row[3:5]) <= first_end]
    late = [row for row in rows if int(row[3:5]) > first_end - overlap]
    return [statement(*part) for part in (early, late) if part]


@given(TYPED, ROWS, ROWS, st.randoms(use_true_random=False))
def test_the_order_of_files_and_rows_does_not_matter(typed, giro, reserve, random):
    sample = SampleLedger(typed)
    statements = [*parts(giro, 5, 2), statement(*reserve, account=RESERVE)]
    expected = sample.plan(*statements)
    shuffled = [s.replace(lines=tuple(random.sample(s.lines, len(s.lines)))) for s in statements]
    assert sample.plan(*random.sample(shuffled, len(shuffled))) == expected


@given(TYPED, ROWS, st.integers(1, 8), st.integers(0, 4))
def test_cutting_a_statement_into_overlapping_parts_does_not_change_the_books(typed, rows, first_end, overlap):
    whole, cut = SampleLedger(typed), SampleLedger(typed)
    whole.run(statement(*rows))
    cut.run(*parts(rows, first_end, overlap))
    assert cut.text == whole.text


@given(TYPED, ROWS, st.integers(1, 8), st.integers(0, 4), st.booleans())
def test_parts_written_one_by_one_clear_each_line_and_posting_once(typed, rows, first_end, overlap, backwards):
    sample = SampleLedger(typed)
    for part in parts(rows, first_end, overlap)[:: -1 if backwards else 1]:
        sample.run(part)
    cleared, reported = Counter(), Counter()
    for written, index in sample.books.postings[GIRO]:
        posting = written.postings[index]
        shares = [posting.number if mark.part is None else mark.part for mark in posting.marks]
        assert not shares or sum(shares) == posting.number
        for mark, share in zip(posting.marks, shares, strict=True):
            cleared[mark.date, mark.text] += share
    for line in statement(*rows).lines:
        reported[line.date, line.description] += line.amount
    assert cleared == reported
