"""A spec and a scenario, lined up step by step and field by field."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from slicedrift.core.findings import Difference
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind, Scenario, Spec, Step, Steps
from slicedrift.core.values import Value, show
from slicedrift.drift.pairing.vocabulary import Vocabulary
from slicedrift.reports.wording import step_name

_LOOKAHEAD = 20


class FieldRow(NamedTuple):
    name: str
    design: str | None
    test: str | None
    differs: bool


class StepRow(NamedTuple):
    part: str
    design: Step | None
    test: Step | None
    differs: bool
    fields: list[FieldRow]


def side_by_side(
    words: Vocabulary, spec: Spec | None, scenario: Scenario | None, differences: tuple[Difference, ...] = ()
) -> list[StepRow]:
    """With one side missing, the other is listed alone and nothing is marked."""
    rows, are_both = [], spec is not None and scenario is not None and not scenario.problem
    for part in ("given", "when", "then"):
        designs, tests = (getattr(side, part) if side else () for side in (spec, scenario))
        for design, test in _aligned(words, designs, tests, in_any_order=part == "then"):
            is_same = design is not None and test is not None and words.is_same(test, design)
            own = [d for d in differences if is_same and test and (d.part, d.step) == (part, words.title(test))]
            differs = are_both and (not is_same or any(not difference.field for difference in own))
            spelled = test and test._replace(name=words.title(test))
            rows.append(StepRow(part, design, spelled, differs, list(_fields(design, test, own))))
    return rows


def label(step: Step | None) -> str:
    if step is not None and step.kind is Kind.ERROR and step.texts:
        step = step._replace(name=step.texts[0])
    return step_name(step) if step else ""


def _aligned(
    words: Vocabulary, designs: Steps, tests: Steps, in_any_order: bool
) -> Iterator[tuple[Step | None, Step | None]]:
    unmatched: list[Step] = []
    remaining = list(tests)
    for design in designs:
        found = next((i for i, test in enumerate(remaining[:_LOOKAHEAD]) if words.is_same(test, design)), None)
        if found is None:
            unmatched.append(design)
            continue
        if not in_any_order:
            yield from zip_longest(unmatched, remaining[:found])
            unmatched, remaining, found = [], remaining[found:], 0
        yield design, remaining.pop(found)
    yield from zip_longest(unmatched, remaining)


def _fields(design: Step | None, test: Step | None, differences: list[Difference]) -> Iterator[FieldRow]:
    designed, tested = (
        {name_key(n): (n, _shown(v)) for n, v in step.data.items()} if step else {} for step in (design, test)
    )
    for key in {key: None for key in tested if key in designed} | tested | designed:  # the shared ones first
        name = (tested.get(key) or designed[key])[0]
        theirs, ours = (side[key][1] if key in side else None for side in (designed, tested))
        differs = bool(differences) and any(
            (d.field == name and d.test == ours)
            or (d.field.startswith((f"{name}.", f"{name}[")) and d.test in (ours or ""))
            for d in differences
        )
        yield FieldRow(name, theirs, ours, differs)


def _shown(value: Value) -> str:
    """A report shows every value of a project, and most are this plain."""
    return str(value) if value and type(value) in (str, int, float) else show(value)
