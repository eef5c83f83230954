"""The state that a test hands to `decide`, read as the events that it was built from."""

import re
from typing import NamedTuple

from slicedrift.frontends.emmett.messages import is_message
from slicedrift.languages.typescript.evaluator.coercion import is_nullish, strictly_equal
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import OPEN, Gap, Js, Unknown
from slicedrift.languages.typescript.syntax import field, parts, text_of

INITIAL_STATE_NAME = re.compile(r"[\w.]*(initial|empty)\w*(\(\))?", re.IGNORECASE)
_CALLERS_SEARCHED = 3


class _Evolved(NamedTuple):
    """The events behind a state that `evolve` has built. It is the `source` of that unknown state."""

    events: tuple[Js, ...]


def state_after(events: tuple[Js, ...]) -> Unknown:
    return Unknown("the state is known only at run time", source=_Evolved(events))


def events_behind(run: Interpreter, state: Js) -> tuple[Js, ...]:
    """A gap stands for those that cannot be told."""
    if type(state) is dict and len(state) == 1:
        state = state.get(OPEN, state)  # a mere copy of an unknown state
    if isinstance(state, Unknown):
        return _events_behind_unknown(run, state)
    if type(state) is list and all(map(is_message, run.sized(state))):
        return tuple(state)  # some deciders take the events themselves
    if is_nullish(state) or state == {} or _is_named_initial(run, state):
        return ()
    return (Gap(Unknown("the state is written out, not built from events")),)


def _events_behind_unknown(run: Interpreter, state: Unknown) -> tuple[Js, ...]:
    if type(state.source) is _Evolved and not state.path:
        return state.source.events
    if INITIAL_STATE_NAME.fullmatch(state.name) or _is_named_initial(run, state):
        return ()
    return (Gap(state),)


def _is_named_initial(run: Interpreter, state: Js) -> bool:
    """A constant such as `initialState` is the state before any event, whatever its value."""
    return _is_passed_as_initial(run, state) or _equals_an_initial_constant(run, state)


def _is_passed_as_initial(run: Interpreter, state: Js) -> bool:
    """Whether this call, or one just around it, is given the state under such a name."""
    sites = run.callers[-_CALLERS_SEARCHED:]
    if run.site:
        sites.append(run.site)
    for call, scope in sites:
        for given in parts(field(call, "arguments")):
            is_name = given.type in ("identifier", "member_expression")
            if is_name and INITIAL_STATE_NAME.fullmatch(text_of(given)) and run.evaluate(given, scope) is state:
                return True
    return False


def _equals_an_initial_constant(run: Interpreter, state: Js) -> bool:
    """The state may have come through a variable, or been copied."""
    for scope in run.modules.scopes():
        run.spend(len(scope.names) // 4)
        for name, value in scope.names.items():
            if name.lower().startswith("initial") and _is_copy(state, value):
                return True
    return False


def _is_copy(state: Js, other: Js) -> bool:
    is_alike = isinstance(state, dict) and isinstance(other, dict) and state.keys() == other.keys()
    return is_alike and all(strictly_equal(value, other[key]) for key, value in state.items())
