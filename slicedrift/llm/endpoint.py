"""Where the model is, and what it may cost."""

import os
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from slicedrift.core.environment import MODEL_KEY, OPENAI_HEADERS, OPENAI_KEY
from slicedrift.core.errors import UsageError
from slicedrift.core.settings import SETTINGS_FILE

_ADDRESS_VARIABLE = "SLICEDRIFT_LLM_BASE_URL"
_OPENAIS_OWN = "https://api.openai.com/"
_INSTALL = "install slicedrift with its extra, as in `pipx install '.[llm]'` in a clone"
_SET_UP = f"set base-url and model under [llm] in {SETTINGS_FILE}, or SLICEDRIFT_LLM_BASE_URL and SLICEDRIFT_LLM_MODEL"


class NoModel(UsageError):
    """The extra or the endpoint is missing."""


class Endpoint(NamedTuple):
    base_url: str
    model: str
    max_tokens: int
    time_limit: float
    prices: tuple[float, float] | None
    """Of a million tokens in, and out."""
    run_budget: float | None
    month_budget: float | None

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc

    def cost(self, tokens_in: int, tokens_out: int) -> float:
        return (tokens_in * self.prices[0] + tokens_out * self.prices[1]) / 1e6 if self.prices else 0


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and parts.username is None
    except ValueError:
        return False


def endpoint_from(settings: Mapping[str, Any], needed_for: str) -> Endpoint:
    base_url = os.environ.get(_ADDRESS_VARIABLE) or settings.get("base-url") or os.environ.get("OPENAI_BASE_URL")
    model = os.environ.get("SLICEDRIFT_LLM_MODEL") or settings.get("model")
    lacks = [_INSTALL] * (not find_spec("openai") or not find_spec("bs4")) + [_SET_UP] * (not base_url or not model)
    if lacks or not base_url or not model:
        raise NoModel(f"{needed_for} needs a language model: {', and '.join(lacks)}. A key goes in {MODEL_KEY}")
    if not is_web_address(base_url):
        raise UsageError("the model's base URL must start with http:// or https://, and hold no user or password")
    prices = (
        (settings["input-price"], settings["output-price"])
        if {"input-price", "output-price"} <= settings.keys()
        else None
    )
    budgets = settings.get("run-budget"), settings.get("month-budget")
    if prices is None and budgets != (None, None):
        raise UsageError(f"{SETTINGS_FILE}: a budget under [llm] needs input-price and output-price")
    return Endpoint(
        base_url, model, int(settings.get("max-tokens") or 4096), settings.get("time-limit") or 180, prices, *budgets
    )


def key_for(endpoint: Endpoint) -> str:
    """A settings file comes with a branch, so no key goes to an address that only it names."""
    address = endpoint.base_url.rstrip("/")
    is_openais = f"{address}/".startswith(_OPENAIS_OWN) or address == os.environ.get("OPENAI_BASE_URL", "").rstrip("/")
    is_named = address in (os.environ.get(name, "").rstrip("/") for name in (_ADDRESS_VARIABLE, "OPENAI_BASE_URL"))
    for variable, may_go in ((MODEL_KEY, is_named), (OPENAI_HEADERS, is_named or is_openais)):
        if os.environ.get(variable, "").strip() and not may_go:
            raise UsageError(
                f"{variable} is set, and only {SETTINGS_FILE} names the address {endpoint.host}, so nothing is sent. "
                f"If you trust that address, set {_ADDRESS_VARIABLE} to it."
            )
    key = (os.environ.get(MODEL_KEY) or (os.environ.get(OPENAI_KEY, "") if is_openais else "")).strip()
    if not (key.isascii() and key.isprintable()):
        raise UsageError("the model's key has characters that no key has")
    return key
