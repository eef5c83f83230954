"""A project as it was where HEAD branched from a reference, for `check --since` and `breaking`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from slicedrift.core.errors import UsageError
from slicedrift.history.replay import Replay
from slicedrift.project.commit_files import CommitFiles
from slicedrift.project.git import GitError
from slicedrift.project.opening import Overrides
from slicedrift.project.repository import Repository
from slicedrift.workspace import Workspace


class BranchPoint(NamedTuple):
    """The earlier commit. Its files can be read for as long as its repository is open."""

    reference: str
    workspace: Workspace
    files: CommitFiles
    repository: Repository

    def refuse_gap(self, gap: str | None) -> None:
        """`gap` says why a part of the commit cannot be had."""
        if gap:
            raise _cannot_be_judged(self.reference, gap)


def _cannot_be_judged(reference: str, reason: str) -> UsageError:
    return UsageError(f"--since {reference}: that commit cannot be judged, because {reason}")


@contextmanager
def at_branch_point(reference: str, today: Workspace, overrides: Overrides) -> Iterator[BranchPoint]:
    try:
        repository = Repository(today.project.root)
    except GitError as error:
        raise UsageError(f"--since needs a git repository: {error}") from None
    with closing(repository):
        try:
            replay = Replay(repository, today, overrides)
            workspace = replay.workspace_at(_branch_point(repository, reference))
            yield BranchPoint(reference, workspace, replay.files, repository)
        except GitError as error:
            raise _cannot_be_judged(reference, str(error)) from None


def _branch_point(repository: Repository, reference: str) -> str:
    commit = repository.commit_named(reference)
    if commit and (point := repository.branch_point(commit)):
        return point
    cause = "it shares no history with HEAD" if commit else "git knows no such branch, tag or commit"
    message = f"--since {reference}: {cause}."
    if repository.is_shallow:
        message += " This clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
    raise UsageError(message)
