"""The values of a scenario against those of a spec with the same steps."""

from enum import Enum
from typing import NamedTuple

from slicedrift.core.findings import Difference
from slicedrift.core.steps import Scenario, Step, Steps
from slicedrift.core.values import show
from slicedrift.drift.comparing.contradiction import contradicts, is_other_result
from slicedrift.drift.comparing.error_texts import ErrorMatch, ErrorResult
from slicedrift.drift.comparing.field_values import Outcome
from slicedrift.drift.comparing.row_counts import RowCount
from slicedrift.drift.comparing.step_values import StepResult, compare_inputs, compare_outcome
from slicedrift.drift.pairing.vocabulary import Vocabulary


class Agreement(Enum):
    """How the values of a scenario stand to those of a spec, taken together."""

    AGREE = "agree"
    DIFFER = "differ"
    """Some differ, but both sides may be right."""
    CONTRADICT = "contradict"


class Comparison(NamedTuple):
    """What came of comparing the values and the error text of a scenario with a spec's."""

    agreement: Agreement
    equal: int = 0
    """How many values were compared and found equal. An agreeing number of rows is one."""
    differences: tuple[Difference, ...] = ()
    inputs: Steps = ()
    then: Steps = ()
    """With `inputs`, the design's steps that the scenario was compared with."""
    rows: RowCount | None = None
    error: ErrorResult = ErrorResult()
    is_other_result: bool = False
    """An expected number or boolean differs, and no input accounts for that."""


def compare(vocabulary: Vocabulary, scenario: Scenario, inputs: Steps, then: Steps) -> Comparison:
    """`inputs` and `then` are the spec's."""
    input_steps = compare_inputs(vocabulary, scenario, inputs)
    outcome_steps, rows = compare_outcome(vocabulary, scenario.then, inputs, then)
    outcomes = [field.outcome for step in input_steps + outcome_steps for field in step.fields]
    equal = outcomes.count(Outcome.EQUAL)
    if rows and rows.agrees:
        equal += 1
    comparison = Comparison(Agreement.AGREE, equal, (), inputs, then, rows)
    if Outcome.DIFFERENT in outcomes or (rows and not rows.agrees):
        return _with_differences(comparison, input_steps, outcome_steps)
    return comparison


def step_results(vocabulary: Vocabulary, scenario: Scenario, comparison: Comparison) -> list[StepResult]:
    """What came of each field. A comparison does not keep that, because only `explain` shows it."""
    outcome_steps, _ = compare_outcome(vocabulary, scenario.then, comparison.inputs, comparison.then)
    return compare_inputs(vocabulary, scenario, comparison.inputs) + outcome_steps


def _with_differences(
    comparison: Comparison, input_steps: list[StepResult], outcome_steps: list[StepResult]
) -> Comparison:
    inputs = [field for step in input_steps for field in step.all_fields()]
    other_results = [field for step in outcome_steps for field in step.differing_fields()]
    rows_contradict = comparison.rows is not None and comparison.rows.contradicts
    agreement = Agreement.DIFFER
    if rows_contradict or any(contradicts(result, inputs) for result in other_results):
        agreement = Agreement.CONTRADICT
    return comparison._replace(
        agreement=agreement,
        differences=_differences(input_steps + outcome_steps, comparison.rows),
        is_other_result=is_other_result(other_results, inputs),
    )


def _differences(steps: list[StepResult], rows: RowCount | None) -> tuple[Difference, ...]:
    differences = [
        Difference(step.part, step.title, field.path, show(field.design), show(field.test))
        for step in steps
        for field in step.differing_fields()
    ]
    if rows and not rows.agrees:
        differences.append(Difference("then", steps[-1].title, "", rows.design, rows.test))
    return tuple(differences)


def with_error(comparison: Comparison, error: ErrorResult, checked: Step, designed: Step) -> Comparison:
    """The comparison with what came of the texts of the two error steps."""
    if error.match is ErrorMatch.NOT_COMPARED:
        return comparison
    if error.match is not ErrorMatch.OF_ANOTHER_SPEC:
        return comparison._replace(error=error)
    difference = Difference("then", "the error", "", show(designed.name), show(checked.name))
    differences = (*comparison.differences, difference)
    return comparison._replace(agreement=Agreement.CONTRADICT, differences=differences, error=error)
