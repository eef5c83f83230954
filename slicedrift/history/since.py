"""What a branch introduced, what it fixed, and what it accepted."""

from contextlib import closing, suppress

from slicedrift.baseline import read_baseline
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.findings import Finding, Severity
from slicedrift.drift.fixes import really_fixed
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.recognition import Record, recognise, records_of
from slicedrift.drift.results import Gate
from slicedrift.history.gaps import gap_in_the_past
from slicedrift.history.memory import Memory
from slicedrift.history.replay import Replay, Standing
from slicedrift.history.repository import Repository
from slicedrift.project.git import GitError
from slicedrift.project.roots import Overrides


def since(
    reference: str, today: Judgement, in_baseline: set[str], overrides: Overrides, memory: Memory
) -> tuple[Judgement, Gate]:
    """Today against where HEAD branched from `reference`. `in_baseline` has the fingerprints that today's accepts."""
    before, earlier_baseline = _past(reference, today, overrides, memory)
    today = today._replace(findings=[_with_lost_test(finding, before, today) for finding in today.findings])
    earlier = [(finding, record) for finding in before.findings.values() for record in records_of(finding)]
    known, used = recognise(today, [record for _, record in earlier])
    still_there = {earlier[position][0].fingerprint for position in used}
    gone = [finding for fingerprint, finding in before.findings.items() if fingerprint not in still_there]
    accepted_here = in_baseline - recognise(today, earlier_baseline).known
    return today, Gate(known, fixed=really_fixed(gone, today), accepted=accepted_here)


def _past(reference: str, today: Judgement, overrides: Overrides, memory: Memory) -> tuple[Standing, list[Record]]:
    try:
        repository = Repository(today.project.root)
    except GitError as error:
        raise UsageError(f"--since needs a git repository: {error}") from None
    with closing(repository):
        try:
            replay = Replay(repository, today, overrides, memory)
            before = replay.at(_branch_point(repository, reference))
            baseline: list[Record] = []
            with suppress(BrokenFile):  # then it accepted nothing
                baseline = [line.record for line in read_baseline(replay.snapshot)]
            gap = gap_in_the_past(today, repository, replay.snapshot)
        except GitError as error:
            gap = str(error)
    if gap:
        raise UsageError(f"--since {reference}: that commit cannot be judged, because {gap}")
    return before, baseline


def _with_lost_test(finding: Finding, before: Standing, today: Judgement) -> Finding:
    """A spec that had a test then is a warning, whatever its slice's status."""
    if finding.rule != "untested-spec" or (finding.slice_id, finding.spec) not in before.covered:
        return finding
    severity = today.project.settings.severity.get(finding.rule) or Severity.WARNING
    return finding._replace(severity=severity, problem=f"{finding.problem} It had one before this change.")


def _branch_point(repository: Repository, reference: str) -> str:
    commit = repository.commit_named(reference)
    point = commit and repository.branch_point(commit)
    if point:
        return point
    cause = "it shares no history with HEAD" if commit else "git knows no such branch, tag or commit"
    advice = " This clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
    raise UsageError(f"--since {reference}: {cause}.{advice if repository.is_shallow else ''}")
