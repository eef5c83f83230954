"""Asking a language model, through a cache and within a budget."""

import hashlib
import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from slicedrift.core.text import shorten
from slicedrift.llm.endpoint import endpoint_from, key_for
from slicedrift.llm.ledger import Ledger
from slicedrift.project.opening import Project
from slicedrift.project.writing import replace_file
from slicedrift.toolchain.scratch import scratch_folder

if TYPE_CHECKING:
    from slicedrift.llm.chat_api import ChatApi

# Local servers take any word for a key, and a short word may well be in the code.
_SHORTEST_SECRET_KEY = 12


class Stopped(Exception):
    """Why the model can be asked no more in this run."""


class Reply(NamedTuple):
    """What the model wrote."""

    text: str
    is_cut_off: bool

    @property
    def is_empty(self) -> bool:
        return not self.text.strip() and not self.is_cut_off


class LanguageModel:
    """The model that a project has set up. The same prompt is paid for only once."""

    def __init__(self, project: Project, needed_for: str) -> None:
        self._endpoint = endpoint_from(project.settings.llm, needed_for)
        self._key = key_for(self._endpoint)
        self._replies = scratch_folder(project.root, "llm/replies")
        self.folder = self._replies.parent
        self.ledger = Ledger(self.folder / "usage.jsonl", self._endpoint)
        self.stopped: str | None = None

    def ask(self, prompt: str) -> Reply:
        """An empty reply is asked for once more, and is not cached. Raises Stopped."""
        prompt = self._without_key(prompt)
        cache_key = hashlib.sha256(json.dumps([self._endpoint.model, prompt]).encode()).hexdigest()
        cache_file = self._replies / f"{cache_key}.json"
        if cached := self._cached_reply(cache_file):
            self.ledger.cached += 1
            return cached

        reply = self._call(prompt)
        if reply.is_empty:
            reply = self._call(prompt)
        if not reply.is_empty:
            entry = {"text": reply.text, "cut_off": reply.is_cut_off, "max_tokens": self._endpoint.max_tokens}
            replace_file(cache_file, json.dumps(entry).encode())
        return reply

    def _cached_reply(self, file: Path) -> Reply | None:
        """None also for a reply that was cut off with less room than there is in this run."""
        try:
            entry = json.loads(file.read_bytes())
            if entry["cut_off"] and entry["max_tokens"] < self._endpoint.max_tokens:
                return None
            return Reply(str(entry["text"]), bool(entry["cut_off"]))
        except (OSError, ValueError, LookupError, TypeError):
            return None

    @cached_property
    def _api(self) -> "ChatApi":
        from slicedrift.llm.chat_api import ChatApi  # needs the extra, and is slow to import

        return ChatApi(self._endpoint, self._key)

    def _call(self, prompt: str) -> Reply:
        from slicedrift.llm.chat_api import NoCompletion

        self.stopped = self.stopped or self.ledger.why_not(prompt)
        if self.stopped:
            raise Stopped(self.stopped)
        try:
            completion = self._api.complete(prompt)
        except NoCompletion as reason:
            self.stopped = shorten(self._without_key(str(reason)), 400)
            raise Stopped(self.stopped) from None
        text = self._without_key(completion.text)
        tokens_out = _tokens(completion.tokens_out, completion.reasoning + text)
        self.ledger.add(_tokens(completion.tokens_in, prompt), tokens_out)
        return Reply(text, completion.is_cut_off)

    def _without_key(self, text: str) -> str:
        text = text.encode(errors="replace").decode()  # a lone surrogate could not be sent
        if len(self._key) < _SHORTEST_SECRET_KEY:
            return text
        return text.replace(self._key, "[key]")


def _tokens(counted: int | None, text: str) -> int:
    """Some servers do not count. Three bytes a token errs on the dear side."""
    if counted is None:
        return len(text.encode(errors="replace")) // 3
    return counted
