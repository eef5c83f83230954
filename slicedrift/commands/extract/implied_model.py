"""The model that the tests imply, in the official Event Modeling format."""

from collections.abc import Iterator

from slicedrift.core.jsonio import digest
from slicedrift.core.names import is_identifier, name_key
from slicedrift.core.settings import Dialect
from slicedrift.core.steps import Kind, Scenario, Step, Style
from slicedrift.core.values import Data, Value, type_of
from slicedrift.drift.code_slice.entries import Json, entry, fields
from slicedrift.drift.judging import distinct
from slicedrift.drift.pairing.pair import Result
from slicedrift.drift.verdict import Verdict

_SECTIONS = {Kind.COMMAND: "commands", Kind.EVENT: "events", Kind.READMODEL: "readmodels"}


class _Element:
    def __init__(self, verdict: Verdict, step: Step, key: str) -> None:
        self.designed = verdict.vocabulary.element(step)
        self.kind = step.kind
        self.title = verdict.vocabulary.title(step)
        self.id = (self.designed and self.designed.id) or f"GENERATED-{step.kind}-{digest(key)}"
        self.owner = verdict
        self.claim = False, False, False
        """Whether the owner's design holds it, whether the owner decides on it, and whether it produces it."""
        self.samples: list[tuple[Data, bool]] = []
        """The data of each use, and whether it has to be complete."""
        self.links: dict[tuple[str, _Element], None] = {}

    def as_json(self) -> Json:
        data: Data = {}
        for sample, _ in self.samples:
            data.update({name: value for name, value in sample.items() if _tells_more(value, data, name)})
        written = fields(data, self.designed, Dialect.EVENTMODELING)
        for field in written:
            if any(is_complete and field["name"] not in sample for sample, is_complete in self.samples):
                field["optional"] = True
            if is_identifier(field["name"]):
                field["idAttribute"] = True
        dependencies = [
            {"id": other.id, "type": direction, "title": other.title, "elementType": other.kind.value}
            for direction, other in self.links
        ]
        return {
            "id": self.id,
            "title": self.title,
            "type": self.kind.value,
            "fields": written,
            "dependencies": dependencies,
        }


def _tells_more(value: Value, data: Data, name: str) -> bool:
    if name not in data:
        return True
    old = data[name]
    return (
        (type_of(old) is None and type_of(value) is not None)
        or (old == [] != value)
        or (type(old), type(value)) == (int, float)
    )


def extract(verdicts: list[Verdict]) -> Json:
    elements = _Elements()
    tested = [(verdict, scenarios) for verdict in verdicts if (scenarios := _scenarios(verdict))]
    for verdict, scenarios in tested:
        for scenario in scenarios:
            _collect(verdict, scenario, elements)
    owned: dict[Verdict, list[_Element]] = {}
    for element in elements.by_key.values():
        owned.setdefault(element.owner, []).append(element)
    return {"slices": [_slice(verdict, scenarios, owned.get(verdict, []), elements) for verdict, scenarios in tested]}


def _scenarios(verdict: Verdict) -> list[Scenario]:
    counted = [pair.scenario for pair in verdict.pairs if pair.result not in (Result.SKIPPED, Result.IGNORED)]
    if not verdict.is_judged:  # a stub has no verdict, but its tests imply a slice like any others
        running = (scenario for scenario, _ in verdict.tests if scenario.counts)
        counted = distinct(verdict.slice, [verdict.vocabulary.link(scenario) for scenario in running])
    return [scenario for scenario in counted if scenario.steps]


class _Elements:
    def __init__(self) -> None:
        self.by_key: dict[tuple[Kind, str], _Element] = {}
        self._deciders: dict[str, Verdict] = {}

    def of(self, verdict: Verdict, scenario: Scenario, step: Step) -> _Element:
        designed = verdict.vocabulary.element(step)
        key = (designed and designed.id) or name_key(verdict.vocabulary.title(step))
        # A slice that owned no command would lose its tests to one that does, so each gets its own.
        if not designed and _decides(scenario, step) and self._deciders.setdefault(key, verdict) is not verdict:
            key = f"{key} {verdict.slice.id}"
        if (step.kind, key) not in self.by_key:
            self.by_key[step.kind, key] = _Element(verdict, step, key)
        return self.by_key[step.kind, key]


def _decides(scenario: Scenario, step: Step) -> bool:
    return step.kind is Kind.COMMAND and step in scenario.when


def _collect(verdict: Verdict, scenario: Scenario, elements: _Elements) -> None:
    def used(part: str) -> Iterator[_Element]:
        for step in getattr(scenario, part):
            if step.kind is not Kind.ERROR:
                element = elements.of(verdict, scenario, step)
                element.samples += [(data, part != "then" and not step.partial) for data in step.rows or [step.data]]
                # The design's word counts first: tests find their slice by the commands that it owns.
                claim = element.designed in verdict.slice.elements, _decides(scenario, step), part == "then"
                if claim > element.claim:
                    element.owner, element.claim = verdict, claim
                yield element

    given, when, then = (list(used(part)) for part in ("given", "when", "then"))
    for source in given if scenario.style is Style.VIEW else when:
        for target in then:
            if source.kind is not target.kind:
                source.links["OUTBOUND", target] = target.links["INBOUND", source] = None


def _slice(verdict: Verdict, scenarios: list[Scenario], owned: list[_Element], elements: _Elements) -> Json:
    slice_, specifications = verdict.slice, []
    for scenario in scenarios:
        written = entry(slice_, scenario, verdict.vocabulary, Dialect.EVENTMODELING)
        for part in ("given", "when", "then"):
            for step, as_written in zip(getattr(scenario, part), written[part], strict=True):
                if step.kind is not Kind.ERROR:
                    as_written["linkedId"] = elements.of(verdict, scenario, step).id
        specifications.append(written | {"linkedId": slice_.id})
    styles = {scenario.style for scenario in scenarios}
    slice_type = (
        "STATE_CHANGE" if Style.DECIDER in styles else "AUTOMATION" if Style.WORKFLOW in styles else "STATE_VIEW"
    )
    return {
        "id": slice_.id,
        "title": slice_.title,
        "context": slice_.context,
        "sliceType": slice_type,
        **{section: [e.as_json() for e in owned if e.kind is kind] for kind, section in _SECTIONS.items()},
        "screens": [],
        "processors": [],
        "tables": [],
        "specifications": specifications,
    }
