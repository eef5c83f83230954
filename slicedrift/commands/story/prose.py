"""The scenarios in running text, as people type them: with bullets, bold keywords, capitals and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_BULLET = re.compile(r"^\s*(#+ |[-*+•] |\d+[.)] |> ?|\[[ xX]\] )*")
# As in `AC1: Given…`.
_LABEL = re.compile(r"^[*_]*([A-Z]+[ -]?\d+(?:\.\d+)*)[*_]*[:.)][*_]* +(?=[*_]*(?:Given|GIVEN)\b)")
_HEADING = re.compile(
    r"(?i)(Background|Scenario(?: Outline| Template)?|Example|Rule|Examples)"
    r"(?: ?#?\d+(?: *[:.\u2013\u2014-]|$)| *:) *(.*)"
)
_STEP = re.compile(r"[*_]*(given|when|then|and|but)(?:[*_]*[:,]?[*_]*) +(\S.*)", re.IGNORECASE)
# A `when` or `then` inside a line, outside of quotes.
_INLINE_KEYWORD = re.compile(
    r"(?:[,;.] +[*_]*|(?<! ) ++(?=\*|[A-Z])[*_]*)((?i:when|then))\b[*_]*,? +(?=(?:[^\"]*\"[^\"]*\")*[^\"]*$)"
)
_TAGS = re.compile(r"(@[^\s@]+\s*)+")
_EMPHASIS = re.compile(r"^[*_]+|(?<![*_])[*_]++(?=:|$)|(?<=:)[*_]+")
_TABLE_RULE = re.compile(r"(\| *:?-{3,}:? *)+\|")
_WRITTEN_STEP = re.compile(r"  (Given|When|Then|And|But) ")
_DOC_STRING_MARK = '"""'
_STEP_COLUMNS = ("Given", "When", "Then", "And")


def scenarios_in(text: str, title: str) -> list[str]:
    """Each Background, Rule and scenario as Gherkin. One with no name gets the title and a number."""
    reader = _ProseReader()
    for line in _one_step_a_line(text):
        reader.read(line)
    passages = [passage for passage in reader.passages if passage.is_gherkin]
    while passages and passages[-1].heading.startswith("Rule:"):
        passages.pop()
    return [passage.as_gherkin(f"{title} ({number})") for number, passage in enumerate(passages, 1)]


@dataclass
class _Passage:
    """What may be a Background, a Rule or a scenario, with its lines written as Gherkin."""

    heading: str
    """Below its tags. Empty for steps that have neither."""
    lines: list[str] = field(default_factory=list)

    @property
    def keywords(self) -> list[str]:
        return [step[1] for step in map(_WRITTEN_STEP.match, self.lines) if step]

    @property
    def is_gherkin(self) -> bool:
        """Prose may start with `When` too, and has headings such as `Background:` and `Example:`."""
        heading = self.heading.rpartition("\n")[2]
        if heading.startswith("Background"):
            return self.keywords[:1] == ["Given"]
        if heading.startswith("Scenario"):
            return bool(self.keywords)
        return heading.startswith("Rule") or "Then" in self.keywords

    @property
    def takes_a_doc_string(self) -> bool:
        """True below a step that has no argument yet, as a step has one at most."""
        lines = [line for line in self.lines if not line.startswith("    #")]
        return bool(lines and _WRITTEN_STEP.match(lines[-1]))

    def ends_before(self, keyword: str, after_gap: bool) -> bool:
        """Whether a step with this keyword starts another scenario."""
        keywords = self.keywords
        if self.heading.startswith("Background"):
            return self._background_ends_before(keyword, after_gap)
        if keyword == "Given" and "Then" in keywords:
            return True
        if self.heading or not after_gap:
            return False
        if keyword == "Given":
            return "When" in keywords
        return keyword == "When" and "Then" in keywords

    def _background_ends_before(self, keyword: str, after_gap: bool) -> bool:
        if not self.keywords:
            return keyword != "Given"
        return after_gap and keyword in ("Given", "When")

    def add_below_step(self, raw: str) -> None:
        """A wrapped line becomes the rest of its step, and anything else a comment."""
        line = _without_bullet(raw)
        is_wrapped = line == raw.strip() and line[0].islower()
        if is_wrapped and _WRITTEN_STEP.match(self.lines[-1]):
            self.lines[-1] += f" {line}"
        else:
            self.lines.append(f"    # {raw.strip().lstrip('# ')}")

    def as_gherkin(self, default_name: str) -> str:
        heading = self.heading or "Scenario: "
        if heading.endswith("Scenario: "):
            heading += default_name
        return "\n".join([heading.rstrip(), *self.lines])


