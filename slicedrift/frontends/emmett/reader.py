"""One test file to its scenarios."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from slicedrift.core.encoding import NotUtf8
from slicedrift.core.errors import BrokenFile, blame_on_bug
from slicedrift.core.files import MAX_SOURCE_BYTES
from slicedrift.core.steps import TestFile
from slicedrift.frontends.emmett.directives import read_directives
from slicedrift.frontends.emmett.session import Session
from slicedrift.frontends.emmett.test_files import has_test_name
from slicedrift.frontends.emmett.text_scan import may_hold_scenarios
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.syntax import parse

# Room for the deepest nesting that a file may have, at several Python frames a level.
_PYTHON_FRAMES = 6000
_TEST_OR_SUITE = re.compile(rb"\b(describe|suite|it|test)\s*[.(]")
_PIN_LINE = re.compile(rb"^.{0,200}@slice\b.*$", re.MULTILINE)


def read_test_file(sources: SourceFiles, path: str) -> TestFile:
    source = b""
    try:
        source = sources.read(path)
        with _room_to_recurse():
            may_hold, scanned = may_hold_scenarios(sources, path, source)
            session = Session(sources, path, source, parse(source, path), may_hold)
            scenarios = tuple(session.scenarios())
    except BrokenFile as error:
        if _is_harmless(sources, path, error):
            return TestFile(path, (), is_helper=not has_test_name(path))
        return _broken(path, source, error)
    except Exception as error:
        return _broken(path, source, blame_on_bug(error))
    is_helper = not scenarios and not has_test_name(path)
    return TestFile(path, scenarios, imports=frozenset(session.imports | scanned), is_helper=is_helper)


def _broken(path: str, source: bytes, error: BrokenFile) -> TestFile:
    """Its pins are still read, from the text alone. They tell which slices must be left as they are."""
    before_first_pin, pin, _ = source.partition(b"@slice")
    if not pin:
        return TestFile(path, (), error, is_helper=not has_test_name(path))
    lines = b"\n".join(_PIN_LINE.findall(source))
    pins = tuple(value for name, value in read_directives(lines.decode()) if name == "slice")
    opens_with_pin = not _TEST_OR_SUITE.search(before_first_pin)
    return TestFile(path, (), error, pins, opens_with_pin, is_helper=not has_test_name(path))


def _is_harmless(sources: SourceFiles, path: str, error: BrokenFile) -> bool:
    """An old unit test in Latin-1, or a sample of broken code in a folder of tests, holds nothing to judge."""
    is_not_utf8 = isinstance(error, NotUtf8)
    if has_test_name(path) and not is_not_utf8:
        return False
    try:
        raw = sources.files.read(path, MAX_SOURCE_BYTES) if is_not_utf8 else sources.read(path)
    except BrokenFile:
        return False
    return not may_hold_scenarios(sources, path, raw)[0]


@contextmanager
def _room_to_recurse() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _PYTHON_FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
