"""Telling from text alone that a test file holds no scenario, so that its tests need only be listed, not evaluated."""

import re
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import parent
from slicedrift.frontends.emmett import stand_ins
from slicedrift.languages.typescript.source_files import SourceFiles

_WHEN = re.compile(rb"\.\s*when\b|\bwhen\s*[(,}]")
_SPEC = re.compile(rb"[\"'`]\s*spec\s*:|@spec")
_CHAIN = re.compile(rb"\.\s*when\s*[(<]")
_DECISION = re.compile(rb"\bdecide\w*\s*[(<]")
_ASSERTION = re.compile(rb"""["'](?:(?:node:)?assert|vitest|chai|@jest/)|\bexpect\(|\bassert(?:Deep)?Equal\(""")
# A pattern that starts with a word is searched for much faster than one that starts with `\b`.
_IMPORT = re.compile(
    rb"""(?:from(?<!\wfrom)|import(?<!\wimport)|require(?<!\wrequire))\s*\(?\s*["']([^"'\n]{1,300})["']"""
)
_MAX_FILES = 2000


class Scan(NamedTuple):
    """What the text of a file says."""

    may_hold_scenarios: bool
    imports: list[str]
    """The other files that were looked at, or that are to be looked at next."""


class TextScanner:
    """Scans test files and all that they import. It remembers each imported file, so it serves one run only."""

    def __init__(self, sources: SourceFiles) -> None:
        self._sources = sources
        self._imported: dict[str, Scan] = {}

    def scan(self, path: str, source: bytes) -> Scan:
        if _shows_a_scenario(source):
            return Scan(True, [])
        reached = self._imports(path, source)
        seen = set(reached)
        for imported in reached:
            if imported not in self._imported:
                self._imported[imported] = self._scan_imported(imported)
            scan = self._imported[imported]
            if scan.may_hold_scenarios or len(seen) > _MAX_FILES:
                return Scan(True, reached)
            reached += [other for other in scan.imports if other not in seen]
            seen.update(scan.imports)
        return Scan(False, reached)

    def _scan_imported(self, path: str) -> Scan:
        try:
            source = self._sources.read(path)
        except BrokenFile:
            return Scan(False, [])
        return Scan(_may_run_a_scenario(source), self._imports(path, source))

    def _imports(self, path: str, source: bytes) -> list[str]:
        folder = parent(path)
        names = [name.decode(errors="replace") for name in _IMPORT.findall(source)]
        files = [self._sources.resolve(folder, name) for name in names if not name.startswith(stand_ins.PACKAGES)]
        return list(dict.fromkeys(filter(None, files)))


def _shows_a_scenario(source: bytes) -> bool:
    """For a test file. Each word is looked for before its pattern, as that is many times faster."""
    text = source.lower()
    if b"decide" in text:
        return True
    if b"when" in text and _WHEN.search(text):
        return True
    return b"spec" in text and bool(_SPEC.search(text))


def _may_run_a_scenario(source: bytes) -> bool:
    """For an imported file: it has a chain, or it both calls `decide` and asserts."""
    if _CHAIN.search(source):
        return True
    return b"decide" in source and bool(_DECISION.search(source) and _ASSERTION.search(source))
