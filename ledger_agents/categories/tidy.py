"""Takes the name out of a bank's text.

POS DEBIT 03/14 MARLOW DEPOT #12            Marlow Depot
by debit card-OTHPG 4471220 KITE LOFT       Kite Loft
ONLINE TRANSFER TO 4471 SAVINGS             Online Transfer to Savings
"""

import re
from functools import lru_cache
from itertools import dropwhile, groupby

from ledger_agents.categories.bank_words import BANK_WORDS, LINKING_WORDS, OPENING_WORDS
from ledger_agents.history.text import gist

_MOST_WORDS = 6
_REFERENCE = re.compile(r"[*#]|\d.*\d|^\W*\d\W*$|\w:|[/.].*/|^[Xx]{4,}$")
_PLATFORM = re.compile(r"^(\S+?) ?\* ?(?=[^\W\d_]+\b)")  # RIDEO *TRIP, or a payment service before its customer
_NUMBER_IN_NAME = re.compile(r"\d{1,3}(-[^\W\d_]+)?")
_VOWEL = re.compile("[aeiouy]|[^\x00-\x7f]", re.IGNORECASE)
_COURTESIES = frozenset({"thank you", "thankyou", "thanks", "danke", "vielen dank", "merci", "gracias"})
_PUNCTUATION = " -,;:/*."


@lru_cache(maxsize=4_000)  # a statement repeats its payees
def tidy(text: str) -> str:
    """Returns the first run of words between references that is more than the bank's own wording."""
    words = (
        _PLATFORM.sub(lambda found: "" if gist(found[1]) in BANK_WORDS else f"{found[1]} ", text)
        .replace("*", " * ")
        .split()
    )
    starts_name = len(words) > 1 and _NUMBER_IN_NAME.fullmatch(words[0]) and len(words[0]) != 3  # as in 7 SEAS
    is_reference = [bool(_REFERENCE.search(word)) and not (starts_name and not at) for at, word in enumerate(words)]
    runs = [
        (references, [word for word, _ in run])
        for references, run in groupby(zip(words, is_reference, strict=True), key=lambda pair: pair[1])
    ]
    names = [(at, name) for at, (references, run) in enumerate(runs) if not references and (name := _name_in(run))]
    if not names:
        name = next((run for references, run in runs if not references), [])
    else:
        at, name = names[0]
        if gist(name[-1]) in LINKING_WORDS and len(name) > 1 and runs[at + 1 :]:  # who it went to comes next
            name = name + (names[1][1] if names[1:] else runs[at + 1][1][-1:])
    found = " ".join(name[:_MOST_WORDS]).strip(_PUNCTUATION if " " in " ".join(name) else _PUNCTUATION[:-1])
    return _in_title_case(found) if gist(found) else text


def _name_in(run: list[str]) -> list[str]:
    """Returns the run without the bank's wording in front."""
    name = list(dropwhile(lambda word: _is_banks(word, BANK_WORDS), run))
    is_wording = not name or len(gist(" ".join(run[: -len(name)])).split()) > 1 or _is_banks(run[0], OPENING_WORDS)
    if gist(" ".join(name)) in _COURTESIES:
        return []
    return name if is_wording else run


def _is_banks(word: str, known: frozenset[str]) -> bool:
    return not word.isdigit() and all(part in known for part in gist(word).split())


def _in_title_case(name: str) -> str:
    if not (name.isupper() or name.islower()):
        return name
    words = [word.capitalize() if _VOWEL.search(word) else word for word in name.split()]
    return " ".join(word.lower() if at and word in ("To", "From") else word for at, word in enumerate(words))
