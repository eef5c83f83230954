"""What a branch introduced, and what it fixed."""

from contextlib import closing

from slicedrift.core.errors import UsageError
from slicedrift.core.findings import Finding
from slicedrift.core.rules import UNJUDGED
from slicedrift.drift.judgement import Judgement
from slicedrift.history.memory import Memory
from slicedrift.history.replay import Replay
from slicedrift.history.repository import Repository
from slicedrift.project.git import GitError
from slicedrift.project.roots import Overrides


def since(reference: str, today: Judgement, overrides: Overrides, memory: Memory) -> tuple[set[str], list[Finding]]:
    """The fingerprints of the findings where HEAD branched from `reference`, and those findings that are gone."""
    try:
        with closing(Repository(today.project.root)) as repository:
            replay = Replay(repository, today, overrides, memory)
            before = replay.at(_branch_point(repository, reference)).findings
    except GitError as error:
        raise UsageError(f"--since needs a git repository: {error}") from None
    now = {finding.fingerprint for finding in today.findings}
    # A finding that cannot be looked for now is not fixed.
    is_whole = today.project.selected == ("",) and all(finding.rule not in UNJUDGED for finding in today.findings)
    judged = {verdict.slice.id for verdict in today.verdicts if verdict.is_judged}
    gone = [f for f in before.values() if f.fingerprint not in now and (is_whole or f.slice_id in judged)]
    return set(before), sorted(gone, key=lambda finding: (finding.file or "", finding.line or 0, finding.fingerprint))


def _branch_point(repository: Repository, reference: str) -> str:
    commit = repository.commit_named(reference)
    point = commit and repository.branch_point(commit)
    if point:
        return point
    cause = "it shares no history with HEAD" if commit else "git knows no such branch, tag or commit"
    advice = " This clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
    raise UsageError(f"--since {reference}: {cause}.{advice if repository.is_shallow else ''}")
