"""Finds that the pages of a statement, which came as files of their own, are all there."""

from collections.abc import Sequence

from ledger_agents.domain.statement import Statement
from ledger_agents.matching.identity.seen_lines import with_running_balances


def with_complete_pages(statements: Sequence[Statement]) -> list[Statement]:
    """Lifts the hold on pages whose balances lead from a first page to a last. Only the last keeps its balances."""
    later = {(s.account, s.currency, s.opening_balance): s for s in statements if s.pages in ("middle", "last")}
    complete: set[int] = set()
    for first in (statement for statement in statements if statement.pages == "first"):
        chain = [first]
        while chain[-1].pages != "last" and len(chain) <= len(later):
            if (page := later.get((first.account, first.currency, chain[-1].closing_balance))) is None:
                break
            chain.append(page)
        if chain[-1].pages == "last":
            complete.update(map(id, chain))
    return [_as_part_of_a_whole(statement) if id(statement) in complete else statement for statement in statements]


def _as_part_of_a_whole(page: Statement) -> Statement:
    findings = tuple(each for each in page.findings if each.rule != "broken-off")
    page = with_running_balances(page).replace(broken_off=False, findings=findings)
    return page if page.pages == "last" else page.replace(opening_balance=None, closing_balance=None)
