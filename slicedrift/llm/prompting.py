"""Prompts from their templates, and the file inside a reply."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_OPENING_FENCE = re.compile(r"([ \t]*)(`{3,}|~{3,})[ \t]*[^`\s]*[^`]*")


def fenced(text: str) -> str:
    """As a code block, with a fence that nothing in the text can close.

    A run of backticks at the very start counts as one longer. That must stay, as prompts are the cache's keys.
    """
    longest_run = max(map(len, re.findall("`+", f"`{text}")))
    fence = "`" * max(3, longest_run + 1)
    return "\n".join([fence, text.strip("\n"), fence])


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("prompts"))
    templates = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    templates.filters["fenced"] = fenced
    return templates


def prompt(template: str, /, **values: object) -> str:
    return _templates().get_template(f"{template}.md.j2").render(**values).strip()


def file_in(reply: str) -> str:
    """The longest fenced block, or all of the reply where it has none."""
    lines = _THOUGHTS.sub("", reply).replace("\r\n", "\n").split("\n")
    blocks = list(_fenced_blocks(lines)) or ["\n".join(lines)]
    return max(blocks, key=len).strip("\n").rstrip() + "\n"


def _fenced_blocks(lines: list[str]) -> Iterator[str]:
    """Each without the margin of its fence. The last one may be left open."""
    remaining = iter(lines)
    for line in remaining:
        if opening := _OPENING_FENCE.fullmatch(line):
            margin, fence = opening.groups()
            yield "\n".join(_lines_up_to(fence, margin, remaining))


def _lines_up_to(fence: str, margin: str, remaining: Iterator[str]) -> Iterator[str]:
    for indented in remaining:
        line = indented.removeprefix(margin)
        if line.startswith(fence) and not line.strip(f"{fence[0]} \t"):
            return
        yield line
