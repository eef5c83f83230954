"""Running `breaking` on the projects of a run."""

import os
from collections.abc import Iterable
from pathlib import Path

from slicedrift.core.declarations import DeclaredType
from slicedrift.core.errors import UsageError
from slicedrift.core.findings import Finding
from slicedrift.core.model import Model
from slicedrift.core.paths import is_within, relative
from slicedrift.core.steps import Kind
from slicedrift.drift.blind_spots import BlindSpots
from slicedrift.drift.fingerprints import finalized
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.placing.sorted_tests import sort_into_slices
from slicedrift.drift.results import Analysis, StoredEvents
from slicedrift.frontends.reading import ReadOptions
from slicedrift.history.breaking.event_findings import EventComparer
from slicedrift.history.breaking.event_types import EventTypes
from slicedrift.history.breaking.source_of_a_run import earlier_packages, package_of
from slicedrift.project.opening import Overrides, Project
from slicedrift.workspace import Workspace


class _ProjectFindings:
    """Collects the findings that lie in one project. It is given paths from the root of the run."""

    def __init__(self, workspace: Workspace, top: Path) -> None:
        self._project = workspace.project
        self._model = workspace.model
        self.folder = relative(workspace.project.root, top)
        self.blind_spots = BlindSpots(self._project, self._model, sort_into_slices(self._project, self._model, []))
        self._findings: dict[tuple[str, str, str], Finding] = {}

    def _own_path(self, path: str) -> str:
        return path.removeprefix(f"{self.folder}/")

    def selects(self, path: str) -> bool:
        return self._project.selects(self._own_path(path))

    def add(self, finding: Finding, event: str = "") -> None:
        path = self._own_path(finding.file or "")
        finding = _with_slice(finding._replace(file=path), event, self._model)
        self._findings.setdefault((finding.rule, path, finding.subject), finding)

    def judgement(self) -> Judgement:
        findings = finalized(list(self._findings.values()), self._project.settings)
        return Judgement(self._project, self._model, [], findings, [], [], {}, self.blind_spots)


def breaking_changes(
    projects: Iterable[Project], reference: str, overrides: Overrides, options: ReadOptions
) -> Analysis:
    """Today's event types against those of the commit where HEAD branched from `reference`."""
    workspaces = [Workspace(project) for project in projects]
    top = Path(os.path.commonpath([workspace.project.root for workspace in workspaces]))
    now = EventTypes(package_of(workspace, top, options) for workspace in workspaces)
    then = EventTypes(earlier_packages(workspaces, top, reference, overrides))
    homes = [_ProjectFindings(workspace, top) for workspace in workspaces]
    comparer = EventComparer(then, now)
    for finding in [*comparer.about_earlier_files(), *comparer.about_other_packages()]:
        home = _home_of(finding.file, homes)
        if home.selects(finding.file or ""):
            home.add(finding)
    earlier = [one for one in then.events + then.unread_events if _home_of(one.file, homes).selects(one.file)]
    compared = sum(_compare(event, comparer, homes) for event in earlier)
    analysis = Analysis([home.judgement() for home in homes])
    analysis.stored_events = StoredEvents(len(earlier), compared)
    if not (earlier or now.events or now.unread_events or any(file.broken for file in then.files.values())):
        raise UsageError(
            f"there is nothing to compare in {analysis.root}: its source declares no event type, now or at {reference}."
        )
    return analysis


def _home_of(path: str | None, homes: list[_ProjectFindings]) -> _ProjectFindings:
    """The innermost project around a file."""
    return max((home for home in homes if is_within(path or "", home.folder)), key=lambda home: len(home.folder))


def _compare(event: DeclaredType, comparer: EventComparer, homes: list[_ProjectFindings]) -> bool:
    """Adds the event's findings, and says whether all of it could be compared."""
    findings = comparer.about(event, _home_of(event.file, homes).blind_spots)
    for finding in findings:
        _home_of(finding.file, homes).add(finding, event.name)
    return all(finding.rule != "unreadable-source" for finding in findings)


def _with_slice(finding: Finding, event: str, model: Model) -> Finding:
    """That of the event, where the board has it in one slice with a command."""
    found = (slice_ for element, slice_ in model.elements.find(event) if element.kind is Kind.EVENT)
    owners = {slice_ for slice_ in found if slice_.own(Kind.COMMAND)}
    return finding.about(owners.pop()) if event and len(owners) == 1 else finding
