"""A criterion that names the model's command and events, as a spec."""

from typing import Any

from slicedrift.commands.generate.criteria_file import AcceptanceCriterion
from slicedrift.core.elements import Element
from slicedrift.core.model import Model, Slice
from slicedrift.core.names import name_key
from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Spec, Step, Steps

_KEYWORDS = ("given", "when", "then")
_NAME_KEYS = ("type", "event", "command", "name", "title")
_NOTHING = ("nothing", "nothinghappens", "nothinghappened", "none")


class NotInModel(Exception):
    """Why a criterion with a `when` cannot be written without a language model."""


def as_spec(criterion: AcceptanceCriterion, model: Model) -> tuple[Slice, Spec] | None:
    """None for one in free text. `given` and `when` may lie under `inputs`, and `then` under `expected`."""
    inputs = _with_lowercase_keywords(criterion.fields.get("inputs"))
    expected = _with_lowercase_keywords(criterion.fields.get("expected"))
    parts = inputs | expected | _with_lowercase_keywords(criterion.fields)
    if not parts.get("when"):
        return None
    if "then" not in parts and "error" not in expected:
        raise NotInModel("it has no `then`")
    commands = _as_list(parts["when"])
    if len(commands) != 1:
        raise NotInModel("its `when` is not one command")
    command, slice_ = _step(commands[0], Kind.COMMAND, model, _without(inputs, "given", "when"))
    given = tuple(_event(written, model, {}) for written in _as_list(parts.get("given")))
    then = _outcome(_as_list(parts.get("then", expected)), model, _without(expected, "then"))
    return slice_, Spec(criterion.mark, f"{criterion.id}: {criterion.description}", given, (command,), then)


def _with_lowercase_keywords(fields: Any) -> dict[str, Any]:
    """`Given` counts as `given`."""
    if not isinstance(fields, dict):
        return {}
    result = {}
    for key, value in fields.items():
        if key.lower() in _KEYWORDS:
            key = key.lower()
        result[key] = value
    return result


def _without(fields: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in keys}


def _as_list(written: Any) -> list[Any]:
    if isinstance(written, list):
        return written
    if not written or (isinstance(written, str) and name_key(written) in _NOTHING):
        return []
    return [written]


def _outcome(written_steps: list[Any], model: Model, expected: dict[str, Any]) -> Steps:
    """The values under `expected` are those of its event, if there is only one."""
    default_data = expected if len(written_steps) == 1 else {}
    return tuple(_error(written, expected) or _event(written, model, default_data) for written in written_steps)


def _error(written: Any, expected: dict[str, Any]) -> Step | None:
    """From `error`, `error: text` or `{error: text}`. None for any other step."""
    if isinstance(written, str):
        keyword, _, text = written.partition(":")
        if keyword.strip().lower() == "error":
            return _error_with(text.strip() or expected.get("error"))
    if isinstance(written, dict) and "error" in written:
        return _error_with(written["error"])
    return None


def _error_with(text: Any) -> Step:
    if isinstance(text, str):
        return Step(Kind.ERROR, text, {}, texts=(text,))
    return Step(Kind.ERROR, NO_ERROR_TEXT, {})


def _event(written: Any, model: Model, default_data: dict[str, Any]) -> Step:
    event, _ = _step(written, Kind.EVENT, model, default_data)
    return event


def _step(written: Any, kind: Kind, model: Model, default_data: dict[str, Any]) -> tuple[Step, Slice]:
    """Also the slice that has its element."""
    name, data = _name_and_data(written, default_data)
    if not isinstance(name, str) or not isinstance(data, dict | None):
        raise NotInModel(f"one of its steps is neither a {kind.lower()}'s name nor a name with fields")
    element, slice_ = _element_named(name, kind, model)
    values = {key: value for key, value in (data or {}).items() if value is not None}
    return Step(kind, element.title, values, element.id), slice_


def _name_and_data(written: Any, default_data: dict[str, Any]) -> tuple[Any, Any]:
    """From `Name`, `Name: {fields}` or `{type: Name, data: {fields}}`."""
    if not isinstance(written, dict):
        return written, default_data
    for key in _NAME_KEYS:
        if key in written:
            rest = _without(written, key)
            return written[key], rest.get("data", rest.get("fields", rest)) or default_data
    if len(written) == 1:
        return next(iter(written.items()))
    return None, None


def _element_named(name: str, kind: Kind, model: Model) -> tuple[Element, Slice]:
    namesakes = list(model.elements.find(name))
    if kind is not Kind.COMMAND:
        namesakes += model.dependencies.find(name)
    found = [(element, slice_) for element, slice_ in namesakes if element.kind is kind]
    if not found:
        reason = f"the model has no {kind.lower()} '{name}'"
        if nearest := model.nearest_title(kind, name):
            reason += f" (did you mean '{nearest}'?)"
        raise NotInModel(reason)
    if kind is Kind.COMMAND and len({slice_ for _, slice_ in found}) > 1:
        raise NotInModel(f"several slices have the command '{name}'")
    return found[0]
