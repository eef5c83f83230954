"""Asking an OpenAI-compatible endpoint, through a cache and within a budget."""

import hashlib
import json
import os
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from slicedrift.core.environment import MODEL_KEY
from slicedrift.core.text import shorten
from slicedrift.llm.endpoint import endpoint_from, key_for
from slicedrift.llm.ledger import Ledger
from slicedrift.project.opening import Project
from slicedrift.toolchain.scratch import scratch_folder

_ATTEMPTS = 4
_ATTEMPTS_AFTER_SILENCE = 2
_LONGEST_WAIT = 120


class Stopped(Exception):
    """Why the model can be asked no more in this run."""


class Reply(NamedTuple):
    text: str
    is_cut_off: bool


class Model:
    def __init__(self, project: Project, needed_for: str) -> None:
        self._endpoint = endpoint_from(project.settings.llm, needed_for)
        self._key = key_for(self._endpoint)
        self._replies = scratch_folder(project.root, "llm/replies")
        self.folder = self._replies.parent
        self.ledger = Ledger(self.folder / "usage.jsonl", self._endpoint)
        self.stopped: str | None = None
        self._limit_name = "max_tokens"

    def ask(self, prompt: str) -> Reply:
        """An empty reply is asked for once more, and is not cached."""
        prompt = self._without_key(prompt)
        name = hashlib.sha256(json.dumps([self._endpoint.model, prompt]).encode()).hexdigest()
        file = self._replies / f"{name}.json"
        with suppress(OSError, ValueError, LookupError, TypeError):
            kept = json.loads(file.read_bytes())
            if not kept["cut_off"] or kept["max_tokens"] >= self._endpoint.max_tokens:
                self.ledger.cached += 1
                return Reply(str(kept["text"]), bool(kept["cut_off"]))
        reply = self._call(prompt)
        reply = reply if reply.text.strip() or reply.is_cut_off else self._call(prompt)
        if reply.text.strip() or reply.is_cut_off:
            temporary = file.with_suffix(f".{os.getpid()}.tmp")
            temporary.write_text(
                json.dumps({"text": reply.text, "cut_off": reply.is_cut_off, "max_tokens": self._endpoint.max_tokens})
            )
            os.replace(temporary, file)
        return reply

    def _without_key(self, text: str) -> str:
        text = text.encode(errors="replace").decode()
        # Local servers take any word for a key, and that word may well be in the code.
        return text.replace(self._key, "[key]") if len(self._key) >= 12 else text

    def _call(self, prompt: str) -> Reply:
        self.stopped = self.stopped or self.ledger.why_not(prompt)
        if self.stopped:
            raise Stopped(self.stopped)
        try:
            answer = self._with_retries(prompt)
        except Stopped as reason:
            self.stopped = shorten(self._without_key(str(reason)), 400)
            raise Stopped(self.stopped) from None
        choice = answer["choices"][0] if answer["choices"] else {}
        content = (choice.get("message") or {}).get("content")
        content = "".join(part.get("text", "") for part in content) if isinstance(content, list) else content
        text, usage = self._without_key(content if isinstance(content, str) else ""), answer.get("usage") or {}
        # Some servers do not count. Three bytes a token errs on the dear side.
        counts = [(usage.get("prompt_tokens"), prompt), (usage.get("completion_tokens"), text)]
        self.ledger.add(*(said if type(said) is int and said >= 0 else len(own.encode()) // 3 for said, own in counts))
        return Reply(text, choice.get("finish_reason") in ("length", "content_filter"))

    def _with_retries(self, prompt: str) -> dict[str, Any]:
        """The SDK's own would also retry a spent quota."""
        import openai

        endpoint, failure = self._endpoint, ""
        with openai.OpenAI(
            base_url=endpoint.base_url, api_key=self._key or "none", timeout=endpoint.time_limit, max_retries=0
        ) as client:
            for attempt in range(1, _ATTEMPTS + 1):
                wait = 0.5 * 2 ** (attempt - 1)
                try:
                    limit: dict[str, Any] = {self._limit_name: endpoint.max_tokens}
                    raw = client.chat.completions.with_raw_response.create(
                        model=endpoint.model, messages=[{"role": "user", "content": prompt}], **limit
                    )
                    return _completion(raw.http_response.content)
                except openai.APIConnectionError as error:
                    is_late = isinstance(error, openai.APITimeoutError)
                    failure = f"gave no answer in {endpoint.time_limit:g} seconds" if is_late else "cannot be reached"
                    if attempt >= _ATTEMPTS_AFTER_SILENCE:
                        break
                except openai.APIStatusError as error:
                    status, said = error.status_code, " ".join(error.response.text.split())
                    failure = f"answers {status}{f' (is {MODEL_KEY} right?)' * (status == 401)}: {said}"
                    wait = _retry_after(error.response.headers.get("retry-after"), wait)
                    if status == 400 and "max_completion_tokens" in said and self._limit_name == "max_tokens":
                        self._limit_name, wait = "max_completion_tokens", 0
                    elif "insufficient_quota" in said:
                        raise Stopped("the account at the endpoint has no quota left") from None
                    elif (status not in (408, 409, 429) and status < 500) or wait > _LONGEST_WAIT:
                        break
                time.sleep(wait if attempt < _ATTEMPTS else 0)
        raise Stopped(f"{endpoint.base_url} {failure}")


def _completion(content: bytes) -> dict[str, Any]:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        answer = dict(json.loads(content))
        parts = [
            answer.get("usage") or {},
            *answer["choices"],
            *(one.get("message") or {} for one in answer["choices"]),
        ]
        if all(isinstance(part, dict) for part in parts):
            return answer
    raise Stopped("the endpoint's answer is no chat completion: does its base URL lack /v1?")


def _retry_after(header: str | None, otherwise: float) -> float:
    with suppress(TypeError, ValueError):
        return max(0, float(header or ""))
    with suppress(TypeError, ValueError):
        return max(0, parsedate_to_datetime(header or "").timestamp() - time.time())
    return otherwise
