"""The operator's settings. They come from `LEDGER_AGENTS_*` variables, never from a request or a ledger."""

import os
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ledger_agents.domain.errors import Refusal
from ledger_agents.state_folder import state_folder

PREFIX = "LEDGER_AGENTS_"


class FromEnvironment(BaseModel):
    """Settings whose fields default to their variables. Each optional feature declares a subclass.

    This is not pydantic-settings, whose import would add 13 ms to every command to save a few lines.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _with_environment(cls, given: dict[str, object]) -> dict[str, object]:
        """Adds the variables' values for the fields that were not given. An empty variable counts as unset."""
        return {name: value for name in cls.model_fields if (value := os.environ.get(PREFIX + name.upper()))} | given

    @classmethod
    def read(cls) -> Self:
        """Returns the settings, or refuses with the name of each invalid variable."""
        try:
            return cls()
        except ValidationError as invalid:
            problems = (f"{PREFIX}{str(e['loc'][0]).upper()}: {e['msg']}" for e in invalid.errors())
            raise Refusal("bad-setting", "; ".join(problems)) from None


class Settings(FromEnvironment):
    home: Path = Field(default_factory=state_folder)
    database_url: str | None = Field(default=None, repr=False)
    importers: Path | None = None
    bean_check: Path | None = None  # `user_packages` reads its variable
    fava_importers: bool = False  # a ledger's `import-config` may name them
    loaded_ledgers: int = Field(default=8, ge=1)
