"""Decides what each open line is, for all the statements at once.

Every explanation of a line is an option with odds. The cheap ones come first; the wider searches run only over what
those leave in doubt. docs/matching.md has the model.
"""

import datetime as dt
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from ledger_agents.domain.books import Books
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line
from ledger_agents.history.text import without_digits
from ledger_agents.matching.amount_score import PRICE_STEP
from ledger_agents.matching.bank_balances import first_balance
from ledger_agents.matching.candidates import Evidence, MatchCandidate
from ledger_agents.matching.clear import settle_each, total
from ledger_agents.matching.deduplicate import StatementLines
from ledger_agents.matching.exchange_rates import Rates
from ledger_agents.matching.grouped import group_options, hidden_group_options, leg_options, net_options, part_options
from ledger_agents.matching.one_to_one import THRONG, Namesakes, amend_options, exact_options
from ledger_agents.matching.opening_balance import openings
from ledger_agents.matching.outstanding import explain, opens_account, straddling
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.matching.proposals import Decisions, told_apart
from ledger_agents.matching.solver import choose, weigh
from ledger_agents.matching.transfers.between_lines import Transfers
from ledger_agents.matching.transfers.odds import TransferOdds
from ledger_agents.matching.transfers.typed import with_typed_transfers
from ledger_agents.matching.transfers.wording import OwnAccounts
from ledger_agents.matching.uncleared import UnclearedPosting
from ledger_agents.matching.wrong_account import misplaced_options

# From these chances of an exact match on, nothing else is looked for. Equal amounts can hide an item's part in a sum.
SETTLED, ITEM_SETTLED = 0.998, 0.99999
DESPITE_BALANCE = 0.002  # the odds left to an item that the opening balance says had cleared
CROWD = 3  # twins on one day
MAX_PASSES = 8  # over the leftovers of a crowd of equal amounts


def plan(
    statement_lines: StatementLines,
    fresh: Sequence[Proposal],
    books: Books,
    rules: Rules,
    pinned: Sequence[Proposal] = (),
) -> list[Proposal]:
    """Proposals that cover each of the fresh ones' lines exactly once, and any opening balances."""
    by_key = {proposal.lines[0].key: proposal for proposal in fresh}
    projected, rates = ProjectedBooks(books, pinned), Rates(books)
    pockets = sorted({(proposal.lines[0].account, proposal.lines[0].currency) for proposal in fresh})
    evidence = {pocket: Evidence(statement_lines, pocket, books, by_key, projected.changed) for pocket in pockets}
    odds = TransferOdds(evidence, books, rates, OwnAccounts(books, statement_lines.statements))
    transfers = Transfers(evidence, books, rules, odds)

    options = [option for its in evidence.values() for option in exact_options(its, its.lines, its.items)]
    options += [option for its in evidence.values() for option in leg_options(its, its.lines, its.recent_items)]
    options += [*transfers.between_lines(), *transfers.with_written(projected.changed)]
    options = with_typed_transfers(options, evidence, odds)
    taken = _weigh(options)
    options += [option for its in evidence.values() for option in _wider_options(its, taken, rates)]
    options += misplaced_options(evidence, books, odds, projected.changed)
    for option in options:
        if option.kind in ("mend", "move") and option.items[0].date <= (rules.locked_through or dt.date.min):
            option.kind = "doubt"
    taken = _weigh(options)
    factors = {
        item: f for its in evidence.values() for item, f in _by_opening_balance(its, statement_lines, projected, taken)
    }
    if factors:
        for option in options:
            option.scale(math.prod(factors.get(item, 1.0) for item in option.items))
        _weigh(options)

    chosen = choose([option for option in options if option.kind != "doubt"])
    for its in evidence.values():
        late = list(_leftovers(its, chosen, options, factors))
        chosen += late
        options += late
    proposals = Decisions(options, _without_clashes(chosen), by_key, books, transfers).proposals()
    return told_apart(proposals, books) + openings(statement_lines, books, rules, [*pinned, *proposals])


def _weigh(options: Sequence[MatchCandidate]) -> dict[Hashable, float]:
    """Returns, for each line's key and each item, the chance that some option takes it."""
    real = [option for option in options if option.kind != "doubt"]
    weigh(real)
    taken: dict[Hashable, float] = defaultdict(float)
    for option in real:
        for member in option.members:
            taken[member] += option.chance
    return taken


