"""The keys and tokens in the environment, and the environment of every program that slicedrift starts."""

import os

MODEL_KEY = "SLICEDRIFT_LLM_API_KEY"
OPENAI_KEY = "OPENAI_API_KEY"
OPENAI_HEADERS = "OPENAI_CUSTOM_HEADERS"
JIRA_TOKEN = "JIRA_API_TOKEN"
SERVE_TOKEN = "SLICEDRIFT_SERVE_TOKEN"

# OpenAI's library reads these by itself. The headers may hold a gateway's key.
_READ_BY_OPENAI = ("OPENAI_ADMIN_KEY", "OPENAI_WEBHOOK_SECRET", OPENAI_HEADERS)
SECRET_VARIABLES = frozenset({MODEL_KEY, OPENAI_KEY, JIRA_TOKEN, SERVE_TOKEN, *_READ_BY_OPENAI})
_SHORTEST_KEY = 4
"""Local servers take any letter for a key, and every text has that letter."""


def program_environment() -> dict[str, str]:
    """Ours, without the keys and tokens. A project's tests, and programs that git starts, come with a branch."""
    return {name: value for name, value in os.environ.items() if name not in SECRET_VARIABLES}


def without_keys(text: str) -> str:
    """For a message that quotes others: a server may repeat the key that it was sent."""
    keys = [os.environ.get(name, "") for name in SECRET_VARIABLES]
    for header in os.environ.get(OPENAI_HEADERS, "").splitlines():
        keys.append(header.partition(":")[2].strip().removeprefix("Bearer "))
    for key in sorted(map(str.strip, keys), key=len, reverse=True):
        if len(key) >= _SHORTEST_KEY:
            text = text.replace(key, "[key]")
    return text
