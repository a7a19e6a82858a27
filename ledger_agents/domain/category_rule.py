"""One entry of `categorize` in the rules file."""

import re
from decimal import Decimal
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ledger_agents.domain.statement import Line

ANY_CASE = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


def _unsigned(number: Decimal) -> Decimal:
    if number < 0:
        raise ValueError(f"write {-number} without a sign, and add `direction: out` for money that leaves the account")
    return number


@lru_cache(maxsize=4096)
def _as_bank_text(pattern: str) -> str:
    """Returns the pattern in lower case with single spaces, as a line's description has them."""
    return " ".join(pattern.casefold().split())


def _spelt(pattern: str, remedy: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(remedy)
        return text

    return AfterValidator(check)


_RESERVED_KEYS = "(filename|lineno|date|source_desc|ofx_fitid|bank_id|cleared)$"
Size = Annotated[Decimal, AfterValidator(_unsigned)]
AccountName = Annotated[str, _spelt(r'[^\s:*?";]+(:[^\s:*?";]+)+', "write one account, such as Expenses:Fuel")]
Tag = Annotated[
    str,
    AfterValidator(lambda tag: tag.removeprefix("#")),
    _spelt(r"[A-Za-z0-9_/.-]+", "write a tag with plain letters, digits and -_/. alone"),
]
MetaKey = Annotated[
    str, _spelt(rf"(?!{_RESERVED_KEYS})[a-z][A-Za-z0-9_-]+", "choose another key: a free one that starts in lower case")
]
_TESTS = {"description", "source", "direction", "amount", "min_amount", "max_amount"}


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Split(_Strict):
    """A part of a line's amount. A negative part goes the other way, like the tax on a pay slip."""

    account: AccountName
    amount: Decimal | None = None
    percent: Decimal | None = None

    @model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if (self.amount is None) == (self.percent is None):
            raise ValueError("give a split either `amount` or `percent`")
        return self


class CategoryRule(_Strict):
    description: str | None = None
    source: str | None = None  # a glob on the statement's account
    direction: Annotated[Literal["in", "out"], ANY_CASE] | None = None
    amount: Size | None = None
    min_amount: Size | None = None
    max_amount: Size | None = None

    account: AccountName  # takes what the splits leave
    payee: str | None = None
    narration: str | None = None
    tags: tuple[Tag, ...] = ()
    meta: dict[MetaKey, str] = Field(default_factory=dict)
    splits: tuple[Split, ...] = ()

    @model_validator(mode="after")
    def _can_tell_lines_apart(self) -> Self:
        if not self.tests():
            raise ValueError('say which lines the rule is for, such as `description: "SHELL*"`')
        if self.min_amount is not None and self.max_amount is not None and self.min_amount > self.max_amount:
            raise ValueError("`min_amount` is above `max_amount`, so no line can match")
        return self

    def tests(self) -> dict[str, object]:
        """Returns the conditions that the rule puts on a line."""
        return self.model_dump(include=_TESTS, exclude_none=True)

    def accounts(self) -> set[str]:
        return {self.account, *(split.account for split in self.splits)}

    def matches_text(self, description: str) -> bool:
        return self.description is None or fnmatchcase(description.casefold(), _as_bank_text(self.description))

    def matches(self, line: Line) -> bool:
        size = abs(line.amount)
        return (
            self.matches_text(line.description)
            and (self.source is None or fnmatchcase(line.account, self.source))
            and self.direction in (None, "in" if line.amount > 0 else "out")
            and self.amount in (None, size)
            and (self.min_amount is None or size >= self.min_amount)
            and (self.max_amount is None or size <= self.max_amount)
        )