class _ProseReader:
    """Sorts the lines of a text into passages, one line at a time."""

    def __init__(self) -> None:
        self.passages: list[_Passage] = []
        self._current: _Passage | None = None
        self._tags = ""
        """The lines of tags that wait for their heading."""
        self._after_gap = False
        self._doc_string: list[str] | None = None
        """Where the lines go while a doc string is open."""

    def read(self, raw: str) -> None:
        line = _without_bullet(raw)
        if self._doc_string is not None or line == _DOC_STRING_MARK:
            self._read_doc_string(raw, line)
        elif not line:
            self._after_gap = True
            return
        elif _TAGS.fullmatch(line):
            self._tags += f"{line}\n"
            return
        elif heading := _HEADING.fullmatch(_EMPHASIS.sub("", line)):
            self._read_heading(keyword=heading[1].title(), name=heading[2])
        elif step := self._step_in(line):
            self._read_step(keyword=step[1].title(), text=_without_closing_emphasis(step[2], line))
        elif self._current:
            self._read_other(self._current, raw, line)
        self._tags = ""
        self._after_gap = False

    @property
    def _is_among_steps(self) -> bool:
        return bool(self._current and self._current.keywords)

    def _start(self, heading: str) -> _Passage:
        self._current = _Passage(heading)
        self.passages.append(self._current)
        return self._current

    def _read_doc_string(self, raw: str, line: str) -> None:
        is_closing = self._doc_string is not None and line == _DOC_STRING_MARK
        if self._doc_string is None:
            self._doc_string = []  # one that belongs to no step is dropped
            if self._current and self._current.takes_a_doc_string:
                self._doc_string = self._current.lines
        self._doc_string.append(f"    {raw.rstrip()}")
        if is_closing:
            self._doc_string = None

    def _read_heading(self, keyword: str, name: str) -> None:
        heading = f"{self._tags}{keyword}: {name}"
        if keyword != "Examples":
            self._start(heading)
        elif self._current and self._is_among_steps:
            indented = "  " + heading.replace("\n", "\n  ")
            self._current.lines.append(indented.rstrip())

    def _step_in(self, line: str) -> re.Match[str] | None:
        """In lower case, only `given` can be the first step."""
        step = _STEP.fullmatch(line)
        if step and (step[1][0].isupper() or step[1] == "given" or self._is_among_steps):
            return step
        return None

    def _read_step(self, keyword: str, text: str) -> None:
        passage = self._current
        if passage is None or passage.ends_before(keyword, self._after_gap):
            heading = f"{self._tags}Scenario: " if self._tags else ""
            passage = self._start(heading)
        passage.lines.append(f"  {keyword} {text}")

    def _read_other(self, passage: _Passage, raw: str, line: str) -> None:
        """A description, a table's row, a line that hangs on a step, or the prose that ends the passage."""
        if not passage.keywords:
            if raw.lstrip().startswith("#"):
                self._current = None
            else:
                passage.lines.append(f"  # {line}")
        elif line.startswith("|"):
            if not _TABLE_RULE.fullmatch(line):
                passage.lines.append(f"    {line}")
        elif self._after_gap or raw.lstrip().startswith("##"):
            self._current = None
        else:
            passage.add_below_step(raw)


def _without_bullet(raw: str) -> str:
    return _BULLET.sub("", raw).strip()


def _without_closing_emphasis(text: str, line: str) -> str:
    """For a step that is bold as a whole."""
    if opening := re.match(r"([*_]+)[A-Za-z]+ ", line):
        return text.removesuffix(opening[1])
    return text


def _one_step_a_line(text: str) -> Iterator[str]:
    """Takes apart each one-line scenario, and each row of a table that has the columns When and Then."""
    columns: list[str] = []
    for raw in text.replace("\xa0", " ").split("\n"):
        line = _without_bullet(raw)
        if not line.startswith("|"):
            columns = []
            yield from _one_line_scenario(raw)
            continue
        cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip("|"))]
        names = [cell.strip("*_").title() for cell in cells]
        if "When" in names and "Then" in names:
            columns = names
        elif not columns:
            yield raw
        elif line.strip("|-: "):
            yield from _row_scenario(columns, cells)


def _row_scenario(columns: list[str], cells: list[str]) -> list[str]:
    """The cells that are no steps make its name."""
    steps = []
    name_parts = []
    for column, cell in zip(columns, cells, strict=False):
        if cell and column in _STEP_COLUMNS:
            steps.append(f"{column} {cell}")
        elif cell:
            name_parts.append(cell)
    return [f"Scenario: {' '.join(name_parts)}", *steps]


def _one_line_scenario(raw: str) -> Iterator[str]:
    """The steps of a line such as `Given a cart, when I pay, then it is empty`. Any other line stays as it is."""
    line = _without_bullet(raw)
    if label := _LABEL.match(line):
        yield f"Scenario: {label[1]}"
        raw = line = line[label.end() :]
    if not re.match(r"[*_]*given\b", line, re.IGNORECASE):
        yield raw
        return
    given, *rest = _INLINE_KEYWORD.split(line)
    keywords = [keyword.title() for keyword in rest[0::2]]
    if "Then" not in keywords:
        yield raw
        return
    yield given
    for keyword, text in zip(keywords, rest[1::2], strict=True):
        yield f"{keyword} {text}"
