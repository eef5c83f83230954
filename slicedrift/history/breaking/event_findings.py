"""The findings of `breaking`: each earlier event type against the one that stands for it today."""

from collections.abc import Iterator

from slicedrift.core.declarations import DeclaredType
from slicedrift.core.findings import Finding, Severity
from slicedrift.core.paths import is_within
from slicedrift.core.rules import RULES
from slicedrift.drift.blind_spots import BlindSpots
from slicedrift.history.breaking.event_types import EventTypes
from slicedrift.history.breaking.shape_changes import ShapeChange, shape_changes
from slicedrift.history.breaking.successors import Successors

_CHECK_IT_YOURSELF = "Make sure yourself that stored events survive."


class EventComparer:
    """Compares the event types of two moments."""

    def __init__(self, then: EventTypes, now: EventTypes) -> None:
        self._then = then
        self._now = now
        self._successors = Successors(then, now)

    def about_earlier_files(self) -> Iterator[Finding]:
        for file in self._then.files.values():
            if file.broken:
                problem = (
                    f"{file.path} cannot be read at that commit, so its events are not compared: {file.broken.cause}."
                )
                yield Finding("unreadable-source", problem, _CHECK_IT_YOURSELF, file=file.path, subject="earlier")

    def about_other_packages(self) -> Iterator[Finding]:
        """One for each file outside the run that a handler has its messages from."""
        handlers = (handler for users in self._now.users.values() for handler in users)
        users = {path: one.file for one in handlers for path in one.types_from if is_within(path, "..")}
        for path, user in users.items():
            problem = f"The events in {path} are not compared, because that file lies outside this run."
            yield Finding(
                "unreadable-source", problem, "Run `breaking` in a folder above both.", file=user, subject=path
            )

    def about(self, old: DeclaredType, blind_spots: BlindSpots) -> list[Finding]:
        """`blind_spots` are those of its project today."""
        if old.is_ignored:
            return []
        if old.is_unread_event:
            return [_not_compared(old, "the name that it is stored under cannot be followed")]
        new = self._successors.of(old)
        findings = [self._gone(old, blind_spots)] if new is None else list(_changed(old, new))
        if findings and (reason := self._why_handled(old, new)):
            return [_as_note(finding, reason) for finding in findings]
        return findings

    def _gone(self, old: DeclaredType, blind_spots: BlindSpots) -> Finding:
        broken = self._now.broken_file_with(old.name)
        if broken and broken.broken:
            problem = (
                f"The event {old.name} is not compared, because {broken.path} cannot be read: {broken.broken.cause}."
            )
            return _about(old, "unreadable-source", problem, broken.broken.advice)._replace(
                file=broken.path, line=broken.broken.line
            )
        if reason := blind_spots.source_out_of_sight:
            return _not_compared(old, reason)
        if not self._successors.renamed(old) and (path := self._successors.hiding_place(old)):
            reason = f"{path} now has it from a package, or in a type that cannot be followed"
            return _not_compared(old, reason)._replace(file=path, line=None)
        return self._removed(old)

    def _removed(self, old: DeclaredType) -> Finding:
        if copy := self._successors.remaining_copy(old):
            problem = f"The event type {old.name} is no longer declared here, and a copy remains in {copy.file}."
            finding = _about(old, "event-removed", problem, "Make sure that stored events are read with that copy.")
            return finding._replace(line=None, at_most=Severity.NOTE)
        new = self._successors.renamed(old) or self._successors.renamed_with_its_file(old)
        how = f"seems to be called {new.name} now" if new else "is no longer declared"
        problem = f"The event type {old.name} {how}, so its stored events are not read any more."
        finding = _about(old, "event-removed", problem, RULES["event-removed"].fix)
        return finding._replace(file=new.file, line=new.line) if new else finding._replace(line=None)

    def _why_handled(self, old: DeclaredType, new: DeclaredType | None) -> str | None:
        if self._now.upcasters_of(old.name) - self._then.upcasters_of(old.name):
            return "It has a new upcaster"
        if new and new.revision not in (None, old.revision):
            return "It has a new revision"
        earlier_names = {one.type_name for one in self._then.messages[old.name]}
        for kept in self._now.messages.get(old.name, ()):
            if new and kept.type_name not in earlier_names and kept.file == new.file and kept.shape == old.shape:
                return f"Its old shape is kept as {kept.type_name or 'another member of its union'}"
        return None


def _about(event: DeclaredType, rule: str, problem: str, advice: str, path: str = "") -> Finding:
    return Finding(rule, problem, advice, file=event.file, line=event.line, subject=f"{event.name} {path}".strip())


def _not_compared(event: DeclaredType, reason: str) -> Finding:
    problem = f"The event {event.name} is not compared: {reason}."
    return _about(event, "unreadable-source", problem, _CHECK_IT_YOURSELF)


def _changed(old: DeclaredType, new: DeclaredType) -> Iterator[Finding]:
    if new.is_ignored:
        return
    if old.shape.whole_fields is None or new.shape.whole_fields is None:
        when = "at that commit" if new.shape.whole_fields is not None else "in full"
        problem = f"The type of {old.name} cannot be followed {when}, so it is not compared."
        yield _about(new, "unreadable-source", problem, _CHECK_IT_YOURSELF)
        return
    if old.package and new.package and old.package != new.package:
        problem = f"The event {old.name} moved from {old.package} to {new.package}, and Axon stores its package."
        advice = "Move it back, or make sure that an upcaster or an alias gives stored events the new name."
        yield _about(new, "event-removed", problem, advice)._replace(at_most=Severity.WARNING)
    for change in shape_changes(old.shape, new.shape):
        yield _about_a_field(new, change)


def _about_a_field(event: DeclaredType, change: ShapeChange) -> Finding:
    what = f"field {change.path}" if change.path else "data"
    problem = f"The {what} of the event {event.name} {change.how}."
    advice = _CHECK_IT_YOURSELF if change.rule == "unreadable-source" else RULES[change.rule].fix
    return _about(event, change.rule, problem, advice, change.path)._replace(at_most=change.at_most)


def _as_note(finding: Finding, reason: str) -> Finding:
    if finding.rule == "unreadable-source":
        return finding
    return finding._replace(advice=f"{reason}: make sure that this change is covered.", at_most=Severity.NOTE)
