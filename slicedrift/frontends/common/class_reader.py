"""One test file in Java, Kotlin, Python or C# to its scenarios."""

import re
from collections.abc import Iterator
from typing import Protocol

from slicedrift.core.encoding import NotUtf8
from slicedrift.core.errors import BrokenFile
from slicedrift.core.names import without_test_marks
from slicedrift.core.recursion import room_to_recurse
from slicedrift.core.steps import UNRESOLVED, Kind, Scenario, Style, TestFile
from slicedrift.frontends.comment_directives import slice_pins_in
from slicedrift.frontends.common.found_tests import (
    MAX_ROWS,
    FoundChain,
    FoundTest,
    TestRow,
    name_in_words,
)
from slicedrift.frontends.common.pins import BOARD_LINK, FilePins, Said
from slicedrift.languages.common.code_files import CodeFiles, lower_file
from slicedrift.languages.common.evaluation.evaluator import TooLong
from slicedrift.languages.common.program import CodeFile

_PLAIN = TestRow([])


class Runner(Protocol):
    """How one stack finds and runs its tests."""

    chain_words: re.Pattern[bytes]
    """Code that has them holds a given/when/then."""
    test_mark: re.Pattern[bytes]
    """Stands once in the head of each test."""

    def has_test_name(self, path: str) -> bool: ...

    def tests_in(self, file: CodeFile) -> Iterator[FoundTest]: ...

    def may_have_chains(self, code_files: CodeFiles, file: CodeFile) -> bool:
        """A quick look. The tests of any other file are listed, and not evaluated."""

    def run_row(self, code_files: CodeFiles, file: CodeFile, test: FoundTest, row: int) -> TestRow: ...

    def unlisted_tests(self, file: CodeFile) -> Iterator[tuple[int, str]]:
        """Where the file declares tests in a way that is not read: the line, and the reason."""


class ClassReader:
    """Reads the test files of one run."""

    def __init__(self, code_files: CodeFiles, runner: Runner) -> None:
        self._code_files = code_files
        self._runner = runner

    def read(self, path: str) -> TestFile:
        is_named_a_test = self._runner.has_test_name(path)
        source = b""
        self._code_files.consulted = set()
        try:
            source = self._code_files.source(path)
            with room_to_recurse():
                scenarios = tuple(self._scenarios(lower_file(path, source)))
        except BrokenFile as error:
            if self._is_harmless(path, error):
                return TestFile(path, (), is_helper=not is_named_a_test)
            return TestFile(path, (), error, slice_pins_in(source), is_helper=not is_named_a_test)
        # A name that no file declares today may be declared by a new one.
        imports = frozenset((UNRESOLVED, *self._code_files.consulted)) - {path}
        return TestFile(path, scenarios, imports=imports, is_helper=not scenarios and not is_named_a_test)

    def _is_harmless(self, path: str, error: BrokenFile) -> bool:
        """An old unit test in Latin-1, or a sample of broken code in a folder of tests, holds nothing to judge."""
        if self._runner.has_test_name(path) and not isinstance(error, NotUtf8):
            return False
        raw = self._code_files.raw(path)
        has_pins = b"@spec" in raw or b"moveToWidget" in raw
        return bool(raw) and not has_pins and not self._runner.chain_words.search(raw)

    def _scenarios(self, file: CodeFile) -> Iterator[Scenario]:
        tests = sorted(self._runner.tests_in(file), key=lambda test: test.routine.line)
        is_evaluated = bool(tests) and self._runner.may_have_chains(self._code_files, file)
        pins = FilePins(file)
        of_file = pins.of_file()
        for test in tests:
            said = dict(of_file)
            for declared in test.classes:
                said |= pins.of_class(declared)
            said |= pins.of_lines(test.routine.line, test.routine.end_line)
            rows = self._rows(file, test) if is_evaluated else [_PLAIN]
            test = test._replace(display_name=test.display_name or rows[0].display_name)
            yield from _scenarios_of(_outline(file, test, said), rows)
        for line, reason in (*self._runner.unlisted_tests(file), *self._swallowed_tests(file, tests)):
            unknown = Scenario(f"the tests from line {line}", file.path, line, line, (), Style.OTHER)
            yield unknown._replace(
                problem=reason, hides_tests=True, slice_pin=of_file.get("slice"), ignored=of_file.get("ignore")
            )

    def _swallowed_tests(self, file: CodeFile, tests: list[FoundTest]) -> Iterator[tuple[int, str]]:
        if file.damaged_lines and len(self._runner.test_mark.findall(file.source)) > len(tests):
            yield file.damaged_lines[0], _unknown_syntax(file, file.damaged_lines[0])

    def _rows(self, file: CodeFile, test: FoundTest) -> list[TestRow]:
        if line := file.damage_between(test.routine.line, test.routine.end_line):
            return [TestRow([FoundChain(problem=_unknown_syntax(file, line))])]
        try:
            first = self._runner.run_row(self._code_files, file, test, 0)
            if first.number_of_rows > MAX_ROWS:
                return [first._replace(unknown_rows=f"it has more than {MAX_ROWS} rows")]
            more = range(1, first.number_of_rows if first.chains else 1)
            return [first, *(self._runner.run_row(self._code_files, file, test, row) for row in more)]
        except (TooLong, RecursionError):
            own_lines = file.source.split(b"\n")[test.routine.line - 1 : test.routine.end_line]
            if self._runner.chain_words.search(b"\n".join(own_lines)):
                return [TestRow([FoundChain(problem="evaluating it takes too many steps")])]
            return [_PLAIN]


