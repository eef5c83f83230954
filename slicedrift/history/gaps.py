"""Why a commit's model or tests cannot be had. An empty past would make all drift new, or fixed."""

import os
import posixpath

from slicedrift.core.paths import is_within, relative
from slicedrift.drift.judgement import Judgement
from slicedrift.project.commit_files import CommitFiles
from slicedrift.project.ignores import ignored_by_git
from slicedrift.project.opening import Project
from slicedrift.project.out_of_sight import may_hold_designs, may_hold_tests
from slicedrift.project.repository import Repository


def gap_in_the_past(today: Judgement, repository: Repository, files: CommitFiles) -> str | None:
    """The reason, with what to do about it. Ask after the commit has been judged."""
    if gap := missing_files(today.project, repository, files):
        return gap
    designs = sorted({slice_.file for slice_ in today.model.slices if slice_.file})
    absent = [path for path in designs if not files.is_file(path)]
    return _outside_git(absent, today, repository) if absent else None


def missing_files(project: Project, repository: Repository, files: CommitFiles) -> str | None:
    """The same, for a run that needs no model."""
    if repository.missing_objects:
        return "this partial clone lacks some of its files. Clone without `--filter`, or check that commit out once."
    for submodule in sorted(files.missing_submodules):
        path = posixpath.relpath(f"/{submodule}", f"/{files.from_top('')}")
        if may_hold_designs(project, path) or may_hold_tests(project, path):
            return (
                f"the submodule {path} is not checked out, or lacks its commit of that time. Run `git submodule "
                "update --init`, or list it under `exclude` if it holds no tests."
            )
    return None


def _outside_git(designs: list[str], today: Judgement, repository: Repository) -> str | None:
    ignored = ignored_by_git(repository.top) or frozenset()
    for design in designs:
        path = relative(today.project.root.joinpath(design).resolve(), repository.top)
        if is_within(path, os.pardir):
            return (
                f"its design {design} lies outside the repository. Commit the model beside the code, or use a baseline."
            )
        if any(is_within(path, entry.rstrip("/")) for entry in ignored if entry):
            return f"git ignores the design {design}. Commit the model, or use a baseline."
    return None
