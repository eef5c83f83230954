"""A test in the shape that the board's `add_scenario` takes."""

from uuid import UUID, uuid5

from slicedrift.core.elements import Element
from slicedrift.core.settings import Dialect
from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Scenario, Step, Steps, error_in
from slicedrift.core.values import Data, example_of
from slicedrift.drift.code_slice.entries import Json, entry_id, fields
from slicedrift.drift.verdict import Verdict

_ID_NAMESPACE = UUID("6f0a2f7e-5c1b-4d0e-9b53-3e8f4a6d7c21")


def board_scenario(verdict: Verdict, test: Scenario) -> Json:
    """For a test of which the board has every element. Its id is the same on every run."""
    scenario: Json = {
        "id": str(uuid5(_ID_NAMESPACE, entry_id(verdict.slice, test))),
        "title": test.title,
        "given": _steps(verdict, test.given),
        "when": _steps(verdict, test.when),
    }
    if error := error_in(test.then):
        description = test.title if error.name == NO_ERROR_TEXT else error.name
        return scenario | {"then": [], "expectError": True, "errorDescription": description}
    scenario["then"] = _steps(verdict, test.then)
    if test.then and test.then[0].kind is Kind.READMODEL:
        scenario |= _rows(test.then[0], _element(verdict, test.then[0]))
    return scenario


def _element(verdict: Verdict, step: Step) -> Element:
    element = verdict.vocabulary.element(step)
    assert element is not None
    return element


def _steps(verdict: Verdict, steps: Steps) -> list[Json]:
    written = []
    for step in steps:
        element = _element(verdict, step)
        values = fields(_as_designed(step.data, element), element, Dialect.EVENTMODELING)
        values = [_with_designed_type(value, element) for value in values]
        written.append({"id": element.id, "title": element.title, "type": step.kind.value, "fields": values})
    return written


def _with_designed_type(written: Json, element: Element) -> Json:
    """A value cannot tell a `Long` from an `Int`, or a `Decimal` from either."""
    field = element.field(written["name"])
    if field is None or not field.type:
        return written
    return written | {"type": field.type, "cardinality": "List" if field.is_list else "Single"}


def _as_designed(data: Data, element: Element) -> Data:
    """With the board's names for the fields, and without those that it lacks: `check` reports them."""
    if element.is_reference:
        return data
    return {field.name: value for name, value in data.items() if (field := element.field(name))}


def _rows(read_model: Step, element: Element) -> Json:
    if read_model.empty:
        return {"expectEmptyList": True}
    rows = [{name: example_of(value) for name, value in _as_designed(row, element).items()} for row in read_model.rows]
    # The board takes its examples for all the rows that there are.
    has_more_rows = (read_model.row_count or 0) > len(rows)
    return {"examples": rows} if rows and all(rows) and not has_more_rows else {}
