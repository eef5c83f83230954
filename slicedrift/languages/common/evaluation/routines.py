"""Running the project's own functions and lambdas."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from slicedrift.languages.common.evaluation.assigning import declare
from slicedrift.languages.common.evaluation.binding import bound, likeness
from slicedrift.languages.common.evaluation.control_flow import Leaving
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    BoundLambda,
    Constructed,
    Evaluated,
    Locals,
    Namespace,
    Opaque,
    Overloads,
    Passed,
    passed,
)
from slicedrift.languages.common.evaluation.losing import lose
from slicedrift.languages.common.evaluation.name_lookup import in_namespaces
from slicedrift.languages.common.evaluation.primitives import as_declared
from slicedrift.languages.common.form import Code
from slicedrift.languages.common.program import Language, Routine, Variable, annotation_named

if TYPE_CHECKING:
    from slicedrift.languages.common.evaluation.evaluator import Evaluator

_MAX_DEPTH = 40


class Chosen(NamedTuple):
    """The overload that a call means, with the values of its parameters."""

    routine: Routine
    namespace: Namespace
    values: dict[str, Evaluated]


def choose(overloads: Overloads, arguments: Passed) -> Chosen | None:
    """None where none fits, or where two fit equally well."""
    fitting: dict[tuple[str, ...], Chosen] = {}
    for routine, namespace in overloads.routines:
        language = namespace.file.language
        values = bound(routine.parameters, _with_self(routine, language, overloads.receiver, arguments), language)
        if values is not None:
            # A method hides one of its base with the same parameters. Those of the base come later.
            types = tuple(parameter.type.simple_name for parameter in routine.parameters)
            fitting.setdefault(() if language is Language.PYTHON else types, Chosen(routine, namespace, values))
    if len(fitting) < 2:
        return next(iter(fitting.values()), None)
    scores = [likeness(one.routine.parameters, one.values) for one in fitting.values()]
    return list(fitting.values())[scores.index(max(scores))] if scores.count(max(scores)) == 1 else None


def _with_self(routine: Routine, language: Language, receiver: Evaluated, arguments: Passed) -> Passed:
    if language is not Language.PYTHON or receiver is ABSENT or annotation_named(routine.annotations, "staticmethod"):
        return arguments
    if annotation_named(routine.annotations, "classmethod"):
        receiver = receiver.of if isinstance(receiver, Constructed) else receiver
    elif not isinstance(receiver, Constructed):
        return arguments
    return arguments._replace(positional=[receiver, *arguments.positional])


def call_overloads(run: Evaluator, overloads: Overloads, arguments: Passed, extended: Evaluated = ABSENT) -> Evaluated:
    """`extended` is the object that a Kotlin extension is called on."""
    name = overloads.routines[0][0].name
    chosen = None if arguments.lost else choose(overloads, arguments)
    if chosen is None:
        reason = arguments.lost.reason if arguments.lost else f"it is not known which `{name}(…)` is meant"
        return _not_followed(run, arguments, reason)
    scope = Locals(chosen.namespace, receiver=overloads.receiver)
    if extended is not ABSENT:
        scope = scope.inner(extended)
    if reason_not_to := why_not_followed(run, chosen):
        return _not_followed(run, arguments, reason_not_to)
    bind_parameters(run, chosen.routine.parameters, chosen.values, scope)
    result = run.enter(chosen.namespace.file, lambda: run_routine(run, chosen.routine, scope))
    if decorator := _own_decorator(run, chosen):
        return _not_followed(run, arguments, f"`@{decorator}` may change what `{name}(…)` does")
    if result is not ABSENT:
        return result
    reason = f"`{name}(…)` does too much to be evaluated"
    lose(overloads.receiver, reason)
    return _not_followed(run, arguments, reason)


def _own_decorator(run: Evaluator, chosen: Chosen) -> str | None:
    """One that the project declares. Those of libraries are trusted to leave a result alone."""
    if chosen.namespace.file.language is not Language.PYTHON:
        return None
    names = (annotation.name for annotation in chosen.routine.annotations)
    return next((name for name in names if isinstance(in_namespaces(run, chosen.namespace, name), Overloads)), None)


def why_not_followed(run: Evaluator, chosen: Chosen) -> str | None:
    routine, file = chosen.routine, chosen.namespace.file
    if routine.lower_body is None:
        return f"`{routine.name}(…)` is abstract"
    if line := file.damage_between(routine.line, routine.end_line):
        return f"the {file.language} grammar does not know the syntax of `{routine.name}` ({file.path}, line {line})"
    if run.depth > _MAX_DEPTH:
        return f"calls are nested more than {_MAX_DEPTH} deep"
    return None


def _not_followed(run: Evaluator, arguments: Passed, reason: str) -> Opaque:
    for value in arguments.values:
        try_lambda(run, value, reason)
        lose(value, reason)
    return Opaque(reason)


def bind_parameters(
    run: Evaluator, parameters: Sequence[Variable], values: dict[str, Evaluated], scope: Locals
) -> None:
    scope.variables.update(values)
    for parameter in parameters:
        if parameter.name not in values and parameter.default is not None:
            scope.variables[parameter.name] = _default(run, parameter.default, scope)
        elif scope.language is Language.JAVA:
            item_type = (parameter.type, *parameter.type.arguments)[-1]
            scope.variables[parameter.name] = as_declared(item_type.name, values[parameter.name])


def _default(run: Evaluator, code: Code, scope: Locals) -> Evaluated:
    if scope.language is not Language.PYTHON:
        return run.evaluate(code, scope)
    if id(code) not in run.defaults:
        run.defaults[id(code)] = run.evaluate(code, Locals(scope.namespace))
    return run.defaults[id(code)]


def run_routine(run: Evaluator, routine: Routine, scope: Locals) -> Evaluated:
    assert routine.body is not None
    result = _run_body(run, routine.body, scope, has_value=False)
    if annotation_named(routine.annotations, "cache", "lru_cache"):
        lose(result, f"every caller of `{routine.name}(…)` shares it")
    if isinstance(result, _Yielded):
        if annotation_named(routine.annotations, "fixture"):
            return result.value
        return _not_followed(run, passed(*scope.variables.values()), f"`{routine.name}(…)` is a generator")
    return result


class _Yielded(NamedTuple):
    """The first value of a generator."""

    value: Evaluated


def _run_body(run: Evaluator, body: Code, scope: Locals, has_value: bool) -> Evaluated:
    """`has_value` says that the last expression is the result."""
    doubt_before = run.doubt
    run.depth += 1
    try:
        value = run.evaluate(body, scope)
        result = value if has_value else None
    except Leaving as leaving:
        result = Opaque("it throws") if leaving.how == "throw" else leaving.value
        result = _Yielded(result) if leaving.how == "yield" else result
    finally:
        run.depth -= 1
        doubt, run.doubt = run.doubt, doubt_before
    return Opaque(doubt, may_be=(result,)) if doubt and doubt is not doubt_before else result


def call_lambda(run: Evaluator, function: BoundLambda, arguments: Passed) -> Evaluated:
    if run.depth > _MAX_DEPTH:
        return Opaque(f"calls are nested more than {_MAX_DEPTH} deep")
    values = list(arguments.positional)
    scope = function.scope.inner(values.pop(0) if function.takes_receiver and values else ABSENT)
    for position, parameter in enumerate(function.code.parameters):
        value = (
            values[position] if position < len(values) else arguments.named.get(getattr(parameter, "name", ""), ABSENT)
        )
        if value is not ABSENT:
            declare(run, parameter, value, scope)
    return _run_body(run, function.code.body, scope, has_value=True)


def try_lambda(run: Evaluator, value: Evaluated, reason: str) -> None:
    """A lambda that code which is not seen may call: whatever it changes is unknown from then on."""
    if isinstance(value, BoundLambda):
        with run.doubting(reason):
            call_lambda(run, value, passed(*(Opaque(reason) for _ in range(len(value.code.parameters) + 1))))
