"""Books a ledger's entries, and spares Beancount the plain transactions.

Booking fills in missing numbers and chooses lots, and takes a third of a load. Most transactions need neither. A
property test holds the result equal to Beancount's own.
"""

from collections.abc import Set
from decimal import Decimal
from typing import Any

from beancount.core import data
from beancount.core.amount import Amount
from beancount.core.interpolate import AUTOMATIC_META
from beancount.core.number import MISSING
from beancount.parser import booking
from beancount.parser.options import OPTIONS_DEFAULTS

_ROUNDING_OPTIONS = ("inferred_tolerance_default", "tolerance_multiplier")


def book(entries: list[Any], options: Any, consulted: Set[str]) -> tuple[list[Any], list[Any]]:
    """Returns the booked entries and the errors. `consulted` are the accounts whose balances booking looks at."""
    if any(not name.startswith("beancount.plugins.") for name, _ in options["plugin"]):
        # A user's plugin may read the tolerances that booking adds to the metadata.
        return booking.book(entries, options)  # type: ignore[no-any-return]
    rounds = any(options[name] != OPTIONS_DEFAULTS[name] for name in _ROUNDING_OPTIONS)
    plain = [_plain(entry, consulted, rounds) for entry in entries]
    booked, errors = booking.book([entry for entry, done in zip(entries, plain, strict=True) if not done], options)
    by_place = {_place(entry): entry for entry in booked}  # booking drops a transaction that it cannot make sense of
    merged = (done or by_place.get(_place(entry)) for entry, done in zip(entries, plain, strict=True))
    return list(filter(None, merged)), errors


def _place(entry: Any) -> tuple[str, int]:
    return entry.meta["filename"], entry.meta["lineno"]


def _plain(entry: Any, consulted: Set[str], rounds: bool) -> Any:
    """Returns a plain transaction as booked, and None for any other entry.

    A plain transaction has one currency and no price or cost. It states every amount, or one of only two.
    """
    if not hasattr(entry, "postings"):
        return None
    stated, currencies = [], set()
    for posting in entry.postings:
        if posting.account in consulted or posting.price is not None:
            return None
        if (units := posting.units) is not MISSING:
            if not isinstance(units.number, Decimal):
                return None
            stated.append(units)
            currencies.add(units.currency)
    if len(currencies) != 1:
        return None
    if len(stated) == len(entry.postings):
        return entry
    if len(entry.postings) > 2 or rounds or not stated[0].number:
        return None
    other = Amount(-stated[0].number, stated[0].currency)
    return entry._replace(postings=[_filled(p, other) if p.units is MISSING else p for p in entry.postings])


def _filled(posting: Any, units: Amount) -> data.Posting:
    return data.Posting(posting.account, units, None, None, posting.flag, posting.meta | {AUTOMATIC_META: True})
