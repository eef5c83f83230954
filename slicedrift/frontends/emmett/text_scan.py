"""Telling from text alone that a test file holds no scenario, so that its tests need only be listed, not evaluated."""

import re
from functools import lru_cache

from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import parent
from slicedrift.frontends.emmett import stand_ins
from slicedrift.languages.typescript.source_files import SourceFiles

_OWN_SIGNS = re.compile(rb"\.\s*when\b|\bwhen\s*[(,}]|decide|[\"'`]\s*spec\s*:|@spec", re.IGNORECASE)
_CHAIN = re.compile(rb"\.\s*when\s*[(<]")
_DECISION = re.compile(rb"\bdecide\w*\s*[(<]")
_ASSERTION = re.compile(rb"""["'](?:(?:node:)?assert|vitest|chai|@jest/)|\bexpect\(|\bassert(?:Deep)?Equal\(""")
_IMPORT = re.compile(rb"""(?:\bfrom|\bimport|\brequire)\s*\(?\s*["']([^"'\n]{1,300})["']""")
_MAX_FILES = 2000


def may_hold_scenarios(sources: SourceFiles, path: str, source: bytes) -> tuple[bool, set[str]]:
    """The answer, and the other files that it depends on."""
    if b".when(" in source or _OWN_SIGNS.search(source):
        return True, set()
    pending = _imports(sources, path, source)
    seen = set(pending)
    for imported in pending:
        holds_chain, further = _scan(sources, imported)
        if holds_chain or len(seen) > _MAX_FILES:
            return True, seen
        pending += [other for other in further if other not in seen]
        seen.update(further)
    return False, seen


def _imports(sources: SourceFiles, path: str, source: bytes) -> list[str]:
    names = (name.decode(errors="replace") for name in _IMPORT.findall(source))
    resolved = (sources.resolve(parent(path), name) for name in names if not name.startswith(stand_ins.PACKAGES))
    return list(dict.fromkeys(filter(None, resolved)))


@lru_cache(maxsize=4 * _MAX_FILES)
def _scan(sources: SourceFiles, path: str) -> tuple[bool, list[str]]:
    """Whether a helper in the file may run a scenario, and what the file imports."""
    try:
        source = sources.read(path)
    except BrokenFile:
        return False, []
    holds_chain = _CHAIN.search(source) or (_DECISION.search(source) and _ASSERTION.search(source))
    return bool(holds_chain), _imports(sources, path, source)
