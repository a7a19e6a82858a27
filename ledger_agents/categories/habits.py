"""Predicts a line's whole entry from the ledger's habits: the likeliest account, and how its entries were written."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from ledger_agents.categories import one_offs, reasons, splits
from ledger_agents.categories.allowed_accounts import TRANSFER_LIKENESS, AllowedAccounts
from ledger_agents.categories.choice import AccountChoice
from ledger_agents.categories.details import unquoted_keys, with_details
from ledger_agents.categories.loans import says_extra
from ledger_agents.categories.own_transfers import OwnTransfers
from ledger_agents.categories.payees import namesakes_of
from ledger_agents.categories.predict import RELATED, Prediction
from ledger_agents.categories.recurring import Recurring
from ledger_agents.categories.sure import is_sure
from ledger_agents.categories.trips import Trips
from ledger_agents.categories.years import with_years_moved
from ledger_agents.domain.books import Books
from ledger_agents.domain.proposal import Suggestion
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example, payee_key
from ledger_agents.history.transfers import own_words

REFUND = 0.9  # the confidence that a refund goes where its purchase went; no history measures it
TRANSFER = 0.7  # likewise, that a line with a new text is a transfer
EXTRA = 0.8  # likewise, that a lender's odd line is an extra repayment
SAME_PAYEE = 0.6  # the likeness from which an entry is a model for more than its account

Usable = Callable[[splits.Postings], bool]


class EntryHabits:
    """Serves one run, whose lines come in the order of their dates."""

    def __init__(self, books: Books, allowed: AllowedAccounts, examples: int = 0, lines: Sequence[Line] = ()) -> None:
        """`examples` is the number of entries that the ledger's model has learnt from. `lines` are the run's."""
        self._books, self._allowed, self._examples = books, allowed, examples
        self._recurring, self._transfers, self._trips = Recurring(books, lines), OwnTransfers(books), Trips(books)
        self._lines = cache(lambda file: books.files.get(file, b"").split(b"\n"))

    def choice(self, line: Line, prediction: Prediction, refused: frozenset[str]) -> AccountChoice:
        """Returns the entry that the ledger's habits suggest. It has no postings if they suggest nothing."""
        if one_off := self._one_off(line, prediction, refused):
            return one_off
        choice = self._by_text(line, prediction, refused) if prediction.guesses else AccountChoice((), ())
        is_known = any(guess.likeness >= TRANSFER_LIKENESS or guess.purchase for guess in prediction.guesses[:1])
        if not is_known:
            choice = self._as_transfer(line, choice, refused) or choice
        choice = self._trips.tagged(choice, line, prediction.guesses[0].precedents if prediction.guesses else ())
        if any(posting.is_estimate for posting in choice.postings):
            return choice.doubted("The amounts marked as estimates are not on the statement")
        return choice

    def postings(
        self, line: Line, account: str, examples: Sequence[Example], refused: frozenset[str]
    ) -> splits.Postings:
        """Returns the postings that the examples suggest, as far as their accounts can be posted to."""
        ways = self._recurring.postings(line, account, examples)
        return next((postings for postings in ways if self._allowed.take_all(line, postings, refused)), ())

    def _by_text(self, line: Line, prediction: Prediction, refused: frozenset[str]) -> AccountChoice:
        best = prediction.guesses[0]
        is_same_payee = best.purchase or best.likeness >= SAME_PAYEE
        examples = [best.purchase] if best.purchase else self._recurring.with_same_amount(line, best.precedents)
        examples, doubt = (examples, "") if best.purchase else with_years_moved(self._books, examples, line.date)
        account = examples[0].account if examples else best.account
        # A refund in part is divided as the payee's purchases are.
        models = best.precedents if best.purchase and best.purchase.bank.number != -line.amount else examples
        if not is_same_payee:  # a long text is little like any other, but may still print the payee's name
            named = {id(example) for example in namesakes_of(line, prediction.alike)}
            models = [example for example in models if id(example) in named]
        postings = self.postings(line, account, models, refused)
        if not postings:
            account, postings = best.account, splits.whole(line, best.account)
        first, *others = (Suggestion(g.account, g.confidence, reasons.for_guess(line, g)) for g in prediction.guesses)
        suggestions = [replace(first, account=account), *(other for other in others if other.account != account)]
        choice = AccountChoice(suggestions, postings, is_sure(line, prediction, postings, self._examples))
        if best.purchase and not choice.sure:
            return choice.overruled(replace(suggestions[0], confidence=REFUND), postings)
        if is_same_payee:
            same_way = [example for example in examples if example.bank.number * line.amount > 0]
            choice = self._worded(choice, same_way, line)
        return choice.doubted(doubt) if doubt else choice

    def _as_transfer(self, line: Line, choice: AccountChoice, refused: frozenset[str]) -> AccountChoice | None:
        """Returns the choice for a new text that seems to be a usual transfer, or that names the other account."""
        named, transfers = self._transfers.named(line), self._transfers.like(line)
        if transfers and named in ("", account := transfers[0].account):
            reason = f"It looks like your transfers with {account}, such as {transfers[0].entry}"
            postings = self.postings(line, account, transfers, refused)
            first = Suggestion(account, TRANSFER, reason)
            return self._worded(choice.overruled(first, postings), transfers, line) if postings else None
        if named and self._allowed.take_all(line, postings := splits.whole(line, named), refused):
            return choice.overruled(Suggestion(named, TRANSFER, f"Its text tells of a transfer with {named}"), postings)
        return None

    def _one_off(self, line: Line, prediction: Prediction, refused: frozenset[str]) -> AccountChoice | None:
        """Returns the choice for a line that its payee's split does not fit: an extra repayment, or a small payment."""
        best = next((guess for guess in prediction.guesses[:1] if guess.likeness >= RELATED), None)
        related = [example for example, likeness in prediction.alike if likeness >= RELATED]
        instalments = best.precedents if best and best.likeness >= SAME_PAYEE else ()
        if not instalments and says_extra(line):
            instalments = sorted(related, key=lambda example: example.entry.date, reverse=True)
        first, unknown = None, None
        if loan := self._recurring.repaid_early(line, instalments):
            first = Suggestion(loan, EXTRA, f"It is no instalment, so all of it repays {loan}")
        elif best and one_offs.is_below_pay(line, best.precedents, self._books):
            alike = [example for example, likeness in prediction.alike if likeness >= SAME_PAYEE]
            first = one_offs.repaid(line, alike, best.account, self._books, self._allowed)
            reason = "Too small for a pay slip. If it repays an expense, choose that expense's account"
            unknown = Suggestion(best.account, one_offs.UNKNOWN, reason)
        if not first and not unknown:
            return None
        guesses = [Suggestion(g.account, g.confidence, reasons.for_guess(line, g)) for g in prediction.guesses]
        if first and self._allowed.take_all(line, postings := splits.whole(line, first.account), refused):
            return AccountChoice(guesses, ()).overruled(first, postings)
        return AccountChoice([unknown, *guesses[1:]], ()) if unknown else None

    def _worded(self, choice: AccountChoice, examples: Sequence[Example], line: Line) -> AccountChoice:
        """Returns the choice with the examples' details. A transfer also keeps their payee and narration."""
        is_transfer = self._books.is_own(choice.account) and len({payee_key(e.entry) for e in examples[:6]}) == 1
        if is_transfer and len(examples) > 1 and (words := own_words(examples)):
            choice = replace(choice, payee=words[0], narration=words[1])
        choice = with_details(choice, examples, line)
        return replace(choice, unquoted=unquoted_keys(choice, examples[0].entry, self._lines)) if examples else choice
