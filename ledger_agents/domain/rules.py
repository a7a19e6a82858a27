"""The rules file, as validated models. docs/rules.md explains each key."""

import datetime as dt
import re
from collections.abc import Iterable
from decimal import Decimal
from fnmatch import translate
from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)
from typing_extensions import TypedDict

from ledger_agents.domain.category_rule import ANY_CASE, CategoryRule
from ledger_agents.domain.entries import Money

Level = Literal["off", "hold", "block"]
Preset = Literal["household", "small-business", "non-profit"]
Check = Literal[
    "locked-period",
    "duplicate",
    "swapped-sign",
    "slipped-decimal",
    "unusual-amount",
    "unusual-account",
    "unusual-currency",
    "unusual-price",
    "excess-precision",
    "extra-bank-posting",
    "far-date",
    "no-effect",
    "equity-plug",
    "placeholder",
    "parent-account",
    "new-account",
    "look-alike-account",
    "chart-change",
    "pad",
    "loose-assertion",
    "custom-directive",
    "file-reference",
    "missing-document",
    "claims-cleared",
    "hidden-text",
    "idle-rule",
    "moved-pad",
    "moved-entry",
    "moved-assertion",
    "open-item",
    "may-be-cleared",
    "may-be-typed",
    "unlisted-line",
    "opens-difference",
    "partly-loaded",
    "marked-twice",
    "opening-balance",
    "statement-balance",
    "statement-sign",
    "wrong-account",
    "new-security",
    "chosen-lots",
    "oversold",
    "missing-cost",
]
"""The checks whose level a ledger may set. Those for validity are not among them."""

_AMOUNT = r"^([-+]?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?) +([A-Z][A-Z0-9'._-]*)$"
_WILDCARDS = "*?["


def _money(value: object) -> Money:
    if found := re.match(_AMOUNT, str(value).strip()):
        return Money(Decimal(found[1].replace(",", "")), found[2])
    raise ValueError("write a number and its currency, such as 70.00 USD")


def _date(value: object) -> object:
    """Pydantic would take a bare number for seconds since 1970."""
    if not isinstance(value, str):
        return value
    if dotted := re.fullmatch(r"(\d\d)\.(\d\d)\.(\d{4})", value):  # only ever written with the day first
        return "-".join(reversed(dotted.groups()))
    if not re.fullmatch(r"\d{4}[-/]\d\d[-/]\d\d", value):  # as in Beancount
        raise ValueError("write the date as YYYY-MM-DD")
    return value.replace("/", "-")


def _pattern(value: str) -> str:
    """A pattern that no account can match would switch its rule off in silence."""
    parts = value.split(":")
    wild = any(sign in value for sign in _WILDCARDS)
    if re.search(r"[\s,/]", value) or not all(p and not p[0].islower() for p in parts) or not (wild or parts[1:]):
        raise ValueError('write an account such as Expenses:Rent, or a pattern such as "Expenses:*", with its capitals')
    return value


def _account(value: str) -> str:
    if any(sign in value for sign in _WILDCARDS):
        raise ValueError("write one account, such as Expenses:Unsorted")
    return _pattern(value)


def _one_or_more(value: object) -> object:
    return (value,) if isinstance(value, str) else value


def matches(account: str, patterns: Iterable[str]) -> bool:
    return _any_of(tuple(patterns)).match(account) is not None


@lru_cache(1024)
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)")


_ONE_OR_MORE = BeforeValidator(_one_or_more, json_schema_input_type=str | list[str])
Patterns = Annotated[tuple[Annotated[str, AfterValidator(_pattern)], ...], _ONE_OR_MORE]
Amount = Annotated[
    Money, PlainValidator(_money), PlainSerializer(str), WithJsonSchema({"type": "string", "pattern": _AMOUNT})
]
_Days = Annotated[int, Field(ge=0, le=36_500)]
_Factor = Annotated[int, Field(ge=2)]


