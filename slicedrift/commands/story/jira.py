"""A story from Jira Cloud or Data Center."""

import base64
import json
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from slicedrift.commands.story.jira_markup import as_markdown
from slicedrift.commands.story.stories import Story
from slicedrift.core.environment import JIRA_TOKEN
from slicedrift.core.errors import UsageError
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.llm.endpoint import is_web_address

ISSUE_KEY = re.compile(r"[A-Z][A-Z0-9_]{1,30}-\d{1,9}", re.ASCII)


class _NoIssue(Exception):
    """Why one version of Jira's API gave no issue."""


def jira_address(key: str, settings: Mapping[str, Any]) -> str:
    """A settings file comes with a branch, so the token goes to no address that only it names."""
    base = (os.environ.get("JIRA_URL") or settings.get("jira-url") or "").rstrip("/")
    if not is_web_address(base):
        raise UsageError(f"{key} is no file. For a Jira issue, set JIRA_URL and {JIRA_TOKEN}")
    if os.environ.get(JIRA_TOKEN, "").strip() and not os.environ.get("JIRA_URL"):
        raise UsageError(
            f"{JIRA_TOKEN} is set, and only {SETTINGS_FILE} names the address {urlsplit(base).netloc}, so nothing is "
            "sent. If you trust that address, set JIRA_URL to it."
        )
    return base


def from_jira(key: str, base: str) -> Story:
    email = os.environ.get("JIRA_EMAIL", "").strip()
    headers = {"Accept": "application/json", **_login_header(email)}
    api_versions = (3, 2) if email else (2, 3)  # only Cloud needs the email, and Data Center has no version 3
    failures = []
    for version in api_versions:
        try:
            return _read_issue(key, base, version, headers)
        except _NoIssue as failure:
            failures.append(failure)
    raise UsageError(
        f"{key} cannot be read from {base}: {failures[0]}. Check the key and {JIRA_TOKEN}, and for Cloud JIRA_EMAIL"
    )


def _login_header(email: str) -> dict[str, str]:
    token = os.environ.get(JIRA_TOKEN, "").strip()
    if not (token.isascii() and token.isprintable()):
        raise UsageError(f"{JIRA_TOKEN} has characters that no token has")
    if not token:
        return {}
    if not email:
        return {"Authorization": f"Bearer {token}"}
    login = base64.b64encode(f"{email}:{token}".encode()).decode()
    return {"Authorization": f"Basic {login}"}


def _read_issue(key: str, base: str, version: int, headers: Mapping[str, str]) -> Story:
    from slicedrift.commands.story.web import LeadsOutside, fetch  # slow to import, and most stories are files

    try:
        response = fetch(f"{base}/rest/api/{version}/issue/{key}?fields=summary,description", base, headers)
        fields = json.loads(response.content)["fields"] if response.status == 200 else None
        if fields is None:
            raise _NoIssue(f"it answers {response.status}")
        title = str(fields.get("summary") or key).strip()
        return Story(title, as_markdown(fields.get("description")).strip(), key)
    except (LeadsOutside, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise _NoIssue("its answer is no issue, but perhaps a login page") from None
