"""One test file to its scenarios."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from slicedrift.core.errors import BrokenFile, blame_on_bug
from slicedrift.core.files import MAX_SOURCE_BYTES
from slicedrift.core.steps import TestFile
from slicedrift.core.test_paths import has_test_name
from slicedrift.core.text import NotUtf8
from slicedrift.frontends.emmett.directives import read_directives
from slicedrift.frontends.emmett.session import Session
from slicedrift.frontends.emmett.text_scan import may_hold_scenarios
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.syntax import parse

# Room for the deepest nesting that a file may have, at several Python frames a level.
_PYTHON_FRAMES = 6000
_PIN_LINE = re.compile(rb"^.{0,200}@slice\b.*$", re.MULTILINE)


def read_test_file(sources: SourceFiles, path: str) -> TestFile:
    source = b""
    try:
        source = sources.read(path)
        with _room_to_recurse():
            may_hold, scanned = may_hold_scenarios(sources, path, source)
            session = Session(sources, path, source, parse(source, path), may_hold)
            return TestFile(path, tuple(session.scenarios()), imports=frozenset(session.imports | scanned))
    except BrokenFile as error:
        if _is_harmless(sources, path, error):
            return TestFile(path, ())
        broken = error
    except Exception as error:
        broken = blame_on_bug(error)
    lines = b"\n".join(_PIN_LINE.findall(source) if b"@slice" in source else ())
    pins = [value for name, value in read_directives(lines.decode()) if name == "slice"]
    return TestFile(path, (), broken, tuple(pins))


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
