"""Which values of a pair were compared, and why the others were not."""

from collections.abc import Iterator

from slicedrift.core.steps import Step, error_in
from slicedrift.drift.comparing.comparison import step_results
from slicedrift.drift.comparing.error_texts import ErrorMatch
from slicedrift.drift.comparing.field_values import FieldResult, Outcome
from slicedrift.drift.pairing.pair import Pair
from slicedrift.drift.pairing.vocabulary import Vocabulary

_ERROR_LINES = {
    ErrorMatch.SHARES_A_WORD: "the error: it shares a telling word with the design's",
    ErrorMatch.UNRELATED: "the error: it shares no telling word with the design's",
    ErrorMatch.WORDED_AS_ANOTHER_SPEC: "the error: it is worded as that of another spec",
    ErrorMatch.OF_ANOTHER_SPEC: "the error: it is that of another spec",
}


def compared_values(vocabulary: Vocabulary, pair: Pair) -> Iterator[str]:
    """One line for each step that has values."""
    comparison = pair.comparison
    for step in step_results(vocabulary, pair.scenario, comparison):
        if fields := step.all_fields():
            yield f"{step.title}: {_by_outcome(fields)}"
    if comparison.rows:
        yield f"rows: {comparison.rows.design} in the design, {comparison.rows.test} in the test"
    if comparison.error.match in _ERROR_LINES:
        yield _ERROR_LINES[comparison.error.match]
    elif pair.same_steps:
        yield from _error_not_compared(error_in(pair.scenario.then))


def _error_not_compared(checked: Step | None) -> Iterator[str]:
    if checked and checked.texts:
        yield "the error: not compared, as the design gives no such text"
    elif checked:
        yield "the error: not compared, as the test checks no text"


def _by_outcome(fields: list[FieldResult]) -> str:
    paths: dict[Outcome, dict[str, None]] = {outcome: {} for outcome in Outcome}
    for field in fields:
        is_listed_as_leftover = field.outcome is Outcome.NO_EXAMPLE and field.path in paths[Outcome.LEFTOVER]
        if not is_listed_as_leftover:
            paths[field.outcome][field.path] = None
    return "; ".join(f"{', '.join(names)} ({outcome})" for outcome, names in paths.items() if names)
