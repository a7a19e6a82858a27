"""Booking that leaves out plain transactions gives what Beancount's own booking gives."""

from decimal import InvalidOperation

from beancount.core import data
from beancount.parser import booking
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ledger_agents.ledger.booking import book
from ledger_agents.ledger.parse import Parser

OPTIONS = st.sampled_from(
    [
        "",
        'option "inferred_tolerance_default" "USD:0.5"\n',
        'option "tolerance_multiplier" "5"\n',
        'option "booking_method" "FIFO"\n',
        'option "use_precise_interpolation" "TRUE"\n',
    ]
)
NUMBERS = st.sampled_from(["10", "-10", "10.00", "-3.25", "0.00", "1/3", "-2.5", "1234.5678"])
PLAIN = st.one_of(st.just(""), NUMBERS.map("{} USD".format))
OTHER = st.builds(
    str.format,
    st.sampled_from(["{} EUR", "{}", "USD", "{} EUR @ 1.1 USD", "{} EUR @ 2", "{} EUR {{2 USD}}", "{} EUR {{}}"]),
    NUMBERS,
)
POSTINGS = st.builds("  Assets:{} {}\n".format, st.sampled_from("ABCDEF"), st.one_of(PLAIN, PLAIN, PLAIN, OTHER))
ENTRIES = st.builds('2024-01-0{} * "x"\n{}'.format, st.integers(1, 3), st.lists(POSTINGS, max_size=3).map("".join))


def outcome(text, books):
    parser = Parser()
    entries, _, options = parser.parse(text.encode(), "main.beancount")
    try:
        entries, errors = books(sorted(entries, key=data.entry_sortkey), options, parser.consulted)
    except InvalidOperation:  # Beancount cannot round a third and a large number together
        return "stopped"
    for entry in entries:
        entry.meta.pop("__tolerances__", None)
    return repr(entries), [(error.source["lineno"], error.message) for error in errors]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(OPTIONS, st.lists(ENTRIES, max_size=6))
@example("", ['2024-01-01 * "x"\n  Assets:A 5 USD\n  Assets:B\n', '2024-01-02 * "x"\n  Assets:A 5\n  Assets:B -5\n'])
@example(
    "",
    ['2024-01-01 * "x"\n  Assets:A 5 EUR\n  Assets:B\n', '2024-01-02 * "x"\n  Assets:A -1 EUR {2 USD}\n  Assets:B\n'],
)
@example('option "inferred_tolerance_default" "USD:0.5"\n', ['2024-01-01 * "x"\n  Assets:A 5.25 USD\n  Assets:B\n'])
def test_the_entries_and_errors_are_beancounts_own(options, entries):
    text = options + "".join(entries)
    assert outcome(text, book) == outcome(text, lambda entries, options, _: booking.book(entries, options))


def test_a_users_plugin_gets_each_transactions_tolerances():
    parser = Parser()
    text = b'plugin "mine"\n2024-01-01 * "x"\n  Assets:A 5.25 USD\n  Assets:B\n'
    entries, _, options = parser.parse(text, "main.beancount")
    assert "USD" in book(entries, options, parser.consulted)[0][0].meta["__tolerances__"]
