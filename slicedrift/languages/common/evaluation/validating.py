"""Pydantic's validators, which may change the values that a class is given."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING

from slicedrift.languages.common.evaluation.inheritance import bases_of
from slicedrift.languages.common.evaluation.known_values import Constructed, Items, Namespace, Opaque, Overloads, passed
from slicedrift.languages.common.form import Constant
from slicedrift.languages.common.program import Annotation, annotation_named

if TYPE_CHECKING:
    from slicedrift.languages.common.evaluation.evaluator import Evaluator


def validate(run: Evaluator, classes: list[Namespace], instance: Constructed, given: set[str]) -> None:
    """Only the fields that are `given` are validated. Defaults are not."""
    if any("pydantic" in getattr(base, "full_name", "") for of in classes for base in bases_of(run, of)):
        _copy_lists(instance, classes)
    routines = {name: (one[0], of) for of in reversed(classes) for name, one in of.members.routines.items()}
    for routine, of in routines.values():
        if mark := annotation_named(routine.annotations, "field_validator", "validator"):
            for name in _fields_named(mark, given):
                instance.fields[name] = run.call(Overloads([(routine, of)]), passed(of, instance.fields[name]))
    for routine, of in routines.values():
        mark = annotation_named(routine.annotations, "model_validator", "root_validator")
        if mark and mark.literal("mode") == "after":
            run.call(Overloads([(routine, of)], instance), passed())
        elif mark:
            instance.fields = {name: Opaque(f"`{routine.name}` may change it") for name in instance.fields}


def _copy_lists(instance: Constructed, classes: list[Namespace]) -> None:
    """So a later change to the list that was given does not show."""
    for field in (field for of in classes if of.declared for field in of.declared.fields):
        value = instance.fields.get(field.name)
        if isinstance(value, Items) and field.type.simple_name != "Any":
            instance.fields[field.name] = copy(value)


def _fields_named(mark: Annotation, given: set[str]) -> list[str]:
    named = {one.value.value for one in mark.arguments if one.name is None and isinstance(one.value, Constant)}
    return sorted(given if "*" in named else given & named)
