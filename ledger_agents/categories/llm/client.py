"""One call to an OpenAI-compatible endpoint, through AutoGen's client. It needs the `llm` extra."""

import asyncio
import ssl
import warnings
from typing import Any, Literal

import openai
from autogen_core.models import ModelFamily, ModelInfo, SystemMessage, UserMessage
from autogen_ext.models.openai import OpenAIChatCompletionClient
from msgspec import Struct

from ledger_agents.categories.llm.prompt import ModelRequest
from ledger_agents.categories.llm.settings import ModelSettings

Failure = Literal["timeout", "rate-limit", "refused", "unreachable", "cut-off", "nonsense"]
_ANY_MODEL = ModelInfo(
    vision=False, function_calling=False, json_output=True, structured_output=True, family=ModelFamily.UNKNOWN
)
# Local servers answer under their own name for a model, which matters only to price lists.
warnings.filterwarnings("ignore", "Resolved model mismatch")


class Reply(Struct, frozen=True):
    text: str = ""
    prompt_tokens: int = 0  # 0 where the server does not say
    completion_tokens: int = 0
    failure: Failure | None = None
    status: int = 0  # the HTTP status of a refusal. Its body may quote the request, so it is dropped.


def _client(settings: ModelSettings) -> OpenAIChatCompletionClient:
    """Returns a client that follows no redirect, uses no proxy, and takes no OPENAI_* key from the environment."""
    options: dict[str, Any] = {
        "api_key": settings.llm_api_key.get_secret_value() if settings.llm_api_key else "none",
        "default_headers": {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},
        "http_client": openai.DefaultAsyncHttpxClient(
            follow_redirects=False, trust_env=False, verify=ssl.create_default_context()
        ),
    }
    return OpenAIChatCompletionClient(
        model=settings.llm_model,
        base_url=str(settings.llm_url),
        model_info=_ANY_MODEL,
        max_retries=0,
        timeout=settings.llm_timeout,
        include_name_in_message=False,
        **options,
    )


async def ask(settings: ModelSettings, question: ModelRequest) -> Reply:
    client = _client(settings)
    messages = SystemMessage(content=question.system), UserMessage(content=question.message(), source="reconciler")
    shape = {"type": "json_schema", "json_schema": {"name": "accounts", "strict": True, "schema": question.schema()}}
    # OpenAI's newer models refuse `max_tokens`, and several other servers ignore its successor.
    is_openai = settings.llm_url and settings.llm_url.host == "api.openai.com"
    limit = {"max_completion_tokens" if is_openai else "max_tokens": settings.llm_reply_tokens}
    try:
        async with asyncio.timeout(settings.llm_timeout):  # the library's own starts again with each byte
            result = await client.create(messages, extra_create_args={"response_format": shape, **limit})
    except (TimeoutError, openai.APITimeoutError):
        return Reply(failure="timeout")
    except openai.RateLimitError:
        return Reply(failure="rate-limit")
    except openai.APIStatusError as error:
        return Reply(failure="refused", status=error.status_code)
    except openai.APIConnectionError:
        return Reply(failure="unreachable")
    except Exception:  # a body of the wrong shape fails in many ways inside the client
        return Reply(failure="nonsense")
    finally:
        await client.close()
    usage = max(result.usage.prompt_tokens, 0), max(result.usage.completion_tokens, 0)
    return Reply(str(result.content), *usage, "cut-off" if result.finish_reason == "length" else None)
