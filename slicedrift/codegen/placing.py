"""Where the project would put a slice's tests."""

import posixpath
import re
from collections import Counter

from slicedrift.codegen.subject import pascal_case
from slicedrift.core.names import name_key, split_words
from slicedrift.core.paths import base_name, join, parent
from slicedrift.core.steps import Style
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.verdict import Verdict
from slicedrift.frontends.emmett.test_files import has_test_name, is_test_file, tested_name
from slicedrift.toolchain.codebase import Codebase


def sibling_tests(judgement: Judgement, style: Style) -> list[str]:
    """The project's test files, those with scenarios of this style first."""
    files = (file for file in judgement.test_files.values() if not file.is_helper)
    kinds = {file.path: {scenario.style for scenario in file.scenarios} for file in files}
    return sorted(kinds, key=lambda path: (style not in kinds[path], kinds[path] <= {Style.OTHER}, path))


def own_test_file(verdict: Verdict, style: Style) -> str | None:
    """The file with most of the slice's scenarios of this style, else one that has only its todos."""
    files = Counter(p.scenario.file for p in verdict.tests if p.scenario.style is style)
    files = files or Counter(p.scenario.file for p in verdict.tests if p.scenario.skipped and not p.scenario.steps)
    return min(files, key=lambda path: (-files[path], path), default=None)


def new_test_file(code: Codebase, verdict: Verdict, source: str | None, sibling: str | None) -> str:
    name = _named_like(verdict.slice.title, tested_name(sibling or source or "A"))
    extension = posixpath.splitext(source or ".ts")[1] if source else ".ts"
    return marked_as_test(_folder(code, verdict, source, sibling), name, extension, sibling)


def marked_as_test(folder: str, name: str, extension: str, sibling: str | None) -> str:
    """A path with the sibling's marks. Where they would not make it a test, it could be the code's own file."""
    if sibling:
        own_name = f"^(test-)?{re.escape(tested_name(sibling))}"
        path = join(folder, re.sub(own_name, lambda found: (found[1] or "") + name, base_name(sibling)))
        if is_test_file(path):
            return path
    return join(folder, f"{name}.test{extension}")


def _folder(code: Codebase, verdict: Verdict, source: str | None, sibling: str | None) -> str:
    theirs = parent(sibling) if sibling else None
    is_below = theirs is not None and base_name(theirs).startswith("__")
    beside_code = theirs is None or any(parent(path) == (parent(theirs) if is_below else theirs) for path in code.paths)
    if sibling and not is_below and not has_test_name(sibling):
        beside_code = False  # only its folder makes it a test
    if source and beside_code:
        return join(parent(source), base_name(theirs or "")) if is_below else parent(source)
    if not verdict.slice.folder.startswith(".") and verdict.slice.folder and beside_code:
        return verdict.slice.folder
    if theirs is None or sibling is None:
        return f"src/slices/{pascal_case(verdict.slice.title)}"
    # Where the sibling has a folder to itself, this slice gets one too.
    own = name_key(tested_name(sibling))
    return "/".join(
        _named_like(verdict.slice.title, part) if name_key(part) and own.startswith(name_key(part)) else part
        for part in theirs.split("/")
    )


def _named_like(title: str, example: str) -> str:
    name = pascal_case(title)
    if separator := re.search(r"[-_]", example):
        return separator[0].join(split_words(name)).lower()
    return name[0].lower() + name[1:] if example[:1].islower() else name
