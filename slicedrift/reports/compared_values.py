"""Which values of a pair were compared, and why the others were not."""

from collections.abc import Iterator

from slicedrift.core.steps import error_in
from slicedrift.drift.comparing.comparison import StepResult
from slicedrift.drift.comparing.error_texts import ErrorMatch
from slicedrift.drift.comparing.field_values import Outcome
from slicedrift.drift.pairing.pair import Pair

_ERROR_LINES = {
    ErrorMatch.SHARES_A_WORD: "the error: it shares a telling word with the design's",
    ErrorMatch.UNRELATED: "the error: it shares no telling word with the design's",
    ErrorMatch.OF_ANOTHER_SPEC: "the error: it is that of another spec",
}


def compared_values(pair: Pair) -> Iterator[str]:
    """One line for each step that has values."""
    values = pair.comparison
    yield from (f"{step.title}: {_fields(step)}" for step in values.steps if step.fields)
    if values.rows:
        yield f"rows: {values.rows.design} in the design, {values.rows.test} in the test"
    if values.error.match in _ERROR_LINES:
        yield _ERROR_LINES[values.error.match]
    elif pair.same_steps and (error := error_in(pair.scenario.then)):
        reason = "the design gives no such text" if error.texts else "the test checks no text"
        yield f"the error: not compared, as {reason}"


def _fields(step: StepResult) -> str:
    paths: dict[Outcome, dict[str, None]] = {outcome: {} for outcome in Outcome}
    for field in step.fields:
        is_leftover = field.outcome is Outcome.NO_EXAMPLE and field.path in paths[Outcome.LEFTOVER]
        if not is_leftover:
            paths[field.outcome][field.path] = None
    return "; ".join(f"{', '.join(names)} ({outcome})" for outcome, names in paths.items() if names)
