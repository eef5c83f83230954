"""Tests that call `decide(command, state)` themselves, with no Emmett chain."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Steps, Style
from slicedrift.frontends.emmett.messages import Messages, is_message
from slicedrift.frontends.emmett.outcomes import asserted_events, expected_error
from slicedrift.frontends.emmett.recording import Chain, Recording
from slicedrift.languages.typescript.evaluator.coercion import strictly_equal
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import (
    MISSING,
    OPEN,
    UNDEFINED,
    Fact,
    Gap,
    Js,
    Unknown,
    argument,
)
from slicedrift.languages.typescript.evaluator.statements import CAUGHT
from slicedrift.languages.typescript.syntax import field, parts, text_of

_ROLES = re.compile(r"(?P<decide>decide)(?:[A-Z]\w*)?|(?P<evolve>evolve)(?:[A-Z]\w*)?")
_INITIAL = re.compile(r"[\w.]*(initial|empty)\w*(\(\))?", re.IGNORECASE)


class _History(NamedTuple):
    """The source of a state that `evolve` has built."""

    events: tuple[Js, ...]


class Decision:
    """The source of what one call to `decide` returns."""

    def __init__(self, given: Steps, when: Steps, problem: str | None) -> None:
        self.given = given
        self.when = when
        self.problem = problem
        self.error: Steps = ()


def role_of(function_name: str) -> str | None:
    match = _ROLES.fullmatch(function_name)
    if match:
        return match.lastgroup
    return "initial" if _INITIAL.fullmatch(function_name) and function_name.endswith("State") else None


def intercept(run: Interpreter, recording: Recording, name: str, arguments: list[Js]) -> Js:
    role = role_of(name)
    if role is None:
        return MISSING
    if role == "initial":
        return _state(()) if not arguments else MISSING
    if len(arguments) < (1 if role == "decide" else 2):
        return MISSING
    if role == "evolve":
        run.spend(len(history := _history(run, arguments[0])) // 20)
        return _state((*history, arguments[1]))
    command, state = arguments[0], argument(arguments, 1)
    if is_message(state) and "data" in state and not (is_message(command) and "data" in command):
        command, state = state, command
    if not is_message(command) and not (isinstance(command, Unknown) and len(arguments) == 2):
        return MISSING
    messages = Messages()
    given = messages.steps(list(_history(run, state)), Kind.EVENT, "given")
    decision = Decision(given, messages.steps(command, Kind.COMMAND, "when"), messages.problem)
    recording.decisions.append(decision)
    run.spend(20 + 3 * len(given) + messages.steps_taken)
    return Unknown(f"what `{name}` returns is known only at run time", source=decision)


def _state(events: tuple[Js, ...]) -> Unknown:
    return Unknown("the state is known only at run time", source=_History(events))


def _history(run: Interpreter, state: Js) -> tuple[Js, ...]:
    if type(state) is dict and len(state) == 1:
        state = state.get(OPEN, state)  # a mere copy of an unknown state
    if isinstance(state, Unknown) and type(state.source) is _History and not state.path:
        return state.source.events
    if type(state) is list and all(map(is_message, run.sized(state))):
        return tuple(state)  # some deciders take the events themselves
    if state is None or state is UNDEFINED or state == {} or _is_named_initial(run, state):
        return ()
    return (Gap(state if isinstance(state, Unknown) else Unknown("the state is written out, not built from events")),)


def _is_named_initial(run: Interpreter, state: Js) -> bool:
    """A constant such as `initialState` is the state before any event, whatever its value."""
    if isinstance(state, Unknown) and _INITIAL.fullmatch(state.name):
        return True
    sites = [*run.callers[-3:], *([run.site] if run.site else [])]
    for node, scope in sites:
        for given in parts(field(node, "arguments")):
            is_name = given.type in ("identifier", "member_expression") and _INITIAL.fullmatch(text_of(given))
            if is_name and run.evaluate(given, scope) is state:
                return True
    for scope in run.modules.scopes():  # it may have come through a variable, or been copied
        run.spend(len(scope.names) // 4)
        named = (value for name, value in scope.names.items() if name.lower().startswith("initial"))
        if any(_is_copy(state, value) for value in named):
            return True
    return False


def _is_copy(state: Js, other: Js) -> bool:
    is_alike = isinstance(state, dict) and isinstance(other, dict) and state.keys() == other.keys()
    return is_alike and all(strictly_equal(value, other[key]) for key, value in state.items())


def expect_failure(run: Interpreter, recording: Recording, attempt: Js, checks: list[Js]) -> Js:
    """What `assert.throws` and its kin mean. Returns the error, which the test may go on to check."""
    if isinstance(attempt, Unknown):
        failing = attempt.source
    else:
        before = len(recording.decisions)
        run.call(attempt, [])
        failing = recording.decisions[-1] if len(recording.decisions) > before else None
    if isinstance(failing, Decision):
        failing.error = expected_error(run, checks)
    return Unknown("the error is known only at run time", source=CAUGHT)


def expect_last_to_fail(run: Interpreter, recording: Recording) -> None:
    for last in recording.decisions[-1:]:
        assert isinstance(last, Decision)
        if not any(fact.subject.source is last for fact in run.sized(recording.facts)):
            last.error = last.error or expected_error(run, [])


def decided_chains(run: Interpreter, recording: Recording) -> Iterator[Chain]:
    """A call counts only where the test asserts something of its result."""
    sources: dict[Decision, list[Fact]] = {}
    for fact in recording.facts:
        if isinstance(fact.subject.source, Decision):
            sources.setdefault(fact.subject.source, []).append(fact)
    on_error = [fact for fact in recording.facts if fact.subject.source is CAUGHT]
    for decision in dict.fromkeys([*recording.decisions, *sources]):
        assert isinstance(decision, Decision)
        messages, then = Messages(), decision.error
        if on_error and recording.decisions[-1:] == [decision] and decision not in sources:
            checked = expected_error(run, [], on_error)
            then = checked if checked[0].name != NO_ERROR_TEXT or not then else then
        if not then and decision in sources:
            then = asserted_events(sources[decision], decision, messages, Kind.EVENT)
        elif not then:
            continue
        for reason in recording.unread_assertions:
            messages.doubt(reason)
        problem = decision.problem or messages.problem
        yield Chain(Style.DECIDER, decision.given, decision.when, then, None, problem, messages.unread_assertion)
