"""One call to an OpenAI-compatible endpoint, tried again where that may help.

The retries are tenacity's. Those of OpenAI's library would also retry a spent quota, and a time-out as often as a 429.
"""

import json
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import openai
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from slicedrift.core.environment import MODEL_KEY
from slicedrift.llm.endpoint import Endpoint

_ATTEMPTS = 4
_ATTEMPTS_AFTER_SILENCE = 2
_LONGEST_WAIT = 120
_BACK_OFF = wait_exponential(multiplier=0.5)


class ChatCompletion(NamedTuple):
    """The endpoint's answer. A count of tokens is None where it gave none."""

    text: str
    reasoning: str
    is_cut_off: bool
    tokens_in: int | None
    tokens_out: int | None
    """With those of its reasoning."""


class NoCompletion(Exception):
    """Why a request failed, how many attempts that allows in all, and the seconds to wait where they are known."""

    def __init__(self, reason: str, attempts: int = 1, wait: float | None = None) -> None:
        super().__init__(reason)
        self.attempts = attempts
        self.wait = wait


class ChatApi:
    """An endpoint's chat completions. It remembers which name the endpoint has for the limit of tokens."""

    def __init__(self, endpoint: Endpoint, key: str) -> None:
        self._endpoint = endpoint
        self._key = key
        self._limit_name = "max_tokens"

    def complete(self, prompt: str) -> ChatCompletion:
        """Raises NoCompletion, with the reason of the last attempt."""
        retrying = Retrying(
            retry=retry_if_exception_type(NoCompletion), stop=_is_last_attempt, wait=_seconds_to_wait, reraise=True
        )
        with self._client() as client:
            return retrying(self._request, client, prompt)

    def _client(self) -> openai.OpenAI:
        """Not `AzureOpenAI`, whose older versions send AZURE_OPENAI_AD_TOKEN to any address that they are given."""
        endpoint = self._endpoint
        azures_headers = {}
        if self._key and "api-version" in endpoint.query:
            azures_headers["api-key"] = self._key
        return openai.OpenAI(
            base_url=endpoint.api_root,
            api_key=self._key or "none",
            default_query=endpoint.query,
            default_headers=azures_headers,
            # A redirect to another host drops the usual header of a key, but would keep Azure's.
            http_client=openai.DefaultHttpxClient(follow_redirects=not azures_headers),
            timeout=endpoint.time_limit,
            max_retries=0,
        )

    def _request(self, client: openai.OpenAI, prompt: str) -> ChatCompletion:
        endpoint = self._endpoint
        limit: dict[str, Any] = {self._limit_name: endpoint.max_tokens}
        try:
            response = client.chat.completions.with_raw_response.create(
                model=endpoint.model, messages=[{"role": "user", "content": prompt}], **limit
            )
        except openai.APITimeoutError:
            reason = f"{endpoint.api_root} gave no answer in {endpoint.time_limit:g} seconds"
            raise NoCompletion(reason, _ATTEMPTS_AFTER_SILENCE) from None
        except openai.APIConnectionError:
            raise NoCompletion(f"{endpoint.api_root} cannot be reached", _ATTEMPTS_AFTER_SILENCE) from None
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        try:
            return _read_completion(json.loads(response.http_response.content))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise NoCompletion("the endpoint's answer is no chat completion: does its base URL lack /v1?") from None

    def _refusal(self, error: openai.APIStatusError) -> NoCompletion:
        status = error.status_code
        body = " ".join(error.response.text.split())
        hint = f" (is {MODEL_KEY} right?)" if status == 401 else ""
        reason = f"{self._endpoint.api_root} answers {status}{hint}: {body}"
        if status == 400 and "max_completion_tokens" in body and self._limit_name == "max_tokens":
            self._limit_name = "max_completion_tokens"
            return NoCompletion(reason, _ATTEMPTS, wait=0)
        if "insufficient_quota" in body:
            return NoCompletion("the account at the endpoint has no quota left")
        if status in (408, 409, 429) or status >= 500:
            return NoCompletion(reason, _ATTEMPTS, _retry_after(error.response.headers.get("retry-after", "")))
        return NoCompletion(reason)


def _last_failure(state: RetryCallState) -> NoCompletion:
    assert state.outcome is not None
    failure = state.outcome.exception()
    assert isinstance(failure, NoCompletion)
    return failure


def _is_last_attempt(state: RetryCallState) -> bool:
    return state.attempt_number >= _last_failure(state).attempts or _seconds_to_wait(state) > _LONGEST_WAIT


def _seconds_to_wait(state: RetryCallState) -> float:
    wait = _last_failure(state).wait
    if wait is None:
        return _BACK_OFF(state)
    return wait


def _retry_after(header: str) -> float | None:
    """The header holds seconds, or a date."""
    with suppress(ValueError):
        return max(0, float(header))
    with suppress(TypeError, ValueError):
        return max(0, parsedate_to_datetime(header).timestamp() - time.time())
    return None


def _read_completion(answer: Any) -> ChatCompletion:
    choice: Any = next(iter(answer["choices"]), {})
    message = choice.get("message") or {}
    usage = answer.get("usage") or {}
    return ChatCompletion(
        text=_text_in(message.get("content")),
        reasoning=_text_in(message.get("reasoning_content") or message.get("reasoning")),
        is_cut_off=choice.get("finish_reason") in ("length", "content_filter"),
        tokens_in=_token_count(usage.get("prompt_tokens")),
        tokens_out=_tokens_out(usage),
    )


def _tokens_out(usage: Any) -> int | None:
    """OpenAI counts reasoning inside `completion_tokens`. xAI and Gemini count it beside them, and in the total."""
    completion = _token_count(usage.get("completion_tokens"))
    prompt = _token_count(usage.get("prompt_tokens"))
    total = _token_count(usage.get("total_tokens"))
    if total and prompt is not None:
        return max(total - prompt, completion or 0)
    details = usage.get("completion_tokens_details") or {}
    reasoning = _token_count(details.get("reasoning_tokens")) or 0
    if completion is not None and reasoning > completion:  # so it cannot be inside
        return completion + reasoning
    return completion


def _text_in(content: object) -> str:
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    if isinstance(content, str):
        return content
    return ""


def _token_count(stated: object) -> int | None:
    if type(stated) is int and stated >= 0:
        return stated
    return None
