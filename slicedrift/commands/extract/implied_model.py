"""The model that the tests and the source imply, in the official Event Modeling format."""

from collections.abc import Collection, Iterator, Sequence

from slicedrift.commands.extract.declared_elements import DeclaredElements, ImpliedProcessor
from slicedrift.commands.extract.declared_fields import with_declared_fields
from slicedrift.commands.extract.implied_elements import ImpliedElement, ImpliedElements
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Slice
from slicedrift.core.names import is_identifier
from slicedrift.core.settings import Dialect
from slicedrift.core.steps import Kind, Scenario, Style
from slicedrift.core.values import Data, Value, type_of
from slicedrift.drift.code_slice.entries import PARTS, Json, entry, fields
from slicedrift.drift.judging import distinct
from slicedrift.drift.pairing.pair import Result
from slicedrift.drift.source.compared import ComparedSource
from slicedrift.drift.verdict import Verdict
from slicedrift.project.opening import Project

_SECTIONS = {Kind.COMMAND: "commands", Kind.EVENT: "events", Kind.READMODEL: "readmodels"}


def extract(verdicts: list[Verdict], sources: Sequence[tuple[Project, ComparedSource]] = ()) -> Json:
    """The slices with tests come first, and then those that only the source shows."""
    scenarios = {verdict: _scenarios(verdict) for verdict in verdicts}
    tested = [verdict for verdict in verdicts if scenarios[verdict]]
    elements = ImpliedElements()
    for verdict in tested:
        for scenario in scenarios[verdict]:
            elements.add(verdict, scenario)
    judged = {verdict.slice for verdict in verdicts}
    processors: dict[str, ImpliedProcessor] = {}
    for project, source in sources:
        processors |= {one.id: one for one in DeclaredElements(elements, source, project, judged).add_all()}

    owned = grouped(elements.by_key.values(), lambda element: [element.owner.id])
    written = [_slice(verdict.slice, owned.pop(verdict.slice.id, []), processors.values()) for verdict in tested]
    for slice_, verdict in zip(written, tested, strict=True):
        slice_["specifications"] = [_specification(verdict, one, elements) for one in scenarios[verdict]]
        if not slice_["processors"]:
            slice_["sliceType"] = _type_by_tests(scenarios[verdict])
    return {"slices": written + [_slice(same[0].owner, same, processors.values()) for same in owned.values()]}


def _scenarios(verdict: Verdict) -> list[Scenario]:
    if verdict.is_judged:
        counted = [pair.scenario for pair in verdict.pairs if pair.result not in (Result.SKIPPED, Result.IGNORED)]
    else:  # a stub has no pairs, but its tests imply a slice like any others
        linked = [verdict.vocabulary.link(test.scenario) for test in verdict.tests if test.scenario.counts]
        counted = distinct(verdict.slice, linked)
    return [scenario for scenario in counted if scenario.steps]


def _slice(slice_: Slice, owned: list[ImpliedElement], processors: Collection[ImpliedProcessor]) -> Json:
    sections = {
        section: [_element(element, processors) for element in owned if element.kind is kind]
        for kind, section in _SECTIONS.items()
    }
    own_processors = [_processor(processor) for processor in processors if processor.slice.id == slice_.id]
    slice_type = "STATE_VIEW" if sections["readmodels"] else "STATE_CHANGE"
    return {
        "id": slice_.id,
        "title": slice_.title,
        "context": slice_.context,
        "sliceType": "AUTOMATION" if own_processors else slice_type,
        **sections,
        "screens": [],
        "processors": own_processors,
        "tables": [],
        "specifications": [],
    }


def _processor(processor: ImpliedProcessor) -> Json:
    dependencies = [_dependency("INBOUND", event) for event in processor.triggers]
    dependencies += [_dependency("OUTBOUND", command) for command in processor.commands]
    title = processor.commands[0].title
    return {"id": processor.id, "title": title, "type": "AUTOMATION", "fields": [], "dependencies": dependencies}


def _dependency(direction: str, other: ImpliedElement) -> Json:
    return {"id": other.id, "type": direction, "title": other.title, "elementType": other.kind.value}


def _arrows_to_processors(element: ImpliedElement, processors: Collection[ImpliedProcessor]) -> Iterator[Json]:
    for processor in processors:
        for direction, ends in (("OUTBOUND", processor.triggers), ("INBOUND", processor.commands)):
            if element in ends:
                title = processor.commands[0].title
                yield {"id": processor.id, "type": direction, "title": title, "elementType": "AUTOMATION"}


def _type_by_tests(scenarios: list[Scenario]) -> str:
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


def _element(element: ImpliedElement, processors: Collection[ImpliedProcessor]) -> Json:
    written_fields = fields(_merged(element.samples), element.designed, Dialect.EVENTMODELING)
    if element.declared and element.declared.whole_fields:
        written_fields = with_declared_fields(written_fields, element.declared.whole_fields)
    for field in written_fields:
        if any(field["name"] not in sample for sample in element.complete_samples):
            field["optional"] = True
        if is_identifier(field["name"]):
            field["idAttribute"] = True
    dependencies = [_dependency(direction, other) for direction, other in element.links]
    dependencies += _arrows_to_processors(element, processors)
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
