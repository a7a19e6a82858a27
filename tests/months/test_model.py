"""Random months against a model bank. `python -m benchmarks.months` plays many more of them."""

import pytest
from hypothesis.stateful import run_state_machine_as_test

from tests.months.model.machines import Attended, Erring, erring_reconciler, steps, without_the_proof


def test_no_line_is_lost_or_doubled_and_the_books_end_on_the_banks_last_word(office):
    run_state_machine_as_test(lambda: Attended(office), settings=steps(months=6, each=14))


def test_the_reviewer_alone_stops_the_doubles_of_a_reconciler_that_errs(office):
    with erring_reconciler():
        run_state_machine_as_test(lambda: Erring(office), settings=steps(months=8, each=6))


def test_a_reconciler_that_errs_doubles_lines_once_the_proof_is_off(office):
    with erring_reconciler(), without_the_proof(), pytest.raises(AssertionError, match="Doubled"):
        run_state_machine_as_test(lambda: Erring(office), settings=steps(months=8, each=6))
