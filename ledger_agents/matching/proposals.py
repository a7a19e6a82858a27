"""Turns the chosen options into proposals, each with its reason, its runners-up and whether it is sure."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Money, Posting, Transaction
from ledger_agents.domain.proposal import Action, Candidate, Change, Proposal, bank_posting, other_postings
from ledger_agents.domain.statement import Line
from ledger_agents.matching.by_hand import comparison, when
from ledger_agents.matching.candidates import MatchCandidate
from ledger_agents.matching.clear import confirmed, converted, settle, settle_each, total, with_posting
from ledger_agents.matching.sure import Sureness
from ledger_agents.matching.transfers.between_lines import Transfers
from ledger_agents.matching.uncleared import CandidateIds, UnclearedPosting, entries_on

_STRICT_PLUGINS = {"beancount.plugins.noduplicates", "beancount.plugins.pedantic"}


def told_apart(proposals: list[Proposal], books: Books) -> list[Proposal]:
    """Gives each new entry that has a twin a link of its own. The plugins do not look at metadata."""
    if _STRICT_PLUGINS.isdisjoint(books.options.plugins):
        return proposals
    new = [entry for proposal in proposals if (entry := proposal.new_entry)]
    written = [entry for date in {entry.date for entry in new} for entry in entries_on(books, date)]
    counts = Counter(map(_looks, [*new, *written]))
    return [
        proposal.with_entry(entry.replace(links=tuple(sorted({*entry.links, f"line-{proposal.id}"}))))
        if (entry := proposal.new_entry) and counts[_looks(entry)] > 1
        else proposal
        for proposal in proposals
    ]


def _looks(entry: Transaction) -> Hashable:
    return entry.date, entry.payee, entry.narration, frozenset((leg.account, leg.number) for leg in entry.postings)


RUNNERS_UP = 3


class Decisions:
    def __init__(
        self,
        options: Sequence[MatchCandidate],
        chosen: Sequence[MatchCandidate],
        fresh: Mapping[str, Proposal],
        books: Books,
        transfers: Transfers,
    ) -> None:
        self.fresh, self.ids, self.transfers = fresh, CandidateIds(books), transfers
        self.sureness = Sureness(options, chosen, transfers)

    def proposals(self) -> list[Proposal]:
        found = []
        for key, fresh in self.fresh.items():
            if (option := self.sureness.chosen.get(key)) is None:
                found.append(self._new(fresh))
            elif key == option.lines[0].key:
                found += self._chosen(option)
        return found

    def _new(self, fresh: Proposal) -> Proposal:
        """The categoriser's proposal stands, but is not sure if the line may be something else."""
        line = fresh.lines[0]
        if (best := self.sureness.rival_of_new(line)) is None:
            doubt = self.transfers.doubt_about(fresh) if fresh.sure else ""
            return fresh.replace(sure=False, reason=f"{fresh.reason.rstrip('.')}. {doubt}") if doubt else fresh
        if best.items:
            doubt = f"It may instead belong to {', '.join(str(item.entry) for item in best.items)}"
        else:
            doubt = f"It may instead be a transfer with {next(x for x in best.lines if x.key != line.key).account}"
        reason = f"{fresh.reason.rstrip('.')}. {doubt}"
        return fresh.replace(sure=False, reason=reason, runners_up=self._runners_up([line], ()))

    def _chosen(self, option: MatchCandidate) -> list[Proposal]:
        lines, items, confidence = option.lines, option.items, self.sureness.confidence(option)
        if option.kind == "transit":
            return [self._through(lines[0], items[0].posting.account, str(items[0].entry), -items[0].amount, option)]
        if not items and (via := self.transfers.transit_account(*lines)):
            out, into = lines
            sides = (out, into, -out.amount), (into, out, out.amount)
            return [self._through(x, via, f"the line of {y.date} in {y.account}", n, option) for x, y, n in sides]
        action, changes, reason = self._effect(option)
        sure = self.sureness.is_sure(option, confidence)
        key, runners_up = min(line.key for line in lines), self._runners_up(lines, items)
        proposal = Proposal(key, action, lines, changes, reason, sure, round(confidence, 4), runners_up=runners_up)
        return [self.transfers.fees.booked(proposal) if option.less_fee else proposal]

    def _effect(self, option: MatchCandidate) -> tuple[Action, tuple[Change, ...], str]:
        lines, items, line = option.lines, option.items, option.lines[0]
        if option.kind == "transfer":
            out, into = lines
            reason = f"It left {out.account} and reached {into.account} {when(into.date, out.date)}"
            change = settle_each(lines, items) if items else Change(None, self._transfer(out, into))
            assert change
            return "transfer", (change,), f"{reason}, as typed in {items[0].entry}" if items else reason
        item = items[0]
        if option.kind in ("mend", "move"):
            leg = converted(item.posting, line).replace(marks=(line.mark(),))
            moved = (Change(item.entry, confirmed(with_posting(item.entry, item.index, leg))),)
            if option.kind == "move":
                return "amend", moved, f"{item.entry} has the same amount, but was typed on {item.posting.account}"
            return "transfer", moved, f"The other side of {item.entry}, which was booked to {item.posting.account}"
        if option.less_fee:
            entry = item.entry
            for each, its in zip(lines, items, strict=True):
                entry = with_posting(entry, its.index, its.posting.replace(number=each.amount, marks=(each.mark(),)))
            return "amend", (Change(item.entry, confirmed(entry)),), f"The transfer in {item.entry}"
        if option.kind == "amend":
            amended = settle(lines, items) if len(items) == 1 else (settle_each(lines, items),)
            assert amended and amended[0]
            bank = total([x for x in lines if (x.account, x.currency) == (line.account, line.currency)])
            return "amend", (amended[0],), f"{item.entry} has {item.amount:f} and the bank has {bank:f}: {option.why}"
        changes = settle(lines, items)
        assert changes
        if len(items) > 1:
            return "match", changes, "The sum of " + ", ".join(f"{x.entry} ({x.amount:f})" for x in items)
        if len(lines) > 1:
            return "match", changes, f"{item.entry} was charged in parts: " + ", ".join(f"{x.amount:f}" for x in lines)
        reason = f"{item.entry} has the same amount, {when(item.date, line.date)}"
        action: Action = "transfer" if any(other.marks for other in item.others) else "match"
        return action, changes, f"{reason}, and {option.why}" if option.why else reason

    def _transfer(self, out: Line, into: Line) -> Transaction:
        """One entry, with each leg cleared by its own statement."""
        date = self.transfers.day_of(out, into)
        rate = Money(-out.amount, out.currency) if out.currency != into.currency else None
        legs = (
            Posting(out.account, out.amount, out.currency, (out.mark(),)),
            Posting(into.account, into.amount, into.currency, (into.mark(),), weight=rate),
        )
        # The categoriser's payee is worth keeping only if it saw a transfer too.
        for line, other in ((out, into), (into, out)):
            entry = self.fresh[line.key].new_entry
            if entry and [posting.account for posting in other_postings(entry)] == [other.account]:
                return entry.replace(date=date, flag="*", postings=legs)
        return Transaction(date, "*", "", out.description, legs)

    def _through(self, line: Line, account: str, other_side: str, number: Decimal, option: MatchCandidate) -> Proposal:
        """An entry of the line's own. Where a fee was lost, the transit account takes `number`."""
        fresh = self.fresh[line.key]
        entry = fresh.new_entry
        assert entry
        reason = f"The other side of {other_side}, through {account}"
        number = number if option.less_fee else -line.amount
        if [(posting.account, posting.number) for posting in other_postings(entry)] == [(account, number)]:
            return fresh.replace(action="transfer", reason=reason, sure=fresh.sure and not option.less_fee)
        legs = (bank_posting(entry), Posting(account, number, line.currency))
        changes = (Change(None, Transaction(line.date, "*", "", line.description, legs)),)
        proposal = Proposal(fresh.id, "transfer", fresh.lines, changes, reason, confidence=fresh.confidence)
        return proposal if number == -line.amount else self.transfers.fees.booked(proposal)

    def _runners_up(self, lines: Sequence[Line], chosen: Sequence[UnclearedPosting]) -> tuple[Candidate, ...]:
        options = [option for line in lines for option in self.sureness.options[line.key]]
        found: dict[UnclearedPosting, Line] = {}
        for option in sorted(options, key=lambda option: (-option.chance, -option.odds)):
            for item in option.items:
                if item not in chosen and item.posting.account == lines[0].account:
                    found.setdefault(item, lines[0])
        best = list(found.items())[:RUNNERS_UP]
        return tuple(self.ids.candidate(item, comparison(line, item)) for item, line in best)
