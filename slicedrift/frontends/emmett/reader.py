"""One test file to its scenarios, and to the tests, suites and hooks that it declares."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.core.encoding import NotUtf8
from slicedrift.core.errors import BrokenFile, blame_on_bug
from slicedrift.core.files import MAX_SOURCE_BYTES
from slicedrift.core.recursion import room_to_recurse
from slicedrift.core.steps import TestFile
from slicedrift.frontends.comment_directives import slice_pins_in
from slicedrift.frontends.emmett.declared import TEST, Declared
from slicedrift.frontends.emmett.session import Session
from slicedrift.frontends.emmett.test_files import has_test_name
from slicedrift.frontends.emmett.text_scan import TextScanner
from slicedrift.languages.typescript.evaluator.js_values import Closure
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.syntax import parse

_TEST_OR_SUITE = re.compile(rb"\b(describe|suite|it|test)\s*[.(]")


class _Reading(NamedTuple):
    """What one session made of a file."""

    file: TestFile
    declared: list[Declared]
    is_only_listed: bool = False


def read_test_file(sources: SourceFiles, path: str) -> TestFile:
    """For a single file. An EmmettReader is faster for many."""
    return EmmettReader(sources).read(path)


class EmmettReader:
    """Reads the test files of one run, none of which changes meanwhile."""

    def __init__(self, sources: SourceFiles) -> None:
        self._sources = sources
        self._scanner = TextScanner(sources)

    def read(self, path: str) -> TestFile:
        return self._read(path, parse).file

    def read_with_declared(self, path: str) -> tuple[TestFile, list[Declared]]:
        """Also all that the file declares, in the tree that `sources.tree` has for it."""
        reading = self._read(path, lambda source, path: self._sources.tree(path))
        if not reading.is_only_listed or not any(map(_may_have_subtests, reading.declared)):
            return reading.file, reading.declared
        # Subtests show only when their parent is evaluated.
        session = Session(self._sources, path, b"", self._sources.tree(path), may_hold_scenarios=True)
        with room_to_recurse():
            session.run()
        return reading.file, session.declared

    def _read(self, path: str, tree_of: Callable[[bytes, str], Node]) -> _Reading:
        source = b""
        try:
            source = self._sources.read(path)
            with room_to_recurse():
                scan = self._scanner.scan(path, source)
                session = Session(self._sources, path, source, tree_of(source, path), scan.may_hold_scenarios)
                scenarios = tuple(session.run())
        except BrokenFile as error:
            if self._is_harmless(path, error):
                return _Reading(TestFile(path, (), is_helper=not has_test_name(path)), [])
            return _Reading(_broken(path, source, error), [])
        except Exception as error:
            return _Reading(_broken(path, source, blame_on_bug(error)), [])
        imports = frozenset((*session.imports, *scan.imports))
        is_helper = not scenarios and not has_test_name(path)
        file = TestFile(path, scenarios, imports=imports, is_helper=is_helper, shared_imports=session.shared_imports)
        return _Reading(file, session.declared, is_only_listed=not scan.may_hold_scenarios)

    def _is_harmless(self, path: str, error: BrokenFile) -> bool:
        """An old unit test in Latin-1, or a sample of broken code in a folder of tests, holds nothing to judge."""
        try:
            if isinstance(error, NotUtf8):
                source = self._sources.files.read(path, MAX_SOURCE_BYTES)
            elif has_test_name(path):
                return False
            else:
                source = self._sources.read(path)
        except BrokenFile:
            return False
        return not self._scanner.scan(path, source).may_hold_scenarios


def _may_have_subtests(declared: Declared) -> bool:
    if declared.kind != TEST or type(declared.body) is not Closure:
        return False
    return bool(_TEST_OR_SUITE.search(declared.body.node.text or b""))


def _broken(path: str, source: bytes, error: BrokenFile) -> TestFile:
    """Its pins are still read, from the text alone. They tell which slices must be left as they are."""
    file = TestFile(path, (), error, is_helper=not has_test_name(path))
    before_first_pin, pin, _ = source.partition(b"@slice")
    if not pin:
        return file
    return file._replace(slice_pins=slice_pins_in(source), opens_with_pin=not _TEST_OR_SUITE.search(before_first_pin))
