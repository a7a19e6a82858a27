"""Takes from any layout what shows its signs: the words that the reader knows, or a balance that is in credit."""

import re
from dataclasses import replace

from ledger_agents.statements.vocabulary import currency_of, month_of

_WORD = re.compile(r"[^\W\d_]{3,}")
_LETTERS = "bcdfghjklnpqrstvxz"


def _unknown(found):
    word = found[0]
    if month_of(word) or currency_of(word):
        return word
    letters = (_LETTERS[ord(letter.lower()[0]) % len(_LETTERS)] for letter in word)
    return "".join(new.upper() if old.isupper() else new for old, new in zip(word, letters, strict=True))


def in_unknown_words(layout):
    """Returns a layout whose words mean nothing, but for months, currencies and marks as short as CR."""

    def draw(sheet, month):
        first = len(sheet.pages) - 1
        layout.draw(sheet, month)
        for page in sheet.pages[first:]:
            page[:] = [(x, y, _WORD.sub(_unknown, text), *rest) for x, y, text, *rest in page]

    return replace(layout, draw=draw)


def overdrawn(months):
    """Returns the months with all balances lowered until each is a debt."""
    by = 100 + max(0, *(move.balance for m in months for move in m.true_moves), *(m.opening for m in months))

    def lowered(moves):
        return [replace(move, balance=move.balance - by) for move in moves]

    return [
        replace(m, opening=m.opening - by, closing=m.closing - by, moves=lowered(m.moves), true_moves=lowered(m.moves))
        for m in months
    ]
