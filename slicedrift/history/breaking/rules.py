"""The findings of `breaking`: each earlier event type against the one that stands for it today."""

from collections.abc import Iterator

from slicedrift.core.declarations import DeclaredType
from slicedrift.core.findings import Finding, Severity
from slicedrift.core.rules import RULES
from slicedrift.history.breaking.event_types import EventTypes
from slicedrift.history.breaking.shape_changes import ShapeChange, field_changes

_CHECK_IT_YOURSELF = "Make sure yourself that stored events survive."


class EventComparer:
    """Compares the event types of two moments. `out_of_sight` says why today's source may have more."""

    def __init__(self, then: EventTypes, now: EventTypes, out_of_sight: str | None) -> None:
        self._then = then
        self._now = now
        self._out_of_sight = out_of_sight

    def about_earlier_files(self) -> Iterator[Finding]:
        for file in self._then.files.values():
            if file.broken:
                problem = (
                    f"{file.path} cannot be read at that commit, so its events are not compared: {file.broken.cause}."
                )
                yield Finding("unreadable-source", problem, _CHECK_IT_YOURSELF, file=file.path, subject="earlier")

    def about(self, old: DeclaredType) -> list[Finding]:
        if old.is_ignored:
            return []
        new = self._successor(old)
        findings = [self._gone(old)] if new is None else list(_changed(old, new))
        if findings and (reason := self._why_handled(old, new)):
            return [_as_note(finding, reason) for finding in findings]
        return findings

    def _successor(self, old: DeclaredType) -> DeclaredType | None:
        """Several types may have one stored name: versions of an event, or events of several contexts."""
        same = [one for one in self._now.messages.get(old.name, ()) if not self._is_anothers(one, old)]

        def distance(new: DeclaredType) -> tuple[bool, bool, int]:
            return new.type_name != old.type_name, new.file != old.file, len(list(_changed(old, new)))

        return min(same, key=distance, default=None)

    def _is_anothers(self, new: DeclaredType, old: DeclaredType) -> bool:
        """Another context's event does not stand for this one, though a copy with the same fields does."""
        earlier = self._then.messages[old.name]
        was_there = any(one.file == new.file and one.type_name == new.type_name for one in earlier)
        return was_there and new.file != old.file and new.shape != old.shape

    def _gone(self, old: DeclaredType) -> Finding:
        broken = self._now.broken_file_with(old.name)
        if broken and broken.broken:
            problem = (
                f"The event {old.name} is not compared, because {broken.path} cannot be read: {broken.broken.cause}."
            )
            return _about(old, "unreadable-source", problem, broken.broken.advice)._replace(
                file=broken.path, line=broken.broken.line
            )
        if self._out_of_sight:
            problem = f"The event {old.name} is not compared: {self._out_of_sight}."
            return _about(old, "unreadable-source", problem, _CHECK_IT_YOURSELF)
        new = self._renamed(old)
        how = f"seems to be called {new.name} now" if new else "is no longer declared"
        problem = f"The event type {old.name} {how}, so its stored events are not read any more."
        finding = _about(old, "event-removed", problem, RULES["event-removed"].fix)
        return finding._replace(file=new.file, line=new.line) if new else finding._replace(line=None)

    def _renamed(self, old: DeclaredType) -> DeclaredType | None:
        added = [one for name, same in self._now.messages.items() if name not in self._then.messages for one in same]
        alike = (one for one in added if one.file == old.file and one.shape == old.shape)
        return next((one for one in added if old.type_name and one.type_name == old.type_name), next(alike, None))

    def _why_handled(self, old: DeclaredType, new: DeclaredType | None) -> str | None:
        if self._now.upcasters_of(old.name) - self._then.upcasters_of(old.name):
            return "It has a new upcaster"
        earlier_names = {one.type_name for one in self._then.messages[old.name]}
        for kept in self._now.messages.get(old.name, ()):
            if new and kept.type_name not in earlier_names and kept.file == new.file and kept.shape == old.shape:
                return f"Its old shape is kept as {kept.type_name or 'another member of its union'}"
        return None


def _about(event: DeclaredType, rule: str, problem: str, advice: str, path: str = "") -> Finding:
    return Finding(rule, problem, advice, file=event.file, line=event.line, subject=f"{event.name} {path}".strip())


def _changed(old: DeclaredType, new: DeclaredType) -> Iterator[Finding]:
    if new.is_ignored:
        return
    old_fields, new_fields = old.shape.whole_fields, new.shape.whole_fields
    if old_fields is None or new_fields is None:
        when = "at that commit" if new_fields is not None else "in full"
        problem = f"The type of {old.name} cannot be followed {when}, so it is not compared."
        yield _about(new, "unreadable-source", problem, _CHECK_IT_YOURSELF)
        return
    for change in field_changes(old_fields, new_fields):
        if change.path.partition(".")[0].removesuffix("[]") not in new.ignored_fields:
            yield _about_a_field(new, change)


def _about_a_field(event: DeclaredType, change: ShapeChange) -> Finding:
    problem = f"The field {change.path} of the event {event.name} {change.how}."
    advice = _CHECK_IT_YOURSELF if change.rule == "unreadable-source" else RULES[change.rule].fix
    return _about(event, change.rule, problem, advice, change.path)._replace(at_most=change.at_most)


def _as_note(finding: Finding, reason: str) -> Finding:
    if finding.rule == "unreadable-source":
        return finding
    return finding._replace(advice=f"{reason}: make sure that this change is covered.", at_most=Severity.NOTE)
