"""Judging one project at other commits, with the same pipeline as today's files."""

import posixpath
from contextlib import suppress

from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MAX_DESIGN_BYTES
from slicedrift.core.paths import relative
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.project.commit_files import CommitFiles, Moved
from slicedrift.project.ignores import ignored_by_git, is_ignored
from slicedrift.project.opening import Overrides, Project, open_project
from slicedrift.project.repository import Repository
from slicedrift.workspace import Workspace

_NOTHING_IGNORED: frozenset[str] = frozenset()
"""Git ignores nothing that is in a commit."""


class Replay:
    """Takes today's workspace from commit to commit, so that each step reads and judges only what differs."""

    def __init__(self, repository: Repository, today: Workspace, overrides: Overrides) -> None:
        self._repository = repository
        self._today = today.project
        self._overrides = overrides
        self._workspace = today
        self._root_from_top = relative(today.project.root, repository.top)
        self.files = CommitFiles(repository, self._root_from_top)
        """Those of the commit that was judged last."""

    def workspace_at(self, commit: str) -> Workspace:
        """The whole project, whichever paths were selected today."""
        project = self._workspace.project
        is_first_step = project is self._today
        uncommitted = self._move_to_head(fallback=commit) if is_first_step else set()
        moved = self._from_root(self.files.move_to(commit))
        changed = uncommitted | moved.changed
        added_or_removed = uncommitted | moved.added_or_removed
        if is_first_step or added_or_removed or SETTINGS_FILE in changed:
            project = self._open_project()
        self._workspace = self._workspace.with_changes(
            project, changed, set(filter(self.files.is_file, added_or_removed))
        )
        return self._workspace

    def _move_to_head(self, fallback: str) -> set[str]:
        """Returns the paths in which the work tree may differ from HEAD."""
        self.files.move_to(self._repository.commit_named("HEAD") or fallback)
        absent = {path for path in self._workspace.input_paths if not self.files.is_file(path)}
        ignored = self._ignored_inputs(absent)
        self.files.add_ignored(ignored)
        return (absent - ignored.keys()) | self._paths_from_root(self._repository.uncommitted())

    def _ignored_inputs(self, absent: set[str]) -> dict[str, bytes]:
        """Such as a generated fixture. A design is not among them: its past is what is asked for."""
        designs = {slice_.file for slice_ in self._workspace.model.slices}
        candidates = absent - designs - set(self._today.inventory.code_slices)
        by_git = ignored_by_git(self._today.root) if candidates else None
        if not by_git:
            return {}
        contents = {}
        for path in sorted(candidates):
            with suppress(BrokenFile):
                if is_ignored(self._today.files, by_git, path):
                    contents[path] = self._today.files.read(path, MAX_DESIGN_BYTES)
        return contents

    def _from_root(self, moved: Moved) -> Moved:
        return Moved(self._paths_from_root(moved.changed), self._paths_from_root(moved.added_or_removed))

    def _paths_from_root(self, from_top: set[str]) -> set[str]:
        if not self._root_from_top:
            return from_top
        return {posixpath.relpath(f"/{path}", f"/{self._root_from_top}") for path in from_top}

    def _open_project(self) -> Project:
        """Today's settings stand in where the commit has none, or wrong ones."""
        today = self._today
        if self.files.is_file(SETTINGS_FILE):
            with suppress(UsageError):
                return open_project(today.root, self.files, self._overrides, today.conventions, _NOTHING_IGNORED)
        return open_project(
            today.root, self.files, self._overrides, today.conventions, _NOTHING_IGNORED, today.settings
        )
