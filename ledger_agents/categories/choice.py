"""The accounts chosen for a line, whatever chose them, and the proposal that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ledger_agents.categories.predict import MAX_GUESSES
from ledger_agents.categories.splits import Postings
from ledger_agents.domain.entries import Meta, Posting, Transaction
from ledger_agents.domain.proposal import Change, Proposal, Suggestion
from ledger_agents.domain.statement import Line

_NO_SUGGESTION = "Nothing in the ledger or the rules suggests an account"
_PLACES = 3  # of a confidence


@dataclass(frozen=True, slots=True)
class AccountChoice:
    suggestions: Sequence[Suggestion]  # best first
    postings: Postings
    sure: bool = False
    payee: str | None = None  # None: as the ledger's habit has it
    narration: str | None = None
    tags: tuple[str, ...] = ()
    meta: Meta = ()
    links: tuple[str, ...] = ()
    unquoted: tuple[str, ...] = ()  # see `Transaction`

    @property
    def account(self) -> str:
        return self.suggestions[0].account if self.suggestions else ""

    @property
    def confidence(self) -> float:
        return self.suggestions[0].confidence if self.suggestions else 0.0

    @property
    def reason(self) -> str:
        return self.suggestions[0].reason if self.suggestions else _NO_SUGGESTION

    @property
    def rounded_suggestions(self) -> tuple[Suggestion, ...]:
        return tuple(Suggestion(s.account, round(s.confidence, _PLACES), s.reason) for s in self.suggestions)

    def overruled(self, first: Suggestion, postings: Postings) -> "AccountChoice":
        """Returns the choice with another account first. The others share the confidence that is left."""
        before = max((s.confidence for s in self.suggestions if s.account == first.account), default=0.0)
        first = replace(first, confidence=max(first.confidence, before))
        scale = (1 - first.confidence) / (1 - before) if before < 1 else 0.0
        others = [replace(s, confidence=s.confidence * scale) for s in self.suggestions if s.account != first.account]
        return AccountChoice([first, *others][:MAX_GUESSES], postings)

    def doubted(self, why: str) -> "AccountChoice":
        """Returns the choice as not sure, with a sentence added to its reason."""
        first, *others = self.suggestions
        return replace(self, suggestions=[replace(first, reason=f"{first.reason}. {why}"), *others], sure=False)

    def proposal(self, line: Line, usual_payee: str, usual_narration: str) -> Proposal:
        entry = Transaction(
            line.date,
            "*",
            usual_payee if self.payee is None else self.payee,
            usual_narration if self.narration is None else self.narration,
            (Posting(line.account, line.amount, line.currency, marks=(line.mark(),)), *self.postings),
            self.tags,
            self.links,
            self.meta,
            unquoted=self.unquoted,
        )
        return Proposal(
            line.key,
            "new",
            (line,),
            (Change(None, entry),),
            self.reason,
            sure=self.sure,
            confidence=round(self.confidence, _PLACES),
            suggestions=self.rounded_suggestions,
            needs_account=not self.postings,
        )
