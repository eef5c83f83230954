"""A criterion that names the model's command and events, as a spec."""

from typing import Any

from slicedrift.commands.generate.criteria_file import Criterion
from slicedrift.core.model import Model, Slice
from slicedrift.core.names import name_key
from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Spec, Step

_NAME_KEYS = ("type", "event", "command", "name", "title")
_NOTHING = ("nothing", "nothinghappens", "nothinghappened", "none")


class NotInModel(Exception):
    """Why a criterion with a `when` cannot be written without a language model."""


def as_spec(criterion: Criterion, model: Model) -> tuple[Slice, Spec] | None:
    """None for one in free text. `given` and `when` may lie under `inputs`, and `then` under `expected`."""
    inputs, expected = (_with_plain_keywords(criterion.fields.get(key)) for key in ("inputs", "expected"))
    parts = inputs | expected | _with_plain_keywords(criterion.fields)
    if not parts.get("when"):
        return None
    if "then" not in parts and "error" not in expected:
        raise NotInModel("it has no `then`")
    commands, outcome = _listed(parts["when"]), _listed(parts.get("then", expected))
    if len(commands) != 1:
        raise NotInModel("its `when` is not one command")
    command, owner = _step(
        commands[0], Kind.COMMAND, model, {k: v for k, v in inputs.items() if k not in ("given", "when")}
    )
    given = tuple(_step(one, Kind.EVENT, model, {})[0] for one in _listed(parts.get("given")))
    values = {key: value for key, value in expected.items() if key != "then"}
    then = tuple(
        _error(one, values) or _step(one, Kind.EVENT, model, values if len(outcome) == 1 else {})[0] for one in outcome
    )
    return owner, Spec(criterion.mark, f"{criterion.id}: {criterion.description}", given, (command,), then)


def _with_plain_keywords(fields: Any) -> dict[str, Any]:
    """`Given` counts as `given`."""
    pairs = fields.items() if isinstance(fields, dict) else ()
    return {key.lower() if key.lower() in ("given", "when", "then") else key: value for key, value in pairs}


def _listed(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if not value or (isinstance(value, str) and name_key(value) in _NOTHING) else [value]


def _error(written: Any, expected: dict[str, Any]) -> Step | None:
    if isinstance(written, str) and written.lower().partition(":")[0].strip() == "error":
        written = {"error": written.partition(":")[2].strip() or expected.get("error")}
    if not isinstance(written, dict) or "error" not in written:
        return None
    texts = (written["error"],) if isinstance(written["error"], str) else ()
    return Step(Kind.ERROR, texts[0] if texts else NO_ERROR_TEXT, {}, texts=texts)


def _step(written: Any, kind: Kind, model: Model, otherwise: dict[str, Any]) -> tuple[Step, Slice]:
    """As `Name`, `Name: {fields}` or `{type: Name, data: {fields}}`."""
    name, data = written, otherwise
    if isinstance(written, dict):
        if key := next((key for key in _NAME_KEYS if key in written), None):
            rest = {own: value for own, value in written.items() if own != key}
            name, data = written[key], rest.get("data", rest.get("fields", rest)) or otherwise
        elif len(written) == 1:
            ((name, data),) = written.items()
    if not isinstance(name, str) or not isinstance(data, dict | None):
        raise NotInModel(f"one of its steps is neither a {kind.lower()}'s name nor a name with fields")
    found = [(element, slice_) for element, slice_ in model.elements.find(name) if element.kind is kind]
    found += [] if kind is Kind.COMMAND else [one for one in model.dependencies.find(name) if one[0].kind is kind]
    if not found:
        nearest = model.nearest_title(kind, name)
        raise NotInModel(
            f"the model has no {kind.lower()} '{name}'" + (f" (did you mean '{nearest}'?)" if nearest else "")
        )
    if kind is Kind.COMMAND and len({slice_ for _, slice_ in found}) > 1:
        raise NotInModel(f"several slices have the command '{name}'")
    element, owner = found[0]
    return Step(
        kind, element.title, {key: value for key, value in (data or {}).items() if value is not None}, element.id
    ), owner
