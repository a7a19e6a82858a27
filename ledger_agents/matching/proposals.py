"""Turns the chosen candidates into proposals, each with its reason, its runners-up and whether it is sure."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache, partial

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Money, Posting, Transaction, as_known
from ledger_agents.domain.proposal import Action, Candidate, Change, Proposal, bank_posting, other_postings
from ledger_agents.domain.statement import Line
from ledger_agents.history.transfers import own_words, past_by_account
from ledger_agents.matching.by_hand import comparison, when
from ledger_agents.matching.candidates import MatchCandidate
from ledger_agents.matching.clear import clear_each, clear_postings, confirmed, converted, total, with_posting
from ledger_agents.matching.constants import MAX_RUNNERS_UP
from ledger_agents.matching.sure import Sureness
from ledger_agents.matching.transfers.between_lines import Transfers
from ledger_agents.matching.uncleared import CandidateIds, UnclearedPosting


class ProposalBuilder:
    def __init__(
        self,
        candidates: Sequence[MatchCandidate],
        chosen: Sequence[MatchCandidate],
        new_entries: Mapping[str, Proposal],
        books: Books,
        transfers: Transfers,
    ) -> None:
        self.new_entries, self.ids, self.transfers = new_entries, CandidateIds(books), transfers
        self._past = cache(partial(past_by_account, books))
        self.sureness = Sureness(candidates, chosen, transfers)

    def proposals(self) -> list[Proposal]:
        found = []
        for key, as_new in self.new_entries.items():
            if (candidate := self.sureness.chosen.get(key)) is None:
                found.append(self._new(as_new))
            elif key == candidate.lines[0].key:
                found += self._chosen(candidate)
        return found

    def _new(self, as_new: Proposal) -> Proposal:
        """Returns the categoriser's proposal, no longer sure if the line may be something else."""
        line = as_new.lines[0]
        if (best := self.sureness.rival_of_new(line)) is None:
            warning = self.transfers.warning_about(as_new) if as_new.sure else ""
            return as_new.replace(sure=False, reason=_warned(as_new, warning)) if warning else as_new
        if best.postings:
            warning = f"It may instead belong to {', '.join(str(posting.entry) for posting in best.postings)}"
        else:
            warning = f"It may instead be a transfer with {next(x for x in best.lines if x.key != line.key).account}"
        return as_new.replace(sure=False, reason=_warned(as_new, warning), runners_up=self._runners_up([line], ()))

    def _chosen(self, candidate: MatchCandidate) -> list[Proposal]:
        """Returns the candidate's proposal, or one for each side of a transfer through a transit account."""
        lines, postings, confidence = candidate.lines, candidate.postings, self.sureness.confidence(candidate)
        if candidate.kind == "transit":
            return [
                self._through(lines[0], postings[0].account, str(postings[0].entry), -postings[0].amount, candidate)
            ]
        if not postings and (via := self.transfers.transit_account(*lines)):
            out, into = lines
            sides = (out, into, -out.amount), (into, out, out.amount)
            return [self._through(x, via, f"the line of {y.date} in {y.account}", n, candidate) for x, y, n in sides]
        action, changes, reason = self._effect(candidate)
        sure = self.sureness.is_sure(candidate, confidence)
        key, runners_up = min(line.key for line in lines), self._runners_up(lines, postings)
        proposal = Proposal(key, action, lines, changes, reason, sure, round(confidence, 4), runners_up=runners_up)
        lacks_fee = candidate.less_fee and (postings or not self._as_imported(*lines))
        return [self.transfers.fees.booked(proposal) if lacks_fee else proposal]

    def _effect(self, candidate: MatchCandidate) -> tuple[Action, tuple[Change, ...], str]:
        """Returns the action, the changes and the reason of a candidate's proposal."""
        lines, postings, line = candidate.lines, candidate.postings, candidate.lines[0]
        if candidate.kind == "transfer":
            out, into = lines
            reason = f"It left {out.account} and reached {into.account} {when(into.date, out.date)}"
            change = clear_each(lines, postings) if postings else Change(None, self._transfer(out, into))
            assert change
            return "transfer", (change,), f"{reason}, as typed in {postings[0].entry}" if postings else reason
        posting = postings[0]
        if candidate.kind in ("redirect_posting", "wrong_account"):
            redirected = converted(posting.written, line).replace(marks=(line.mark(),))
            moved = (Change(posting.entry, confirmed(with_posting(posting.entry, posting.index, redirected))),)
            if candidate.kind == "wrong_account":
                return "amend", moved, f"{posting.entry} has the same amount, but was typed on {posting.account}"
            return "transfer", moved, f"The other side of {posting.entry}, which was booked to {posting.account}"
        if candidate.less_fee:
            entry = posting.entry
            for each, its in zip(lines, postings, strict=True):
                entry = with_posting(entry, its.index, its.written.replace(number=each.amount, marks=(each.mark(),)))
            return "amend", (Change(posting.entry, confirmed(entry)),), f"The transfer in {posting.entry}"
        if candidate.kind == "amend":
            amended = clear_postings(lines, postings) if len(postings) == 1 else (clear_each(lines, postings),)
            assert amended and amended[0]
            bank = total([x for x in lines if (x.account, x.currency) == (line.account, line.currency)])
            return (
                "amend",
                (amended[0],),
                f"{posting.entry} has {posting.amount:f} and the bank has {bank:f}: {candidate.why}",
            )
        changes = clear_postings(lines, postings)
        assert changes
        if len(postings) > 1:
            return "match", changes, "The sum of " + ", ".join(f"{x.entry} ({x.amount:f})" for x in postings)
        if len(lines) > 1:
            return (
                "match",
                changes,
                f"{posting.entry} was charged in parts: " + ", ".join(f"{x.amount:f}" for x in lines),
            )
        reason = f"{posting.entry} has the same amount, {when(posting.date, line.date)}"
        action: Action = "transfer" if any(other.marks for other in posting.others) else "match"
        return action, changes, f"{reason}, and {candidate.why}" if candidate.why else reason

    def _transfer(self, out: Line, into: Line) -> Transaction:
        """Returns one entry for both lines, with each posting cleared by its own statement."""
        date = self.transfers.day_of(out, into)
        if imported := self._as_imported(out, into):
            return imported.replace(date=date)
        rate = Money(-out.amount, out.currency) if out.currency != into.currency else None
        postings = (
            Posting(out.account, out.amount, out.currency, (out.mark(),)),
            Posting(into.account, into.amount, into.currency, (into.mark(),), weight=rate),
        )
        # The categoriser's payee is worth keeping only if it saw a transfer too.
        for line, other in ((out, into), (into, out)):
            entry = self.new_entries[line.key].new_entry
            if entry and [posting.account for posting in other_postings(entry)] == [other.account]:
                return _with_imported_labels(entry.replace(date=date, flag="*", postings=postings), out, into)
        words = own_words(self._past(out.account, False).get(into.account, ())) or ("", out.description)
        return _with_imported_labels(Transaction(date, "*", *words, postings), out, into)

    def _as_imported(self, out: Line, into: Line) -> Transaction | None:
        """Returns the entry that the user's importer made of one line, if it has the other line's posting too."""
        for line, other in ((out, into), (into, out)):
            entry = self.new_entries[line.key].new_entry if line.imported else None
            wanted = other.account, other.amount, other.currency
            for at, posting in enumerate(entry.postings if entry else ()):
                if entry and (posting.account, posting.number, posting.currency) == wanted:
                    cleared = with_posting(entry, at, as_known(posting).replace(marks=(other.mark(),)))
                    return _with_imported_labels(cleared, other)
        return None

    def _through(
        self, line: Line, account: str, other_side: str, number: Decimal, candidate: MatchCandidate
    ) -> Proposal:
        """Returns a proposal that books the line to a transit account, which takes `number` if a fee was lost."""
        as_new = self.new_entries[line.key]
        entry = as_new.new_entry
        assert entry
        reason = f"The other side of {other_side}, through {account}"
        number = number if candidate.less_fee else -line.amount
        if [(posting.account, posting.number) for posting in other_postings(entry)] == [(account, number)]:
            return as_new.replace(action="transfer", reason=reason, sure=as_new.sure and not candidate.less_fee)
        postings = (bank_posting(entry), Posting(account, number, line.currency))
        changes = (Change(None, Transaction(line.date, "*", "", line.description, postings)),)
        proposal = Proposal(as_new.id, "transfer", as_new.lines, changes, reason, confidence=as_new.confidence)
        return proposal if number == -line.amount else self.transfers.fees.booked(proposal)

    def _runners_up(self, lines: Sequence[Line], chosen: Sequence[UnclearedPosting]) -> tuple[Candidate, ...]:
        candidates = [candidate for line in lines for candidate in self.sureness.candidates[line.key]]
        found: dict[UnclearedPosting, Line] = {}
        for candidate in sorted(candidates, key=lambda candidate: (-candidate.chance, -candidate.odds)):
            for posting in candidate.postings:
                if posting not in chosen and posting.account == lines[0].account:
                    found.setdefault(posting, lines[0])
        best = list(found.items())[:MAX_RUNNERS_UP]
        return tuple(self.ids.candidate(posting, comparison(line, posting)) for posting, line in best)


def _with_imported_labels(entry: Transaction, *lines: Line) -> Transaction:
    """Returns the entry with the tags, links and metadata that the user's importer gave the lines."""
    for given in (line.imported.entry for line in lines if line.imported):
        entry = entry.replace(
            tags=tuple(sorted({*entry.tags, *given.tags})),
            links=tuple(sorted({*entry.links, *given.links})),
            meta=tuple((dict(given.meta) | dict(entry.meta)).items()),
            unquoted=(*entry.unquoted, *(key for key in given.unquoted if key not in dict(entry.meta))),
        )
    return entry


def _warned(proposal: Proposal, warning: str) -> str:
    """Returns the proposal's reason with the warning. An edited proposal comes back with that of the last plan."""
    return f"{proposal.reason.partition('. It may instead ')[0].rstrip('.')}. {warning}"
