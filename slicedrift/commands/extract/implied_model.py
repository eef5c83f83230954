"""The model that the tests imply, in the official Event Modeling format."""

from slicedrift.commands.extract.implied_elements import ImpliedElement, ImpliedElements
from slicedrift.core.grouping import grouped
from slicedrift.core.names import is_identifier
from slicedrift.core.settings import Dialect
from slicedrift.core.steps import Kind, Scenario, Style
from slicedrift.core.values import Data, Value, type_of
from slicedrift.drift.code_slice.entries import PARTS, Json, entry, fields
from slicedrift.drift.judging import distinct
from slicedrift.drift.pairing.pair import Result
from slicedrift.drift.verdict import Verdict

_SECTIONS = {Kind.COMMAND: "commands", Kind.EVENT: "events", Kind.READMODEL: "readmodels"}


def extract(verdicts: list[Verdict]) -> Json:
    scenarios = {verdict: _scenarios(verdict) for verdict in verdicts}
    tested = [verdict for verdict in verdicts if scenarios[verdict]]
    elements = ImpliedElements()
    for verdict in tested:
        for scenario in scenarios[verdict]:
            elements.add(verdict, scenario)
    owned = grouped(elements.by_key.values(), lambda element: [element.owner])
    return {"slices": [_slice(verdict, scenarios[verdict], owned.get(verdict, []), elements) for verdict in tested]}


def _scenarios(verdict: Verdict) -> list[Scenario]:
    if verdict.is_judged:
        counted = [pair.scenario for pair in verdict.pairs if pair.result not in (Result.SKIPPED, Result.IGNORED)]
    else:  # a stub has no pairs, but its tests imply a slice like any others
        linked = [verdict.vocabulary.link(test.scenario) for test in verdict.tests if test.scenario.counts]
        counted = distinct(verdict.slice, linked)
    return [scenario for scenario in counted if scenario.steps]


def _slice(verdict: Verdict, scenarios: list[Scenario], owned: list[ImpliedElement], elements: ImpliedElements) -> Json:
    sections = {
        section: [_element(element) for element in owned if element.kind is kind] for kind, section in _SECTIONS.items()
    }
    return {
        "id": verdict.slice.id,
        "title": verdict.slice.title,
        "context": verdict.slice.context,
        "sliceType": _slice_type(scenarios),
        **sections,
        "screens": [],
        "processors": [],
        "tables": [],
        "specifications": [_specification(verdict, scenario, elements) for scenario in scenarios],
    }


def _slice_type(scenarios: list[Scenario]) -> str:
    styles = {scenario.style for scenario in scenarios}
    if Style.DECIDER in styles:
        return "STATE_CHANGE"
    if Style.WORKFLOW in styles:
        return "AUTOMATION"
    return "STATE_VIEW"


def _specification(verdict: Verdict, scenario: Scenario, elements: ImpliedElements) -> Json:
    """As in a `code-slice.json`, but linked to its slice and to the implied elements."""
    written = entry(verdict.slice, scenario, verdict.vocabulary, Dialect.EVENTMODELING)
    written["linkedId"] = verdict.slice.id
    for part in PARTS:
        for step, written_step in zip(getattr(scenario, part), written[part], strict=True):
            if step.kind is not Kind.ERROR:
                written_step["linkedId"] = elements.of(verdict, scenario, step).id
    return written


def _element(element: ImpliedElement) -> Json:
    written_fields = fields(_merged(element.samples), element.designed, Dialect.EVENTMODELING)
    for field in written_fields:
        if any(field["name"] not in sample for sample in element.complete_samples):
            field["optional"] = True
        if is_identifier(field["name"]):
            field["idAttribute"] = True
    dependencies = [
        {"id": other.id, "type": direction, "title": other.title, "elementType": other.kind.value}
        for direction, other in element.links
    ]
    return {
        "id": element.id,
        "title": element.title,
        "type": element.kind.value,
        "fields": written_fields,
        "dependencies": dependencies,
    }


def _merged(samples: list[Data]) -> Data:
    """Every field of the samples, with the first value that tells most about its type."""
    merged: Data = {}
    for sample in samples:
        for name, value in sample.items():
            if name not in merged or _tells_more(value, merged[name]):
                merged[name] = value
    return merged


def _tells_more(new: Value, old: Value) -> bool:
    if type_of(old) is None:
        return type_of(new) is not None
    if old == []:
        return new != []
    return type(old) is int and type(new) is float
