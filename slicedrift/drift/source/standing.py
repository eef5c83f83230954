"""How a slice stands by its source."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from slicedrift.core.findings import Finding, Severity
from slicedrift.core.model import Slice
from slicedrift.core.rules import ABOUT_SOURCE
from slicedrift.drift.verdict import Status

if TYPE_CHECKING:
    from slicedrift.drift.source.compared import ComparedSource


class SourceCounts(NamedTuple):
    """The numbers of one slice's source, or of a whole run's."""

    elements: int
    """The commands, events and read models that are its own."""
    compared: int
    """Those with a declared type whose fields could all be read."""
    findings: int
    """The errors and warnings about its source."""


def source_counts(source: "ComparedSource", slice_: Slice, findings: Sequence[Finding]) -> SourceCounts:
    elements = source.elements_by_slice.get(slice_, ())
    about_source = (one for one in findings if one.rule in ABOUT_SOURCE and one.rule != "unreadable-source")
    return SourceCounts(
        elements=len(elements),
        compared=sum(element.is_compared for element in elements),
        findings=sum(finding.severity is not Severity.NOTE for finding in about_source),
    )


def status_with_source(by_tests: Status, counts: SourceCounts, is_partly_unread: bool) -> Status:
    if by_tests in (Status.NOT_JUDGED, Status.DRIFT):
        return by_tests
    if counts.findings:
        return Status.SOURCE_DRIFT
    if by_tests is not Status.EMPTY:
        return by_tests
    if is_partly_unread or 0 < counts.compared < counts.elements:
        return Status.UNVERIFIED
    return Status.SOURCE_IN_SYNC if counts.compared else Status.EMPTY
