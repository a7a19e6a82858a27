"""What a ledger file's path says about its period and its accounts."""

import calendar
import datetime as dt
import re

_DATES = (
    re.compile(r"(?<!\d)(?P<year>\d{4})(?P<mark>[-_./\\])(?P<month>0[1-9]|1[0-2])(?P=mark)(?P<day>2[89]|3[01])(?!\d)"),
    re.compile(r"(?<!\d)(?P<day>2[89]|3[01])(?P<mark>[-_.])(?P<month>0[1-9]|1[0-2])(?P=mark)(?P<year>\d{4})(?!\d)"),
)
_MONTHS = "january february march april may june july august september october november december"
_GENERAL = f"transactions txn txns tx entries journal journals ledger books year years month months q fy {_MONTHS}"
_GENERAL_WORDS = {*_GENERAL.split(), *(month[:3] for month in _MONTHS.split())}


def moved_to(path: str, old: dt.date, new: dt.date) -> str:
    """Returns the path with the old date's year and month changed to the new date's. A month's last day stays last."""
    moved = re.sub(
        rf"(?<!\d){old.year}(?:([-_./\\]?){old.month:02})?(?!\d)",
        lambda found: f"{new.year}" if found[1] is None else f"{new.year}{found[1]}{new.month:02}",
        path,
    )
    moved = _with_names_moved(moved, old, new)
    for pattern in _DATES:
        for was in pattern.finditer(path):
            if (now := pattern.match(moved, was.start())) and now[0] != was[0]:
                day = _last_day(now) if int(was["day"]) >= _last_day(was) else min(int(was["day"]), _last_day(now))
                moved = f"{moved[: now.start('day')]}{day}{moved[now.end('day') :]}"
    return moved


def _with_names_moved(path: str, old: dt.date, new: dt.date) -> str:
    """Returns the path with the old month's name and quarter changed to the new date's, in the same letter case."""
    was, now = (_MONTHS.split()[date.month - 1] for date in (old, new))
    # "may" is long or short. It counts as short only beside a number, as in 2025-may.
    names = {was: now, was[:3]: now if was == "may" and not re.search(r"(?i)\d[-_]may", path) else now[:3]}
    names[f"q{(old.month + 2) // 3}"] = f"q{(new.month + 2) // 3}"

    def renamed(found: re.Match[str]) -> str:
        name = names[found[0].lower()]
        return name.upper() if found[0].isupper() else name.title() if found[0].istitle() else name

    # Without a year, "jan" or "april" may be a person's file.
    pattern = rf"(?i)(?<![^\W\d_])(?:{'|'.join(names)})(?![^\W\d_])"
    return re.sub(pattern, renamed, path) if str(new.year) in path else path


def _last_day(date: re.Match[str]) -> int:
    return calendar.monthrange(int(date["year"]), int(date["month"]))[1]


def words_of(path: str) -> set[str]:
    """Returns the words of a relative path that name something other than a period or the ledger as a whole."""
    return set(re.findall(r"[^\W\d_]+", path.rpartition(".")[0].casefold())) - _GENERAL_WORDS
