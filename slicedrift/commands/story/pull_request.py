"""The issue key and the pages that a pull request's description names. Anybody may have written it."""

import re
import sys
from pathlib import Path
from typing import NamedTuple

from slicedrift.commands.story.jira import ISSUE_KEY
from slicedrift.commands.story.stories import read_text
from slicedrift.core.encoding import read_as_text
from slicedrift.core.errors import BrokenFile, UsageError

_MOST_PAGES = 10
_COMMENT_OR_EMPHASIS = re.compile(r"<!--.*?(-->|\Z)|[*`]", re.DOTALL)
_STORY_LINE = re.compile(r"(?im)^[ \t-]*(?:story|jira|issue):(.*)")
_PAGES_LINES = re.compile(r"(?im)^[ \t-]*pages?:(.*(?:\n[ \t]*-? */.*)*)")
_PATH = re.compile(r"/(?!/)[\w./%~?=&#+-]{0,200}")


class StoryRequest(NamedTuple):
    """The Jira issue that a pull request wants tests for, and the paths of their pages."""

    key: str
    pages: list[str]


def read_request(description: Path) -> StoryRequest | None:
    """None where it has no `Story:` line. What a template holds in comments does not count."""
    text = _COMMENT_OR_EMPHASIS.sub("", _read_description(description))
    story = _STORY_LINE.search(text)
    if story is None or not story[1].strip():
        return None
    key = re.search(rf"\b{ISSUE_KEY.pattern}\b", story[1])
    if key is None:
        raise UsageError("the description's `Story:` line has no issue key, such as SHOP-12")
    return StoryRequest(key[0], _pages_in(text))


def _read_description(file: Path) -> str:
    if str(file) != "-":
        return read_text(file)
    try:
        return read_as_text(sys.stdin.buffer.read())
    except BrokenFile as error:
        raise UsageError(f"standard input: {error.cause}") from None


def _pages_in(text: str) -> list[str]:
    words = re.split(r"[\s,]+", " ".join(_PAGES_LINES.findall(text)))
    pages = [word for word in dict.fromkeys(words) if word not in ("", "-")]
    if not 0 < len(pages) <= _MOST_PAGES or not all(map(_PATH.fullmatch, pages)):
        raise UsageError(
            f"the description needs a `Pages:` line with 1 to {_MOST_PAGES} paths, such as /cart, and no URLs"
        )
    return pages
