"""Checks the name of an account that is about to be opened, in plainer words than Beancount's parser has."""

import re

from pydantic import Field

from ledger_agents.checks.chart import nearest
from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import Refusal
from ledger_agents.service.schemas import Document


class NewName(Document):
    account: str
    look_alike: str | None = Field(description="An account of which this name may be a misspelling.")


def check_new_name(books: Books, name: str) -> NewName:
    """Refuses a name that Beancount would not take, or that the chart has."""
    root, *parts = name.strip().split(":")
    account, roots = name.strip(), books.options.roots
    if root not in roots or not parts:
        raise Refusal("bad-account", f"{account!r} must start with one of {', '.join(roots)}, and then a colon.")
    for part in parts:
        if not re.fullmatch(r"[^\W_](?:[^\W_]|-)*", part) or (part[0].isascii() and part[0].islower()):
            mended = ":".join([root, *map(_mended, parts)]).rstrip(":")
            rule = "Each part starts with a capital or a digit, and holds only letters, digits and dashes"
            raise Refusal("bad-account", f"{account!r} cannot name an account. {rule}, as in {mended}.")
    if (known := books.accounts.get(account)) and not known.automatic:
        state = f"was closed on {known.closed}" if known.closed else f"is open since {known.opened}"
        raise Refusal("bad-account", f"{account} is in the chart already, and {state}. Choose another name.")
    return NewName(account=account, look_alike=nearest(account, books.accounts))


def _mended(part: str) -> str:
    return "-".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", part))
