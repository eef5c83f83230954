"""The parts of a project that are out of sight, although nothing failed to open."""

from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import base_name, is_within, join
from slicedrift.project.git import SUBMODULE_MODE, GitError, git_entries, git_root
from slicedrift.project.inventory import WHOLE_EXPORT
from slicedrift.project.opening import Project
from slicedrift.project.trees import DEFAULT_TREE, is_kit_folder
from slicedrift.project.walk import is_never_entered

_MOST_FOLDERS_BEHIND_A_LINK = 500
_LEFT_OUT_OF_CHECKOUT = "S"
"""The tag of `git ls-files -t` for a file that a sparse checkout leaves out."""


class UnseenPath(NamedTuple):
    """A file or folder that cannot be seen, with why and what to do about it."""

    path: str
    cause: str
    advice: str
    is_folder: bool


class OutOfSight(NamedTuple):
    """The places that may hold tests, designs or source which were not read."""

    tests: list[UnseenPath]
    designs: list[UnseenPath]
    others: list[UnseenPath]
    """Every file that a sparse checkout leaves out of the code. Some may be source."""


def out_of_sight(project: Project) -> OutOfSight:
    """This asks git for all its files."""
    unseen = OutOfSight(tests=_links_that_may_lead_to_tests(project), designs=[], others=[])
    for missing in _not_checked_out(project):
        path = missing.path
        if (missing.is_folder or project.conventions.is_test_file(path)) and may_hold_tests(project, path):
            unseen.tests.append(missing)
        if (missing.is_folder or _is_named_like_a_design(path)) and may_hold_designs(project, path):
            unseen.designs.append(missing)
        if not missing.is_folder and may_hold_tests(project, path):
            unseen.others.append(missing)
    return unseen


def may_hold_tests(project: Project, path: str) -> bool:
    """Whether the walk over the project would have gone there."""
    if any(map(is_never_entered, path.split("/"))):
        return False
    if any(is_within(path, root) for root in project.inventory.nested_roots):
        return False
    return not project.excludes(path) and not project.excludes(f"{path}/")


def may_hold_designs(project: Project, path: str) -> bool:
    if project.named_tree is not None:
        return is_within(path, project.named_tree) or is_within(project.named_tree, path)
    first, _, rest = path.partition("/")
    if is_kit_folder(first):
        return not rest or is_within(rest, DEFAULT_TREE)
    return first == DEFAULT_TREE


def _is_named_like_a_design(path: str) -> bool:
    return base_name(path) in ("slice.json", WHOLE_EXPORT)


def _links_that_may_lead_to_tests(project: Project) -> list[UnseenPath]:
    cause = "it is a link that leads out of the project, or nowhere"
    advice = "Move the folder into the project, or list the link under `exclude`."
    links = project.inventory.unfollowed_links
    return [UnseenPath(link, cause, advice, is_folder=True) for link in links if _may_lead_to_tests(project, link)]


def _may_lead_to_tests(project: Project, link: str) -> bool:
    """Most links out of a project lead to assets. One that leads nowhere, or to a vast folder, may lead to anything."""
    pending = [link]
    for folder in pending:
        try:
            folder_names, file_names = project.files.list(folder)
        except BrokenFile:
            return True
        leads_nowhere = folder == link and not folder_names + file_names
        if leads_nowhere or len(pending) > _MOST_FOLDERS_BEHIND_A_LINK:
            return True
        if any(project.conventions.is_test_file(join(folder, name)) for name in file_names):
            return True
        pending += [join(folder, name) for name in folder_names if not is_never_entered(name)]
    return False


def _not_checked_out(project: Project) -> list[UnseenPath]:
    if not project.is_checked_out or git_root(project.root) is None:
        return []
    try:
        entries = git_entries(project.root, "ls-files", "-z", "-t", "--stage")
    except GitError:
        return []  # as in a repository that belongs to another user
    places = []
    for entry in entries:
        about, _, path = entry.partition("\t")
        tag, mode = about.split()[:2]
        if mode == SUBMODULE_MODE:
            if not any(project.files.list(path)):
                cause = "it is a submodule that is not checked out"
                places.append(UnseenPath(path, cause, "Run `git submodule update --init`.", is_folder=True))
        elif tag == _LEFT_OUT_OF_CHECKOUT and not project.files.is_file(path):
            cause = "a sparse checkout leaves it out"
            places.append(UnseenPath(path, cause, "Add it with `git sparse-checkout add`.", is_folder=False))
    return places
