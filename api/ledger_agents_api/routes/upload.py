"""The form that carries statements, and the answers to the reader's questions."""

from typing import Annotated, Any, Self, get_args

from fastapi import UploadFile
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.service.inputs import check_one_accounts, check_size
from ledger_agents.service.schemas import Apply
from ledger_agents_api.inputs import Topic, file_name, source_of

MOST_FILES = 200
_Text = Annotated[str, Field(max_length=2000)]
_ANSWERS = TypeAdapter(dict[str, dict[Topic, _Text]])


def _answer(description: str) -> Any:
    return Field(default="", description=f"For every file, if all are one account's: {description}")


class Upload(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    files: list[UploadFile] = Field(min_length=1, max_length=MOST_FILES, description="Statements, as downloaded.")
    account: list[_Text] = Field(
        default=[],
        description="Once for all files, or once for each in their order. Left out or empty, the reader works it out.",
        examples=[["Assets:Bank"]],
    )
    apply: Annotated[Apply, BeforeValidator(lambda value: str(value).strip().lower())] = Field(
        default="none", description="What to write at once. `sure` and `all` take the role `approver`."
    )
    wait: bool = Field(default=True, description="With `false`, the run is queued, and the answer is 202.")
    dates: _Text = _answer("`day-first`, `month-first` or `year-first`.")
    sign: _Text = _answer("`as-written`, or `flipped` where money out is shown as positive.")
    decimal: _Text = _answer("the decimal mark, `point` or `comma`.")
    currency: _Text = _answer("the currency of the amounts.")
    columns: _Text = _answer("roles by column name or number, such as `date=Posted,amount=4`.")
    encoding: _Text = _answer("the text encoding, such as `cp1250`.")
    password: _Text = Field(default="", repr=False, description="For locked PDFs. It is neither stored nor logged.")
    answers: str = Field(
        default="{}", description='For single files, as JSON: `{"card.csv": {"dates": "day-first"}}`.', examples=["{}"]
    )

    @model_validator(mode="after")
    def _has_an_account_for_each_file(self) -> Self:
        if len(self.account) not in (0, 1, len(self.files)):
            raise ValueError(f"give `account` once, or once for each of the {len(self.files)} files")
        return self

    @model_validator(mode="after")
    def _waits_if_it_has_a_password(self) -> Self:
        if self.password and not self.wait:
            raise Refusal("bad-request", "A password is never stored, so its run cannot be queued. Leave out `wait`.")
        return self

    def sources(self, *, by_proposer: bool) -> list[Source]:
        """Reads the uploaded files, which are on disk until now, and returns them with their accounts and answers."""
        names = [file_name(file.filename) for file in self.files]
        accounts = self.account if len(self.account) > 1 else (self.account or [""]) * len(names)
        for_all = {topic: value for topic in get_args(Topic)[1:] if (value := getattr(self, topic))}
        by_file, sources = self._answers_by_file(names), []
        for name, file, account in zip(names, self.files, accounts, strict=True):
            check_size(name, file.size or 0)
            sources.append(source_of(name, file.file.read(), account, for_all | by_file.get(name, {})))
        remedy = "Send those files alone, with their `account`, or answer for single files in `answers`."
        check_one_accounts(for_all, [source.account for source in sources], remedy)
        for name, answers in by_file.items():
            namesakes = [source.account for source in sources if source.name == name]
            check_one_accounts(answers, namesakes, f"Several are called {name!r}, so give each a name of its own.")
        return [source.replace(by_proposer=by_proposer) for source in sources]

    def _answers_by_file(self, names: list[str]) -> dict[str, dict[Topic, str]]:
        try:
            answers = _ANSWERS.validate_json(self.answers)
        except ValidationError as invalid:
            remedy = 'Write it like {"card.csv": {"dates": "day-first"}}.'
            raise Refusal("bad-request", f"answers: {invalid.errors()[0]['msg']}. {remedy}") from None
        if stray := answers.keys() - set(names):
            raise Refusal("bad-request", f"answers: {min(stray)!r} was not sent. The files are {', '.join(names)}.")
        return answers
