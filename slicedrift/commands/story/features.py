"""Gherkin, as the official parser reads it."""

from typing import Any, NamedTuple

from gherkin.errors import ParserError
from gherkin.parser import Parser

from slicedrift.core.errors import BrokenFile


class Step(NamedTuple):
    keyword: str
    text: str
    role: str
    """`Context`, `Action` or `Outcome`. An `And` has that of the step before."""
    argument: str = ""
    """Its data table or doc string."""


class Scenario(NamedTuple):
    name: str
    tags: tuple[str, ...]
    steps: tuple[Step, ...]
    background: tuple[Step, ...]
    lines: range
    """From its tags up to whatever comes next."""
    examples: tuple[tuple[str, ...], ...] = ()
    columns: frozenset[str] = frozenset()
    """The names that its examples give values for."""


class Feature(NamedTuple):
    name: str
    language: str
    scenarios: list[Scenario]
    is_flat: bool
    """It has neither a Background nor a Rule."""
    has_rules: bool


def parse_feature(text: str) -> Feature:
    try:
        # A final line break keeps older parsers from taking the text for a file's name.
        document: Any = Parser().parse(text + "\n")
    except ParserError as error:
        first = getattr(error, "errors", [error])[0]
        place, _, cause = str(first).partition(": ")
        line = place.strip("(").partition(":")[0]
        raise BrokenFile(f"it is not valid Gherkin: {cause or first}", int(line) if line.isdigit() else None) from None
    if not (feature := document.get("feature")):
        raise BrokenFile("it has no `Feature:`")
    found: list[tuple[Any, tuple[Step, ...]]] = []
    starts = [text.count("\n") + 2]

    def collect(holder: Any, background: tuple[Step, ...]) -> None:
        for child in holder["children"]:
            ((kind, part),) = child.items()
            starts.append(_first_line(part))
            if kind == "background":
                background += _steps(part)
            elif kind == "rule":
                collect(part, background)
            else:
                found.append((part, background))

    collect(feature, ())
    scenarios = [
        Scenario(
            one["name"],
            tuple(tag["name"] for tag in one["tags"]),
            _steps(one),
            background,
            range(_first_line(one), min(n for n in starts if n > _first_line(one))),
            tuple(_cells(row) for table in one["examples"] for row in table.get("tableBody", ())),
            frozenset(name for table in one["examples"] if table["tableBody"] for name in _cells(table["tableHeader"])),
        )
        for one, background in found
    ]
    kinds = {kind for child in feature["children"] for kind in child}
    return Feature(feature["name"], feature["language"], scenarios, kinds <= {"scenario"}, "rule" in kinds)


def _cells(row: Any) -> tuple[str, ...]:
    return tuple(cell["value"] for cell in row["cells"])


def _first_line(part: Any) -> int:
    return int(min(one["location"]["line"] for one in (part, *part.get("tags", ()))))


def _steps(part: Any) -> tuple[Step, ...]:
    steps, role = [], "Context"
    for step in part["steps"]:
        role = step["keywordType"] if step["keywordType"] in ("Context", "Action", "Outcome") else role
        table = "\n".join(" | ".join(_cells(row)) for row in step.get("dataTable", {}).get("rows", ()))
        argument = table or step.get("docString", {}).get("content", "")
        steps.append(Step(step["keyword"].strip(), step["text"], role, argument))
    return tuple(steps)
