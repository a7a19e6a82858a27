"""Where the optional language model is, what it may cost, and what it is told."""

from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict, Field, HttpUrl, SecretStr, ValidationError

from ledger_agents.bundled import bundled
from ledger_agents.domain.errors import Refusal
from ledger_agents.settings import FromEnvironment


class ModelSettings(FromEnvironment):
    llm_url: HttpUrl | None = Field(default=None, repr=False)
    llm_model: str = ""
    llm_api_key: SecretStr | None = None
    llm_prompt: Path | None = None
    llm_timeout: float = Field(default=60, gt=0)  # seconds, for one call
    llm_token_budget: int = Field(default=50_000, ge=0)  # for one run
    llm_reply_tokens: int = Field(default=1_000, ge=1)  # for one call
    llm_batch_lines: int = Field(default=8, ge=1, le=100)


class Prompt(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    system: str = Field(min_length=1)
    may_search: str = ""  # without it, the model is not offered a search


def read_prompt(own: Path | None) -> Prompt:
    path = own or bundled("rules") / "prompt.yaml"
    try:
        return Prompt.model_validate(yaml.safe_load(path.read_bytes()))
    except OSError as error:
        problem = str(error.strerror)
    except (yaml.YAMLError, RecursionError) as error:
        problem = f"this is not YAML ({' '.join(str(error).split())})"
    except ValidationError as invalid:
        problem = "; ".join(": ".join([*map(str, e["loc"]), e["msg"]]) for e in invalid.errors())
    raise Refusal(
        "bad-prompt", f"{path}: {problem}. A prompt file has the texts `system` and, optionally, `may_search`."
    )
