"""The design's specs as starting points for the search, and whether the code contradicts one."""

from typing import Any, NamedTuple

from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.shapes import Json, completed, leaves
from slicedrift.commands.cover.vocabulary import Vocabulary
from slicedrift.core.names import is_identifier, name_key
from slicedrift.core.steps import Kind, Spec, Step
from slicedrift.core.values import show
from slicedrift.drift.comparing.value_equality import is_same_plain_value, is_time
from slicedrift.drift.verdict import Verdict


class Seed(NamedTuple):
    spec: Spec
    verdict: Verdict
    given: list[Json]
    when: Json
    blanks: list[list[str | int]]
    """The places of the values that the design leaves open: a message's number, then the keys."""

    def is_step(self, step: Step, type_: str) -> bool:
        return name_key(type_) in _names(self.verdict, step)


def _names(verdict: Verdict, step: Step) -> set[str]:
    element = verdict.vocabulary.design_element(step)
    return {name_key(step.name), name_key(element.title if element else step.name)}


def message_for(words: Vocabulary, plain: dict[str, Json], type_: str, step: Step) -> Json:
    return {"type": type_, **completed(words.type_of(type_), {"data": step.data}, type_, {}, plain[type_])} | {
        key: value for key, value in plain[type_].items() if key == "metadata"
    }


def seeds(words: Vocabulary, plain: dict[str, Json], decider: Decider, verdicts: list[Verdict]) -> list[Seed]:
    """Events that the decider does not hear are left out."""
    found = []
    for verdict, spec in ((one, spec) for one in verdicts for spec in one.specs):
        if len(spec.when) != 1 or any(step.kind not in (Kind.EVENT, Kind.ERROR) for step in spec.given + spec.then):
            continue
        command = next((one for one in words.commands[decider] if name_key(one) in _names(verdict, spec.when[0])), None)
        heard = [
            (one, step)
            for step in spec.given
            for one in words.events[decider]
            if name_key(one) in _names(verdict, step)
        ]
        if command is None or any(type_ not in plain for type_, _ in heard):
            continue
        steps = [*heard, (command, spec.when[0])]
        messages = [message_for(words, plain, type_, step) for type_, step in steps]
        blanks: list[list[str | int]] = [
            [number, "data", name]
            for number, (type_, step) in enumerate(steps)
            for name in words.messages[type_].data.members or {}
            if is_identifier(name) or not _is_taken(step, name, messages[number]["data"].get(name))
        ]
        blanks += [[number, "metadata"] for number, message in enumerate(messages) if "metadata" in message]
        found.append(Seed(spec, verdict, messages[:-1], messages[-1], blanks))
    return found


def _is_taken(step: Step, name: str, value: Json) -> bool:
    """An example that does not fit its type says nothing, and one of a list or an object may say only part."""
    example = next((item for own, item in step.data.items() if name_key(own) == name_key(name)), None)
    plain = value.get("$date") or value.get("$bigint") if isinstance(value, dict) else value
    return example is not None and not isinstance(plain, list | None) and is_same_plain_value(example, plain)


def is_contradicted(seed: Seed, outcomes: list[dict[str, Any]]) -> bool:
    """Only if no way of filling its blanks gives the designed outcome."""
    return not any(_satisfies(seed, outcome) for outcome in outcomes)


def _satisfies(seed: Seed, outcome: dict[str, Any]) -> bool:
    then = seed.spec.then
    if then and then[0].kind is Kind.ERROR:
        # With blanks, the value that breaks the rule may be one that was not tried.
        return outcome["kind"] != "events" or _has_open_values(seed)
    events = outcome.get("events")
    if events is None or len(events) != len(then):
        return False
    return all(
        any(seed.is_step(step, event["type"]) and _agrees(seed, step, event) for event in events) for step in then
    )


def _has_open_values(seed: Seed) -> bool:
    return any(place[1] == "data" and not is_identifier(str(place[2])) for place in seed.blanks)


def _agrees(seed: Seed, step: Step, event: Json) -> bool:
    if _has_open_values(seed):
        return True
    element = seed.verdict.vocabulary.design_element(step)
    actual = {name_key(str(path[0])): value for path, value in leaves(event.get("data")) if len(path) == 1}
    return all(
        is_same_plain_value(value, actual[key])
        for name, value in step.data.items()
        if isinstance(actual.get(key := name_key(name)), str | int | float)
        and not (is_identifier(name) or is_time(value) or key in step.marks or (element and key in element.marks))
    )


def expected_by(spec: Spec) -> str:
    said = (
        "an error" if step.kind is Kind.ERROR else f"{step.name} {show(step.data) if step.data else ''}".strip()
        for step in spec.then
    )
    return ", ".join(said) or "nothing"
