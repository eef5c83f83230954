"""A spec and a scenario, lined up step by step and field by field."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from slicedrift.core.findings import Difference
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind, Scenario, Spec, Step, Steps
from slicedrift.core.values import Value, show
from slicedrift.drift.comparing.matching import best_matches
from slicedrift.drift.pairing.vocabulary import Vocabulary
from slicedrift.reports.wording import step_name

_LOOKAHEAD = 20

_ShownRow = dict[str, tuple[str, str]]
"""By the key of each field's name: the name, and the value as it is shown."""


class FieldRow(NamedTuple):
    """One field, with its value on each side that has it."""

    name: str
    design: str | None
    test: str | None
    differs: bool
    row: int = 0
    """From 1, in a read model that has several rows on either side."""


class StepRow(NamedTuple):
    """A step of the spec beside the step of the scenario that stands in its place. One may be missing."""

    part: str
    design: Step | None
    test: Step | None
    differs: bool
    fields: list[FieldRow]


def side_by_side(
    vocabulary: Vocabulary, spec: Spec | None, scenario: Scenario | None, differences: tuple[Difference, ...] = ()
) -> list[StepRow]:
    """With one side missing, the other is listed alone and nothing is marked."""
    rows = []
    for part in ("given", "when", "then"):
        designed: Steps = getattr(spec, part, ())
        tested: Steps = getattr(scenario, part, ())
        for design, test in _aligned(vocabulary, designed, tested, in_any_order=part == "then"):
            rows.append(_step_row(vocabulary, part, design, test, differences))
    if spec is None or scenario is None or scenario.problem:
        return [row._replace(differs=False) for row in rows]
    return rows


def label(step: Step | None) -> str:
    if step is None:
        return ""
    if step.kind is Kind.ERROR and step.texts:
        step = step._replace(name=step.texts[0])
    return step_name(step)


def _aligned(
    vocabulary: Vocabulary, designed: Steps, tested: Steps, in_any_order: bool
) -> Iterator[tuple[Step | None, Step | None]]:
    """Steps that are the same come side by side. The others fill the gaps between them."""
    unmatched: list[Step] = []
    remaining = list(tested)
    for design in designed:
        position = _position_of(vocabulary, design, remaining)
        if position is None:
            unmatched.append(design)
        elif in_any_order:
            yield design, remaining.pop(position)
        else:
            yield from zip_longest(unmatched, remaining[:position])
            yield design, remaining[position]
            unmatched = []
            remaining = remaining[position + 1 :]
    yield from zip_longest(unmatched, remaining)


def _position_of(vocabulary: Vocabulary, design: Step, tested: list[Step]) -> int | None:
    for position, test in enumerate(tested[:_LOOKAHEAD]):
        if vocabulary.is_same(test, design):
            return position
    return None


def _step_row(
    vocabulary: Vocabulary, part: str, design: Step | None, test: Step | None, differences: tuple[Difference, ...]
) -> StepRow:
    if test is None:
        return StepRow(part, design, None, differs=True, fields=_field_rows(design, None, []))
    title = vocabulary.title(test)
    respelled = test._replace(name=title)
    if design is None or not vocabulary.is_same(test, design):
        return StepRow(part, design, respelled, differs=True, fields=_field_rows(design, test, []))
    own = [one for one in differences if one.part == part and (one.step == title or test.kind is Kind.ERROR)]
    differs_as_a_whole = any(not difference.field for difference in own)
    return StepRow(part, design, respelled, differs_as_a_whole, _field_rows(design, test, own))


def _field_rows(design: Step | None, test: Step | None, differences: list[Difference]) -> list[FieldRow]:
    designed = _rows_of(design)
    tested = _rows_of(test)
    if len(designed) < 2 and len(tested) < 2:
        return _fields_of_one_row(designed[0], tested[0], differences)
    return [
        field._replace(row=number)
        for number, rows in enumerate(_matched_rows(designed, tested), 1)
        for field in _fields_of_one_row(*rows, differences)
    ]


def _rows_of(step: Step | None) -> list[_ShownRow]:
    if step is None:
        return [{}]
    rows = step.rows or (step.data,)
    return [{name_key(name): (name, _shown(value)) for name, value in row.items()} for row in rows]


def _matched_rows(designed: list[_ShownRow], tested: list[_ShownRow]) -> list[tuple[_ShownRow, _ShownRow]]:
    """Each of the test's rows with the design's that is most like it, and then the design's other rows."""

    def distance(positions: tuple[int, int]) -> tuple[int, int]:
        test, design = tested[positions[0]], designed[positions[1]]
        is_equal = [test[key][1] == design[key][1] for key in test.keys() & design.keys()]
        return is_equal.count(False), -is_equal.count(True)

    partners = dict(best_matches(range(len(tested)), range(len(designed)), lambda *positions: positions, distance))
    matched = [(designed[partners[number]] if number in partners else {}, row) for number, row in enumerate(tested)]
    others = sorted(set(range(len(designed))) - set(partners.values()))
    return matched + [(designed[number], {}) for number in others]


def _fields_of_one_row(design: _ShownRow, test: _ShownRow, differences: list[Difference]) -> list[FieldRow]:
    """The fields that both have come first, then those of the test, then those of the design."""
    designed = dict(design)
    shared = []
    only_tested = []
    for key, (name, value) in test.items():
        if key in designed:
            _, example = designed.pop(key)
            shared.append(_field_row(name, example, value, differences))
        else:
            only_tested.append(_field_row(name, None, value, differences))
    only_designed = [_field_row(name, example, None, differences) for name, example in designed.values()]
    return shared + only_tested + only_designed


def _field_row(name: str, design: str | None, test: str | None, differences: list[Difference]) -> FieldRow:
    for difference in differences:
        is_the_field = difference.field == name and difference.test == test
        is_inside_it = difference.field.startswith((f"{name}.", f"{name}[")) and difference.test in (test or "")
        if (is_the_field or is_inside_it) and design != test:
            return FieldRow(name, design, test, differs=True)
    return FieldRow(name, design, test, differs=False)


def _shown(value: Value) -> str:
    """A report shows every value of a project, and most are plain enough to be spared `show`."""
    if value and type(value) in (str, int, float):
        return str(value)
    return show(value)
