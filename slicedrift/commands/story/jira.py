"""A story from Jira Cloud or Data Center. Its description becomes Markdown."""

import base64
import json
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from slicedrift.commands.story.stories import Story
from slicedrift.commands.story.web import LeadsOutside, fetch
from slicedrift.core.environment import JIRA_TOKEN
from slicedrift.core.errors import UsageError
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.llm.endpoint import is_web_address

ISSUE_KEY = re.compile(r"[A-Z][A-Z0-9_]{1,30}-\d{1,9}", re.ASCII)
_WIKI_BLOCK = re.compile(r"\{(code|noformat)(?::[^}]*)?\}\n?(.*?)\{\1\}", re.DOTALL)
_WIKI = {
    r"^h([1-6])\. ": lambda match: "#" * int(match[1]) + " ",
    r"^[*#-]+ (?!$)": "- ",
    r"\{(color|panel|quote)(:[^}]*)?\}": "",
    r"\{\{(.+?)\}\}": r"`\1`",
    r"\[([^\]|]+)\|[^\]]+\]": r"\1",
    r"\|\|": "|",
    r" ?\\\\ ?": "\n",
}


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
    email, token = os.environ.get("JIRA_EMAIL", "").strip(), os.environ.get(JIRA_TOKEN, "").strip()
    if not (token.isascii() and token.isprintable()):
        raise UsageError("JIRA_API_TOKEN has characters that no token has")
    login = f"Basic {base64.b64encode(f'{email}:{token}'.encode()).decode()}" if email else f"Bearer {token}"
    headers = {"Accept": "application/json"} | ({"Authorization": login} if token else {})
    failures = []
    for version in (3, 2) if email else (2, 3):  # Data Center has no version 3
        try:
            response = fetch(f"{base}/rest/api/{version}/issue/{key}?fields=summary,description", base, headers)
            fields = json.loads(response.content)["fields"] if response.status == 200 else None
            if fields is not None:
                return Story(
                    str(fields.get("summary") or key).strip(), _as_markdown(fields.get("description")).strip(), key
                )
            failures.append(f"it answers {response.status}")
        except (LeadsOutside, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            failures.append("its answer is no issue, but perhaps a login page")
    raise UsageError(
        f"{key} cannot be read from {base}: {failures[0]}. Check the key and JIRA_API_TOKEN, and for Cloud JIRA_EMAIL"
    )


def _as_markdown(description: Any) -> str:
    if not isinstance(description, str):
        return _from_adf(description) if description else ""
    pieces = _WIKI_BLOCK.split(description.replace("\r\n", "\n"))
    for at in range(0, len(pieces), 3):
        for pattern, replacement in reversed(_WIKI.items()):
            pieces[at] = re.sub(pattern, replacement, pieces[at], flags=re.MULTILINE)  # type: ignore[call-overload]
    return "".join(
        f"\n```\n{piece.rstrip()}\n```\n" if at % 3 == 2 else piece for at, piece in enumerate(pieces) if at % 3 != 1
    )


def _from_adf(node: Any) -> str:
    attributes, inner = node.get("attrs") or {}, [_from_adf(child) for child in node.get("content") or ()]
    text = "".join(inner)
    match node.get("type"):
        case "hardBreak":
            return "\n"
        case "paragraph":
            return f"{text}\n"
        case "heading":
            return f"\n## {text}\n"
        case "codeBlock":
            return f"```\n{text}\n```\n"
        case "listItem" | "taskItem" | "decisionItem":
            return f"- {text.strip()}\n"
        case "tableRow":
            return f"| {' | '.join(' '.join(cell.split()) for cell in inner)} |\n"
    return text or str(node.get("text") or attributes.get("text") or attributes.get("url") or "")
