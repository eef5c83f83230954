"""The values of a scenario against those of a spec with the same steps."""

from enum import Enum
from typing import NamedTuple

from slicedrift.core.findings import Difference
from slicedrift.core.grouping import grouped
from slicedrift.core.steps import Kind, Marks, Scenario, Step, Steps, error_in
from slicedrift.core.values import show
from slicedrift.drift.comparing.contradiction import contradicts, is_other_result
from slicedrift.drift.comparing.error_texts import ErrorMatch, ErrorResult
from slicedrift.drift.comparing.field_values import FieldResult, Outcome, Place, compare_fields, count, distance
from slicedrift.drift.comparing.matching import best_matches
from slicedrift.drift.comparing.rows import (
    RowCount,
    compare_row_count,
    compare_rows,
    with_count_as_rows,
    without_leftovers,
)
from slicedrift.drift.pairing.vocabulary import Vocabulary


class Agreement(Enum):
    AGREE = "agree"
    DIFFER = "differ"
    CONTRADICT = "contradict"


class StepResult(NamedTuple):
    part: str
    """`given`, `when` or `then`."""
    title: str
    fields: list[FieldResult]


class Comparison(NamedTuple):
    agreement: Agreement
    equal: int = 0
    """How many values were compared and found equal. An agreeing number of rows is one."""
    differences: tuple[Difference, ...] = ()
    steps: tuple[StepResult, ...] = ()
    rows: RowCount | None = None
    error: ErrorResult = ErrorResult()
    is_other_result: bool = False


def compare(words: Vocabulary, scenario: Scenario, inputs: Steps, then: Steps) -> Comparison:
    """`inputs` and `then` are the spec's."""
    input_results = _compare_inputs(words, scenario, inputs)
    outcome_results, rows = _compare_outcome(words, scenario, inputs, then)
    steps = (*input_results, *outcome_results)
    input_fields = [field for step in input_results for field in step.fields]
    wrong = [field for step in outcome_results for field in step.fields if field.outcome is Outcome.DIFFERENT]
    differences = _differences(steps, rows)
    agreement = Agreement.DIFFER if differences else Agreement.AGREE
    if (rows and rows.contradicts) or any(contradicts(field, input_fields) for field in wrong):
        agreement = Agreement.CONTRADICT
    equal = sum(count(step.fields, Outcome.EQUAL) for step in steps) + bool(rows and rows.agrees)
    return Comparison(agreement, equal, differences, steps, rows, is_other_result=is_other_result(wrong, input_fields))


def with_error(values: Comparison, error: ErrorResult, test: Steps, design: Steps) -> Comparison:
    """The comparison with what came of the error texts. `test` and `design` are outcomes."""
    if error.match is not ErrorMatch.OF_ANOTHER_SPEC:
        return values._replace(error=error)
    difference = Difference("then", "the error", "", show(design[0].name), show(test[0].name))
    return values._replace(agreement=Agreement.CONTRADICT, differences=(*values.differences, difference), error=error)


def _compare_inputs(words: Vocabulary, scenario: Scenario, inputs: Steps) -> list[StepResult]:
    results = []
    for position, (test, design) in enumerate(zip(scenario.given + scenario.when, inputs, strict=False)):
        if words.is_same(test, design):
            part = "given" if position < len(scenario.given) else "when"
            fields = compare_fields(design.data, test.data, Place(_marks(words, design)))
            results.append(StepResult(part, words.title(test), fields))
    return results


def _compare_outcome(
    words: Vocabulary, scenario: Scenario, inputs: Steps, then: Steps
) -> tuple[list[StepResult], RowCount | None]:
    if not scenario.then or not then or error_in(scenario.then) or error_in(then):
        return [], None
    test = scenario.then[0]
    if test.kind is not Kind.READMODEL or then[0].kind is not Kind.READMODEL:
        return _compare_events(words, scenario.then, then), None
    element = words.design_element(then[0])
    design, leftovers = without_leftovers(then[0], element, inputs)
    test = with_count_as_rows(test, design, element)
    marks = _marks(words, design)
    fields = compare_rows(design, test, marks)
    rows = compare_row_count(design, test, marks, has_events=bool(inputs))
    return [StepResult("then", words.title(test), leftovers + fields)], rows


def _compare_events(words: Vocabulary, tests: Steps, designs: Steps) -> list[StepResult]:
    """Each expected event against the one of its name in the design that it is most like."""

    def weigh(_: int, test: Step, design: Step) -> list[FieldResult]:
        return compare_fields(design.data, test.data, Place(_marks(words, design), has_partial_lists=test.partial))

    by_name = grouped(tests, lambda test: [words.test_key(test)])
    results = []
    for namesakes in by_name.values():
        designed = [design for design in designs if words.is_same(namesakes[0], design)]
        matches = best_matches(namesakes, designed, weigh, distance)
        results += [StepResult("then", words.title(namesakes[0]), fields) for _, fields in matches]
    return results


def _marks(words: Vocabulary, design: Step) -> Marks:
    element = words.design_element(design)
    return {**design.marks, **element.marks} if element else design.marks


def _differences(steps: tuple[StepResult, ...], rows: RowCount | None) -> tuple[Difference, ...]:
    differences = [
        Difference(step.part, step.title, field.path, show(field.design), show(field.test))
        for step in steps
        for field in step.fields
        if field.outcome is Outcome.DIFFERENT
    ]
    if rows and not rows.agrees:
        differences.append(Difference("then", steps[-1].title, "", rows.design, rows.test))
    return tuple(differences)