def _unknown_syntax(file: CodeFile, line: int) -> str:
    return f"the code from line {line} has a syntax error, or syntax that the {file.language} grammar does not know"


def _outline(file: CodeFile, test: FoundTest, said: Said) -> Scenario:
    """All that the scenarios of one test have in common."""
    routine = test.routine
    own_name = name_in_words(routine.name)
    class_names = [without_test_marks(declared.name) for declared in test.classes]
    first_doc_line = routine.doc.strip().partition("\n")[0]
    return Scenario(
        test.display_name or own_name,
        file.path,
        routine.line,
        routine.end_line,
        test.suites,
        Style.OTHER,
        slice_pin=said.get("slice"),
        spec_pin=said.get("spec") or said.get(BOARD_LINK),
        is_pinned_by_link="spec" not in said and BOARD_LINK in said,
        ignored=said.get("ignore"),
        skipped=test.skipped or test.expected_to_fail,
        may_be_skipped=test.may_be_skipped,
        expected_to_fail=test.expected_to_fail,
        further_titles=(first_doc_line,) if first_doc_line else (),
        names=(*([] if test.display_name else [own_name, without_test_marks(routine.name)]), *class_names[::-1]),
        may_be_of_no_known_style=True,
    )


def _scenarios_of(outline: Scenario, rows: list[TestRow]) -> Iterator[Scenario]:
    """One for each chain of each row. A second one is titled `<title> (2)`."""
    found = [(row, chain) for row in rows for chain in row.chains] or [(rows[0], FoundChain())]
    for number, (row, chain) in enumerate(found[:1] if outline.skipped else found, 1):
        scenario = outline._replace(**chain._asdict())
        scenario = scenario._replace(
            skipped=outline.skipped or row.skipped, may_be_skipped=outline.may_be_skipped or row.may_be_skipped
        )
        if number > 1:
            # A pin is for the first chain, and for those that repeat it with other values.
            spec_pin = outline.spec_pin if _step_kinds_and_names(chain) == _step_kinds_and_names(found[0][1]) else None
            title = f"{outline.title} ({number})"
            scenario = scenario._replace(title=title, spec_pin=spec_pin, further_titles=(), names=())
        if row.name:
            scenario = scenario._replace(further_titles=(row.name, *scenario.further_titles))
        if row.unknown_rows and not scenario.is_plain:
            problem = f"its rows cannot be worked out: {row.unknown_rows}"
            scenario = scenario._replace(problem=scenario.problem or problem, hides_tests=True)
        yield scenario


def _step_kinds_and_names(chain: FoundChain) -> list[str]:
    """All errors count as one."""
    return [step.kind if step.kind is Kind.ERROR else step.name for step in chain.given + chain.when + chain.then]
