"""The service's token, and its limits."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from slicedrift.core.environment import SERVE_TOKEN
from slicedrift.core.errors import UsageError
from slicedrift.core.files import MEGABYTE
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.llm.endpoint import is_web_address

_SHORTEST_TOKEN = 16


class ServeSettings(NamedTuple):
    """Who may call the service, and what they may ask of it."""

    token: str
    page_origins: tuple[str, ...]
    max_request_bytes: int
    max_running: int


def read_serve_settings(table: Mapping[str, Any]) -> ServeSettings:
    """From the table `[serve]` and the environment. Raises UsageError."""
    origins = table.get("page-origins", ())
    if not all(map(is_web_address, origins)):
        raise UsageError(
            f"{SETTINGS_FILE}: each of page-origins must start with http:// or https://, and hold no user or password"
        )
    return ServeSettings(_token(), origins, table.get("max-request-bytes", MEGABYTE), table.get("max-running", 4))


def _token() -> str:
    token = os.environ.get(SERVE_TOKEN, "").strip()
    if len(token) < _SHORTEST_TOKEN or not (token.isascii() and token.isprintable()):
        raise UsageError(
            f"set {SERVE_TOKEN} to the token that callers must send: at least {_SHORTEST_TOKEN} ASCII characters, "
            "as from `openssl rand -hex 24`"
        )
    return token
