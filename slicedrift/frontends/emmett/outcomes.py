"""The `then` of a scenario, where it is a callback with assertions and not a plain list of events."""

from collections.abc import Iterable
from typing import NamedTuple

from slicedrift.core.steps import Kind, Step, Steps
from slicedrift.core.values import Data
from slicedrift.frontends.emmett.asserted_results import AssertedResult
from slicedrift.frontends.emmett.messages import StepReader, is_message
from slicedrift.frontends.emmett.recording import recorder_of
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import CALL, Fact, Js, Thrown, Unknown, facts_of

_MAX_ROWS = 200


def facts_from(run: Interpreter, callback: Js, subject: Unknown) -> list[Fact]:
    """What a callback asserts, or returns as a condition."""
    recording = recorder_of(run).recording
    outer_facts = recording.facts
    recording.facts = []
    try:
        answer = run.call(callback, [subject])
        if isinstance(answer, Unknown) and answer.type == "Boolean":
            recording.facts += facts_of(answer)
        return recording.facts
    except Thrown:
        return recording.facts
    finally:
        recording.facts = outer_facts


def asserted_events(facts: Iterable[Fact], source: object, reader: StepReader, kind: Kind | None) -> Steps:
    """The events that the facts name in the unknown value that has this `source`."""
    own_facts = (fact for fact in facts if fact.subject.source is source and CALL not in fact.subject.path)
    result = AssertedResult(own_facts, wrappers=("events",))
    if unread := _unread_event(result):
        reader.fail(f"`then` cannot be worked out: {unread.reason}")
    events = list(filter(is_message, result.rows))
    expects_nothing = result.says_none and not result.says_some
    if not events and not expects_nothing:
        reader.fail("its assertions name no event")
    return reader.steps(events, kind, "then")


def _unread_event(result: AssertedResult) -> Unknown | None:
    """What stands for the first expected event, or `type` of one, that is not known."""
    types = (row.get("type") for row in result.rows)
    return result.unread or next((name for name in types if isinstance(name, Unknown)), None)


def asserted_read_model(run: Interpreter, assertion: Js, reader: StepReader) -> Steps:
    before = _count_checks(run)
    facts = _facts_about_the_database(run, assertion)
    result = AssertedResult(facts, wrappers=("rows", "data"))
    for expected in (assertion, result.unread):
        if isinstance(expected, Unknown):
            reader.value(expected)  # makes the scenario unreadable, if the value should have been readable
            reader.doubt(f"what it expects cannot be worked out: {expected.reason}")
    if result.not_understood:
        reader.doubt("it asserts on a value that is neither a row, nor a field, nor their number")
    if not facts and not isinstance(assertion, Unknown):
        _report_no_facts(before, _count_checks(run), reader)
    return (_read_model_step(result, reader),)


def _facts_about_the_database(run: Interpreter, assertion: Js) -> list[Fact]:
    was_awaiting = run.awaits_outside_data
    run.awaits_outside_data = True
    try:
        return facts_from(run, assertion, Unknown("the database is known only at run time"))
    finally:
        run.awaits_outside_data = was_awaiting


def _read_model_step(result: AssertedResult, reader: StepReader) -> Step:
    rows = tuple(reader.data(row) for row in result.rows[:_MAX_ROWS])
    first_row = rows[0] if rows else {}
    empty = _is_empty(result, rows)
    return Step(
        Kind.READMODEL, "", first_row, partial=result.is_narrowed, rows=rows, empty=empty, row_count=result.count
    )


def _is_empty(result: AssertedResult, rows: tuple[Data, ...]) -> bool | None:
    """None where the assertions leave it open."""
    if len(rows) == 1 and list(rows[0].values()) in ([[]], [0], ["0"]):
        return None  # `{ items: [] }` or `{ count: 0 }`: a row, or a way of saying that there is none
    if result.says_some:
        return False
    if result.says_none:
        return True
    if result.says_present:
        return False
    return None


class _CheckCounts(NamedTuple):
    """How many checks a test has made so far."""

    understood: int
    """Assertions, and `throw`s that depend on an unknown value."""
    without_facts: int
    """Assertions that give no value by their nature, and those that are reported as not understood."""


def _count_checks(run: Interpreter) -> _CheckCounts:
    recording = recorder_of(run).recording
    return _CheckCounts(
        understood=recording.assertions + run.doubtful_throws,
        without_facts=recording.without_value + len(recording.unread_assertions),
    )


def _report_no_facts(before: _CheckCounts, after: _CheckCounts, reader: StepReader) -> None:
    if after.without_facts > before.without_facts:
        return
    if after.understood > before.understood:
        reader.doubt("none of its checks says what the read model holds")
    else:
        reader.fail("it asserts nothing")
