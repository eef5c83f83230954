"""A story, and the Gherkin that it already has."""

import re
from contextlib import suppress
from pathlib import Path
from textwrap import dedent, indent
from typing import NamedTuple

from slicedrift.codegen.outputs import Source
from slicedrift.commands.story.features import parse_feature
from slicedrift.commands.story.prose import scenarios_in
from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MEGABYTE
from slicedrift.core.jsonio import digest
from slicedrift.project.disk_files import DiskFiles
from slicedrift.reports.wording import printable

_FENCED = re.compile(r"^[ \t]*(```+|~~~+).*\n((?:.*\n)*?)[ \t]*\1[ \t]*$", re.MULTILINE)
_HEADING = re.compile(r"(Background|Scenario( Outline| Template)?|Example|Rule):")
_STEP = r"(?m)^\s*(Given|When|Then|And|But|\*) \S"
_WHOLE = re.compile(r"\s*(# *language:|((#.*|@\S+)\s+)*Feature:)")
_FEATURE = re.compile(r"^([ \t]*)Feature:", re.MULTILINE)


class Story(NamedTuple):
    title: str
    description: str
    key: str = ""
    """Of its Jira issue."""
    file: Path | None = None

    def source(self, root: Path) -> Source:
        if self.key:
            return Source(self.key)
        name = Source.of_file(self.file, root).name if self.file else f"the command line ({digest(self.description)})"
        return Source(name, names_its_output=False)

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
    if _WHOLE.match(text):
        with suppress(BrokenFile):
            return Story(parse_feature(text).name or file.stem, text)
    unfenced = _FENCED.sub(lambda block: re.sub(r".", " ", block[0]), f"{text}\n")
    heading = re.search(r"^#+ +(.*)|^(.+)\n=+$", unfenced, re.MULTILINE)
    title = (heading[1] or heading[2] or "").strip() if heading else ""
    if not heading or not title or re.match(r"[*_]*(Scenario|Background)\b( \w+)?[*_]*:", title):
        return Story(file.stem, text)
    return Story(title.removeprefix("Feature: "), (text[: heading.start()] + text[heading.end() :]).strip())


def own_gherkin(story: Story) -> str | None:
    """As a whole feature. Raises BrokenFile where there is some, and it does not parse."""
    text, title = story.description + "\n", printable(story.title)
    if _WHOLE.match(text):
        with suppress(BrokenFile):
            if any(one.steps for one in parse_feature(text).scenarios):
                return text.strip() + "\n"
    blocks: list[str] = []

    def outside_of_gherkin(fence: re.Match[str]) -> str:
        block = dedent(fence[2]).strip("\n")
        if _WHOLE.match(block) or (re.search(rf"(?m)^\s*{_HEADING.pattern}", block) and re.search(_STEP, block)):
            blocks.append(block)
            return ""
        # Steps may be fenced below their heading. Any other block right below a step is its doc string.
        return block if re.match(_STEP, block) or scenarios_in(block, title) else f'"""\n{block}\n"""'

    loose = scenarios_in(_FENCED.sub(outside_of_gherkin, text), title)
    wholes = [one for one in blocks if _WHOLE.match(one)]
    parts = [one for one in blocks if one not in wholes] + loose
    # A Background has to come before the scenarios, wherever it was written.
    parts.sort(key=lambda part: not part.startswith("Background:") or any("Rule:" in one for one in parts))
    if len(wholes) == 1:
        head = wholes[0]
    else:  # as rules, several features keep their own tags and Backgrounds
        head, parts = f"Feature: {title}", parts + [_FEATURE.sub(r"\1Rule:", one, count=1) for one in wholes]
    feature = "\n\n".join([head, *(indent(part, "  ") for part in parts)]) + "\n"
    return feature if any(one.steps for one in parse_feature(feature).scenarios) else None