class ChartRule(BaseModel):
    """Limits on some accounts."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    accounts: Patterns = Field(min_length=1, description="The accounts that the rule is about, as globs.")
    postable: bool = Field(True, description="false: they take no postings.")
    require_meta: Annotated[tuple[str, ...], _ONE_OR_MORE] = Field((), description="Keys on the entry or posting.")
    never_with: Patterns = Field((), description="No other account of the entry may match one of these.")
    only_with: Patterns | None = Field(None, description="Every other account of the entry must match one of these.")
    side: Annotated[Literal["debit", "credit"], ANY_CASE] | None = Field(
        None, description="Postings are positive (debit) or negative."
    )
    max_amount: Amount | None = Field(None, description="The most that one entry may move an account, either way.")
    min_balance: Amount | None = Field(None, description="The least that an account may hold at the end of a day.")
    verdict: Annotated[Literal["hold", "block"], ANY_CASE] = Field(
        "block", description="A person may approve what is held."
    )

    @model_validator(mode="after")
    def _limits_something(self) -> Self:
        if not self.model_fields_set - {"accounts", "verdict"}:
            raise ValueError("give the rule a limit, such as postable: false")
        if self.max_amount and self.max_amount.number < 0:
            raise ValueError("write max_amount without a sign: it limits both directions")
        return self


class Thresholds(TypedDict, total=False):
    """Where the plausibility checks start to speak."""

    duplicate_days: _Days
    future_days: _Days
    gap_days: _Days
    past_days: _Days
    refund_days: _Days
    habit_entries: Annotated[int, Field(ge=2)]
    slip_factor: _Factor
    amount_factor: _Factor
    price_factor: _Factor


class Rules(BaseModel):
    """ledger-agents.yaml, which stands beside the main ledger file."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    preset: Annotated[Preset, ANY_CASE] | None = Field(None, description="Rules to start from; this file adds to them.")
    locked_through: Annotated[dt.date, BeforeValidator(_date)] | None = Field(
        None, description="Up to this date, entries may be marked as cleared, and nothing else changes."
    )
    balance_assertions: bool = Field(True, description="Write a balance assertion whenever an account reconciles.")
    placeholder: Annotated[str, AfterValidator(_account)] | None = Field(
        None, description="The account for lines with no suggestion at all. Without it they wait."
    )
    placeholder_accounts: Patterns = Field((), description="Other accounts that stand for 'not sorted yet'.")
    git_commit: bool = Field(False, description="Make each write one git commit of the files that it changed.")
    separate_approver: bool = Field(False, description="No one may approve what they proposed themselves.")
    nightly_apply: Annotated[Literal["none", "sure", "all"], ANY_CASE] = Field(
        "none", description="What the nightly run writes."
    )
    chart: tuple[ChartRule, ...] = Field((), description="Limits on accounts. Every rule that matches applies.")
    categorize: tuple[CategoryRule, ...] = Field((), description="Accounts for bank lines. The first match wins.")
    checks: dict[Check, Annotated[Level, ANY_CASE]] = Field({}, description="Raises, lowers or turns off a check.")
    thresholds: Thresholds = Field(Thresholds(), description="Where the plausibility checks start to speak.")

    def postable(self, account: str) -> bool:
        return not any(not rule.postable and matches(account, rule.accounts) for rule in self.chart)

    def is_placeholder(self, account: str) -> bool:
        parent = account.rpartition(":")[0]
        return account == self.placeholder or any(matches(a, self.placeholder_accounts) for a in (account, parent))

    def over(self, base: Self) -> Self:
        """These rules laid over others: lists and tables are joined with ours winning, and single values replaced."""
        joined = {
            "placeholder_accounts": base.placeholder_accounts + self.placeholder_accounts,
            "chart": base.chart + self.chart,
            "categorize": self.categorize + base.categorize,
            "checks": base.checks | self.checks,
            "thresholds": base.thresholds | self.thresholds,
        }
        return base.model_copy(update={key: getattr(self, key) for key in self.model_fields_set} | joined)
