"""A slice's specs as Gherkin, one scenario each."""

from collections.abc import Iterator

from slicedrift.core.names import bare_title
from slicedrift.core.steps import Kind, Spec, Step
from slicedrift.core.values import example_of
from slicedrift.drift.verdict import Verdict
from slicedrift.reports.wording import printable

KIND_NAMES = {Kind.EVENT: "event", Kind.COMMAND: "command", Kind.READMODEL: "read model"}


def feature_of(verdict: Verdict) -> str:
    lines = [f"Feature: {printable(bare_title(verdict.slice.title))}"]
    for spec in verdict.specs:
        title = spec.title[5:].strip() if spec.title.lower().startswith("spec:") else spec.title
        lines += ["", f"  # spec {printable(spec.id)}", f"  Scenario: {printable(title) or 'scenario'}"]
        lines += (f"    {line}" for line in _steps(verdict, spec))
    return "\n".join([*lines, ""])


def _steps(verdict: Verdict, spec: Spec) -> Iterator[str]:
    for keyword, steps in (("Given", spec.given), ("When", spec.when), ("Then", spec.then)):
        if not steps and keyword != "When":
            yield "Given nothing has happened" if keyword == "Given" else "Then nothing happens"
        for number, step in enumerate(steps):
            yield f"{'And' if number else keyword} {_sentence(verdict, step)}"
            yield from (f"  {row}" for row in _table(step))


def _sentence(verdict: Verdict, step: Step) -> str:
    if step.kind is Kind.ERROR:
        return f'it is refused with "{printable(step.texts[0])}"' if step.texts else "it is refused"
    element = verdict.vocabulary.design_element(step)
    subject = f'the {KIND_NAMES[step.kind]} "{printable((element and element.title) or step.name)}"'
    if step.kind is Kind.READMODEL:
        return f"{subject} {'is empty' if step.empty else 'shows' if any(_table(step)) else 'is shown'}"
    return subject


def _table(step: Step) -> list[str]:
    rows = [] if step.empty else step.rows or [step.data]
    names = list(dict.fromkeys(name for row in rows for name in row))
    table = [
        list(map(_cell, row)) for row in (names, *([example_of(row.get(name, "")) for name in names] for row in rows))
    ]
    widths = [min(max(map(len, column)), 40) for column in zip(*table, strict=True)]
    return [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in table] if names else []


def _cell(text: str) -> str:
    return "\\n".join(printable(line).replace("\\", "\\\\").replace("|", "\\|") for line in text.split("\n"))
