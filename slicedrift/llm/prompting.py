"""Prompts from their templates, and the file inside a reply."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_OPENING = re.compile(r"([ \t]*)(`{3,}|~{3,})[ \t]*[^`\s]*[^`]*")


def fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`+", f"`{text}")))
    return f"{fence}\n{text.strip(chr(10))}\n{fence}"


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
    blocks: list[list[str]] = []
    margin = fence = ""
    for line in lines:
        line = line.removeprefix(margin) if fence else line
        if not fence and (opening := _OPENING.fullmatch(line)):
            margin, fence = opening.groups()
            blocks.append([])
        elif fence and line.rstrip().startswith(fence) and not line.strip(f"{fence[0]} \t"):
            fence = ""
        elif fence:
            blocks[-1].append(line)
    return max(map("\n".join, blocks or [lines]), key=len).strip("\n").rstrip() + "\n"
