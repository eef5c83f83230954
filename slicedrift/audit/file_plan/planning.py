"""The plan for one file: the kinds of test that it calls for, each with the files that have such tests."""

from pathlib import Path
from typing import NamedTuple

from slicedrift.audit.file_plan.guessing import guessed_kind
from slicedrift.audit.file_plan.input_kinds import INPUT_KINDS
from slicedrift.audit.file_plan.mutation_settings import mutation_settings_above, sets_up_mutation_tests
from slicedrift.audit.file_plan.related_tests import Subject
from slicedrift.audit.file_plan.sensitive_words import sensitive_matter
from slicedrift.audit.file_plan.test_file_kinds import holds_tests, kinds_of, may_hold_tests
from slicedrift.audit.file_plan.text_files import TextFile, read_text_file
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.grouping import grouped
from slicedrift.core.paths import base_name, folders_above, is_within, join, relative
from slicedrift.project.opening import Overrides, Project
from slicedrift.workspace import open_projects


class CalledFor(NamedTuple):
    """A kind of test that a file calls for."""

    kind: str
    priority: str
    """`first` or `also`."""
    reason: str
    files: list[str]
    """Those that hold such a test."""


class FilePlan(NamedTuple):
    """All the kinds of test that one file calls for. Its paths are from the project's root."""

    file: str
    kind: str
    is_guessed: bool
    needs: list[CalledFor]
    other_tests: list[str]
    """They are about the file, and of no kind that it calls for."""
    test_files: int
    """How many were searched."""
    unread: dict[str, str]
    """The files and folders that could not be searched, each with the cause."""


class _ReadFiles(NamedTuple):
    """Some files, and the cause for each that could not be read."""

    files: list[TextFile]
    unread: dict[str, str]


def plan_for_file(path: Path, given_kind: str | None, overrides: Overrides) -> FilePlan:
    project = _project_of(path, overrides)
    file = _read_input(project, path)
    kind = given_kind or _guess(file, path)
    paths = _all_paths(project, file.path)
    searched = _read_all(project, [one for one in paths if may_hold_tests(one) and one != file.path])
    tests = list(filter(holds_tests, searched.files))
    subject = Subject(file, kind, project.files, paths - {test.path for test in tests})
    own_tests = sorted(filter(subject.is_tested_by, tests), key=lambda test: not subject.gives_its_name_to(test))

    files_with = grouped(own_tests, lambda test: kinds_of(test, file.path) | INPUT_KINDS[kind].of_every_test)
    settings = _read_all(project, mutation_settings_above(file, paths))
    if own_tests:
        files_with["mutation"] = [one for one in settings.files if sets_up_mutation_tests(one, file)]
    needs = [need._replace(files=[one.path for one in files_with.get(need.kind, ())]) for need in _needs(file, kind)]

    listed = {path for need in needs for path in need.files}
    others = [test.path for test in own_tests if test.path not in listed]
    unlisted = {folder: error.cause for folder, error in project.inventory.unlisted.items()}
    unread = unlisted | searched.unread | settings.unread
    return FilePlan(file.path, kind, given_kind is None, needs, others, len(tests), unread)


def _project_of(path: Path, overrides: Overrides) -> Project:
    """With the packages inside it, as any of them may hold the tests."""
    if not path.is_file():
        raise UsageError(f"--plan-for {path}: there is no such file")
    root = overrides.root or open_projects([path.parent], overrides)[0].root
    return open_projects([root], overrides._replace(root=root))[0]


def _read_input(project: Project, path: Path) -> TextFile:
    try:
        file = read_text_file(project.files, relative(path.parent.resolve() / path.name, project.root))
    except BrokenFile as error:
        raise UsageError(f"{path} cannot be read: {error.cause}") from None
    if "\0" in file.text:
        raise UsageError(f"{path} is not a text file. Save it as text or Markdown, then run again.")
    return file


def _guess(file: TextFile, path: Path) -> str:
    if may_hold_tests(file.path) and holds_tests(file):
        raise UsageError(f"{path} holds tests. Name the file that they test, or pass --as KIND.")
    kind = guessed_kind(file)
    if kind is None:
        raise UsageError(
            f"it is unclear what kind of input {path} is. Pass --as with one of: {', '.join(INPUT_KINDS)}."
        )
    return kind


def _all_paths(project: Project, own_path: str) -> set[str]:
    """Hidden folders are no part of a project, but a file in one, such as `.github`, may have its tests there."""
    paths = set(project.inventory.all_files())
    for folder in folders_above(own_path):
        if base_name(folder).startswith(".") and not is_within(folder, ".."):
            root = project.root / folder
            hidden = open_projects([root], Overrides(root=root))[0]
            paths |= {join(folder, path) for path in hidden.inventory.all_files()}
    return paths


def _read_all(project: Project, paths: list[str]) -> _ReadFiles:
    read = _ReadFiles([], {})
    for path in sorted(paths):
        try:
            read.files.append(read_text_file(project.files, path))
        except BrokenFile as error:
            read.unread[path] = error.cause
    return read


def _needs(file: TextFile, kind: str) -> list[CalledFor]:
    row = INPUT_KINDS[kind]
    priorities = dict.fromkeys(row.first, "first") | dict.fromkeys(row.also, "also")
    needs = {name: CalledFor(name, priority, f"it is {row.description}", []) for name, priority in priorities.items()}
    if matter := sensitive_matter(file.name, file.text):
        needs["security"] = CalledFor("security", "also", f"it touches {matter}", [])
    return list(needs.values())
