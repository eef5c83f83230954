"""A story, and the Gherkin that it already has."""

import re
from pathlib import Path
from textwrap import dedent, indent
from typing import NamedTuple

from slicedrift.codegen.outputs import WrittenFrom
from slicedrift.commands.story.features import Feature, parse_feature
from slicedrift.commands.story.prose import scenarios_in
from slicedrift.core.encoding import read_as_text
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MEGABYTE
from slicedrift.core.jsonio import digest
from slicedrift.project.disk_files import DiskFiles
from slicedrift.reports.wording import printable

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_CODE_BLOCK = re.compile(r"^[ \t]*(```+|~~~+).*\n((?:.*\n)*?)[ \t]*\1[ \t]*$", re.MULTILINE)
_MARKDOWN_HEADING = re.compile(r"^#+ +(.*)|^(.+)\n=+$", re.MULTILINE)
_SCENARIO_TITLE = re.compile(r"[*_]*(Scenario|Background)\b( \w+)?[*_]*:")
_GHERKIN_HEADING = re.compile(r"^\s*(Background|Scenario( Outline| Template)?|Example|Rule):", re.MULTILINE)
_GHERKIN_STEP = re.compile(r"^\s*(Given|When|Then|And|But|\*) \S", re.MULTILINE)
_START_OF_A_FEATURE = re.compile(r"\s*(# *language:|((#.*\n|@\S+\s)\s*)*Feature:)")
_FEATURE_KEYWORD = re.compile(r"^([ \t]*)Feature:", re.MULTILINE)


class Story(NamedTuple):
    """A user story, from the command line, a Markdown file or Jira."""

    title: str
    description: str
    key: str = ""
    """Of its Jira issue."""
    file: Path | None = None

    def source(self, root: Path) -> WrittenFrom:
        if self.key:
            return WrittenFrom(self.key)
        if self.file:
            return WrittenFrom(WrittenFrom.of_file(self.file, root).name, names_its_output=False)
        return WrittenFrom(f"the command line ({digest(self.description)})", names_its_output=False)

    @property
    def text(self) -> str:
        return f"{self.title}\n\n{self.description}".strip()


def read_text(file: Path) -> str:
    """Of a file that the command line names."""
    try:
        return read_as_text(DiskFiles(file.parent).read(file.name, MEGABYTE))
    except BrokenFile as error:
        raise UsageError(f"{file}: {error.cause}") from None


def from_markdown(file: Path) -> Story:
    """Its title is that of its feature, else its first heading, else the file's name."""
    text = _FRONT_MATTER.sub("", read_text(file)).strip()
    if not text:
        raise UsageError(f"{file}: it is empty")
    if feature := _as_feature(text):
        return Story(feature.name or file.stem, text, file=file)

    without_code = _CODE_BLOCK.sub(lambda block: re.sub(r".", " ", block[0]), f"{text}\n")
    if heading := _MARKDOWN_HEADING.search(without_code):
        title = (heading[1] or heading[2] or "").strip()
        if title and not _SCENARIO_TITLE.match(title):
            description = text[: heading.start()] + text[heading.end() :]
            return Story(title.removeprefix("Feature: "), description.strip(), file=file)
    return Story(file.stem, text, file=file)


def own_gherkin(story: Story) -> str | None:
    """The Gherkin in a story, as one feature. Raises UsageError where there is some, and it does not parse."""
    text = story.description + "\n"
    feature = _as_feature(text)
    if feature and feature.has_steps:
        return text.strip() + "\n"

    gherkin = _gathered(text, printable(story.title))
    try:
        if parse_feature(gherkin).has_steps:
            return gherkin
    except BrokenFile as error:
        raise UsageError(f"the Gherkin in '{story.title}' cannot be kept, so mend it there: {error.cause}") from None
    return None


def _as_feature(text: str) -> Feature | None:
    """None unless all of the text is one."""
    if not _START_OF_A_FEATURE.match(text):
        return None
    try:
        return parse_feature(text)
    except BrokenFile:
        return None


def _gathered(text: str, title: str) -> str:
    """One feature, from the Gherkin in the text's code blocks and in its prose."""
    blocks = list(filter(_is_gherkin, map(_content_of, _CODE_BLOCK.finditer(text))))
    features = [block for block in blocks if _START_OF_A_FEATURE.match(block)]
    prose = _CODE_BLOCK.sub(lambda block: _as_prose(_content_of(block), title), text)
    parts = [block for block in blocks if block not in features] + scenarios_in(prose, title)
    # A Background has to come before the scenarios, wherever it was written.
    parts.sort(key=lambda part: not part.startswith("Background:"))
    if len(features) == 1:
        head = features[0]
    else:  # as rules, several features keep their own tags and Backgrounds
        head = f"Feature: {title}"
        parts += [_FEATURE_KEYWORD.sub(r"\1Rule:", feature, count=1) for feature in features]
    return "\n\n".join([head, *(indent(part, "  ") for part in parts)]) + "\n"


def _content_of(code_block: re.Match[str]) -> str:
    return dedent(code_block[2]).strip("\n")


def _is_gherkin(block: str) -> bool:
    if _START_OF_A_FEATURE.match(block):
        return True
    return bool(_GHERKIN_HEADING.search(block) and _GHERKIN_STEP.search(block))


def _as_prose(block: str, title: str) -> str:
    """Steps may be fenced below their heading. Any other block right below a step is its doc string."""
    if _is_gherkin(block):
        return ""
    if _GHERKIN_STEP.match(block) or scenarios_in(block, title):
        return block
    return f'"""\n{block}\n"""'
