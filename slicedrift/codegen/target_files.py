"""Which file takes a slice's new tests. A sibling is a test file that the project has, and that a new one imitates."""

import posixpath
import re
from collections import Counter

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.identifiers import pascal_case
from slicedrift.core.model import Slice
from slicedrift.core.names import name_key, split_words
from slicedrift.core.paths import base_name, join, parent
from slicedrift.core.steps import Style
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.verdict import Verdict
from slicedrift.frontends.emmett.test_files import has_test_name, is_test_file, tested_name


def sibling_tests(judgement: Judgement, style: Style) -> list[str]:
    """The project's Emmett test files: first those with scenarios of this style, last those with only plain tests."""
    files = (file for file in judgement.test_files.values() if is_test_file(file.path) and not file.is_helper)
    styles = {file.path: {scenario.style for scenario in file.scenarios} for file in files}
    return sorted(styles, key=lambda path: (style not in styles[path], styles[path] <= {Style.OTHER}, path))


def own_test_file(verdict: Verdict, style: Style) -> str | None:
    """The file with most of the slice's scenarios of this style, else one that has only its todos."""
    scenarios = [test.scenario for test in verdict.tests if is_test_file(test.scenario.file)]
    files = Counter(scenario.file for scenario in scenarios if scenario.style is style)
    if not files:
        files = Counter(scenario.file for scenario in scenarios if scenario.skipped and not scenario.steps)
    return min(files, key=lambda path: (-files[path], path), default=None)


def new_test_file(code: Codebase, verdict: Verdict, source: str | None, sibling: str | None) -> str:
    """`source` is the file with the slice's decider or projection, if it has one."""
    name = _named_like(verdict.slice.title, tested_name(sibling or source or "A"))
    extension = posixpath.splitext(source)[1] if source else ".ts"
    return marked_as_test(_folder(code, verdict.slice, source, sibling), name, extension, sibling)


def marked_as_test(folder: str, name: str, extension: str, sibling: str | None) -> str:
    """A path that is marked as a test like the sibling's, as by `.spec.ts` or `test-`.

    Where those marks would not make it a test, it gets `.test`. It could be the code's own file otherwise.
    """
    if sibling:
        siblings_name = f"^(test-)?{re.escape(tested_name(sibling))}"
        path = join(folder, re.sub(siblings_name, lambda found: (found[1] or "") + name, base_name(sibling)))
        if is_test_file(path):
            return path
    return join(folder, f"{name}.test{extension}")


def _folder(code: Codebase, slice_: Slice, source: str | None, sibling: str | None) -> str:
    if sibling and not _lies_with_code(code, sibling):
        return _folder_like(sibling, slice_.title)
    if source and sibling and _is_in_tests_subfolder(sibling):
        return join(parent(source), base_name(parent(sibling)))
    if source:
        return parent(source)
    if slice_.folder and not slice_.folder.startswith("."):
        return slice_.folder
    if sibling:
        return _folder_like(sibling, slice_.title)
    return f"src/slices/{pascal_case(slice_.title)}"


def _is_in_tests_subfolder(test: str) -> bool:
    """Such as `__tests__`."""
    return base_name(parent(test)).startswith("__")


def _lies_with_code(code: Codebase, test: str) -> bool:
    folder = parent(test)
    if _is_in_tests_subfolder(test):
        folder = parent(folder)
    elif not has_test_name(test):
        return False  # only its folder makes it a test
    return any(parent(path) == folder for path in code.paths)


def _folder_like(sibling: str, title: str) -> str:
    """The sibling's folder. Where the sibling has a folder to itself, this slice gets one too."""
    siblings_key = name_key(tested_name(sibling))
    names = parent(sibling).split("/")
    for position, name in enumerate(names):
        if name_key(name) and siblings_key.startswith(name_key(name)):
            names[position] = _named_like(title, name)
    return "/".join(names)


def _named_like(title: str, example: str) -> str:
    """A title in the example's case: kebab, snake, camel or Pascal."""
    name = pascal_case(title)
    if separator := re.search(r"[-_]", example):
        return separator[0].join(split_words(name)).lower()
    if example[:1].islower():
        return name[0].lower() + name[1:]
    return name
