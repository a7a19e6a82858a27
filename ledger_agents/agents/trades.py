"""The reconciler's work on brokerage statements. It is imported only when a run has one."""

from collections import defaultdict
from collections.abc import Sequence

from ledger_agents.agents.edit import EditOrder
from ledger_agents.agents.edit_entries import with_fields
from ledger_agents.agents.work import Facts
from ledger_agents.domain.books import Books
from ledger_agents.domain.dependencies import declared_by
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.lots import Cost
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.statement import Line, Statement, period_of
from ledger_agents.investments.plan import TradePlan
from ledger_agents.ledger import render
from ledger_agents.matching.opening_balance import equity_account


class Trades:
    """Plans the lines that move units. Lines that move only cash go through matching, as a bank's lines do."""

    def __init__(self, facts: Facts, lines: Sequence[Line]) -> None:
        edits = {
            proposal.id: proposal for proposal in facts.backlog.edited if proposal.books_lots or proposal.lots_by_hand
        }
        by_account: dict[str, list[Statement]] = defaultdict(list)
        for (account, _), statements in facts.statement_lines.by_account.items():
            by_account[account] += statements
        self._plans: dict[str, TradePlan] = {}
        self.proposals: list[Proposal] = []
        for account, statements in by_account.items():
            if not any(statement.is_brokerage for statement in statements):
                continue
            statements.sort(key=period_of)
            equity = equity_account(facts.books, facts.rules, period_of(statements[0])[0], statements[0].currency)
            plan = self._plans[account] = TradePlan(statements, facts.typed_books, facts.rules, edits, equity or "")
            ours = [(line, line.trade) for line in lines if line.account == account and line.trade]
            income = [line for line, trade in ours if trade.moves_cash_only]
            rest = [line for line, trade in ours if not trade.moves_cash_only]
            self.proposals += plan.proposals(rest, income, {proposal.id for proposal in facts.backlog.rejected})
        planned = {line.key for proposal in self.proposals for line in proposal.lines}
        self.other_lines = [line for line in lines if line.key not in planned]

    def with_habits(self, new_entries: Sequence[Proposal]) -> list[Proposal]:
        """Returns the categoriser's proposals, with a broker's income and charges booked as the ledger books them."""
        return [self._plans[p.lines[0].account].for_cash(p) if p.lines[0].trade else p for p in new_entries]


def without_idle_opens(proposal: Proposal) -> Proposal:
    """Returns an edited proposal without the `open` of each account that its entry no longer uses."""
    postings = proposal.new_entry.postings if proposal.new_entry else ()
    used = {"", *(name for posting in postings for name in (posting.account, posting.currency))}
    if not any(line.trade for line in proposal.lines):
        return proposal
    return proposal.replace(changes=tuple(change for change in proposal.changes if declared_by(change) in used))


def edited_trade(proposal: Proposal, order: EditOrder, books: Books) -> Proposal:
    """Returns the proposal with a person's answers. The next plan books it with them."""
    change, trade = order.edit, proposal.lines[0].trade if proposal.lines else None
    shares = change.shares(books)
    if change.unmatch and not proposal.is_new:
        proposal = proposal.replace(action="new", changes=(), lines=tuple(x for x in proposal.lines if x.moves_units))
        proposal = proposal.replace(id=proposal.lines[0].key)
    if len(shares) > 1 or (trade and trade.kind == "other" and shares):
        message = "This line moves units, so accounts alone cannot book it. Type its entry, and the line will clear it."
        raise Refusal("not-editable", message)
    comes_in = proposal.asks_for_cost
    goes_out = bool(trade and trade.kind in ("sell", "transfer") and trade.units < 0)
    if (change.cost is not None and not comes_in) or (change.bought and not (comes_in or goes_out)):
        raise Refusal("bad-edit", "A cost is for units that come in without one, and a date also chooses a sale's lot.")
    if change.bought and proposal.new_entry and change.bought > proposal.new_entry.date:
        raise Refusal("bad-edit", f"Units that are held on {proposal.new_entry.date} cannot have been bought later.")
    given = proposal.given_lot
    if change.cost is not None or change.bought:
        given = given or Cost()
        given = given.replace(
            total=given.total if change.cost is None else change.cost, date=change.bought or given.date
        )
    words = change.model_copy(update={"account": None, "splits": None, "funds": None})
    return with_fields(proposal, words, books, order.actor).replace(
        given_lot=given,
        given_account=render.word("account", shares[0][0]) if shares else proposal.given_account,
        unmatched=proposal.unmatched or change.unmatch,
    )
