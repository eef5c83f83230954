"""A `code-slice.json` with no design beside it is an orphan. This finds them, and those whose slice is gone."""

from collections.abc import Iterable, Mapping

from slicedrift.core.model import Model, Slice, State
from slicedrift.core.names import short_key
from slicedrift.core.paths import base_name, is_within, parent
from slicedrift.drift.blind_spots import BlindSpots
from slicedrift.drift.code_slice.existing import CodeSlice, ExistingCodeSlices
from slicedrift.drift.placing.assignment import Assignment
from slicedrift.drift.placing.selection import Selection
from slicedrift.drift.verdict import Status, Verdict
from slicedrift.project.opening import Project


def find_orphans(project: Project, model: Model, existing: ExistingCodeSlices) -> dict[str, Slice]:
    """By path: the slice that each was written for."""
    with_design = {slice_.code_slice for slice_ in model.slices}
    orphans = {}
    for path in project.inventory.code_slices:
        if path not in with_design:
            slice_ = _written_for(parent(path), existing[path])
            if not _is_a_sample(project, slice_, existing[path]):
                orphans[path] = slice_
    return orphans


def _written_for(folder: str, file: CodeSlice) -> Slice:
    document = file.document or {}
    title = str(document.get("title") or base_name(folder))
    return Slice(str(document.get("id") or folder), (title,), base_name(parent(folder)), folder, State.UNDESIGNED)


def _is_a_sample(project: Project, slice_: Slice, file: CodeSlice) -> bool:
    """Anywhere but in the model or beside a slice's code, the file is somebody's sample and not ours to remove."""
    if any(is_within(slice_.code_slice, tree) for tree in project.inventory.trees):
        return False
    if file.document is None:
        return True
    is_named_after_it = short_key(base_name(slice_.folder)) == short_key(slice_.title)
    return not is_named_after_it and all(parent(test) != slice_.folder for test in project.inventory.tests)


def abandoned_slices(
    orphans: Mapping[str, Slice],
    existing: ExistingCodeSlices,
    selection: Selection,
    assignment: Assignment,
    verdicts: list[Verdict],
    blind_spots: BlindSpots,
) -> list[Slice]:
    """The selected orphans whose tests are gone, or whose design has turned up elsewhere."""
    unused = {path: slice_ for path, slice_ in orphans.items() if path not in assignment.implied_code_slices}
    if not unused:
        return []
    project = blind_spots.project
    judged = [verdict.slice for verdict in verdicts]
    selected_names = _names(judged).union(selection.implied_ids)
    uncertain_names = _names(_may_have_unread_tests(verdicts, blind_spots))
    # Through a link, or where case does not count, two paths may be one folder.
    folders_in_use = {project.files.identity(slice_.folder) for slice_ in blind_spots.model.slices + judged}

    def is_abandoned(path: str, slice_: Slice) -> bool:
        names = _names([slice_])
        if project.files.identity(slice_.folder) in folders_in_use or names & uncertain_names:
            return False
        return existing[path].is_ours and (project.selects(path) or bool(names & selected_names))

    return [slice_ for path, slice_ in unused.items() if is_abandoned(path, slice_)]


def _may_have_unread_tests(verdicts: list[Verdict], blind_spots: BlindSpots) -> list[Slice]:
    return [
        *(verdict.slice for verdict in verdicts if verdict.status in (Status.NOT_JUDGED, Status.UNVERIFIED)),
        *(slice_ for slice_ in blind_spots.model.slices if slice_.state is State.STUB),
        *blind_spots.tests.blocked,
    ]


def _names(slices: Iterable[Slice]) -> set[str]:
    """All that the slices are known by: their ids and titles."""
    return {name for slice_ in slices for name in (slice_.id, *map(short_key, slice_.titles))}
