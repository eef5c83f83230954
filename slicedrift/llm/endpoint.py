"""Where the model is, and what it may cost."""

import os
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from slicedrift.core.environment import MODEL_KEY, OPENAI_HEADERS, OPENAI_KEY
from slicedrift.core.errors import UsageError
from slicedrift.core.settings import SETTINGS_FILE

_ADDRESS_VARIABLE = "SLICEDRIFT_LLM_BASE_URL"
_OPENAIS_OWN = "https://api.openai.com/"
_AZURES_HOSTS = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")
_MODULES_OF_THE_EXTRA = ("openai", "tenacity", "bs4")
_INSTALL = "install slicedrift with its extra, as in `pipx install '.[llm]'` in a clone"
_SET_UP = f"set base-url and model under [llm] in {SETTINGS_FILE}, or SLICEDRIFT_LLM_BASE_URL and SLICEDRIFT_LLM_MODEL"


class NoModel(UsageError):
    """The extra or the endpoint is missing."""


class Endpoint(NamedTuple):
    """A language model's address and name, with the prices and limits that the settings give."""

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

    @property
    def api_root(self) -> str:
        """What stands before `/chat/completions`. Azure's portal shows a bare host, or the whole URL of a call."""
        parts = urlsplit(self.base_url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        if not path and parts.netloc.endswith(_AZURES_HOSTS):
            path = "/openai/v1"
        return f"{parts.scheme}://{parts.netloc}{path}"

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.base_url).query))

    def cost(self, tokens_in: int, tokens_out: int) -> float:
        if self.prices is None:
            return 0
        input_price, output_price = self.prices
        return (tokens_in * input_price + tokens_out * output_price) / 1e6


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and parts.username is None
    except ValueError:
        return False


def endpoint_from(settings: Mapping[str, Any], needed_for: str) -> Endpoint:
    """From the table `[llm]` and the environment. Raises NoModel, or another UsageError."""
    base_url = os.environ.get(_ADDRESS_VARIABLE) or settings.get("base-url") or os.environ.get("OPENAI_BASE_URL", "")
    model = os.environ.get("SLICEDRIFT_LLM_MODEL") or settings.get("model", "")
    if to_do := _steps_to_set_up(base_url, model):
        raise NoModel(f"{needed_for} needs a language model: {', and '.join(to_do)}. A key goes in {MODEL_KEY}")
    if not is_web_address(base_url):
        raise UsageError("the model's base URL must start with http:// or https://, and hold no user or password")
    return Endpoint(
        base_url=base_url,
        model=model,
        max_tokens=int(settings.get("max-tokens") or 4096),
        time_limit=settings.get("time-limit") or 180,
        prices=_prices(settings),
        run_budget=settings.get("run-budget"),
        month_budget=settings.get("month-budget"),
    )


def key_for(endpoint: Endpoint) -> str:
    """A settings file comes with a branch, so no key goes to an address that only it names."""
    address = endpoint.base_url.rstrip("/")
    is_in_openais_variable = address == _address_in("OPENAI_BASE_URL")
    is_named = is_in_openais_variable or address == _address_in(_ADDRESS_VARIABLE)
    is_openais = is_in_openais_variable or f"{address}/".startswith(_OPENAIS_OWN)
    if not is_named:
        _refuse_if_set(MODEL_KEY, endpoint)
        if not is_openais:
            _refuse_if_set(OPENAI_HEADERS, endpoint)

    key = os.environ.get(MODEL_KEY, "")
    if not key and is_openais:
        key = os.environ.get(OPENAI_KEY, "")
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise UsageError("the model's key has characters that no key has")
    return key


def _steps_to_set_up(base_url: str, model: str) -> list[str]:
    steps = []
    if not all(map(find_spec, _MODULES_OF_THE_EXTRA)):
        steps.append(_INSTALL)
    if not base_url or not model:
        steps.append(_SET_UP)
    return steps


def _prices(settings: Mapping[str, Any]) -> tuple[float, float] | None:
    if "input-price" in settings and "output-price" in settings:
        return settings["input-price"], settings["output-price"]
    if "run-budget" in settings or "month-budget" in settings:
        raise UsageError(f"{SETTINGS_FILE}: a budget under [llm] needs input-price and output-price")
    return None


def _address_in(variable: str) -> str:
    return os.environ.get(variable, "").rstrip("/")


def _refuse_if_set(variable: str, endpoint: Endpoint) -> None:
    if os.environ.get(variable, "").strip():
        raise UsageError(
            f"{variable} is set, and only {SETTINGS_FILE} names the address {endpoint.host}, so nothing is sent. "
            f"If you trust that address, set {_ADDRESS_VARIABLE} to it."
        )
