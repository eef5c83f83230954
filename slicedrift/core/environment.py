"""The keys and tokens in the environment, and the environment of every program that slicedrift starts."""

import os

MODEL_KEY = "SLICEDRIFT_LLM_API_KEY"
OPENAI_KEY = "OPENAI_API_KEY"
OPENAI_HEADERS = "OPENAI_CUSTOM_HEADERS"
JIRA_TOKEN = "JIRA_API_TOKEN"

# OpenAI's library reads these by itself. The headers may hold a gateway's key.
_READ_BY_OPENAI = ("OPENAI_ADMIN_KEY", "OPENAI_WEBHOOK_SECRET", OPENAI_HEADERS)
SECRET_VARIABLES = frozenset({MODEL_KEY, OPENAI_KEY, JIRA_TOKEN, *_READ_BY_OPENAI})


def program_environment() -> dict[str, str]:
    """Ours, without the keys and tokens. A project's tests, and programs that git starts, come with a branch."""
    return {name: value for name, value in os.environ.items() if name not in SECRET_VARIABLES}
