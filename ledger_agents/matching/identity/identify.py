"""Gives a new statement's rows their keys, and records with the statement what is in doubt and what it drops."""

import datetime as dt
from collections import defaultdict
from collections.abc import Hashable
from decimal import Decimal
from functools import partial

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.statement import Line, Statement, Suspicion
from ledger_agents.matching.bank_balances import opening_balance
from ledger_agents.matching.identity.align import align
from ledger_agents.matching.identity.alignment import SAME, Alignment
from ledger_agents.matching.identity.cleared_lines import share
from ledger_agents.matching.identity.older_download import apply_later_statements
from ledger_agents.matching.identity.parts import may_be_apart
from ledger_agents.matching.identity.rejected_elsewhere import link_rejected, rejected_elsewhere
from ledger_agents.matching.identity.saved_over import apply_replacement
from ledger_agents.matching.identity.seen_lines import SeenLine, SeenLines, covered_days, with_running_balances, wording
from ledger_agents.matching.identity.unclaimed import drop_unclaimed


def identify(statement: Statement, seen: SeenLines, books: Books, order: int) -> Statement:
    """The statement as it is to be stored."""
    if not statement.lines and not statement.deletes:
        return statement.replace(order=order)
    earlier_amounts = partial(_earlier_amounts, statement, seen, books)
    rejected = rejected_elsewhere(statement.lines, seen.lines)
    others = [line for line in seen.lines if line not in rejected] if rejected else seen.lines
    found = align(with_running_balances(statement), others, in_parts=seen.is_in_parts, earlier_amounts=earlier_amounts)
    link_rejected(statement.lines, rejected, found)
    apply_replacement(statement, seen.lines, found)
    drop_unclaimed(statement, seen, found)
    taken_back = apply_later_statements(statement, seen, found)
    same = {position: link for position, link in found.links.items() if link.chance >= SAME}
    new = sorted((i for i in range(len(statement.lines)) if i not in same), key=lambda i: statement.lines[i].bank_id)
    keys = dict(
        zip(new, seen.new_keys([statement.lines[i] for i in new], _other_parts_keys(statement, seen)), strict=True)
    )
    rows = []
    for position, row in enumerate(statement.lines):
        if position in same:
            rows.append(row.replace(key=same[position].seen.key, revises=same[position].revises))
        elif link := found.links.get(position):
            doubt = Suspicion(link.seen.key, round(link.chance, 3))
            rows.append(row.replace(key=keys[position], repeats=doubt, revises=link.revises))
        else:
            rows.append(row.replace(key=keys[position]))
    dropped = {line.key: chance for line, chance in found.dropped.items()}
    dropped |= {keys[position]: chance for position, chance in taken_back.items()}
    return statement.replace(
        lines=tuple(rows),
        order=order,
        relation=found.relation,
        dropped=tuple(Suspicion(key, round(chance, 3)) for key, chance in dropped.items()),
        cleared_earlier=_marks_to_remember(rows, found, seen),
    )


def _other_parts_keys(statement: Statement, seen: SeenLines) -> set[str]:
    """Returns the keys of discarded lines that may be another part's. A row with such a key would become that line."""
    orders = {order for line in seen.forgotten for order in line.listed_by}
    apart = {order for order in orders if may_be_apart(statement, seen.statements[order])}
    return {line.key for line in seen.forgotten if line.listed_by and line.listed_by <= apart}


def _marks_to_remember(rows: list[Line], found: Alignment, seen: SeenLines) -> tuple[Line, ...]:
    """The cleared lines that no stored statement lists, and that this statement's own wording would not find again.

    They are the lines that a row repeats in other words, may repeat or drops, and a row's identical twins.
    """
    by_wording: dict[Hashable, list[str]] = defaultdict(list)
    for row in rows:
        by_wording[wording(row)].append(row.key)
    referred = {*found.dropped, *(link.seen for link in found.links.values())}
    marks = (line for line in seen.lines if line.cleared and not line.listed_by)
    return tuple(
        line.as_line()
        for line in marks
        if line.key not in (twins := by_wording.get(wording(line.line), ())) and (twins or line in referred)
    )


def _earlier_amounts(statement: Statement, seen: SeenLines, books: Books) -> set[Decimal]:
    """Returns the sum of the lines seen up to the statement's first day that its opening balance leaves out.

    There are two figures, since postings without a mark may have cleared or not.
    """
    if (opening := opening_balance(statement)) is None:
        return set()
    day = shifted(covered_days(statement)[0], 1)
    balance = books.bank_balance(seen.account, seen.currency, day) - opening
    outstanding, has_marks = Decimal(0), False
    for entry, index in books.bank_postings(seen.account):
        posting = entry.postings[index]
        if posting.currency == seen.currency:
            has_marks |= bool(posting.marks)
            if has_marks and entry.date < day:
                outstanding += posting.uncleared
            for mark in posting.marks:
                if mark.date and (mark.date < day) != (entry.date < day):
                    balance += share(posting, mark) * (1 if mark.date < day else -1)
    balance += sum(line.line.amount for line in seen.lines if not line.cleared and _is_due(line, day))
    return {balance, balance - outstanding}


def _is_due(seen: SeenLine, before: dt.date) -> bool:
    is_repeat = seen.repeats is not None and seen.repeats.chance > 0.5
    return seen.line.date < before and not (seen.is_withdrawn or is_repeat)


def find_in_other_marks(statement: Statement, seen: SeenLines) -> None:
    """Looks for a stored statement's open lines among the marks that no statement accounts for.

    Someone else may have cleared them since, from another format, or a person may have edited a cleared entry.
    """
    lines = [line for row in statement.lines if (line := seen[row.key]).is_open and not line.repeats]
    marks = [line for line in seen.lines if line.cleared and not line.listed_by] if lines else []
    known_before = {line.key for line in statement.cleared_earlier}
    if not (marks := [line for line in marks if line.key not in known_before]):
        return
    first, last = covered_days(statement)
    rest = statement.replace(
        lines=tuple(line.line for line in lines), start=first, end=last, deletes=(), broken_off=False
    )
    for position, link in align(rest, marks, in_parts=seen.is_in_parts).links.items():
        line = lines[position]
        revises = line.line.amount != link.seen.line.amount
        if link.chance >= SAME:
            seen.join(line, link.seen, revises=revises)
        elif link.chance > 0.5:
            seen.doubt(line, Suspicion(link.seen.key, round(link.chance, 3)), revises=revises)
