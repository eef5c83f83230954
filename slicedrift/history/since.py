"""What a branch introduced, what it fixed, and what it accepted."""

from contextlib import closing, suppress

from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.findings import Finding, Severity
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.results import Past
from slicedrift.history.baseline import read_baseline
from slicedrift.history.fixes import really_fixed
from slicedrift.history.gaps import gap_in_the_past
from slicedrift.history.recognition import Record, recognise, records_of
from slicedrift.history.replay import Replay
from slicedrift.project.git import GitError
from slicedrift.project.opening import Overrides
from slicedrift.project.repository import Repository
from slicedrift.workspace import Workspace


def compare_with_commit(
    reference: str, workspace: Workspace, today: Judgement, by_baseline: Past, overrides: Overrides
) -> tuple[Judgement, Past]:
    """Today against where HEAD branched from `reference`. `by_baseline` is what today's baseline says."""
    before, earlier_baseline = _at_branch_point(reference, workspace, today, overrides)
    today = _with_lost_tests(today, before)
    earlier = [(finding, record) for finding in before.findings for record in records_of(finding)]
    known, used = recognise(today, [record for _, record in earlier])
    still_there = {earlier[position][0].fingerprint for position in used}
    gone = [finding for finding in before.findings if finding.fingerprint not in still_there]
    return today, by_baseline._replace(
        known=known | by_baseline.known,
        fixed=really_fixed(gone, today),
        accepted=by_baseline.known - recognise(today, earlier_baseline).known,
    )


def _at_branch_point(
    reference: str, workspace: Workspace, today: Judgement, overrides: Overrides
) -> tuple[Judgement, list[Record]]:
    """The project as it was then, and the baseline that it had."""
    try:
        repository = Repository(today.project.root)
    except GitError as error:
        raise UsageError(f"--since needs a git repository: {error}") from None
    with closing(repository):
        try:
            replay = Replay(repository, workspace, overrides)
            before = replay.at(_branch_point(repository, reference))
            baseline: list[Record] = []
            with suppress(BrokenFile):  # then it accepted nothing
                baseline = [line.record for line in read_baseline(replay.files)]
            gap = gap_in_the_past(today, repository, replay.files)
        except GitError as error:
            gap = str(error)
    if gap:
        raise UsageError(f"--since {reference}: that commit cannot be judged, because {gap}")
    return before, baseline


def _with_lost_tests(today: Judgement, before: Judgement) -> Judgement:
    """An untested spec that had a test then is a warning, whatever its slice's status."""
    tested_before = {
        (verdict.slice.id, pair.spec.id)
        for verdict in before.verdicts
        for pair in verdict.pairs
        if pair.spec and not pair.scenario.left_out
    }
    severity = today.project.settings.severity.get("untested-spec") or Severity.WARNING

    def with_lost_test(finding: Finding) -> Finding:
        if finding.rule != "untested-spec" or (finding.slice_id, finding.spec) not in tested_before:
            return finding
        return finding._replace(severity=severity, problem=f"{finding.problem} It had one before this change.")

    return today._replace(findings=list(map(with_lost_test, today.findings)))


def _branch_point(repository: Repository, reference: str) -> str:
    commit = repository.commit_named(reference)
    if commit and (point := repository.branch_point(commit)):
        return point
    cause = "it shares no history with HEAD" if commit else "git knows no such branch, tag or commit"
    message = f"--since {reference}: {cause}."
    if repository.is_shallow:
        message += " This clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
    raise UsageError(message)
