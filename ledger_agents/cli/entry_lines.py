"""Prints whole entries in a terminal: every posting with its amount, and what changes in a written entry."""

from collections.abc import Collection, Iterator, Sequence

from ledger_agents.service.schemas import BankLine, EntryDocument, PostingDocument

INDENT = " " * 4
Part = str | tuple[str, str]  # text, or text and its style


def entry_lines(action: str, entry: EntryDocument, lines: Collection[BankLine]) -> Iterator[Sequence[Part]]:
    """Yields the entry's lines. A posting that only repeats the bank's line is left out."""
    postings = [posting for posting in entry.postings if not _repeats(posting, lines)]
    head: list[Part] = [INDENT, (action, "bold"), _heading(entry, lines)]
    if len(postings) == 1 and not postings[0].meta:
        yield [*head, " → ", (postings[0].account, "bold"), f" {postings[0].amount:,f} {_unit(postings[0])}"]
    else:
        yield head
        width = max((len(posting.account) for posting in postings), default=0)
        for posting in postings:
            meta = "".join(f"  {key}: {value}" for key, value in posting.meta.items())
            yield [f"{INDENT}  {posting.account:<{width}} {posting.amount:>12,f} {_unit(posting)}", (meta, "dim")]
    if entry.changes:
        yield [INDENT, ("In your entry: ", "yellow"), "; ".join(entry.changes)]


def _repeats(posting: PostingDocument, lines: Collection[BankLine]) -> bool:
    figures = posting.account, posting.amount, posting.currency
    is_plain = not posting.terms and not posting.meta
    return is_plain and any(figures == (line.account, line.amount, line.currency) for line in lines)


def _unit(posting: PostingDocument) -> str:
    return f"{posting.currency} {posting.terms}".strip()


def _heading(entry: EntryDocument, lines: Collection[BankLine]) -> str:
    if entry.kind != "transaction":
        return f" {entry.narration}"
    words = [
        "" if any(line.date == entry.date for line in lines) else str(entry.date),
        entry.flag.strip("*"),
        " · ".join(filter(None, (entry.payee, entry.narration))),
        *(f"#{tag}" for tag in entry.tags),
        *(f"^{link}" for link in entry.links),
        *(f"{key}: {value}" for key, value in entry.meta.items()),
    ]
    return "".join(f" {word}" for word in words if word)
