"""A decision on how to book a line, wherever it came from, and the proposal that says it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ledger_agents.categories.predict import MAX_GUESSES, RELATED, Guess
from ledger_agents.categories.splits import Legs
from ledger_agents.domain.category_rule import CategoryRule
from ledger_agents.domain.entries import Meta, Posting, Transaction
from ledger_agents.domain.proposal import Change, Proposal, Suggestion
from ledger_agents.domain.statement import Line

_LONGEST_RUN = 50  # a longer one may not have been looked at in full
_SAME_PAYEE = 0.6  # in likeness


def for_guess(guess: Guess) -> str:
    account = guess.account
    if guess.purchase:
        return f"Pays back {guess.purchase.entry}, which was booked to {account}"
    if guess.precedents and guess.likeness >= RELATED:
        latest = guess.precedents[0].entry
        if guess.run > 1:
            return f"Booked to {account} the last {min(guess.run, _LONGEST_RUN)} times, as in {latest}"
        if guess.price_run > 1:
            return f"Booked to {account} the last {min(guess.price_run, _LONGEST_RUN)} times it was for this amount"
        if guess.likeness >= _SAME_PAYEE and guess.times and guess.out_of > 1:
            return f"{guess.times} of {guess.out_of} like entries went to {account}, such as {latest}"
        return f"Like {latest}, which was booked to {account}"
    if guess.named:
        return f"No past entry is much like it, but its text suggests {account}"
    return f"A guess from how {account} is used: none of its entries is much like this one"


def for_rule(rule: CategoryRule) -> str:
    tests = ", ".join(f"{name}: {value}" for name, value in rule.tests().items())
    return f"Your rule ({tests}) says {rule.account}"


_NO_SUGGESTION = "Nothing in the ledger or the rules suggests an account"
_PLACES = 3  # of a confidence


@dataclass(frozen=True, slots=True)
class Choice:
    suggestions: Sequence[Suggestion]  # best first
    legs: Legs
    sure: bool = False
    payee: str | None = None  # None: as the ledger's habit has it
    narration: str | None = None
    tags: tuple[str, ...] = ()
    meta: Meta = ()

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

    def overruled(self, first: Suggestion, legs: Legs) -> "Choice":
        """Another account goes first, and the others share the confidence that it leaves."""
        before = max((s.confidence for s in self.suggestions if s.account == first.account), default=0.0)
        first = replace(first, confidence=max(first.confidence, before))
        scale = (1 - first.confidence) / (1 - before) if before < 1 else 0.0
        others = [replace(s, confidence=s.confidence * scale) for s in self.suggestions if s.account != first.account]
        return Choice([first, *others][:MAX_GUESSES], legs)

    def proposal(self, line: Line, usual_payee: str, usual_narration: str) -> Proposal:
        entry = Transaction(
            line.date,
            "*",
            usual_payee if self.payee is None else self.payee,
            usual_narration if self.narration is None else self.narration,
            (Posting(line.account, line.amount, line.currency, marks=(line.mark(),)), *self.legs),
            self.tags,
            meta=self.meta,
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
            needs_account=not self.legs,
        )
