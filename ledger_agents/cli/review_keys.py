"""`review` in a terminal: one proposal at a time. Each decision takes effect at once."""

from collections.abc import Callable

import typer
from rapidfuzz import fuzz, process

from ledger_agents.cli.display import proposal_lines, reconciliation_lines, say, show_diff
from ledger_agents.cli.text_editor import edit_in_editor
from ledger_agents.domain.errors import Refusal
from ledger_agents.service import approve, review, undo
from ledger_agents.service.account_name import check_new_name
from ledger_agents.service.answer import answer_and_write
from ledger_agents.service.edit import Edit, edit, open_account
from ledger_agents.service.receipt_offers import attach_from_inbox, offers
from ledger_agents.service.save_rule import preview_rule, save_rule
from ledger_agents.service.schemas import DecisionDocument, ProposalDocument
from ledger_agents.service.workspace import Ledger

_MOST_CHOICES = 8
_LEAST_FIT = 60  # of 100: one wrong letter in three still fits
_KEYS = (
    "[a]pprove  [e]dit  [c]hange account  [m]atch  [p]ayee  al[w]ays  "
    "[r]eject  [s]kip  [d]iff  all s[u]re  und[o]  [q]uit"
)


class InteractiveReview:
    def __init__(self, ledger: Ledger, actor: str) -> None:
        self._ledger, self._actor = ledger, actor
        self._skipped: set[str] = set()
        self._shown = ""
        self._done: list[tuple[str, str | None, bool]] = []  # each step's proposal, commit, and whether it answered
        self._offers = {offer.proposal: offer.file for offer in offers(ledger).offers}
        self._steps: dict[str, Callable[[ProposalDocument], DecisionDocument | None]] = {
            "1": lambda p: self._answer(p, 0),
            "2": lambda p: self._answer(p, 1),
            "a": lambda p: self._answer(p, 0) if p.question else approve.approve(ledger, {p.id: p.version}, actor),
            "r": lambda p: approve.reject(ledger, {p.id: p.version}, actor),
            "u": lambda _: approve.approve_every(ledger, "sure", actor),
            "w": self._always,
            "e": lambda p: edit_in_editor(ledger, p.id, actor),
            "s": lambda p: self._skipped.add(p.id),
            "d": lambda p: show_diff(review.diff_of(ledger, p.id)),
            "c": self._change_account,
            "f": self._attach,
            "m": self._match,
            "p": self._reword,
            "t": lambda p: self._edit(p, Edit(reset=True)),
            "o": self._undo,
        }

    def run(self) -> None:
        while True:
            queue = review.list_proposals(self._ledger, self._actor)
            left = [proposal for proposal in queue.proposals if proposal.id not in self._skipped]
            left.sort(key=lambda proposal: (proposal.id != self._shown, proposal.sure))  # an edit keeps its place
            if not left or not self._ask(left[0], len(left)):
                break
        say("", *(line for account in queue.accounts for line in reconciliation_lines(account, bool(queue.total))))
        say(f"{queue.total:,} still waiting." if queue.total else "Nothing waits.")

    def _ask(self, proposal: ProposalDocument, left: int) -> bool:
        """Shows a proposal, and does what the user types. Returns False to quit."""
        self._shown = proposal.id
        keys = _KEYS.replace("[a]pprove", "[1] or [2] to answer") if proposal.question else _KEYS
        say("", [(f"{left:,} left", "bold")], *proposal_lines(proposal), [(keys, "dim")])
        if proposal.id in self._offers:
            say(f"[f]ile the receipt {self._offers[proposal.id]} from the inbox with it")
        if proposal.edited_by:
            say([("[t]ake the edits back", "dim")])
        default = "c" if proposal.needs_account else "s" if proposal.status == "blocked" else "a"
        key = str(typer.prompt("What now?", default="1" if proposal.question else default)).strip().lower()
        if key not in (*self._steps, "q"):  # "undo" must not be taken for u, nor "always" for a
            say([("Type just the letter in brackets.", "red")])
        try:
            decision = self._steps[key](proposal) if key in self._steps else None
        except Refusal as refusal:
            say([(refusal.message, "red")])
            return True
        if decision:
            say(*decision.notes)
            if decision.commit:
                say([("Written.", "green")])
            answered = bool(proposal.question) and key in ("1", "2", "a")
            if decision.commit or answered:
                self._done.append((proposal.id, decision.commit, answered))
        return key != "q"

    def _answer(self, proposal: ProposalDocument, rank: int) -> DecisionDocument:
        if not proposal.question:
            raise Refusal("no-question", "This proposal asks no question.")
        return answer_and_write(
            self._ledger, proposal.id, proposal.version, proposal.question.answers[rank].answer, self._actor
        )

    def _edit(self, proposal: ProposalDocument, change: Edit) -> DecisionDocument:
        return edit(self._ledger, proposal.id, proposal.version, change, self._actor)

    def _change_account(self, proposal: ProposalDocument) -> DecisionDocument | None:
        accounts = [name for name, account in self._ledger.books().accounts.items() if not account.closed]
        own = {line.account for line in proposal.lines}
        others = [name for name in accounts if name not in own]
        choices = [suggestion.account for suggestion in proposal.suggestions][:_MOST_CHOICES]
        while (typed := _choose(choices, "A number, some letters of an account, or nothing")) not in accounts:
            if not typed:
                return None
            if ":" in typed and typed[0].isupper() and self._confirms_opening(typed):
                open_account(self._ledger, typed, None, self._actor)
                break
            if not (found := _accounts_like(typed, others)):
                say([(f"No other account is like {typed!r}. A whole name, such as Expenses:Books, opens one.", "red")])
                continue
            choices = found
            if len(choices) == 1 and typed.lower() in choices[0].lower():
                typed = choices[0]
                break
        return edit(self._ledger, proposal.id, None, Edit(account=typed), self._actor)

    def _attach(self, proposal: ProposalDocument) -> DecisionDocument:
        if proposal.id not in self._offers:
            raise Refusal("unknown-receipt", "No receipt in the inbox fits. `edit --receipt FILE` attaches any file.")
        return attach_from_inbox(
            self._ledger, proposal.id, proposal.version, self._offers.pop(proposal.id), self._actor
        )

    def _confirms_opening(self, account: str) -> bool:
        twin = check_new_name(self._ledger.books(), account).look_alike
        return typer.confirm(f"There is no {account}{f', but there is {twin}' if twin else ''}. Open {account}?")

    def _always(self, proposal: ProposalDocument) -> DecisionDocument | None:
        rule = preview_rule(self._ledger, proposal.id)
        say(f'"{rule.pattern}" matches {rule.past:,} past and {rule.waiting:,} waiting lines:')
        say(*(f"  {x.date} {x.amount:>12,f}  {x.description} → {', '.join(x.accounts)}" for x in rule.lines))
        if typer.confirm(f"Always book such lines to {rule.account}?", default=not rule.elsewhere):
            return save_rule(self._ledger, proposal.id, proposal.version, self._actor)
        return None

    def _match(self, proposal: ProposalDocument) -> DecisionDocument | None:
        found = review.candidates_for(self._ledger, proposal.id)[:_MOST_CHOICES]
        holders = review.holders_of_candidates(self._ledger, proposal.id)
        notes = {
            c: "matched now" if p.id == proposal.id else f"held by {p.lines[0].description}" for c, p in holders.items()
        }
        changes = {
            f"{c.date} {c.amount:>12,f}  {c.payee} {c.narration} ({c.id}) {notes.get(c.id, '')}": Edit(match=[c.id])
            for c in found
        }
        changes["Unmatch: make a new entry"] = Edit(unmatch=True)
        change = changes.get(_choose(list(changes), "A number, or nothing"))
        return self._edit(proposal, change) if change else None

    def _reword(self, proposal: ProposalDocument) -> DecisionDocument | None:
        for entry in proposal.entries[:1]:
            payee, narration = typer.prompt("Payee", entry.payee), typer.prompt("Narration", entry.narration)
            return self._edit(proposal, Edit(payee=payee, narration=narration))
        return None

    def _undo(self, _: ProposalDocument) -> None:
        if not self._done:
            raise Refusal("nothing-to-undo", "Nothing was written or answered in this review.")
        self._shown, commit, answered = self._done.pop()  # what is taken back is shown next
        if commit:
            say(*undo.undo(self._ledger, commit, self._actor).notes)
        if answered:
            say(*approve.reopen(self._ledger, [self._shown], self._actor).notes)


def _accounts_like(typed: str, accounts: list[str]) -> list[str]:
    """Returns the accounts that fit the typed letters best, allowing for a typo."""
    found = process.extract(
        typed, accounts, scorer=fuzz.partial_ratio, processor=str.lower, limit=_MOST_CHOICES, score_cutoff=_LEAST_FIT
    )
    return [name for name, score, _ in found if score == found[0][1]]


def _choose(choices: list[str], question: str) -> str:
    """Prompts with numbered choices. Returns the chosen one, or the typed text if that is no number."""
    numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
    say(*(f"  {number}. {choice}" for number, choice in numbered.items()))
    typed = str(typer.prompt(question, default="", show_default=False)).strip()
    return numbered.get(typed, typed)
