"""A story, and the Gherkin that it already has."""

import re
from contextlib import suppress
from pathlib import Path
from textwrap import dedent, indent
from typing import NamedTuple

from slicedrift.authoring.story.features import parse_feature
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MEGABYTE, DiskFiles
from slicedrift.core.text import to_utf8
from slicedrift.reports.wording import printable

_FENCED = re.compile(r"^[ \t]*(```+|~~~+).*\n((?:.*\n)*?)[ \t]*\1[ \t]*$", re.MULTILINE)
_HEADING = re.compile(r"(Background|Scenario( Outline| Template)?|Example|Rule):")
_STEP = re.compile(r"(Given|When|Then|And|But) \S")
_DECORATION = re.compile(
    r"^\s*(#+ |[-*] |\d+\. |> )*|(?<!\w)(\*{1,2}|_{1,2})(?=(Scenario|Given|When|Then|And|But|Background|Examples))"
    r"|(?<=[\w:])(\*{1,2})(?=[\s:]|$)"
)


class Story(NamedTuple):
    title: str
    description: str
    key: str = ""
    """Of its Jira issue."""

    @property
    def text(self) -> str:
        return f"{self.title}\n\n{self.description}".strip()


def read_text(file: Path) -> str:
    try:
        return to_utf8(DiskFiles(file.parent).read(file.name, MEGABYTE)).decode().replace("\r\n", "\n")
    except BrokenFile as error:
        raise UsageError(f"{file}: {error.cause}") from None


def from_markdown(file: Path) -> Story:
    text = re.sub(r"\A---\n.*?\n---\n", "", read_text(file), flags=re.DOTALL).strip()
    if not text:
        raise UsageError(f"{file}: it is empty")
    heading = re.match(r"#+ +(.*)|(.*)\n=+$", text, re.MULTILINE)
    return (
        Story((heading[1] or heading[2] or file.stem).strip(), text[heading.end() :].strip())
        if heading
        else Story(file.stem, text)
    )


def own_gherkin(story: Story) -> str | None:
    """As a whole feature. Raises BrokenFile where there is some, and it does not parse."""
    text = story.description + "\n"
    blocks = [dedent(match[2]).strip("\n") for match in _FENCED.finditer(text)]
    for whole in (one for one in (*blocks, text) if re.match(r"\s*(# *language:|(@\S+\s+)*Feature:)", one)):
        if len(blocks) < 2:
            with suppress(BrokenFile):
                if parse_feature(whole).scenarios:
                    return whole.strip() + "\n"
    parts = [
        re.sub(r"\A(?s:.*?)^\s*Feature:.*\n", "", one, flags=re.MULTILINE)
        for one in blocks
        if re.search(rf"(?m)^\s*{_HEADING.pattern}", one)
    ]
    loose = "\n".join(
        [_FENCED.sub("", text), *(one for one in blocks if not re.search(rf"(?m)^\s*{_HEADING.pattern}", one))]
    )
    parts += _loose_scenarios(loose, story.title)
    if not parts:
        return None
    feature = (
        "\n\n".join([f"Feature: {printable(story.title)}", *(indent(dedent(part).strip("\n"), "  ") for part in parts)])
        + "\n"
    )
    return feature if any(one.steps for one in parse_feature(feature).scenarios) else None


def _loose_scenarios(text: str, title: str) -> list[str]:
    """Those in running text, with bullets or bold keywords. Prose may start with `When` too, so each needs a `Then`."""
    scenarios: list[list[str]] = []
    current: list[str] | None = None
    for line in (_DECORATION.sub("", line).strip() for line in text.split("\n")):
        is_restart = line.startswith("Given ") and current and any(one.startswith("  Then ") for one in current)
        if _HEADING.match(line):
            scenarios.append(current := [line])
        elif _STEP.match(line) and (current is None or is_restart):
            scenarios.append(current := ["", f"  {line}"])
        elif current is not None and (_STEP.match(line) or line.startswith(("|", "Examples:"))):
            current.append(f"{'    ' if line[0] == '|' else '  '}{line}")
        elif line and current is not None and len(current) > 1:
            current = None
    whole = [
        one for one in scenarios if one[0].startswith("Background") or any(line.startswith("  Then ") for line in one)
    ]
    return [
        "\n".join([one[0] or f"Scenario: {printable(title)} ({number})", *one[1:]])
        for number, one in enumerate(whole, 1)
    ]
