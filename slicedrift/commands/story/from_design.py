"""The design as Gherkin: a feature for each slice, and a scenario for each spec."""

from collections.abc import Container, Iterator
from pathlib import Path

from slicedrift.codegen.outputs import WrittenFrom, inside, sealed, slug
from slicedrift.commands.story.features import parse_feature
from slicedrift.commands.story.saving import FEATURES_FOLDER, SaveOptions
from slicedrift.core.names import bare_title
from slicedrift.core.steps import Kind, Spec, Step
from slicedrift.core.values import example_of
from slicedrift.drift.results import Analysis
from slicedrift.drift.verdict import Verdict
from slicedrift.project.writing import write_file
from slicedrift.reports.wording import printable

KIND_NAMES = {Kind.EVENT: "event", Kind.COMMAND: "command", Kind.READMODEL: "read model"}
_WIDEST_COLUMN = 40


def write_design_features(analysis: Analysis, options: SaveOptions) -> dict[Path, int]:
    """The files, each with its number of scenarios. None is written unless all of them may be."""
    contents: dict[Path, bytes] = {}
    scenario_counts: dict[Path, int] = {}
    for judgement in analysis.judgements:
        for verdict in judgement.verdicts:
            if not verdict.specs:
                continue
            file = _free_file(verdict, judgement.project.root, options.output, taken=contents)
            source = WrittenFrom(f"the slice {verdict.slice.id}")
            options.check(file, source)
            text = _feature_text(verdict)
            contents[file] = sealed(text, "#", source)
            scenario_counts[file] = len(parse_feature(text).scenarios)
    for file, content in contents.items():
        write_file(file, content)
    return scenario_counts


def _free_file(verdict: Verdict, root: Path, output: Path | None, taken: Container[Path]) -> Path:
    """`<context>/<slice>.feature`, with the slice's id added where another slice has that name."""
    parts = [verdict.slice.context, bare_title(verdict.slice.title)]
    name = "/".join(slug(part) for part in parts if part)
    while True:
        file = output / f"{name}.feature" if output else inside(root, f"{FEATURES_FOLDER}/{name}.feature")
        if file not in taken:
            return file
        name += f"-{slug(verdict.slice.id)}"


def _feature_text(verdict: Verdict) -> str:
    lines = [f"Feature: {printable(bare_title(verdict.slice.title))}"]
    for spec in verdict.specs:
        title = spec.title
        if title.lower().startswith("spec:"):
            title = title[len("spec:") :].strip()
        lines += ["", f"  # spec {printable(spec.id)}", f"  Scenario: {printable(title) or 'scenario'}"]
        lines += [f"    {line}" for line in _scenario_lines(verdict, spec)]
    return "\n".join([*lines, ""])


def _scenario_lines(verdict: Verdict, spec: Spec) -> list[str]:
    given = list(_step_lines(verdict, "Given", spec.given)) or ["Given nothing has happened"]
    when = list(_step_lines(verdict, "When", spec.when))
    then = list(_step_lines(verdict, "Then", spec.then)) or ["Then nothing happens"]
    return given + when + then


def _step_lines(verdict: Verdict, keyword: str, steps: tuple[Step, ...]) -> Iterator[str]:
    for step in steps:
        yield f"{keyword} {_sentence(verdict, step)}"
        yield from (f"  {row}" for row in _table(step))
        keyword = "And"


def _sentence(verdict: Verdict, step: Step) -> str:
    if step.kind is Kind.ERROR:
        return f'it is refused with "{printable(step.texts[0])}"' if step.texts else "it is refused"
    element = verdict.vocabulary.design_element(step)
    title = element.title if element else ""
    subject = f'the {KIND_NAMES[step.kind]} "{printable(title or step.name)}"'
    if step.kind is not Kind.READMODEL:
        return subject
    if step.empty:
        return f"{subject} is empty"
    if _table(step):
        return f"{subject} shows"
    return f"{subject} is shown"


def _table(step: Step) -> list[str]:
    """The step's examples below a header of their names."""
    rows = step.rows or [step.data]
    names = list(dict.fromkeys(name for row in rows for name in row))
    if step.empty or not names:
        return []
    table = [list(map(_cell, names))]
    for row in rows:
        table.append([_cell(example_of(row.get(name, ""))) for name in names])
    return _aligned(table)


def _aligned(table: list[list[str]]) -> list[str]:
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*table, strict=True)]
    return [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in table]


def _cell(text: str) -> str:
    return "\\n".join(printable(line).replace("\\", "\\\\").replace("|", "\\|") for line in text.split("\n"))
