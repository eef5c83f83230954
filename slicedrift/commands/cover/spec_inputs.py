"""The design's specs as inputs for the search, and whether the code contradicts one."""

from typing import Any, NamedTuple

from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.message_types import MessageTypes
from slicedrift.commands.cover.plain_messages import message_for_step
from slicedrift.commands.cover.shapes import Json, leaves, members_of
from slicedrift.core.names import is_identifier, name_key
from slicedrift.core.steps import Kind, Spec, Step
from slicedrift.core.values import show
from slicedrift.drift.comparing.value_equality import is_same_plain_value, is_time
from slicedrift.drift.verdict import Verdict

_Blank = list[str | int]
"""The place of a value that the design leaves open: `[message number, "data", field]`, or `[number, "metadata"]`."""


class SpecInput(NamedTuple):
    """A spec's given and when, as messages that the decider can take."""

    spec: Spec
    verdict: Verdict
    given: list[Json]
    when: Json
    blanks: list[_Blank]

    @property
    def has_open_values(self) -> bool:
        """Whether it leaves open any data but ids."""
        return any(blank[1] == "data" and not is_identifier(str(blank[2])) for blank in self.blanks)


def spec_inputs(
    types: MessageTypes, plain: dict[str, Json], decider: Decider, verdicts: list[Verdict]
) -> list[SpecInput]:
    """For each spec of one of the decider's commands."""
    inputs = []
    for verdict in verdicts:
        for spec in filter(_is_about_a_command, verdict.specs):
            steps = _steps_by_type(types, decider, verdict, spec)
            if steps and all(name in plain for name, _ in steps):
                messages = [message_for_step(types, plain[name], step) for name, step in steps]
                blanks = _blanks(types, [step for _, step in steps], messages)
                inputs.append(SpecInput(spec, verdict, messages[:-1], messages[-1], blanks))
    return inputs


def _is_about_a_command(spec: Spec) -> bool:
    return len(spec.when) == 1 and all(step.kind in (Kind.EVENT, Kind.ERROR) for step in spec.given + spec.then)


def _steps_by_type(types: MessageTypes, decider: Decider, verdict: Verdict, spec: Spec) -> list[tuple[str, Step]]:
    """The events that the decider hears and then the command, each with its type in the code. Empty for another's."""
    commands = [name for name in types.commands[decider] if _is_type_of(verdict, spec.when[0], name)]
    if not commands:
        return []
    heard = [(name, step) for step in spec.given for name in types.events[decider] if _is_type_of(verdict, step, name)]
    return [*heard, (commands[0], spec.when[0])]


def _is_type_of(verdict: Verdict, step: Step, type_name: str) -> bool:
    if name_key(type_name) == name_key(step.name):
        return True
    element = verdict.vocabulary.design_element(step)
    return element is not None and name_key(type_name) == name_key(element.title)


def _blanks(types: MessageTypes, steps: list[Step], messages: list[Json]) -> list[_Blank]:
    blanks: list[_Blank] = []
    for number, (step, message) in enumerate(zip(steps, messages, strict=True)):
        for field in members_of(types.messages[message["type"]].data):
            if is_identifier(field) or not _is_stated(step, field, message["data"].get(field)):
                blanks.append([number, "data", field])
    blanks += [[number, "metadata"] for number, message in enumerate(messages) if "metadata" in message]
    return blanks


def _is_stated(step: Step, field: str, value: Json) -> bool:
    """Whether the value is the design's own example.

    An example that does not fit its type says nothing, and one of a list or an object may say only part.
    """
    example = next((item for name, item in step.data.items() if name_key(name) == name_key(field)), None)
    if isinstance(value, dict):
        value = value.get("$date") or value.get("$bigint")
    if example is None or value is None or isinstance(value, list):
        return False
    return is_same_plain_value(example, value)


def is_contradicted(spec: SpecInput, outcomes: list[dict[str, Any]]) -> bool:
    """Only if no way of filling its blanks gives the designed outcome."""
    return not any(_is_as_designed(spec, outcome) for outcome in outcomes)


def _is_as_designed(spec: SpecInput, outcome: dict[str, Any]) -> bool:
    then = spec.spec.then
    if then and then[0].kind is Kind.ERROR:
        # With open values, the one that breaks the rule may not have been tried.
        return outcome["kind"] != "events" or spec.has_open_values
    events = outcome.get("events")
    if events is None or len(events) != len(then):
        return False
    return all(_is_among(spec, step, events) for step in then)


def _is_among(spec: SpecInput, step: Step, events: list[Json]) -> bool:
    of_its_type = [event for event in events if _is_type_of(spec.verdict, step, event["type"])]
    if spec.has_open_values:
        return bool(of_its_type)
    return any(_has_designed_values(spec.verdict, step, event) for event in of_its_type)


def _has_designed_values(verdict: Verdict, step: Step, event: Json) -> bool:
    """Only single values count, and neither ids, nor times, nor fields that the design marks."""
    actual = _single_values(event)
    marked = set(step.marks)
    if element := verdict.vocabulary.design_element(step):
        marked.update(element.marks)
    for name, designed in step.data.items():
        key = name_key(name)
        if key not in actual or key in marked or is_identifier(name) or is_time(designed):
            continue
        if not is_same_plain_value(designed, actual[key]):
            return False
    return True


def _single_values(event: Json) -> dict[str, Json]:
    fields = {name_key(keys[0]): value for keys, value in leaves(event.get("data")) if len(keys) == 1}
    return {key: value for key, value in fields.items() if isinstance(value, str | int | float)}


def expected_text(spec: Spec) -> str:
    return ", ".join(map(_step_text, spec.then)) or "nothing"


def _step_text(step: Step) -> str:
    if step.kind is Kind.ERROR:
        return "an error"
    if not step.data:
        return step.name.strip()
    return f"{step.name} {show(step.data)}".strip()
