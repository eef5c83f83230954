"""Which files in other languages than JavaScript and TypeScript a run audits, and which it cannot read."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from slicedrift.audit.multilingual.audited_languages import audited_language
from slicedrift.core.findings import Finding
from slicedrift.core.grouping import grouped
from slicedrift.core.paths import is_within, relative
from slicedrift.core.text import count
from slicedrift.frontends.emmett import test_files as scripts
from slicedrift.project.opening import Project
from slicedrift.project.other_languages import other_language

_MORE_LANGUAGES = {
    "c": "C",
    "cc": "C++",
    "clj": "Clojure",
    "cpp": "C++",
    "dart": "Dart",
    "erl": "Erlang",
    "groovy": "Groovy",
    "hs": "Haskell",
    "lua": "Lua",
    "ps1": "PowerShell",
    "swift": "Swift",
    "vb": "Visual Basic",
}
_NAMED_LIKE_A_TEST = re.compile(r"(?:^|/)(?:[tT]ests?/|test[_-][^/]*$)|(?:_tests?|_spec|Tests?|Specs?)\.\w+$")


def unread_language(path: str) -> str | None:
    if audited_language(path):
        return None
    return other_language(path) or _MORE_LANGUAGES.get(path.rpartition(".")[2])


def is_other_test(path: str) -> bool:
    """In a language that is audited here, or in one that is not read."""
    if language := audited_language(path):
        return language.is_test_file(path)
    return bool(unread_language(path) and _NAMED_LIKE_A_TEST.search(path))


class FileChoice:
    """The paths of a run. They decide, so that a gate on TypeScript tests never starts to judge other files."""

    def __init__(self, projects: Sequence[Project], paths: Sequence[Path]) -> None:
        self._projects = projects
        self._named = list(map(_absolute, paths))
        script_tests = [project.root / path for project in projects for path in _script_tests(project)]
        self._takes_all = not script_tests
        self._places = [path for path in self._named if not any(test.is_relative_to(path) for test in script_tests)]

    def projects(self) -> list[Project]:
        """To `check`, a test that it does not read is like a source file: naming it selects the whole project."""
        files = [(project, path) for project in self._projects for path in self._named_files(project)]
        unknown = [path for project, path in files if not _is_known_to_check(project, path)]
        if not unknown or not all(map(is_other_test, unknown)):
            return list(self._projects)
        narrowed = map(self._narrowed, self._projects)
        return [project for project in narrowed if project.selected]

    def _narrowed(self, project: Project) -> Project:
        if any(map(project.root.is_relative_to, self._named)):
            return project
        return project._replace(selected=tuple(sorted(self._named_in(project))))

    def _named_in(self, project: Project) -> set[str]:
        inside = {relative(path, project.root) for path in self._named if path.is_relative_to(project.root)}
        return {path for path in inside if not any(is_within(path, root) for root in project.inventory.nested_roots)}

    def _named_files(self, project: Project) -> list[str]:
        return [path for path in self._named_in(project) if project.files.is_file(path) and not project.excludes(path)]

    def other_tests(self, project: Project) -> list[str]:
        """Whether the run selects them or not. Some languages keep their tests in source files."""
        named = [path for path in self._named_files(project) if is_other_test(path) or unread_language(path)]
        return sorted({*named, *filter(is_other_test, project.inventory.all_files())})

    def takes(self, project: Project, path: str) -> bool:
        """For a file that the run selects."""
        return self._takes_all or any(map((project.root / path).is_relative_to, self._places))


def _absolute(path: Path) -> Path:
    """A file that is a link counts where it is listed, as it does when projects are opened."""
    path = Path(os.path.abspath(path))
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _script_tests(project: Project) -> list[str]:
    tests = filter(scripts.is_test_file, project.inventory.tests)
    return [path for path in tests if not project.conventions.is_helper(project.files, path)]


def _is_known_to_check(project: Project, path: str) -> bool:
    return project.conventions.has_test_name(path) or path in project.inventory.designs


def not_read(paths: list[str]) -> Iterator[Finding]:
    """One finding for each language among the paths that is not read."""
    for language, same in grouped(paths, lambda path: filter(None, [unread_language(path)])).items():
        problem = f"{language} is not read, so {count(len(same), 'file')} got no score."
        advice = (
            "Review those tests yourself. `audit` reads JavaScript, TypeScript, BATS, Python, Java, Kotlin, C# and Go."
        )
        yield Finding("unsupported-tests", problem, advice, file=same[0], subject=language)
