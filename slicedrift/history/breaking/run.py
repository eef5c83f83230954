"""Running `breaking` on the projects of a run."""

from collections.abc import Iterable

from slicedrift.core.errors import UsageError
from slicedrift.core.findings import Finding
from slicedrift.core.model import Model
from slicedrift.core.steps import Kind
from slicedrift.drift.blind_spots import BlindSpots
from slicedrift.drift.fingerprints import finalized
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.placing.sorted_tests import sort_into_slices
from slicedrift.drift.results import Analysis, StoredEvents
from slicedrift.frontends.reading import ReadOptions
from slicedrift.history.branch_point import at_branch_point
from slicedrift.history.breaking.event_types import EventTypes
from slicedrift.history.breaking.rules import EventComparer
from slicedrift.history.gaps import missing_files
from slicedrift.project.opening import Overrides, Project
from slicedrift.workspace import Workspace


def breaking_changes(
    projects: Iterable[Project], reference: str, overrides: Overrides, options: ReadOptions
) -> Analysis:
    """Today's event types against those of the commit where HEAD branched from `reference`."""
    results = [_in_project(Workspace(project), reference, overrides, options) for project in projects]
    analysis = Analysis([judgement for judgement, _, _ in results])
    analysis.stored_events = StoredEvents(*map(sum, zip(*(counts for _, counts, _ in results), strict=True)))
    if not analysis.findings and not analysis.stored_events.earlier and not any(has for _, _, has in results):
        raise UsageError(
            f"there is nothing to compare in {analysis.root}: its source declares no event type, now or at {reference}."
        )
    return analysis


def _in_project(
    workspace: Workspace, reference: str, overrides: Overrides, options: ReadOptions
) -> tuple[Judgement, StoredEvents, bool]:
    """The findings, their counts, and whether there is any event type today."""
    project, model = workspace.project, workspace.model
    now = EventTypes(workspace.read_sources(options), model)
    with at_branch_point(reference, workspace, overrides) as commit:
        then = EventTypes(commit.workspace.read_sources(ReadOptions()), commit.workspace.model)
        commit.refuse_gap(missing_files(project, commit.repository, commit.files))
    blind_spots = BlindSpots(project, model, sort_into_slices(project, model, []))
    comparer = EventComparer(then, now, blind_spots.source_out_of_sight)
    findings = [finding for finding in comparer.about_earlier_files() if project.selects(finding.file or "")]
    earlier = [event for event in then.events if project.selects(event.file)]
    compared = 0
    for event in earlier:
        about_event = comparer.about(event)
        compared += all(finding.rule != "unreadable-source" for finding in about_event)
        findings += [_with_slice(finding, event.name, model) for finding in about_event]
    once_each = list({(one.rule, one.file, one.subject): one for one in findings[::-1]}.values())
    judgement = Judgement(project, model, [], finalized(once_each, project.settings), [], [], {}, blind_spots)
    return judgement, StoredEvents(len(earlier), compared), bool(now.events)


def _with_slice(finding: Finding, event: str, model: Model) -> Finding:
    """That of the event, where the board has it in one slice with a command."""
    found = (slice_ for element, slice_ in model.elements.find(event) if element.kind is Kind.EVENT)
    owners = {slice_ for slice_ in found if slice_.own(Kind.COMMAND)}
    return finding.about(owners.pop()) if len(owners) == 1 else finding
