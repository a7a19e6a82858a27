"""Decides what each open line is, for all the statements at once.

Every explanation of a line is a candidate with odds. Exact matches and transfers are tried first, because they are
cheap. The wider searches cover only the lines and postings that those leave uncertain.
"""

import datetime as dt
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from ledger_agents.domain.books import Books
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line
from ledger_agents.history.own_accounts import OwnAccounts
from ledger_agents.history.text import without_digits
from ledger_agents.matching.bank_balances import first_balance
from ledger_agents.matching.candidates import MatchCandidate
from ledger_agents.matching.clear import clear_each, total
from ledger_agents.matching.constants import (
    DESPITE_BALANCE_FACTOR,
    LINE_MATCHED_CHANCE,
    MANY_EQUAL_AMOUNTS,
    MANY_TWINS,
    MAX_LEFTOVER_PASSES,
    POSTING_MATCHED_CHANCE,
    PRICE_STEP,
)
from ledger_agents.matching.deduplicate import StatementLines
from ledger_agents.matching.evidence import MatchEvidence
from ledger_agents.matching.exchange_rates import Rates
from ledger_agents.matching.grouped import group_candidates, hidden_group_candidates, net_candidates
from ledger_agents.matching.in_parts import listed_apart_candidates, part_candidates
from ledger_agents.matching.one_to_one import LinesByName, amend_candidates, exact_candidates
from ledger_agents.matching.opening_balance import openings
from ledger_agents.matching.outstanding import cleared_across, opens_account, postings_for_gap
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.matching.proposals import ProposalBuilder
from ledger_agents.matching.solver import choose, weigh
from ledger_agents.matching.transfers.between_lines import Transfers
from ledger_agents.matching.transfers.odds import TransferOdds
from ledger_agents.matching.transfers.typed import with_typed_transfers
from ledger_agents.matching.twin_links import with_twins_linked
from ledger_agents.matching.uncleared import UnclearedPosting
from ledger_agents.matching.wrong_account import wrong_account_candidates


def plan(
    statement_lines: StatementLines,
    new_entries: Sequence[Proposal],
    books: Books,
    rules: Rules,
    edited: Sequence[Proposal] = (),
) -> list[Proposal]:
    """Returns proposals that cover each line of `new_entries` exactly once, and any opening balances.

    `new_entries` has the categoriser's proposal for each open line, which stands unless a candidate beats it.
    `edited` has the proposals that a person has decided; their postings are not matched again.
    """
    by_key = {proposal.lines[0].key: proposal for proposal in new_entries}
    projected, rates = ProjectedBooks(books, edited), Rates(books)
    account_currencies = sorted({(proposal.lines[0].account, proposal.lines[0].currency) for proposal in new_entries})
    evidence = {
        account_currency: MatchEvidence(statement_lines, account_currency, books, by_key, projected.changed)
        for account_currency in account_currencies
    }
    odds = TransferOdds(evidence, books, rates, OwnAccounts(books, statement_lines.statements))
    transfers = Transfers(evidence, books, rules, odds)

    candidates: list[MatchCandidate] = []
    for its in evidence.values():
        candidates += exact_candidates(its, its.lines, its.postings)
    for its in evidence.values():
        candidates += listed_apart_candidates(its, its.lines, its.recent_postings)
    candidates += [*transfers.between_lines(), *transfers.with_written(projected.changed)]
    candidates = with_typed_transfers(candidates, evidence, odds)
    taken = _weigh(candidates)
    candidates += [candidate for its in evidence.values() for candidate in _wider_candidates(its, taken, rates)]
    candidates += wrong_account_candidates(evidence, books, odds, projected.changed)
    locked_through = rules.locked_through or dt.date.min
    for candidate in candidates:
        if candidate.kind in ("redirect_posting", "wrong_account") and candidate.postings[0].date <= locked_through:
            candidate.kind = "warning"
    taken = _weigh(candidates)
    factors = {
        posting: factor
        for its in evidence.values()
        for posting, factor in _by_opening_balance(its, statement_lines, projected, taken)
    }
    if factors:
        for candidate in candidates:
            candidate.scale(math.prod(factors.get(posting, 1.0) for posting in candidate.postings))
        _weigh(candidates)

    chosen = choose([candidate for candidate in candidates if candidate.kind != "warning"])
    for its in evidence.values():
        late = list(_leftovers(its, chosen, candidates, factors))
        chosen += late
        candidates += late
    proposals = ProposalBuilder(candidates, _without_clashes(chosen), by_key, books, transfers).proposals()
    return with_twins_linked(proposals, books) + openings(statement_lines, books, rules, [*edited, *proposals])


def _weigh(candidates: Sequence[MatchCandidate]) -> dict[Hashable, float]:
    """Sets the candidates' chances. Returns, for each line's key and each posting, the chance that it is matched."""
    real = [candidate for candidate in candidates if candidate.kind != "warning"]
    weigh(real)
    taken: dict[Hashable, float] = defaultdict(float)
    for candidate in real:
        for member in candidate.members:
            taken[member] += candidate.chance
    return taken


