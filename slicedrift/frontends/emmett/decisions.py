"""Tests that call `decide(command, state)` themselves, with no Emmett chain."""

import re
from collections.abc import Iterator
from typing import Literal

from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Steps, Style
from slicedrift.frontends.emmett.decider_states import INITIAL_STATE_NAME, events_behind, state_after
from slicedrift.frontends.emmett.expected_errors import asserted_error, expected_error
from slicedrift.frontends.emmett.messages import StepReader, is_message
from slicedrift.frontends.emmett.outcomes import asserted_events
from slicedrift.frontends.emmett.recording import Chain, Decision, Recording, recorder_of
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import MISSING, Fact, Js, Unknown, argument
from slicedrift.languages.typescript.evaluator.statements import CAUGHT

_DECIDE = re.compile(r"decide([A-Z]\w*)?")
_EVOLVE = re.compile(r"evolve([A-Z]\w*)?")

# What recording takes from the evaluator's budget.
_COST_OF_A_DECISION = 20
_COST_OF_AN_EVENT = 3


def role_of(function_name: str) -> Literal["decide", "evolve", "initial"] | None:
    """Which of a decider's three functions this is, to judge by its name."""
    if _DECIDE.fullmatch(function_name):
        return "decide"
    if _EVOLVE.fullmatch(function_name):
        return "evolve"
    if function_name.endswith("State") and INITIAL_STATE_NAME.fullmatch(function_name):
        return "initial"
    return None


def intercept(run: Interpreter, recording: Recording, name: str, arguments: list[Js]) -> Js:
    """What a call to one of a decider's functions gives, without running it. MISSING for any other call."""
    role = role_of(name)
    if role == "initial" and not arguments:
        return state_after(())
    if role == "evolve" and len(arguments) >= 2:
        earlier = events_behind(run, arguments[0])
        run.spend(len(earlier) // 20)
        return state_after((*earlier, arguments[1]))
    if role == "decide" and arguments:
        return _decide(run, recording, name, arguments)
    return MISSING


def _decide(run: Interpreter, recording: Recording, name: str, arguments: list[Js]) -> Js:
    command = arguments[0]
    state = argument(arguments, 1)
    if _is_message_with_data(state) and not _is_message_with_data(command):
        command, state = state, command
    may_be_command = isinstance(command, Unknown) and len(arguments) == 2
    if not is_message(command) and not may_be_command:
        return MISSING
    reader = StepReader()
    given = reader.steps(list(events_behind(run, state)), Kind.EVENT, "given")
    when = reader.steps(command, Kind.COMMAND, "when")
    decision = Decision(given, when, reader.problem)
    recording.decisions.append(decision)
    run.spend(_COST_OF_A_DECISION + _COST_OF_AN_EVENT * len(given) + reader.steps_taken)
    return Unknown(f"what `{name}` returns is known only at run time", source=decision)


def _is_message_with_data(value: Js) -> bool:
    return is_message(value) and "data" in value


def expect_failure(run: Interpreter, attempt: Js, checks: list[Js]) -> Js:
    """What `assert.throws` and its kin mean. Returns the error, which the test may go on to check."""
    failing = _decision_in(run, attempt)
    if isinstance(failing, Decision):
        failing.error = expected_error(run, checks)
    return Unknown("the error is known only at run time", source=CAUGHT)


def _decision_in(run: Interpreter, attempt: Js) -> object:
    """An attempt is what `decide` returned, as a promise, or a function that calls `decide`."""
    if isinstance(attempt, Unknown):
        return attempt.source
    decisions = recorder_of(run).recording.decisions
    before = len(decisions)
    run.call(attempt, [])
    if len(decisions) > before:
        return decisions[-1]
    return None


def expect_last_to_fail(run: Interpreter) -> None:
    """The last call to `decide` throws, unless the test has asserted something of its result."""
    recording = recorder_of(run).recording
    if not recording.decisions:
        return
    last = recording.decisions[-1]
    if not any(fact.subject.source is last for fact in run.sized(recording.facts)):
        last.error = last.error or asserted_error([])


def decided_chains(run: Interpreter, recording: Recording) -> Iterator[Chain]:
    """A call counts only where the test asserts something of its result, or expects it to throw."""
    facts_by_decision: dict[Decision, list[Fact]] = {}
    for fact in recording.facts:
        if isinstance(fact.subject.source, Decision):
            facts_by_decision.setdefault(fact.subject.source, []).append(fact)
    # A decision that a hook made is known only by the facts about it.
    for decision in dict.fromkeys([*recording.decisions, *facts_by_decision]):
        reader = StepReader()
        if decision in facts_by_decision:
            then = decision.error or asserted_events(facts_by_decision[decision], decision, reader, Kind.EVENT)
        else:
            then = _error_of(decision, recording)
            if not then:
                continue
        for reason in recording.unread_assertions:
            reader.doubt(reason)
        problem = decision.problem or reader.problem
        yield Chain(Style.DECIDER, decision.given, decision.when, then, None, problem, reader.unread_assertion)


def _error_of(decision: Decision, recording: Recording) -> Steps:
    """What the test asserts of a caught error is about its last call to `decide`."""
    if decision is not recording.decisions[-1]:
        return decision.error
    facts = [fact for fact in recording.facts if fact.subject.source is CAUGHT]
    if not facts:
        return decision.error
    caught = asserted_error(facts)
    if decision.error and caught[0].name == NO_ERROR_TEXT:
        return decision.error
    return caught
