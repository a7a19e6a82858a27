import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.matching.by_hand import candidates, match_by_hand
from ledger_agents.matching.constants import MAX_LISTED_POSTINGS
from tests.matching.helpers import GIRO, SampleLedger, entry, statement


def match_all(sample, rows):
    sample.plan(rows)
    lines = sample.statement_lines.open
    return match_by_hand(lines, [candidate.id for candidate in candidates(lines[0], sample.books)], sample.books)


def test_candidates_are_uncleared_best_first_and_bounded():
    noise = entry("01-05 -3.00 Kiosk") * 40
    sample = SampleLedger(
        noise, entry("03-01 -19.00 Tailor"), entry("02-20 -20.00 Baker"), entry("03-02 -20.00 X", cleared="03-02")
    )
    found = candidates(statement("03-03 -20.00 TAILOR").lines[0], sample.books)
    assert [candidate.payee for candidate in found[:3]] == ["Baker", "Tailor", "Kiosk"]
    assert len({candidate.id for candidate in found}) == MAX_LISTED_POSTINGS


@pytest.mark.parametrize(
    ("typed", "charged", "action"),
    [
        (["-20.00"], ["-23.00"], "amend"),
        (["-20.00", "-5.00"], ["-26.00"], "amend"),
        (["-20.00", "5.00"], ["-15.00"], "match"),
        (["-20.00"], ["-12.00", "-8.00"], "match"),
        (["-20.00"], ["-6.00", "-6.00", "-9.00"], "amend"),
        (["-20.00", "-5.00"], ["-10.00", "-15.00"], "match"),
        (["-7.00", "-7.00"], ["-7.00", "-7.00"], "match"),
    ],
)
def test_any_lines_clear_any_postings_for_good(typed, charged, action):
    sample = SampleLedger(*(entry(f"03-01 {amount} Shop") for amount in typed))
    rows = statement(*(f"03-09 {amount} UNRELATED" for amount in charged))
    proposal = match_all(sample, rows)
    sample.write([proposal])
    assert (proposal.action, sample.balance(GIRO)) == (action, sum(line.amount for line in rows.lines))
    assert sample.plan(rows) == candidates(rows.lines[0], sample.books) == []


def test_an_id_outlives_a_move_but_not_an_edit():
    sample = SampleLedger(entry("03-01 -20.00 Shop"))
    lines = statement("03-09 -20.00 X").lines
    ids = [candidates(lines[0], sample.books)[0].id]
    sample.retype("\n\n" + sample.text)
    assert match_by_hand(lines, ids, sample.books).action == "match"
    sample.retype(sample.text.replace("20.00", "21.00"))
    with pytest.raises(Refusal, match="list the candidates again"):
        match_by_hand(lines, ids, sample.books)


@pytest.mark.parametrize("ids", [[], ["nonsense"], ["99999999-x-0"]])
def test_bad_ids_are_refused(ids):
    with pytest.raises(Refusal):
        match_by_hand(statement("03-09 -20.00 X").lines, ids, SampleLedger().books)


@pytest.mark.parametrize(
    "typed",
    [
        entry("03-01 20.00 Refund"),
        '2026-03-01 * "Shares"\n  Assets:Giro -20.00 EUR\n  Assets:Reserve 2 ACME {10.00 EUR}\n',
        '2026-03-01 * "Saved"\n  Assets:Giro -20.00 EUR\n  Assets:Reserve 20.00 EUR\n    date: 2026-03-02\n',
    ],
    ids=["sign", "cost", "other-leg-cleared"],
)
def test_an_entry_that_cannot_take_up_the_difference_is_refused(typed):
    with pytest.raises(Refusal, match="cannot take up"):
        match_all(SampleLedger(typed), statement("03-03 -23.00 X"))
