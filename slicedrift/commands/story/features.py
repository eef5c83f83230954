"""Gherkin, as the official parser reads it."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from gherkin.errors import ParserError
from gherkin.parser import Parser

from slicedrift.core.errors import BrokenFile


class StepRole(StrEnum):
    """Whether a step is a Given, a When or a Then, in the parser's words for any language."""

    GIVEN = "Context"
    WHEN = "Action"
    THEN = "Outcome"


class GherkinStep(NamedTuple):
    """One step of a feature."""

    keyword: str
    text: str
    role: StepRole
    """An `And` has that of the step before."""
    argument: str = ""
    """Its data table or doc string."""

    @property
    def sentence(self) -> str:
        return f"{self.keyword} {self.text}"

    @property
    def text_and_argument(self) -> str:
        return f"{self.text} {self.argument}"


class GherkinScenario(NamedTuple):
    """One scenario or outline of a feature."""

    name: str
    tags: tuple[str, ...]
    steps: tuple[GherkinStep, ...]
    background: tuple[GherkinStep, ...]
    lines: range
    """From its tags up to whatever comes next."""
    examples: tuple[tuple[str, ...], ...] = ()
    columns: frozenset[str] = frozenset()
    """The names that its examples give values for."""


class Feature(NamedTuple):
    """A feature file, with the scenarios of all its rules in one list."""

    name: str
    language: str
    scenarios: list[GherkinScenario]
    is_flat: bool
    """It has neither a Background nor a Rule."""
    has_rules: bool

    @property
    def has_steps(self) -> bool:
        return any(scenario.steps for scenario in self.scenarios)


def parse_feature(text: str) -> Feature:
    """Raises BrokenFile."""
    feature = _parse_document(text).get("feature")
    if not feature:
        raise BrokenFile("it has no `Feature:`")
    end_of_text = text.count("\n") + 2
    boundaries = [*_first_lines(feature), end_of_text]
    kinds = {kind for child in feature["children"] for kind in child}
    return Feature(
        name=feature["name"],
        language=feature["language"],
        scenarios=list(_scenarios(feature, (), boundaries)),
        is_flat=kinds <= {"scenario"},
        has_rules="rule" in kinds,
    )


def _parse_document(text: str) -> Any:
    try:
        # A final line break keeps older parsers from taking the text for a file's name.
        return Parser().parse(text + "\n")
    except ParserError as error:
        first_error = getattr(error, "errors", [error])[0]
        place, _, cause = str(first_error).partition(": ")  # as in "(4:1): expected…"
        line_text = place.strip("(").partition(":")[0]
        line = int(line_text) if line_text.isdigit() else None
        raise BrokenFile(f"it is not valid Gherkin: {cause or first_error}", line) from None


def _first_lines(feature_or_rule: Any) -> Iterator[int]:
    """Where each Background, Rule and scenario starts."""
    for child in feature_or_rule["children"]:
        (part,) = child.values()
        yield _first_line(part)
        if "rule" in child:
            yield from _first_lines(part)


def _first_line(part: Any) -> int:
    return int(min(node["location"]["line"] for node in (part, *part.get("tags", ()))))


def _scenarios(
    feature_or_rule: Any, background: tuple[GherkinStep, ...], boundaries: list[int]
) -> Iterator[GherkinScenario]:
    for child in feature_or_rule["children"]:
        if "background" in child:
            background += _steps(child["background"])
        elif "rule" in child:
            yield from _scenarios(child["rule"], background, boundaries)
        else:
            yield _scenario(child["scenario"], background, boundaries)


def _scenario(part: Any, background: tuple[GherkinStep, ...], boundaries: list[int]) -> GherkinScenario:
    start = _first_line(part)
    tables = [table for table in part["examples"] if table["tableBody"]]
    return GherkinScenario(
        name=part["name"],
        tags=tuple(tag["name"] for tag in part["tags"]),
        steps=_steps(part),
        background=background,
        lines=range(start, min(line for line in boundaries if line > start)),
        examples=tuple(_cells(row) for table in tables for row in table["tableBody"]),
        columns=frozenset(name for table in tables for name in _cells(table["tableHeader"])),
    )


def _steps(part: Any) -> tuple[GherkinStep, ...]:
    steps = []
    role = StepRole.GIVEN
    for step in part["steps"]:
        if step["keywordType"] in list(StepRole):
            role = StepRole(step["keywordType"])
        table = "\n".join(" | ".join(_cells(row)) for row in step.get("dataTable", {}).get("rows", ()))
        argument = table or step.get("docString", {}).get("content", "")
        steps.append(GherkinStep(step["keyword"].strip(), step["text"], role, argument))
    return tuple(steps)


def _cells(row: Any) -> tuple[str, ...]:
    return tuple(cell["value"] for cell in row["cells"])
