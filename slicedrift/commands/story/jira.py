"""A story from Jira Cloud or Data Center."""

import base64
import json
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from slicedrift.commands.story.jira_markup import as_markdown
from slicedrift.commands.story.stories import Story
from slicedrift.core.environment import JIRA_TOKEN
from slicedrift.core.errors import UsageError
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.llm.endpoint import is_web_address

ISSUE_KEY = re.compile(r"[A-Z][A-Z0-9_]{1,30}-\d{1,9}", re.ASCII)
_GATEWAY = "https://api.atlassian.com/ex/jira"
"""Cloud takes a token with scopes only here. At the site's own address it counts as no login, or a wrong one."""
_REFUSALS = (401, 403, 404)
_NOT_AS_EXPECTED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What reading JSON of another shape raises."""


class IssueNotRead(UsageError):
    """Jira gave no issue. `status` is that of its answer."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


def jira_address(settings: Mapping[str, Any]) -> str | None:
    """A settings file comes with a branch, so the token goes to no address that only it names."""
    base = (os.environ.get("JIRA_URL") or settings.get("jira-url") or "").rstrip("/")
    if not is_web_address(base):
        return None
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
        except IssueNotRead as failure:
            failures.append(failure)
    first = failures[0]
    advice = f"Check the key and {JIRA_TOKEN}, and for Cloud JIRA_EMAIL"
    if first.status in _REFUSALS:
        advice += _advice_on_scopes(base)
    raise IssueNotRead(f"{key} cannot be read from {base}: {first}. {advice}", first.status)


def _advice_on_scopes(base: str) -> str:
    """A Cloud site tells anybody its id. The token is not tried at the gateway, which no variable has named yet."""
    from slicedrift.commands.story.web import fetch

    if "/ex/jira/" in base:
        return ". The token needs the scope read:jira-work"
    try:
        answer = fetch(f"{base}/_edge/tenant_info", [base], {"Accept": "application/json"})
        cloud_id = UUID(json.loads(answer.content)["cloudId"])
    except (UsageError, *_NOT_AS_EXPECTED):
        return ""
    return f". If the token has scopes, set JIRA_URL to {_GATEWAY}/{cloud_id}"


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
        response = fetch(f"{base}/rest/api/{version}/issue/{key}?fields=summary,description", [base], headers)
        fields = json.loads(response.content)["fields"] if response.status == 200 else None
        if fields is None:
            raise IssueNotRead(f"it answers {response.status}", response.status)
        title = str(fields.get("summary") or key).strip()
        return Story(title, as_markdown(fields.get("description")).strip(), key)
    except (LeadsOutside, *_NOT_AS_EXPECTED):
        raise IssueNotRead("its answer is no issue, but perhaps a login page") from None
