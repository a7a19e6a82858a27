"""Moves accounts that are named for a year, such as Expenses:Taxes:Y2025:Federal, to the year of a new line."""

import datetime as dt
import re
from collections.abc import Sequence
from functools import lru_cache

from ledger_agents.domain.books import Books
from ledger_agents.history.owed_accounts import is_named_tax
from ledger_agents.history.postings import Example

_YEAR = re.compile(r"(?<!\d)(?:20|(?<=Y))(\d\d)(?:-(?:20)?\d\d)?(?!\d)")
_TAX_YEAR = re.compile(r"(?<!\d)(?:20)?(\d\d)(?:-(?:20)?\d\d)?(?!\d)")  # two digits elsewhere may be a house's number
_LAST_TWO = re.compile(r"\d\d(?!\d)")


def with_years_moved(books: Books, examples: Sequence[Example], date: dt.date) -> tuple[Sequence[Example], str]:
    """Returns the examples as they would be booked on the date, and a doubt if the latest one's year may be over.

    Tax may be booked to the year before, and a financial year may start in April. So an entry of the same month in an
    earlier year, or else the latest entry, shows how far the account's year lies from the date's.
    """
    is_dated = examples and any(_year_in(posting.account) for posting in examples[0].others)
    dated = [(example, year) for example in examples if (year := _year_of(example))] if is_dated else []
    if not dated:
        return examples, ""
    (latest, latest_year), same_month = dated[0], [pair for pair in dated if pair[0].entry.date.month == date.month]
    model, year = min(same_month, key=lambda pair: abs(pair[0].entry.date.day - date.day), default=dated[0])
    wanted = max(date.year + year - model.entry.date.year, latest_year if latest.entry.date <= date else 0)
    following = books.accounts.get(min(_moved(latest, wanted + 1).accounts - _moved(latest, wanted).accounts))
    if wanted == latest_year and following and latest.entry.date < following.opened <= date:
        wanted += 1  # the next year's account has just been opened
    doubt = f"Its date moves it to the accounts for {wanted}" if wanted != latest_year else ""
    if missing := sorted(_moved(latest, wanted).accounts - books.accounts.keys()):
        doubt = f"The ledger has no account {missing[0]} yet" if latest.entry.date.year < date.year else ""
        wanted = latest_year
    return [_moved(example, wanted) for example in examples], doubt


def _pattern(account: str) -> re.Pattern[str]:
    return _TAX_YEAR if not _YEAR.search(account) and is_named_tax(re.sub(r"\d", "", account)) else _YEAR


@lru_cache(4_000)
def _year_in(account: str) -> int:
    return 2000 + int(found[1]) if (found := _pattern(account).search(account)) else 0


def _is_dated(account: str, example: Example) -> bool:
    """Whether the account is named for about the entry's year, unlike an account for a car that was built in 2019."""
    return abs(_year_in(account) - example.entry.date.year) <= 1


def _year_of(example: Example) -> int:
    return max((_year_in(p.account) for p in example.others if _is_dated(p.account, example)), default=0)


def _moved(example: Example, year: int) -> Example:
    shift = year - (_year_of(example) or year)

    def moved(account: str) -> str:
        if not _is_dated(account, example):
            return account
        return _pattern(account).sub(
            lambda span: _LAST_TWO.sub(lambda two: f"{int(two[0]) + shift:02}", span[0]), account
        )

    others = tuple(posting.replace(account=moved(posting.account)) for posting in example.others)
    return example.replace(others=others, account=moved(example.account))
