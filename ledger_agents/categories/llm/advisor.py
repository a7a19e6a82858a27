"""Asks an optional language model about the lines that are not sure. An answer can change a suggestion, no more."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec

from msgspec import Struct

from ledger_agents.categories import splits
from ledger_agents.categories.categorize import TOLD, Categoriser
from ledger_agents.categories.choice import AccountChoice
from ledger_agents.categories.llm.prompt import MAX_SEARCHES, UNKNOWN, AskedLine, ModelRequest
from ledger_agents.categories.llm.settings import ModelSettings, read_prompt
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Proposal, Suggestion, bank_posting
from ledger_agents.settings import PREFIX

CONFIDENCE = 0.5  # in the model's answer; nothing measures it
MAX_BAD_REPLIES = 3
_BYTES_PER_TOKEN = 2  # few, so that the estimate errs on the high side
_BAD_REPLIES = ("cut-off", "nonsense")  # after these, the next batch is still worth asking
_FAILURES = {
    "timeout": f"did not answer in time (raise {PREFIX}LLM_TIMEOUT)",
    "rate-limit": "is over its rate limit",
    "refused": "refused the request with HTTP {status} (check its URL, model and key)",
    "unreachable": f"could not be reached (check {PREFIX}LLM_URL)",
    "cut-off": f"was cut off (raise {PREFIX}LLM_REPLY_TOKENS)",
    "nonsense": "gave an answer that could not be used",
    "budget": f"would go over this run's token budget (raise {PREFIX}LLM_TOKEN_BUDGET)",
}


@dataclass(frozen=True, slots=True)
class ModelCall:
    """One request, for the audit log."""

    model: str
    lines: int
    prompt_tokens: int
    completion_tokens: int
    seconds: float
    outcome: str  # "answered", or how it failed


class Advice(Struct, frozen=True):
    proposals: tuple[Proposal, ...]
    wanted: tuple[str, ...] = ()
    calls: tuple[ModelCall, ...] = ()
    notes: tuple[str, ...] = ()


class _Round(Struct):
    answers: dict[str, str] = {}  # by proposal id
    searches: list[str] = []
    calls: list[ModelCall] = []
    failures: list[str] = []


class Advisor:
    """Asks the model for one run, within that run's budget of tokens."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings, self._prompt = settings, read_prompt(settings.llm_prompt)
        self._tokens_left, self._bad_replies_left = settings.llm_token_budget, MAX_BAD_REPLIES
        self._ask_again: set[str] = set()

    async def advise(
        self, proposals: Sequence[Proposal], categoriser: Categoriser, history: Sequence[Transaction] | None = None
    ) -> Advice:
        """Returns the proposals with the model's answers. `history` is the reader's answer to its earlier searches."""
        unsure = [p for p in proposals if p.is_guess and not p.lines[0].trade and not p.is_imported_whole]
        if history is not None:
            unsure = [p for p in unsure if history and p.id in self._ask_again]
        unsure.sort(key=lambda proposal: proposal.confidence)  # the budget goes where it helps most
        done, size, goes_on = _Round(), self._settings.llm_batch_lines, True
        for start in range(0, len(unsure), size):
            goes_on = await self._ask(self._question(unsure[start : start + size], categoriser, history), done)
            if not goes_on:
                break
        notes = []
        if done.failures:
            failures, left = ", and ".join(dict.fromkeys(done.failures)), len(unsure) - len(done.answers)
            notes.append(f"The language model {failures}. Lines left as they were: {left:,} of {len(unsure):,}.")
        return Advice(
            tuple(_advised(proposal, done.answers.get(proposal.id, UNKNOWN)) for proposal in proposals),
            tuple(dict.fromkeys(done.searches))[:MAX_SEARCHES] if goes_on else (),
            tuple(done.calls),
            tuple(notes),
        )

    def _question(
        self, batch: Sequence[Proposal], categoriser: Categoriser, history: Sequence[Transaction] | None
    ) -> ModelRequest:
        lines = [proposal.lines[0] for proposal in batch]
        asked = map(AskedLine, batch, categoriser.predict(lines), map(categoriser.allowed.categories, lines))
        offer = self._prompt.may_search if history is None else ""
        return ModelRequest(f"{self._prompt.system}\n{offer}".strip(), list(asked), history or (), bool(offer))

    async def _ask(self, question: ModelRequest, done: _Round) -> bool:
        """Sends one request, adds the reply to `done`, and returns whether another request may follow."""
        from ledger_agents.categories.llm.client import ask

        most = (
            len((question.system + question.message()).encode()) // _BYTES_PER_TOKEN + self._settings.llm_reply_tokens
        )
        if most > self._tokens_left:
            done.failures.append(_FAILURES["budget"])
            return False
        started = time.monotonic()
        reply = await ask(self._settings, question)
        seconds = round(time.monotonic() - started, 3)
        self._tokens_left -= reply.prompt_tokens + reply.completion_tokens or most
        answers, searches = ({}, []) if reply.failure else question.answers(reply.text)
        done.answers |= answers
        if searches and (unknown := {name for name, account in answers.items() if account == UNKNOWN}):
            done.searches += searches
            self._ask_again |= unknown
        failure = reply.failure or ("nonsense" if len(answers) < len(question.lines) else None)
        tokens = reply.prompt_tokens, reply.completion_tokens
        done.calls.append(
            ModelCall(self._settings.llm_model, len(question.lines), *tokens, seconds, failure or "answered")
        )
        if not failure:
            return True
        done.failures.append(_FAILURES[failure].format(status=reply.status))
        self._bad_replies_left -= not answers
        return failure in _BAD_REPLIES and self._bad_replies_left > 0


def _advised(proposal: Proposal, account: str) -> Proposal:
    """Returns the proposal with the model's account. No text from the model gets into a proposal."""
    entry, learnt = proposal.new_entry, AccountChoice(proposal.suggestions, ())
    if account == UNKNOWN or not entry:
        return proposal
    if account == learnt.account:
        return proposal.replace(reason=f"{proposal.reason}. The language model agrees")
    answer = Suggestion(account, CONFIDENCE, f"The language model chose {account}")
    if learnt.confidence >= TOLD:
        others = [s for s in proposal.suggestions[1:] if s.account != account]
        second = Suggestion(
            account, round(max(1 - sum(s.confidence for s in others) - learnt.confidence, 0), 3), answer.reason
        )
        return proposal.replace(suggestions=(proposal.suggestions[0], second, *others))
    choice = learnt.overruled(answer, splits.whole(proposal.lines[0], account))
    # What matching has added to the reason, such as a warning, stays.
    return proposal.with_entry(entry.replace(postings=(bank_posting(entry), *choice.postings))).replace(
        reason=proposal.reason.replace(learnt.reason, answer.reason),
        confidence=choice.confidence,
        suggestions=choice.rounded_suggestions,
        needs_account=False,
    )


def configured_advisor() -> Advisor | None:
    settings = ModelSettings.read()
    if not settings.llm_url:
        return None
    if not settings.llm_model:
        raise Refusal("bad-setting", f"{PREFIX}LLM_URL is set, so set {PREFIX}LLM_MODEL to the model's name.")
    if not (find_spec("autogen_ext") and find_spec("openai")):
        from ledger_agents.user_packages import extra_command

        remedy = f"Unset it, or add the extra `llm` with: {extra_command('llm')}"
        raise Refusal("missing-extra", f"{PREFIX}LLM_URL is set. {remedy}")
    return Advisor(settings)
