"""Finding tests as xUnit, NUnit and MSTest do."""

import re
from collections.abc import Iterator

from slicedrift.core.names import without_test_marks
from slicedrift.frontends.common.found_tests import FoundTest, TestRow
from slicedrift.frontends.dotnet.dotnet_front_end import has_test_name
from slicedrift.languages.common.code_files import CodeFiles
from slicedrift.languages.common.program import ClassCode, CodeFile, Members, annotation_named

_TESTS = ("Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod", "DataTestMethod")


class DotNetRunner:
    """The runner for C#. It evaluates nothing, so each test is one of no known style."""

    test_mark = re.compile(rb"^[ \t]*\[(?:Fact|Theory|Test|TestMethod)\b", re.MULTILINE)
    chain_words = test_mark

    def has_test_name(self, path: str) -> bool:
        return has_test_name(path)

    def tests_in(self, file: CodeFile) -> Iterator[FoundTest]:
        return _tests_among(file.members, ())

    def unlisted_tests(self, file: CodeFile) -> Iterator[tuple[int, str]]:
        return iter(())

    def may_have_chains(self, code_files: CodeFiles, file: CodeFile) -> bool:
        return False

    def run_row(self, code_files: CodeFiles, file: CodeFile, test: FoundTest, row: int) -> TestRow:
        return TestRow([])


def _tests_among(members: Members, classes: tuple[ClassCode, ...]) -> Iterator[FoundTest]:
    suites = tuple(without_test_marks(declared.name) for declared in classes)
    of_classes = tuple(attribute for declared in classes for attribute in declared.annotations)
    for routine in (one for overloads in members.routines.values() for one in overloads):
        if marker := annotation_named(routine.annotations, *_TESTS):
            title = marker.literal("DisplayName", "TestName")
            skipped = bool(marker.argument("Skip") or annotation_named(routine.annotations + of_classes, "Ignore"))
            yield FoundTest(routine, classes, title if isinstance(title, str) else None, suites, skipped)
    for declared in members.classes.values():
        yield from _tests_among(declared.members, (*classes, declared))