def _wider_options(evidence: Evidence, taken: dict[Hashable, float], rates: Rates) -> Iterator[MatchCandidate]:
    items = [item for item in evidence.items if taken[item] < ITEM_SETTLED and evidence.could_clear(item)]
    # At a payee with list prices, an entry that one line matches may still be two others.
    priced = [x for x in evidence.recent_items if taken[x] >= ITEM_SETTLED and x.amount % PRICE_STEP == 0]
    priced = [item for item in priced if evidence.history.amounts.counts[item.amount] <= THRONG]
    if not (items or priced or evidence.foreign_items):
        return
    lines = [line for line in evidence.lines if taken[line.key] < SETTLED and line.amount]
    namesakes = Namesakes(evidence, lines)
    yield from amend_options(evidence, lines, items, namesakes, rates)
    yield from group_options(evidence, lines, items)
    matched = [item for item in evidence.recent_items if taken[item] >= ITEM_SETTLED]
    yield from hidden_group_options(evidence, lines, items, matched)
    yield from net_options(evidence, lines, items)
    yield from part_options(evidence, lines, items + priced, namesakes)


def _by_opening_balance(
    evidence: Evidence, statement_lines: StatementLines, projected: ProjectedBooks, taken: dict[Hashable, float]
) -> Iterator[tuple[UnclearedPosting, float]]:
    """The bank's opening balance tells which older postings were outstanding. Yields factors for their odds."""
    timing, (account, currency) = evidence.timing, evidence.pocket
    older = [item for item in evidence.items if item.date < timing.start and not opens_account(projected.books, item)]
    if all(not taken[item] or timing.watch.covers(item.date) for item in older):
        return
    balance = first_balance(evidence.statements, statement_lines.lines_of(evidence.pocket))
    if balance is None:
        return
    gap = projected.balance(account, currency, timing.start) - balance
    gap -= total(list(straddling(projected.legs(account), currency, timing.start)))
    odds = {}
    for item in older:
        matched = min(taken[item], SETTLED)
        odds[item] = (timing.prospect(item).odds_outstanding + matched) / (1 - matched)
    if (outstanding := explain(gap, odds, evidence.history.amounts)) is not None:
        for item in older:
            prospect = timing.prospect(item)
            if item in outstanding:
                yield item, prospect.unmatched / (prospect.unmatched - prospect.unseen) / prospect.ahead**0.5
            else:
                yield item, DESPITE_BALANCE


def _without_clashes(chosen: Sequence[MatchCandidate]) -> list[MatchCandidate]:
    """An amendment moves an entry's other legs. What else clears that entry joins it, or else it is dropped."""
    touching = defaultdict(list)
    for option in chosen:
        for place in {item.place[:2] for item in option.items}:
            touching[place].append(option)
    dropped, joint = set(), []
    for options in (options for options in touching.values() if len(options) > 1):
        if amends := [option for option in options if option.kind == "amend"]:
            options.sort(key=lambda option: option.kind != "amend")
            lines, items = tuple(o.lines[0] for o in options), tuple(o.items[0] for o in options)
            joins = all(o.kind in ("exact", "amend") and len(o.members) == 2 for o in options)
            less_fee = any(option.less_fee for option in amends) and total(lines) < 0
            if joins and (less_fee or settle_each(lines, items)):
                joint.append(MatchCandidate("amend", lines, items, amends[0].odds, amends[0].why, less_fee=less_fee))
                dropped.update(options)
            dropped.update(amends)
    return [option for option in chosen if option not in dropped] + joint


def _leftovers(
    evidence: Evidence,
    chosen: Sequence[MatchCandidate],
    tried: Sequence[MatchCandidate],
    factors: dict[UnclearedPosting, float],
) -> Iterator[MatchCandidate]:
    """In a crowd each line looks at only a few postings, so some lines and postings have not met yet."""
    used = {member for option in chosen for member in option.members}
    met = {option.members for option in tried}
    for _ in range(MAX_PASSES):
        lines = [line for line in evidence.lines if line.key not in used]
        items = [item for item in evidence.recent_items if item not in used and factors.get(item, 1) >= 1]
        twins = Counter(map(_looks, lines)) if items else Counter()
        options = []
        for option in exact_options(evidence, lines, items):
            count = twins[_looks(option.lines[0])]
            if count > CROWD or option.members not in met:
                option.scale(count)  # it stands for all of its line's twins
                options.append(option)
        weigh(options)
        if not (late := choose(options)):
            return
        for option in late:
            option.chance = min(option.chance, 0.5)  # it was not weighed against the earlier choices
            used.update(option.members)
            yield option


def _looks(line: Line) -> Hashable:
    return line.date, line.amount, without_digits(line.description)
