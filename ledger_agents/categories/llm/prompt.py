"""Words a batch of lines for the language model, and checks its reply. Nothing else is sent."""

import json
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from ledger_agents.categories.predict import Prediction
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.proposal import Proposal
from ledger_agents.history.postings import Example

UNKNOWN = "unknown"
MAX_SEARCHES = 5
_MAX_ACCOUNTS = 300  # beside those that are already suggested
_MAX_TEXT, _MAX_SEARCH_TEXT = 200, 60
_SIMILAR, _GUESSES, _POSTINGS = 4, 3, 6
_SIMILAR_FROM = 0.2  # in likeness


class AskedLine(Struct, frozen=True):
    proposal: Proposal
    prediction: Prediction
    categories: Sequence[str]  # that the line may be booked to, the most used first

    @property
    def accounts(self) -> list[str]:
        return [*(s.account for s in self.proposal.suggestions), *self.categories[:_MAX_ACCOUNTS]]


class ModelRequest(Struct, frozen=True):
    system: str
    lines: Sequence[AskedLine]
    history: Sequence[Transaction]
    may_search: bool

    @property
    def _keyed(self) -> dict[str, AskedLine]:
        return {f"line_{number}": asked for number, asked in enumerate(self.lines, 1)}

    @property
    def _accounts(self) -> list[str]:
        return sorted({account for asked in self.lines for account in asked.accounts})

    def message(self) -> str:
        """Returns the request as JSON, so that no bank text can pass for an instruction."""
        body = {"accounts": self._accounts, "lines": {key: _line(asked) for key, asked in self._keyed.items()}}
        history = {"history": [_entry(entry) for entry in self.history]} if self.history else {}
        return json.dumps(body | history, ensure_ascii=False)

    def schema(self) -> dict[str, Any]:
        """Returns the reply's JSON schema, which allows only the offered accounts."""
        properties: dict[str, Any] = {key: {"$ref": "#/$defs/account"} for key in self._keyed}
        if self.may_search:
            properties["search"] = {"type": "array", "items": {"type": "string"}, "maxItems": MAX_SEARCHES}
        return {
            "type": "object",
            "properties": properties,
            "required": list(properties),
            "additionalProperties": False,
            "$defs": {"account": {"type": "string", "enum": [*self._accounts, UNKNOWN]}},
        }

    def answers(self, reply: str) -> tuple[dict[str, str], list[str]]:
        """Returns the valid answers by proposal id, and the searches. Not every server enforces the schema."""
        try:
            said = json.loads(reply[reply.find("{") : reply.rfind("}") + 1])  # some put it in a code block
        except (ValueError, RecursionError):
            return {}, []
        valid = {a.proposal.id: said[key] for key, a in self._keyed.items() if said.get(key) in [*a.accounts, UNKNOWN]}
        searches = said["search"] if self.may_search and isinstance(said.get("search"), list) else []
        texts = (
            "".join(filter(str.isprintable, text[:_MAX_SEARCH_TEXT])) for text in searches if isinstance(text, str)
        )
        return valid, [text for text in texts if text.strip()]


def _line(asked: AskedLine) -> dict[str, object]:
    line = asked.proposal.lines[0]
    alike = (example for example, likeness in asked.prediction.alike[:1] if likeness >= _SIMILAR_FROM)
    cited = (guess.precedents[0] for guess in asked.prediction.guesses if guess.likeness >= _SIMILAR_FROM)
    similar = {example.account: _example(example) for example in [*cited, *alike]}
    return {
        "date": str(line.date),
        "text": line.description[:_MAX_TEXT],
        "amount": f"{line.amount:f} {line.currency}",
        "guesses": [s.account for s in asked.proposal.suggestions[:_GUESSES]],
        "similar": list(similar.values())[:_SIMILAR],
    }


def _example(example: Example) -> dict[str, str]:
    return {
        "date": str(example.entry.date),
        "text": f"{example.entry.payee} {example.text}".strip()[:_MAX_TEXT],
        "amount": f"{example.bank.number:f} {example.bank.currency}",
        "account": example.account,
    }


def _entry(entry: Transaction) -> dict[str, object]:
    return {
        "date": str(entry.date),
        "text": f"{entry.payee} {entry.narration}".strip()[:_MAX_TEXT],
        "postings": [
            f"{posting.account} {posting.number:f} {posting.currency}" for posting in entry.postings[:_POSTINGS]
        ],
    }
