"""What a branch introduced, what it fixed, and what it accepted."""

from slicedrift.analysis import judge
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import Files
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.results import Past
from slicedrift.history.baseline import read_baseline
from slicedrift.history.branch_point import at_branch_point
from slicedrift.history.fates import ended
from slicedrift.history.gaps import gap_in_the_past
from slicedrift.history.lost_tests import with_lost_tests
from slicedrift.history.moved import with_moved_sides
from slicedrift.history.recognition import Record, earlier_records, recognise
from slicedrift.project.opening import Overrides
from slicedrift.workspace import Workspace


def compare_with_commit(
    reference: str, workspace: Workspace, today: Judgement, by_baseline: Past, overrides: Overrides
) -> tuple[Judgement, Past]:
    """Today against where HEAD branched from `reference`. `by_baseline` is what today's baseline says."""
    with at_branch_point(reference, workspace, overrides) as then:
        before = judge(then.workspace, with_source=True)
        then.refuse_gap(gap_in_the_past(today, then.repository, then.files))
        today = with_lost_tests(today, before)
        known = recognise(today, earlier_records(before, today)).known
        accepted = by_baseline.known - recognise(today, _baseline_of(then.files)).known
        today = with_moved_sides(today, before, known, workspace, then.workspace)
    fixed = ended(before, today).fixed
    return today, by_baseline._replace(known=known | by_baseline.known, fixed=fixed, accepted=accepted)


def _baseline_of(files: Files) -> list[Record]:
    try:
        return [line.record for line in read_baseline(files)]
    except BrokenFile:
        return []  # then it accepted nothing
