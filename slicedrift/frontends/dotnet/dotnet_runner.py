"""Finding tests as xUnit, NUnit and MSTest do."""

import re
from collections.abc import Iterator

from slicedrift.core.names import without_test_marks
from slicedrift.frontends.common.found_tests import FoundTest, TestRow
from slicedrift.frontends.dotnet.dotnet_front_end import has_test_name
from slicedrift.languages.common.code_files import CodeFiles
from slicedrift.languages.common.program import Annotation, Annotations, ClassCode, CodeFile, Members, annotation_named

_ROWS = ("TestCase", "TestCaseSource")
_OF_MSTEST = ("TestMethod", "DataTestMethod")
_TESTS = ("Fact", "Theory", "SkippableFact", "SkippableTheory", "Test", *_ROWS, *_OF_MSTEST)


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
            yield FoundTest(routine, classes, _title(marker), suites, _is_skipped(routine.annotations + of_classes))
    for declared in members.classes.values():
        yield from _tests_among(declared.members, (*classes, declared))


def _title(marker: Annotation) -> str | None:
    title = marker.literal("DisplayName", "TestName", "displayName")
    if title is None and marker.name in _OF_MSTEST:
        title = marker.literal(None)
    return title if isinstance(title, str) else None


def _is_skipped(attributes: Annotations) -> bool:
    """NUnit may skip single rows. The test still runs if one is left."""
    if annotation_named(attributes, "Ignore", "Explicit"):
        return True
    markers = [one for one in attributes if one.name in _TESTS]
    rows = [one for one in markers if one.name in _ROWS]
    return all(one.argument("Skip", "Ignore") for one in rows or markers)
