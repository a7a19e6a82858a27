from decimal import Decimal

import pytest
from pydantic import ValidationError

from ledger_agents.domain.category_rule import CategoryRule
from tests.categories.helpers import BANK, HABITS, account, categoriser, line, others, propose

HOBBY = {"account": "Expenses:Hobby"}
LEARNT = categoriser(HABITS)


def test_the_first_matching_rule_beats_the_history_and_is_sure():
    rules = [{"description": "fenwick*", **HOBBY}, {"description": "*", "account": "Expenses:House"}]
    proposal = propose(HABITS, line("FENWICK LARDER 1"), categorize=rules)
    assert (account(proposal), proposal.sure, proposal.new_entry.payee) == ("Expenses:Hobby", True, "Fenwick's")
    assert proposal.reason == "Your rule (description: fenwick*) says Expenses:Hobby"


@pytest.mark.parametrize(
    ("test", "matches"),
    [
        ({"description": "KITE"}, False),
        ({"description": "kite  loft*"}, True),
        ({"amount": "12.5"}, True),
        ({"amount": "12.51"}, False),
        ({"min_amount": "12.50", "max_amount": "12.50"}, True),
        ({"min_amount": "13"}, False),
        ({"max_amount": "12"}, False),
        ({"direction": "out"}, True),
        ({"direction": "in"}, False),
        ({"source": "Assets:*"}, True),
        ({"source": "Liabilities:*"}, False),
    ],
)
def test_a_rule_tests_text_amount_direction_and_source(test, matches):
    assert CategoryRule(**test, **HOBBY).matches(line("KITE LOFT", "-12.50")) is matches


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({}, "which lines"),
        ({"amount": "-5"}, "without a sign"),
        ({"min_amount": "9", "max_amount": "5"}, "no line can match"),
        ({"amount": "5", "tags": ["a b"]}, "tag"),
        ({"amount": "5", "meta": {"source_desc": "x"}}, "another key"),
        ({"amount": "5", "splits": [HOBBY]}, "either"),
        ({"amount": "5", "account": "Expenses:*"}, "one account"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(rule, message):
    with pytest.raises(ValidationError, match=message):
        CategoryRule(**HOBBY | rule)


def test_a_rule_sets_texts_tags_and_splits():
    splits = [{"account": "Expenses:Tax", "percent": "33.3"}, {"account": "Expenses:Food", "amount": "2.00"}]
    rule = {"description": "KITE*", "payee": "Kites", "narration": "Line", "tags": ["#sky"], "meta": {"trip": "coast"}}
    learnt = categoriser(categorize=[rule | HOBBY | {"splits": splits}])
    paid, back, small = learnt.propose([line("KITE", "-10.01"), line("KITE", "10.01"), line("KITE", "-1.00")])
    made = paid.new_entry
    assert (made.payee, made.narration, made.tags, made.meta) == ("Kites", "Line", ("sky",), (("trip", "coast"),))
    assert others(paid) == {"Expenses:Hobby": "4.68", "Expenses:Tax": "3.33", "Expenses:Food": "2.00"}
    assert others(back) == {"Expenses:Hobby": "-4.68", "Expenses:Tax": "-3.33", "Expenses:Food": "-2.00"}
    assert paid.sure and not small.sure and "more than the line" in small.reason


def test_a_rules_closed_account_is_left_to_the_reviewer_and_then_avoided():
    learnt = categoriser(HABITS, "2024-01-01 close Expenses:Hobby", categorize=[{"description": "FENWICK*", **HOBBY}])
    bank_line = line("FENWICK LARDER 1", "-31.00")
    (revised,) = learnt.propose([bank_line], avoid={bank_line.key: frozenset(HOBBY.values())})
    assert account(learnt.propose([bank_line])[0]) == "Expenses:Hobby"
    assert (account(revised), revised.sure) == ("Expenses:Food", False)


def test_a_rule_never_books_an_account_against_itself():
    assert propose("", line("MOVE"), categorize=[{"description": "MOVE", "account": BANK}]).needs_account


def corrected(text, to="Expenses:Hobby", amount="-10.00"):
    (proposal,) = LEARNT.propose([line(text, amount)])
    bank, other = proposal.new_entry.postings
    made = proposal.new_entry.replace(payee="Mine", postings=(bank, other.replace(account=to)))
    return proposal.with_entry(made).replace(edited_by="me")


def test_a_correction_counts_at_once_for_similar_lines_only():
    lines = [
        line("KITE LOFT 8812", "-31"),
        line("SQ *KITE LOFT LEEDS"),
        line("QUAVER STREAMING 1", "-9.00"),
        line("KILN"),
    ]
    proposals = LEARNT.propose(lines, [corrected("KITE LOFT 0042")])
    assert [account(p) == "Expenses:Hobby" for p in proposals] == [True, True, False, False]
    assert (proposals[0].new_entry.payee, proposals[0].sure, proposals[2].sure) == ("Mine", False, True)
    assert proposals[0].new_entry.postings[1].number == Decimal(31)


def test_a_correction_ends_the_certainty_of_a_habit():
    (proposal,) = LEARNT.propose([line("FENWICK LARDER 2", "-31.00")], [corrected("FENWICK LARDER 1")])
    assert [s.account for s in proposal.suggestions[:2]] == ["Expenses:Hobby", "Expenses:Food"] and not proposal.sure


def test_a_corrected_cheque_says_nothing_of_other_amounts():
    same, other = LEARNT.propose([line("CHEQUE 2"), line("CHEQUE 3", "-99")], [corrected("CHEQUE 1")])
    assert account(same) == "Expenses:Hobby" != account(other)
