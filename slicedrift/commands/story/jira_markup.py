"""A Jira issue's description as Markdown, from wiki markup or from the Atlassian Document Format."""

import re
from datetime import date, timedelta
from typing import Any

from slicedrift.llm.prompting import fenced

_WIKI_CODE = re.compile(r"\{(code|noformat)(?::[^}]*)?\}\n?(.*?)\{\1\}", re.DOTALL)
_WIKI_HEADING = re.compile(r"^h([1-6])\. ", re.MULTILINE)
_WIKI_REPLACEMENTS = {
    r" ?\\\\ ?": "\n",  # a line break
    r"\|\|": "|",  # a table's header
    r"\[([^\]|]+)\|[^\]]+\]": r"\1",  # a link
    r"\{\{(.+?)\}\}": r"`\1`",
    r"\{(color|panel|quote)(:[^}]*)?\}": "",
    r"^[*#-]+ (?!$)": "- ",  # an item of a list
}
_DOCUMENT_NODES = {
    "hardBreak": "\n",
    "paragraph": "{}\n",
    "heading": "\n## {}\n",
    "rule": "\n",
    "blockCard": "{}\n",
    "embedCard": "{}\n",
    "extension": "{}\n",
    "media": "{}\n",
    "caption": "{}\n",
    "placeholder": "",  # a template's hint to the author
}
_ITEMS = ("listItem", "taskItem", "blockTaskItem", "decisionItem")
_TEXT_ATTRIBUTES = ("text", "shortName", "alt", "url")
_MILLISECONDS_A_DAY = 86_400_000


def as_markdown(description: Any) -> str:
    if not description:
        return ""
    if isinstance(description, str):
        return _from_wiki(description.replace("\r\n", "\n"))
    return _from_document(description)


def _from_wiki(text: str) -> str:
    markdown = ""
    position = 0
    for block in _WIKI_CODE.finditer(text):
        markdown += _from_wiki_prose(text[position : block.start()])
        markdown += f"\n```\n{block[2].rstrip()}\n```\n"
        position = block.end()
    return markdown + _from_wiki_prose(text[position:])


def _from_wiki_prose(text: str) -> str:
    for pattern, replacement in _WIKI_REPLACEMENTS.items():
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    # Headings come last: in wiki markup, `#` starts an item of a list.
    return _WIKI_HEADING.sub(lambda heading: "#" * int(heading[1]) + " ", text)


def _from_document(node: Any) -> str:
    kind = str(node.get("type"))
    attributes = node.get("attrs") or {}
    children = [_from_document(child) for child in node.get("content") or ()]
    text = "".join(children) or _own_text(node, attributes)
    if kind in _DOCUMENT_NODES:
        return _DOCUMENT_NODES[kind].format(text)
    if kind in _ITEMS:
        return f"- {text.strip()}\n"
    if kind == "codeBlock":
        return f"{fenced(text)}\n"
    if kind == "tableRow":
        cells = [" ".join(cell.split()).replace("|", r"\|") for cell in children]
        return f"| {' | '.join(cells)} |\n"
    if kind in ("expand", "nestedExpand") and attributes.get("title"):
        return f"\n## {attributes['title']}\n{text}"
    if kind == "date":
        return _day(str(attributes.get("timestamp", "")))
    return text


def _own_text(node: Any, attributes: Any) -> str:
    """That of plain text, of a mention, a status, an emoji or a picture, or of a link's card."""
    if "text" in node:
        is_withdrawn = any(mark.get("type") == "strike" for mark in node.get("marks") or ())
        return f"~~{node['text']}~~" if is_withdrawn else str(node["text"])
    card = attributes.get("data") or {}
    texts = [*map(attributes.get, _TEXT_ATTRIBUTES), card.get("url"), card.get("name")]
    return str(next(filter(None, texts), ""))


def _day(timestamp: str) -> str:
    """Jira's editor writes the milliseconds of a midnight in UTC. The example in Atlassian's manual has seconds."""
    try:
        milliseconds = int(timestamp)
        if len(timestamp) <= 10 and milliseconds % _MILLISECONDS_A_DAY:
            milliseconds *= 1000
        return str(date(1970, 1, 1) + timedelta(milliseconds=milliseconds))
    except (ValueError, OverflowError):
        return timestamp
