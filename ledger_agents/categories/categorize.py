"""Proposes a new entry for each bank line: by a rule, a person's correction, an importer or the ledger's past."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

from ledger_agents.categories import imported, reasons, splits
from ledger_agents.categories.allowed_accounts import AllowedAccounts
from ledger_agents.categories.choice import AccountChoice
from ledger_agents.categories.corrections import Corrections, refunds
from ledger_agents.categories.features import LedgerModel
from ledger_agents.categories.habits import REFUND, EntryHabits
from ledger_agents.categories.one_offs import usual_pay
from ledger_agents.categories.payees import NamingStyle
from ledger_agents.categories.predict import Prediction, predict
from ledger_agents.categories.settling import Settling
from ledger_agents.domain.books import Books
from ledger_agents.domain.category_rule import CategoryRule
from ledger_agents.domain.entries import Posting
from ledger_agents.domain.proposal import Proposal, Suggestion
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line
from ledger_agents.history.combined_funds import Combined
from ledger_agents.history.fund_habits import FundHabits

TOLD = 0.8  # the confidence in what a person or their importer said; no history measures it


class Categoriser:
    def __init__(self, books: Books, rules: Rules, accounts: Iterable[str] = ()) -> None:
        """`accounts` are those that have statements. Their funds count as one account, until an entry is made."""
        self._combined = Combined(books, accounts)
        self._funds = FundHabits(self._combined)
        self.books, self.rules, self.allowed = self._combined.books, rules, AllowedAccounts(self._combined, rules)

    @cached_property
    def _model(self) -> LedgerModel:
        return LedgerModel(self.books, self.rules)

    @cached_property
    def _style(self) -> NamingStyle:
        return NamingStyle.of(self._model.index.examples)

    def predict(self, lines: Sequence[Line], avoid: Mapping[str, frozenset[str]] = {}) -> list[Prediction]:
        return predict(
            self._model,
            lines,
            lambda line, guess: guess.account not in avoid.get(line.key, ()) and self.allowed.admits(line, guess),
        )

    def propose(
        self,
        lines: Sequence[Line],
        corrections: Sequence[Proposal] = (),
        avoid: Mapping[str, frozenset[str]] = {},
        added_words: Collection[str] = (),
    ) -> list[Proposal]:
        """Returns a proposal for each line.

        `avoid` has, by a line's key, the accounts that the reviewer has refused for it.
        `added_words` are those that the lines' format adds to the texts that the ledger knows.
        """
        found, corrected = (
            self.predict([_without(added_words, line) for line in lines], avoid),
            Corrections(list(map(self._combined.proposal, corrections))),
        )
        funds = FundHabits(self._combined, corrections) if corrections else self._funds
        refused = [avoid.get(line.key, frozenset()) for line in lines]
        habits = EntryHabits(self.books, self.allowed, len(self._model.index.examples), lines)
        by_date = sorted(range(len(lines)), key=lambda at: lines[at].date)
        learnt = {at: habits.choice(lines[at], found[at], refused[at]) for at in by_date}
        choices = [self._or_placeholder(line, learnt[at], refused[at]) for at, line in enumerate(lines)]
        settling = Settling(self.books, self.allowed, corrections)
        unpaid = [
            self._noting_importer(line, settling.without_item(line, choice))
            for line, choice in zip(lines, choices, strict=True)
        ]
        told = [self._as_told(*each, None, corrected) for each in zip(lines, found, unpaid, refused, strict=True)]
        outlays = {
            line.key: entry
            for line, prediction, by_person, choice in zip(lines, found, told, unpaid, strict=True)
            if settling.is_outlay(line, by_person or choice)
            and (entry := self._combined_proposal(line, prediction, by_person or choice).new_entry)
        }
        for at, settled in enumerate(settling.choices(lines, choices, {key for key in avoid if avoid[key]}, outlays)):
            if settled:
                told[at] = self._as_told(lines[at], found[at], unpaid[at], refused[at], settled, corrected)
        for at in by_date:
            if not told[at] and not unpaid[at].sure and (pay := usual_pay(lines[at], found[at], self.books)):
                slip = partial(habits.choice, prediction=found[at], refused=refused[at])
                told[at] = settling.with_outlays(lines[at], pay, slip)
        choices = [by_person or learnt for by_person, learnt in zip(told, unpaid, strict=True)]
        for at, purchase in refunds(lines):
            # A written purchase counts first, unless this run has a later one on the same account.
            written = (guess.purchase for guess in found[at].guesses if guess.purchase)
            is_latest = all(
                each.account == choices[purchase].account and each.entry.date < lines[purchase].date for each in written
            )
            if not told[at] and not refused[at] and is_latest:
                choices[at] = self._as_refund(lines[at], choices[at], lines[purchase], choices[purchase])
        proposals = [funds.placed(self._combined_proposal(*each)) for each in zip(lines, found, choices, strict=True)]
        proposals = [imported.with_details(*each) for each in zip(proposals, choices, strict=True)]
        return [_revision(p, accounts) if accounts else p for p, accounts in zip(proposals, refused, strict=True)]

    def proposal(self, line: Line, prediction: Prediction, choice: AccountChoice) -> Proposal:
        proposal = self._funds.placed(self._combined_proposal(line, prediction, choice))
        return imported.with_details(proposal, choice)

    def _combined_proposal(self, line: Line, prediction: Prediction, choice: AccountChoice) -> Proposal:
        return choice.proposal(line, *self._style.texts(line, prediction.alike, choice.account))

    def _or_placeholder(self, line: Line, learnt: AccountChoice, refused: frozenset[str]) -> AccountChoice:
        placeholder = self.rules.placeholder
        if learnt.postings or not placeholder or placeholder in refused:
            return learnt
        return AccountChoice((), splits.whole(line, placeholder))

    def _usable(self, line: Line, postings: splits.Postings, refused: frozenset[str]) -> splits.Postings:
        return postings if self.allowed.take_all(line, postings, refused) else ()

    def _as_told(
        self,
        line: Line,
        prediction: Prediction,
        learnt: AccountChoice,
        refused: frozenset[str],
        settled: AccountChoice | None,
        corrections: Corrections,
    ) -> AccountChoice | None:
        """Returns the choice by a rule, an importer's postings, a payment, a correction, an importer's account."""
        # A rule for a transfer may also match the other side's statement, where it names the line's own account.
        funds = self._combined.written.funds_of(line.account)
        for rule in self.rules.categorize:
            if rule.matches(line) and not rule.accounts() & {line.account, *funds, *refused}:
                chosen = _by_rule(line, prediction, learnt, rule)
                return replace(chosen, links=settled.links) if settled and settled.account == rule.account else chosen
        if whole := imported.whole_choice(line, learnt, TOLD):
            pays = settled and any(posting.account == settled.account for posting in whole.postings)
            return replace(whole, links=settled.links) if settled and pays else whole
        if settled:
            return settled
        return self._as_corrected(line, learnt, refused, corrections) or self._as_imported(line, learnt, refused)

    def _as_corrected(
        self, line: Line, learnt: AccountChoice, refused: frozenset[str], corrections: Corrections
    ) -> AccountChoice | None:
        example = corrections.same(line)
        if not example and learnt.confidence < TOLD:
            example = corrections.like(line)
            example = example if example and self.allowed.is_category(example.account) else None
        if not example:
            return None
        if not (postings := EntryHabits(self.books, self.allowed).postings(line, example.account, [example], refused)):
            return None
        agrees = learnt.account == example.account and len(example.others) == 1
        first = Suggestion(example.account, TOLD, f"You chose {example.account} for {example.entry}")
        return replace(learnt if agrees else learnt.overruled(first, postings), payee=example.entry.payee or None)

    def _as_imported(self, line: Line, learnt: AccountChoice, refused: frozenset[str]) -> AccountChoice | None:
        accounts = [account for account in line.suggested if self._usable(line, splits.whole(line, account), refused)]
        if not accounts:
            return None
        if accounts[0] == learnt.account:
            told = learnt.overruled(Suggestion(learnt.account, TOLD, f"Your importer chose {learnt.account}"), ())
            return replace(learnt, suggestions=told.suggestions) if learnt.confidence < TOLD else None
        for account in reversed(accounts):
            first = Suggestion(account, TOLD, f"Your importer chose {account}")
            learnt = learnt.overruled(first, splits.whole(line, account))
        return learnt

    def _noting_importer(self, line: Line, learnt: AccountChoice) -> AccountChoice:
        """Returns the choice with a word on why the importer's account is not used, unless the history is sure."""
        named = [name for name in line.suggested if not self.rules.is_placeholder(name)]
        if learnt.sure or not learnt.suggestions or not named or any(self.allowed.takes(line, name) for name in named):
            return learnt
        return learnt.doubted(f"Your importer chose {named[0]}, which cannot be posted to")

    def _as_refund(self, line: Line, learnt: AccountChoice, purchase: Line, bought: AccountChoice) -> AccountChoice:
        postings = self._usable(line, tuple(map(_reversed, bought.postings)), frozenset())
        if learnt.sure or not postings or not self.allowed.is_category(bought.account):
            return learnt
        reason = f'Pays back {purchase.date} "{purchase.description}", which is proposed for {bought.account}'
        return learnt.overruled(Suggestion(bought.account, bought.confidence * REFUND, reason), postings)


def _reversed(posting: Posting) -> Posting:
    weight = posting.weight
    return posting.replace(number=-posting.number, weight=weight and weight.replace(number=-weight.number))


def _without(words: Collection[str], line: Line) -> Line:
    rest = [word for word in line.description.split() if word not in words] if words else []
    return line.replace(description=" ".join(rest)) if rest else line


def _by_rule(line: Line, prediction: Prediction, learnt: AccountChoice, rule: CategoryRule) -> AccountChoice:
    postings = splits.by_rule(line, rule, [example for example, _ in prediction.alike])
    fits = splits.fits(line, rule, postings)
    reason = reasons.for_rule(rule) + ("" if fits else ", but its splits take more than the line has")
    suggestions = learnt.overruled(Suggestion(rule.account, 1.0, reason), postings).suggestions
    tags, meta = tuple(sorted(set(rule.tags))), tuple(rule.meta.items())
    return AccountChoice(suggestions, postings, fits, rule.payee, rule.narration, tags, meta)


def _revision(proposal: Proposal, refused: frozenset[str]) -> Proposal:
    return proposal.replace(
        sure=False, reason=f"The reviewer refused {' and '.join(sorted(refused))}. {proposal.reason}"
    )
