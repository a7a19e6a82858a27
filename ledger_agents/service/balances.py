"""Each account against its bank, for the ledger as it is now."""

from collections.abc import Sequence
from dataclasses import dataclass

from ledger_agents.agents.proving import with_proof
from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import NotFound
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.reconciliation import DailyBalance, Reconciliation
from ledger_agents.matching.reconcile import daily_balances, reconciliations
from ledger_agents.matching.survey import Survey
from ledger_agents.service.backlog import Waiting, is_outdated, waiting
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import queue, statements
from ledger_agents.store.statements import Standing


@dataclass(frozen=True)
class AccountReport:
    reconciliation: Reconciliation
    days: list[DailyBalance]
    files: list[str]
    waiting: int  # the account's bank lines that no one has decided


def report(ledger: Ledger, account: str, currency: str, *, planned: bool = False) -> AccountReport:
    """Against the account's latest statements. With `planned`, as if all that waits were approved."""
    pocket, books, now = (account, currency), ledger.books(), waiting(ledger)
    standings = statements.standings(ledger.store, ledger.main)
    found = survey_behind(ledger, [s for s in standings if (s.written.account, s.written.currency) == pocket], now)
    if pocket not in found.pockets:
        raise NotFound("no-statement", f"No statement of {account} in {currency} was handed in. Upload one first.")
    proposals = _approvable(now) if planned else []
    return AccountReport(
        _proved(found, books, proposals)[0],
        daily_balances(found, books, proposals)[pocket],
        list(dict.fromkeys(statement.file for statement in found.statements)),
        sum(line.account == account for item in now.items.values() for line in item.proposal.lines),
    )


def current_standings(ledger: Ledger) -> tuple[list[Standing], set[str]]:
    """Also the keys of the lines that an outside edit has left uncleared while nothing waits for them."""
    stored, books = statements.standings(ledger.store, ledger.main), ledger.books()
    have_proofs = all(each.written.proved or each.written.unproved for each in stored)
    if have_proofs and queue.has_planned(ledger.store, ledger.main) and not is_outdated(ledger):
        return stored, set()
    now = waiting(ledger)
    found = survey_behind(ledger, stored, now)
    written = {(each.account, each.currency): each for each in _proved(found, books, [])}
    planned = _proved(found, books, _approvable(now)) if now.received else list(written.values())
    by_pocket = {(s.written.account, s.written.currency): s for s in stored}
    pockets = [(each.account, each.currency) for each in planned]
    standings = [by_pocket[p].but(written=written[p], planned=each) for p, each in zip(pockets, planned, strict=True)]
    spoken_for = {line.key for item in now.items.values() for line in item.proposal.lines}
    return standings, {line.key for line in found.open} - spoken_for


def _proved(found: Survey, books: Books, proposals: Sequence[Proposal]) -> list[Reconciliation]:
    return with_proof(reconciliations(found, books, proposals), found, books, proposals)


def survey_behind(ledger: Ledger, standings: Sequence[Standing], now: Waiting) -> Survey:
    return now.backlog().survey(statements.behind(ledger.store, ledger.main, standings), ledger.books())


def _approvable(now: Waiting) -> list[Proposal]:
    return [i.proposal for i in now.items.values() if i.status == "waiting" and i.proposal.action != "text"]
