"""Findings about the commands and events that tests use, against the model's elements."""

from collections.abc import Iterator

from slicedrift.core.elements import BOOLEAN_TYPES, NUMBER_TYPES, Element, Field
from slicedrift.core.findings import Finding
from slicedrift.core.model import Model, State
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind, Scenario, Step
from slicedrift.core.values import RunTime, Value
from slicedrift.drift.pairing.pair import Result
from slicedrift.drift.rules.about_pairs import about
from slicedrift.drift.verdict import Verdict

_FAMILIES = {
    **dict.fromkeys(("string", "text", "uuid", "date", "datetime"), "text"),
    **dict.fromkeys(NUMBER_TYPES, "a number"),
    **dict.fromkeys(BOOLEAN_TYPES, "a boolean"),
    "list": "a list",
}
_VALUE_FAMILIES = {
    str: "text",
    int: "a number",
    float: "a number",
    bool: "a boolean",
    list: "a list",
    dict: "an object",
}


def of_each_step(verdict: Verdict, model: Model) -> Iterator[Finding]:
    if verdict.slice.state is not State.DESIGNED:
        return
    clean: set[object] = set()
    for pair in verdict.pairs:
        if pair.result in (Result.SKIPPED, Result.IGNORED):
            continue
        scenario, found = pair.scenario, {}
        designed = pair.spec.given + pair.spec.when + pair.spec.then if pair.spec else ()
        designed = designed or (pair.storyline.beats if pair.storyline else ())
        inputs = len(scenario.given) + len(scenario.when)
        for position, step in enumerate(scenario.steps):
            if step.kind is Kind.ERROR or step.kind is Kind.READMODEL:
                continue
            if verdict.vocabulary.element(step) is None and any(
                verdict.vocabulary.is_same(step, named) for named in designed
            ):
                continue  # the export holds only some slices, and this element is of another one
            is_complete = position < inputs and not step.partial
            # Most steps of a slice have one shape, which needs checking only once.
            types = tuple(map(type, step.data.values()))
            shape: tuple[object, ...] = step.kind, step.name, is_complete, tuple(step.data), types
            if RunTime in types:
                shape += tuple(map(_value_family, step.data.values()))
            if shape not in clean:
                faults = list(_faults(verdict, model, scenario, step, is_complete))
                found.update({(fault.rule, fault.subject): fault for fault in faults})
                if not faults:
                    clean.add(shape)
        yield from found.values()


def _faults(verdict: Verdict, model: Model, scenario: Scenario, step: Step, is_complete: bool) -> Iterator[Finding]:
    element = verdict.vocabulary.element(step)
    if element is None:
        if not model.has_unread_elements:
            yield _unknown_element(model, scenario, step)
    elif not element.is_reference:
        yield from _field_faults(scenario, step, element, is_complete)


def _unknown_element(model: Model, scenario: Scenario, step: Step) -> Finding:
    nearest = model.nearest_title(step.kind, step.name)
    return about(
        scenario,
        "unknown-element",
        f"The {step.kind.lower()} {step.name} is nowhere in the model.",
        f"Did you mean '{nearest}'? If not, add it to the board."
        if nearest
        else "Add it to the board, or correct its name.",
        name_key(step.name),
    )


def _field_faults(scenario: Scenario, step: Step, element: Element, is_complete: bool) -> Iterator[Finding]:
    given = {name: element.field(name) for name in step.data}
    if unknown := [name for name, field in given.items() if field is None]:
        problem = f"'{element.title}' has no {_fields(unknown)} in the design."
        yield about(
            scenario,
            "unknown-field",
            problem,
            "Change the element on the board, or the name in the code.",
            _subject(element, unknown),
        )
    missing = [field.name for field in element.fields.values() if field.required and field not in given.values()]
    if missing and is_complete:
        problem = f"The test leaves out the {_fields(missing)} of '{element.title}'."
        advice = "Complete the test's data, or mark what is optional on the board."
        yield about(scenario, "missing-field", problem, advice, _subject(element, missing))
    for name, field in given.items():
        designed, used = _field_family(field), _value_family(step.data[name])
        if designed and used and designed != used:
            problem = f"The field {name} of '{element.title}' is {designed} in the design, and {used} in the test."
            yield about(
                scenario,
                "field-type",
                problem,
                "Correct the value, or the type on the board.",
                _subject(element, [name]),
            )


def _fields(names: list[str]) -> str:
    return f"field{'s' * (len(names) > 1)} {', '.join(names)}"


def _subject(element: Element, names: list[str]) -> str:
    return " ".join([name_key(element.title), *sorted(map(name_key, names))])


def _field_family(field: Field | None) -> str | None:
    if field is None or name_key(field.type) == "custom":
        return None
    return "a list" if field.is_list else _FAMILIES.get(name_key(field.type))


def _value_family(value: Value) -> str | None:
    if type(value) is RunTime:
        return _FAMILIES.get(name_key(value.type or ""))
    return _VALUE_FAMILIES.get(type(value))
