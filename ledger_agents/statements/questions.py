"""Checks the answers that a user gives, and words the questions that ask for them."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ledger_agents.domain.errors import Ambiguous, Choice, Question, Refusal
from ledger_agents.domain.statement import Line
from ledger_agents.statements.amounts import MARKS
from ledger_agents.statements.dates import ORDERS
from ledger_agents.statements.parsed import BOOKING_DATE, CONFIRMED
from ledger_agents.statements.table.roles import ROLES
from ledger_agents.statements.text import ENCODINGS, excerpt

AS_WRITTEN, FLIPPED = SIGNS = ("as-written", "flipped")
_CHOICES = {"dates": ORDERS, "sign": SIGNS, "decimal": tuple(MARKS), "encoding": ENCODINGS}
_OF_BROKERS = ("action", "ticker", "code", "name", "units", "price", "fees", "tax", "accrued", "rate")
_TOPICS = (*_CHOICES, "currency", "columns", "account", BOOKING_DATE, CONFIRMED)
_COMMODITY = re.compile(r"[A-Z](?:[A-Z0-9'._-]{0,22}[A-Z0-9])?")
_LONGEST_ANSWER = 2000
_PREVIEWED = 3
_NAMED_IN_MESSAGE = 4


def checked_answers(answers: Mapping[str, str], place: str) -> dict[str, str]:
    """Returns the answers in their standard spelling, and refuses a bad answer. `place` says where they are from."""
    return {topic: _checked_answer(topic, value.strip(), place) for topic, value in answers.items() if value.strip()}


def check_one_accounts(topics: Iterable[str], accounts: Sequence[str], remedy: str) -> None:
    """Refuses answers about a layout if they reach files of several accounts. `accounts` has each file's.

    Such answers would also be saved for another bank's files.
    """
    about_layout = set(topics) - {"account"}
    if about_layout and len(accounts) > 1 and (len(set(accounts)) > 1 or "" in accounts):
        raise Refusal("bad-answer", f"An answer on {min(about_layout)} is about one account's files. {remedy}")


def _checked_answer(topic: str, value: str, place: str) -> str:
    def refusal(remedy: str) -> Refusal:
        return Refusal("bad-answer", f'{place}: "{excerpt(value)}" is no answer on {excerpt(topic)}. {remedy}')

    if topic not in _TOPICS or len(value) > _LONGEST_ANSWER:
        raise refusal(f"There are short answers to {', '.join(_TOPICS)}.")
    if topic in _CHOICES:
        if value.lower() not in _CHOICES[topic]:
            raise refusal(f"Give one of {', '.join(_CHOICES[topic])}.")
        return value.lower()
    if topic == "currency":
        if not _COMMODITY.fullmatch(value.upper()):
            raise refusal("Give a code such as EUR.")
        return value.upper()
    if topic == "columns":
        pairs = [pair.partition("=") for pair in value.split(",")]
        if not all(equals and role.strip().lower() in (*ROLES, *_OF_BROKERS) for role, equals, _ in pairs):
            roles = f"{', '.join(ROLES)}, and for a broker {', '.join(_OF_BROKERS)}"
            raise refusal(f"Give ROLE=COLUMN pairs, with commas between them. The roles are {roles}.")
    return value


def preview(lines: Iterable[Line]) -> tuple[str, ...]:
    """Returns the first few lines as text, to show the effect of a choice."""
    first = [line for _, line in zip(range(_PREVIEWED), lines, strict=False)]
    return tuple(f"{x.date}  {x.amount:>12f} {x.currency}  {excerpt(x.description)}".rstrip() for x in first)


def ask(file: str, topic: str, text: str, choices: Sequence[Choice]) -> Ambiguous:
    """Returns the refusal that puts a question to the user."""
    options = [choice.value for choice in choices[:_NAMED_IN_MESSAGE]]
    # The first line that the choices read differently shows what is at stake.
    for lines in zip(*(choice.preview for choice in choices), strict=False):
        if len(set(lines)) > 1:
            options = [f"{option} ({' '.join(line.split())})" for option, line in zip(options, lines, strict=False)]
            break
    remedy = f"Choose {' or '.join(options)}{', or another' * (len(choices) > len(options))}." if options else ""
    return Ambiguous(Question(file, topic, text, tuple(choices)), f"{file}: {text} {remedy}".strip())
