"""A Jira issue's description as Markdown, from wiki markup or from the Atlassian Document Format."""

import re
from typing import Any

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
    "codeBlock": "```\n{}\n```\n",
}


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
    children = [_from_document(child) for child in node.get("content") or ()]
    text = "".join(children)
    if kind in _DOCUMENT_NODES:
        return _DOCUMENT_NODES[kind].format(text)
    if kind in ("listItem", "taskItem", "decisionItem"):
        return f"- {text.strip()}\n"
    if kind == "tableRow":
        cells = [" ".join(cell.split()) for cell in children]
        return f"| {' | '.join(cells)} |\n"
    return text or _own_text(node)


def _own_text(node: Any) -> str:
    """That of plain text, of a mention or an emoji, or of a link's card."""
    attributes = node.get("attrs") or {}
    return str(node.get("text") or attributes.get("text") or attributes.get("url") or "")
