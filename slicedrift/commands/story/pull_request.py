"""The issue key and the pages that a pull request's description names. Anybody may have written it."""

import re
from typing import NamedTuple

from slicedrift.commands.story.jira import ISSUE_KEY
from slicedrift.core.errors import UsageError

_MOST_PAGES = 10
_PATH = re.compile(r"/(?!/)[\w./%~?=&#+-]{0,200}")


class Request(NamedTuple):
    key: str
    pages: list[str]


def read_request(description: str) -> Request | None:
    """None where it has no `Story:` line. What a template holds in comments does not count."""
    text = re.sub(r"<!--.*?(-->|\Z)|[*`]", "", description.replace("\r\n", "\n"), flags=re.DOTALL)
    story = re.search(r"(?im)^[ \t-]*(?:story|jira|issue):(.*)", text)
    if story is None or not story[1].strip():
        return None
    key = re.search(rf"\b{ISSUE_KEY.pattern}\b", story[1])
    if key is None:
        raise UsageError("the description's `Story:` line has no issue key, such as SHOP-12")
    listed = re.findall(r"(?im)^[ \t-]*pages?:(.*(?:\n[ \t]*-? */.*)*)", text)
    pages = list(dict.fromkeys(word for line in listed for word in re.split(r"[\s,]+", line) if word not in ("", "-")))
    if not 0 < len(pages) <= _MOST_PAGES or not all(map(_PATH.fullmatch, pages)):
        raise UsageError(
            f"the description needs a `Pages:` line with 1 to {_MOST_PAGES} paths, such as /cart, and no URLs"
        )
    return Request(key[0], pages)
