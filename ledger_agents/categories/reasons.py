"""Words the reason for a suggested account."""

from ledger_agents.categories.predict import RELATED, Guess
from ledger_agents.domain.category_rule import CategoryRule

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
            return f"{guess.times} of {guess.out_of} similar entries went to {account}, such as {latest}"
        return f"Similar to {latest}, which was booked to {account}"
    if guess.chain:
        return f"No similar entry. It looks like {guess.chain}, which suits {account}"
    if guess.named:
        return f"No similar entry, but its text suggests {account}"
    return f"No similar entry. {account} is only a guess"


def for_rule(rule: CategoryRule) -> str:
    tests = ", ".join(f"{name}: {value}" for name, value in rule.tests().items())
    return f"Your rule ({tests}) says {rule.account}"
