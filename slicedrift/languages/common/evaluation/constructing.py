"""Making an instance of a class."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slicedrift.languages.common.evaluation.binding import bound
from slicedrift.languages.common.evaluation.inheritance import lineage
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    Constructed,
    Evaluated,
    Locals,
    Namespace,
    Opaque,
    Overloads,
    Passed,
    passed,
)
from slicedrift.languages.common.evaluation.name_lookup import classes_after, shared_member, this_of
from slicedrift.languages.common.evaluation.routines import bind_parameters, choose, run_routine, why_not_followed
from slicedrift.languages.common.evaluation.validating import validate
from slicedrift.languages.common.program import ClassKind, Language, Variable

if TYPE_CHECKING:
    from slicedrift.languages.common.evaluation.evaluator import Evaluator


def construct_undeclared(name: str, arguments: Passed) -> Constructed:
    """Only named arguments tell its fields."""
    is_partial = bool(arguments.positional or arguments.lost)
    return Constructed(name, fields=dict(arguments.named), unnamed=arguments.positional, is_partial=is_partial)


def construct(run: Evaluator, of: Namespace, arguments: Passed, instance: Constructed | None = None) -> Evaluated:
    """`instance` is an empty one to fill."""
    assert of.declared is not None
    if of.declared.kind is ClassKind.ENUM:
        return arguments.at(0) if of.file.language is Language.PYTHON and arguments.positional else Opaque("an enum")
    made = instance or Constructed(of.name, of)
    if not arguments.lost and run.enter(of.file, lambda: _initialize(run, lineage(run, of), made, arguments)) is True:
        if of.file.language is Language.JAVA:
            made.fields |= _declared_twice(lineage(run, of))
        return made
    return construct_undeclared(of.name, arguments)


def _declared_twice(classes: list[Namespace]) -> dict[str, Opaque]:
    """A Java field hides that of a base class, and both keep a value. An instance here has room for one."""
    names = [field.name for one in classes if one.declared for field in one.declared.fields]
    if len(names) == len(set(names)):
        return {}
    return {name: Opaque(f"a base class declares `{name}` too") for name in names if names.count(name) > 1}


def delegate(run: Evaluator, scope: Locals, is_to_base: bool, arguments: Passed) -> None:
    instance = this_of(scope)
    classes = classes_after(run, scope) if is_to_base else lineage(run, scope.namespace)
    if not isinstance(instance, Constructed):
        return
    if not classes or not _initialize(run, classes, instance, arguments):
        # A base class that is not seen keeps its arguments in fields that are not known.
        instance.is_partial |= bool(arguments.values)


def _initialize(run: Evaluator, classes: list[Namespace], instance: Constructed, arguments: Passed) -> bool:
    """With a constructor of the first of the classes. False where none fits."""
    if classes[0].file.language is Language.PYTHON:
        with_init = [one for one in classes if one.declared and one.declared.constructors]
        if not with_init or any(one.declared and one.declared.fields for one in classes[: classes.index(with_init[0])]):
            return _initialize_dataclass(run, classes, instance, arguments)
        classes = with_init
    of = classes[0]
    assert of.declared is not None
    chosen = choose(Overloads([(one, of) for one in of.declared.constructors], instance), arguments)
    if chosen is None or why_not_followed(run, chosen):
        return False
    scope = Locals(of, receiver=instance)
    bind_parameters(run, chosen.routine.parameters, chosen.values, scope)
    if of.file.language is Language.PYTHON and instance.parameters is None:
        instance.parameters = _given_to_init(chosen.routine.parameters, scope)
    run_routine(run, chosen.routine, scope)
    return True


def _given_to_init(parameters: tuple[Variable, ...], scope: Locals) -> dict[str, Evaluated]:
    given = {}
    for parameter in parameters[1:]:
        value = scope.variables[parameter.name]
        if isinstance(value, dict) and parameter.collects:
            given.update(value)
        elif not parameter.collects:
            given[parameter.name] = value
    return given


def fields_of(run: Evaluator, of: Namespace) -> dict[str, tuple[Variable, Namespace]]:
    """With the inherited ones first, and each with the class that declares it."""
    classes = reversed(lineage(run, of))
    return {field.name: (field, one) for one in classes if one.declared for field in one.declared.fields}


def _is_only_named(field: Variable, owner: Namespace) -> bool:
    marks = (*field.annotations, *(owner.declared.annotations if owner.declared else ()))
    return any(mark.literal("kw_only") or mark.literal("init") is False for mark in marks)


def _initialize_dataclass(run: Evaluator, classes: list[Namespace], instance: Constructed, arguments: Passed) -> bool:
    fields = fields_of(run, classes[0])
    in_order = sorted(fields.values(), key=lambda declared: _is_only_named(*declared))
    values = bound([field for field, _ in in_order], arguments, Language.PYTHON)
    if values is None:
        return False
    given = set(values)
    for name, (field, owner) in fields.items():
        if name not in values and field.default is not None:
            values[name] = run.evaluate(field.default, Locals(owner))
        instance.fields[name] = values[name]
    validate(run, classes, instance, given)
    finish = shared_member(run, classes[0], "__post_init__", receiver=instance)
    if finish is not ABSENT:
        run.call(finish, passed())
    return True
