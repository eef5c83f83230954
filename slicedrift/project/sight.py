"""The parts of a project that are out of sight, although nothing failed to open."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import Files, base_name, is_within, join
from slicedrift.core.test_paths import is_test_file
from slicedrift.project.git import SUBMODULE_MODE, GitError, git, git_root
from slicedrift.project.ignores import Ignores
from slicedrift.project.inventory import DEFAULT_TREE, WHOLE_EXPORT, is_kit_folder
from slicedrift.project.roots import Project

_MOST_FOLDERS_BEHIND_A_LINK = 500


class Unseen(NamedTuple):
    path: str
    cause: str
    advice: str


def unseen_tests(project: Project) -> list[Unseen]:
    """The places that may hold tests which were not read. This asks git for all its files."""
    advice = "Move the folder into the project, or list the link under `exclude`."
    links = [
        Unseen(link, "it is a link that leads out of the project, or nowhere", advice)
        for link in project.inventory.unfollowed_links
        if _may_lead_to_tests(project.files, link)
    ]
    missing = (part for part, is_folder in _not_checked_out(project) if is_folder or is_test_file(part.path))
    return links + [part for part in missing if may_hold_tests(project, part.path)]


def _may_lead_to_tests(files: Files, link: str) -> bool:
    """Most links out of a project lead to assets. One that leads nowhere, or to a vast folder, may lead to anything."""
    pending, is_empty = [link], True
    for folder in pending:
        try:
            folders, names = files.list(folder)
        except BrokenFile:
            return True
        if len(pending) > _MOST_FOLDERS_BEHIND_A_LINK or any(is_test_file(join(folder, name)) for name in names):
            return True
        pending += [join(folder, name) for name in folders if name[0] != "." and name != "node_modules"]
        is_empty = is_empty and not folders and not names
    return is_empty


def unseen_designs(project: Project) -> list[Unseen]:
    """The places in the model's trees that are not checked out. This asks git too."""
    names = ("slice.json", WHOLE_EXPORT)
    missing = (part for part, is_folder in _not_checked_out(project) if is_folder or base_name(part.path) in names)
    return [part for part in missing if may_hold_designs(project, part.path)]


def may_hold_tests(project: Project, path: str) -> bool:
    """Whether the walk over the project would have gone there."""
    if any(name[:1] == "." or name == "node_modules" for name in path.split("/")):
        return False
    if any(is_within(path, root) for root in project.inventory.nested_roots):
        return False
    excluded = Ignores(project.files, frozenset(), project.settings.exclude)
    return path not in excluded and f"{path}/" not in excluded


def may_hold_designs(project: Project, path: str) -> bool:
    if project.slices is not None:
        return is_within(path, project.slices) or is_within(project.slices, path)
    first, _, rest = path.partition("/")
    return first == DEFAULT_TREE or (is_kit_folder(first) and (not rest or is_within(rest, DEFAULT_TREE)))


def _not_checked_out(project: Project) -> Iterator[tuple[Unseen, bool]]:
    """Each with whether it is a folder."""
    if not project.is_checked_out or git_root(project.root) is None:
        return
    try:
        listing = os.fsdecode(git(project.root, "ls-files", "-z", "-t", "--stage"))
    except GitError:
        return  # as in a repository that belongs to another user; then `.gitignore` is not git's to read either
    for about, _, path in (entry.partition("\t") for entry in listing.split("\0")[:-1]):
        tag, mode = about.split()[:2]
        if mode == SUBMODULE_MODE and not any(project.files.list(path)):
            yield Unseen(path, "it is a submodule that is not checked out", "Run `git submodule update --init`."), True
        elif tag == "S" and mode != SUBMODULE_MODE and not project.files.is_file(path):
            yield Unseen(path, "a sparse checkout leaves it out", "Add it with `git sparse-checkout add`."), False
