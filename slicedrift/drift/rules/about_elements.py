"""Findings about the commands and events that tests use, against the model's elements."""

from collections.abc import Iterator

from slicedrift.core.declarations import Family
from slicedrift.core.elements import Element, Field, family_of
from slicedrift.core.findings import Finding
from slicedrift.core.model import Model, State
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind, Scenario, Step, Steps
from slicedrift.core.values import RunTime, Value
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.pairing.vocabulary import Vocabulary
from slicedrift.drift.rules.about_pairs import about
from slicedrift.drift.verdict import Verdict

_MESSAGES = (Kind.EVENT, Kind.COMMAND)
_VALUE_FAMILIES = {
    str: Family.TEXT,
    int: Family.NUMBER,
    float: Family.NUMBER,
    bool: Family.BOOLEAN,
    list: Family.LIST,
    dict: Family.OBJECT,
}


def of_each_step(verdict: Verdict, model: Model) -> Iterator[Finding]:
    if verdict.slice.state is not State.DESIGNED:
        return
    sound_shapes: set[object] = set()
    for pair in verdict.pairs:
        if pair.result not in (Result.SKIPPED, Result.IGNORED):
            findings = _about_steps(pair, verdict.vocabulary, model, sound_shapes)
            once_each = {(finding.rule, finding.subject): finding for finding in findings}
            yield from once_each.values()


def _about_steps(pair: Pair, vocabulary: Vocabulary, model: Model, sound_shapes: set[object]) -> Iterator[Finding]:
    """Most steps of a slice have one of a few shapes. Those that gave no finding are noted, and not checked again."""
    scenario = pair.scenario
    number_of_inputs = len(scenario.given) + len(scenario.when)
    for position, step in enumerate(scenario.steps):
        if step.kind not in _MESSAGES:
            continue
        must_be_complete = position < number_of_inputs and not step.partial
        shape = must_be_complete, _shape(step)
        if shape in sound_shapes:
            continue
        element = vocabulary.element(step)
        if element is None:
            yield from _unknown_element(pair, step, vocabulary, model)
        elif findings := list(_about_fields(scenario, step, element, must_be_complete)):
            yield from findings
        else:
            sound_shapes.add(shape)


def _shape(step: Step) -> object:
    """Equal for steps with the same name, the same fields and the same types of values."""
    types: tuple[object, ...] = tuple(map(type, step.data.values()))
    if RunTime in types:
        types = tuple(map(_value_family, step.data.values()))
    return step.kind, step.name, tuple(step.data), types


def _unknown_element(pair: Pair, step: Step, vocabulary: Vocabulary, model: Model) -> Iterator[Finding]:
    if model.has_unread_elements:
        return
    if any(vocabulary.is_same(step, designed) for designed in _designed_steps(pair)):
        return  # the export holds only some slices, and this element is of another one
    problem = f"The {step.kind.lower()} {step.name} is nowhere in the model."
    advice = "Add it to the board, or correct its name."
    if nearest := model.nearest_title(step.kind, step.name):
        advice = f"Did you mean '{nearest}'? If not, add it to the board."
    yield about(pair.scenario, "unknown-element", problem, advice, name_key(step.name))


def _designed_steps(pair: Pair) -> Steps:
    if pair.spec:
        return pair.spec.given + pair.spec.when + pair.spec.then
    if pair.storyline:
        return pair.storyline.beats
    return ()


def _about_fields(scenario: Scenario, step: Step, element: Element, must_be_complete: bool) -> Iterator[Finding]:
    if element.is_reference:
        return  # its fields are not known
    used = {name: element.field(name) for name in step.data}
    yield from _unknown_fields(scenario, element, used)
    if must_be_complete:
        yield from _missing_fields(scenario, element, used)
    for name, field in used.items():
        designed = _field_family(field)
        tested = _value_family(step.data[name])
        if designed and tested and designed != tested:
            problem = f"The field {name} of '{element.title}' is {designed} in the design, and {tested} in the test."
            advice = "Correct the value, or the type on the board."
            yield about(scenario, "field-type", problem, advice, _subject(element, [name]))


def _unknown_fields(scenario: Scenario, element: Element, used: dict[str, Field | None]) -> Iterator[Finding]:
    unknown = [name for name, field in used.items() if field is None]
    if unknown:
        problem = f"'{element.title}' has no {_listed(unknown)} in the design."
        advice = "Change the element on the board, or the name in the code."
        yield about(scenario, "unknown-field", problem, advice, _subject(element, unknown))


def _missing_fields(scenario: Scenario, element: Element, used: dict[str, Field | None]) -> Iterator[Finding]:
    missing = [field.name for field in element.fields.values() if field.required and field not in used.values()]
    if missing:
        problem = f"The test leaves out the {_listed(missing)} of '{element.title}'."
        advice = "Complete the test's data, or mark what is optional on the board."
        yield about(scenario, "missing-field", problem, advice, _subject(element, missing))


def _listed(field_names: list[str]) -> str:
    noun = "field" if len(field_names) == 1 else "fields"
    return f"{noun} {', '.join(field_names)}"


def _subject(element: Element, names: list[str]) -> str:
    return " ".join([name_key(element.title), *sorted(map(name_key, names))])


def _field_family(field: Field | None) -> Family | None:
    if field is None or name_key(field.type) == "custom":
        return None
    if field.is_list:
        return Family.LIST
    return family_of(field.type)


def _value_family(value: Value) -> Family | None:
    if type(value) is RunTime:
        return family_of(value.type or "")
    return _VALUE_FAMILIES.get(type(value))
