"""The kinds of test that a slice calls for, and the files that have them."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from slicedrift.audit.summary import FileSummary, TestSummary
from slicedrift.audit.test_kinds import all_kinds
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_DESIGN_BYTES, Files
from slicedrift.core.jsonio import parse_json
from slicedrift.core.model import Slice
from slicedrift.core.names import split_words
from slicedrift.core.steps import Kind
from slicedrift.design.lenient_json import Raw, objects, text
from slicedrift.design.outline import as_design
from slicedrift.drift.results import rebased
from slicedrift.drift.verdict import Verdict

_SENSITIVE = {
    "personal": r"e ?mail|phone|mobile|(first|last|full|sur|given|family|customer|guest) ?name|(?<!ip )address|street"
    r"|postcode|(postal|zip) code|birth(day|date)?|dob|ssn|passport",
    "payment": r"iban|bic|cv[vc]|credit card|card (number|holder)|account number|payment",
    "login": r"password|passphrase|secret|token|credentials?|api key|otp|user ?name|login",
}


class Need(NamedTuple):
    """A kind of test that a slice calls for."""

    kind: str
    reason: str
    files: tuple[str, ...] = ()
    """Those that hold such a test."""


class SlicePlan(NamedTuple):
    """All the kinds of test that one slice calls for."""

    id: str
    title: str
    context: str
    needs: tuple[Need, ...]

    def within(self, project: str) -> "SlicePlan":
        """With its paths from the root of the run."""
        needs = [need._replace(files=tuple(rebased(project, path) for path in need.files)) for need in self.needs]
        return self._replace(needs=tuple(needs))


def plan_for(verdict: Verdict, files: Files, summaries: Mapping[str, FileSummary]) -> SlicePlan:
    slice_ = verdict.slice
    files_with: dict[str, set[str]] = {}
    for test in _real_tests(verdict, summaries):
        for kind in all_kinds(test.heading, test.kinds, slice_):
            files_with.setdefault(kind, set()).add(test.heading.file)
    needs = _needs(slice_, _design(slice_, files))
    with_files = [need._replace(files=tuple(sorted(files_with.get(need.kind, ())))) for need in needs]
    return SlicePlan(slice_.id, slice_.title, slice_.context, tuple(with_files))


def _real_tests(verdict: Verdict, summaries: Mapping[str, FileSummary]) -> Iterator[TestSummary]:
    """The slice's tests that check something. One that `check` does not read, such as a subtest, goes by its file."""
    places = {(test.scenario.file, test.scenario.line) for test in verdict.tests}
    for path in summaries.keys() & {path for path, _ in places}:
        for test in summaries[path].tests:
            is_own = (path, test.heading.line) in places or not test.scenario_titles
            if is_own and not test.checks_nothing:
                yield test


class _Design(NamedTuple):
    """What the model leaves out, as drift does not depend on it."""

    is_automation: bool = False
    has_screen: bool = False
    external_event: str | None = None


def _design(slice_: Slice, files: Files) -> _Design:
    if slice_.file is None:
        return _Design()
    try:
        raw: Raw = as_design(parse_json(files.read(slice_.file, MAX_DESIGN_BYTES)))
    except BrokenFile:
        return _Design()  # the analysis reports it
    external = (event for event in objects(raw, "events") if str(event.get("context")).upper() == "EXTERNAL")
    return _Design(
        str(raw.get("sliceType")).upper() == "AUTOMATION" or bool(objects(raw, "processors")),
        bool(objects(raw, "screens")),
        next((text(event, "title") for event in external), None),
    )


def _needs(slice_: Slice, design: _Design) -> Iterator[Need]:
    if slice_.own(Kind.COMMAND):
        yield Need("unit", "it changes state")
        if design.has_screen or not design.is_automation:  # no request reaches a command that only a processor sends
            yield Need("api", "it changes state")
    if slice_.own(Kind.READMODEL):
        yield Need("integration", "it is a view")
    if design.is_automation:
        yield Need("workflow", "it is an automation")
    if design.has_screen:
        yield Need("end-to-end", "it has a screen")
        yield Need("accessibility", "it has a screen")
    if design.external_event is not None:
        yield Need("contract", f"its event '{design.external_event}' is external")
    if sensitive := _sensitive_field(slice_):
        yield Need("security", f"it has the {sensitive}")


def _sensitive_field(slice_: Slice) -> str | None:
    names = [field.name for element in slice_.elements for field in element.fields.values()]
    for name in names:
        words = " ".join(split_words(name)).lower()
        for sort, pattern in _SENSITIVE.items():
            if re.search(rf"\b({pattern})\b", words):
                return f"{sort} field '{name}'"
    return None
