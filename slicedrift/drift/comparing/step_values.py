"""The values of each step of a scenario against those of the spec's step that it stands for."""

from typing import NamedTuple

from slicedrift.core.grouping import grouped
from slicedrift.core.steps import Kind, Marks, Scenario, Step, Steps, error_in
from slicedrift.core.values import Data
from slicedrift.drift.comparing.field_values import (
    FieldPlace,
    FieldResult,
    Outcome,
    compare_examples,
    distance,
    not_compared,
)
from slicedrift.drift.comparing.matching import best_matches
from slicedrift.drift.comparing.row_counts import RowCount, compare_row_count
from slicedrift.drift.comparing.rows import compare_rows, with_count_as_rows, without_leftovers
from slicedrift.drift.pairing.vocabulary import Vocabulary


class StepResult(NamedTuple):
    """What came of the fields of one step."""

    part: str
    """`given`, `when` or `then`."""
    title: str
    fields: list[FieldResult]
    other_data: Data
    """The test's data that `fields` leaves out. The design has no example for it, so it cannot differ."""
    marks: Marks

    def all_fields(self) -> list[FieldResult]:
        return self.fields + not_compared(self.other_data, FieldPlace(self.marks))

    def differing_fields(self) -> list[FieldResult]:
        return [field for field in self.fields if field.outcome is Outcome.DIFFERENT]


def compare_inputs(vocabulary: Vocabulary, scenario: Scenario, inputs: Steps) -> list[StepResult]:
    results = []
    for position, (test, design) in enumerate(zip(scenario.given + scenario.when, inputs, strict=False)):
        if vocabulary.is_same(test, design):
            part = "given" if position < len(scenario.given) else "when"
            marks = _marks(vocabulary, design)
            fields, other_data = compare_examples(design.data, test.data, FieldPlace(marks))
            results.append(StepResult(part, vocabulary.title(test), fields, other_data, marks))
    return results


def compare_outcome(
    vocabulary: Vocabulary, tested: Steps, inputs: Steps, designed: Steps
) -> tuple[list[StepResult], RowCount | None]:
    """`tested` and `designed` are the two outcomes, and `inputs` are the spec's."""
    if not tested or not designed or error_in(tested) or error_in(designed):
        return [], None
    if tested[0].kind is Kind.READMODEL and designed[0].kind is Kind.READMODEL:
        return _compare_read_model(vocabulary, tested[0], inputs, designed[0])
    results = []
    for namesakes in grouped(tested, lambda test: [vocabulary.test_key(test)]).values():
        results += _compare_events(vocabulary, namesakes, designed)
    return results, None


def _compare_read_model(
    vocabulary: Vocabulary, test: Step, inputs: Steps, design: Step
) -> tuple[list[StepResult], RowCount | None]:
    element = vocabulary.design_element(design)
    design, leftovers = without_leftovers(design, element, inputs)
    test = with_count_as_rows(test, design, element)
    marks = _marks(vocabulary, design)
    fields = leftovers + compare_rows(design, test, marks)
    row_count = compare_row_count(design, test, marks, has_events=bool(inputs))
    return [StepResult("then", vocabulary.title(test), fields, {}, marks)], row_count


def _compare_events(vocabulary: Vocabulary, namesakes: list[Step], outcome: Steps) -> list[StepResult]:
    """A test's expected events of one name, each against the one in the design's outcome that it is most like."""
    title = vocabulary.title(namesakes[0])

    def compare_event(test: Step, design: Step) -> StepResult:
        place = FieldPlace(_marks(vocabulary, design), has_partial_lists=test.partial)
        fields, other_data = compare_examples(design.data, test.data, place)
        return StepResult("then", title, fields, other_data, place.marks)

    designed = [design for design in outcome if vocabulary.is_same(namesakes[0], design)]
    return best_matches(namesakes, designed, compare_event, lambda result: distance(result.fields))


def _marks(vocabulary: Vocabulary, design: Step) -> Marks:
    element = vocabulary.design_element(design)
    if element is None:
        return design.marks
    return {**design.marks, **element.marks}