def _wider_candidates(evidence: MatchEvidence, taken: dict[Hashable, float], rates: Rates) -> Iterator[MatchCandidate]:
    """Yields amendments and sums among the lines and postings that exact matches leave uncertain."""
    postings = [
        posting
        for posting in evidence.postings
        if taken[posting] < POSTING_MATCHED_CHANCE and evidence.could_clear(posting)
    ]
    # At a payee with list prices, an entry that matches a line may still be the sum of two other lines.
    priced = [x for x in evidence.recent_postings if taken[x] >= POSTING_MATCHED_CHANCE and x.amount % PRICE_STEP == 0]
    priced = [posting for posting in priced if evidence.base_rates.amounts.counts[posting.amount] <= MANY_EQUAL_AMOUNTS]
    if not (postings or priced or evidence.foreign_postings):
        return
    lines = [line for line in evidence.lines if taken[line.key] < LINE_MATCHED_CHANCE and line.amount]
    lines_by_name = LinesByName(evidence, lines)
    yield from amend_candidates(evidence, lines, postings, lines_by_name, rates)
    yield from group_candidates(evidence, lines, postings)
    matched = [posting for posting in evidence.recent_postings if taken[posting] >= POSTING_MATCHED_CHANCE]
    yield from hidden_group_candidates(evidence, lines, postings, matched)
    yield from net_candidates(evidence, lines, postings)
    yield from part_candidates(evidence, lines, postings + priced, lines_by_name)


def _by_opening_balance(
    evidence: MatchEvidence, statement_lines: StatementLines, projected: ProjectedBooks, taken: dict[Hashable, float]
) -> Iterator[tuple[UnclearedPosting, float]]:
    """Yields a factor for the odds of each older posting, by whether the opening balance shows it outstanding."""
    timing, (account, currency) = evidence.timing, evidence.account_currency
    older = [
        posting
        for posting in evidence.postings
        if posting.date < timing.start and not opens_account(projected.books, posting)
    ]
    if all(not taken[posting] or timing.watch.covers(posting.date) for posting in older):
        return
    balance = first_balance(evidence.statements, statement_lines.lines_of(evidence.account_currency))
    if balance is None:
        return
    gap = projected.balance(account, currency, timing.start) - balance
    gap -= total(list(cleared_across(projected.refs_near(account, timing.start, timing.start), currency, timing.start)))
    odds = {}
    for posting in older:
        matched = min(taken[posting], LINE_MATCHED_CHANCE)
        odds[posting] = (timing.chances(posting).odds_outstanding + matched) / (1 - matched)
    if (outstanding := postings_for_gap(gap, odds, evidence.base_rates.amounts)) is not None:
        for posting in older:
            chances = timing.chances(posting)
            if posting in outstanding:
                yield posting, chances.unmatched / (chances.unmatched - chances.unseen) / chances.ahead**0.5
            else:
                yield posting, DESPITE_BALANCE_FACTOR


def _without_clashes(chosen: Sequence[MatchCandidate]) -> list[MatchCandidate]:
    """Merges an amendment with the other candidates that clear the same entry, or else drops the amendment.

    An amendment changes the entry's other postings too, so two separate changes would conflict.
    """
    touching = defaultdict(list)
    for candidate in chosen:
        for place in {posting.place[:2] for posting in candidate.postings}:
            touching[place].append(candidate)
    dropped, joint = set(), []
    for candidates in (candidates for candidates in touching.values() if len(candidates) > 1):
        if amends := [candidate for candidate in candidates if candidate.kind == "amend"]:
            candidates.sort(key=lambda candidate: candidate.kind != "amend")
            lines, postings = tuple(o.lines[0] for o in candidates), tuple(o.postings[0] for o in candidates)
            joins = all(o.kind in ("exact", "amend") and len(o.members) == 2 for o in candidates)
            less_fee = any(candidate.less_fee for candidate in amends) and total(lines) < 0
            if joins and (less_fee or clear_each(lines, postings)):
                joint.append(MatchCandidate("amend", lines, postings, amends[0].odds, amends[0].why, less_fee=less_fee))
                dropped.update(candidates)
            dropped.update(amends)
    return [candidate for candidate in chosen if candidate not in dropped] + joint


def _leftovers(
    evidence: MatchEvidence,
    chosen: Sequence[MatchCandidate],
    tried: Sequence[MatchCandidate],
    factors: dict[UnclearedPosting, float],
) -> Iterator[MatchCandidate]:
    """Yields further exact matches among the unused lines and postings.

    Where many amounts are equal, each line was compared with only a few postings, so some pairs are still untried.
    """
    used = {member for candidate in chosen for member in candidate.members}
    met = {candidate.members for candidate in tried}
    for _ in range(MAX_LEFTOVER_PASSES):
        lines = [line for line in evidence.lines if line.key not in used]
        postings = [
            posting for posting in evidence.recent_postings if posting not in used and factors.get(posting, 1) >= 1
        ]
        twins = Counter(map(_twin_key, lines)) if postings else Counter()
        candidates = []
        for candidate in exact_candidates(evidence, lines, postings):
            count = twins[_twin_key(candidate.lines[0])]
            if count > MANY_TWINS or candidate.members not in met:
                candidate.scale(count)  # the candidate stands for all of its line's twins
                candidates.append(candidate)
        weigh(candidates)
        if not (late := choose(candidates)):
            return
        for candidate in late:
            candidate.chance = min(candidate.chance, 0.5)  # the candidate was not weighed against the earlier choices
            used.update(candidate.members)
            yield candidate


def _twin_key(line: Line) -> Hashable:
    return line.date, line.amount, without_digits(line.description)
