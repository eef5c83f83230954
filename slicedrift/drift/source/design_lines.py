"""The line of an element in its design, for the findings that have no declaration to point at."""

import json
from functools import cache, partial

from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MEGABYTE, Files
from slicedrift.core.findings import Finding
from slicedrift.core.paths import base_name
from slicedrift.core.steps import Kind
from slicedrift.drift.source.board_index import OwnElement
from slicedrift.drift.source.compared import ComparedSource
from slicedrift.drift.source.source_findings import subject_of

_SECTIONS = {
    Kind.COMMAND: [b'"commands"'],
    Kind.EVENT: [b'"events"'],
    Kind.READMODEL: [b'"readmodels"', b'"readModels"'],
}
_MOST_BYTES = 2 * MEGABYTE
"""A larger file holds so many slices that a search for each would be slow."""


def with_design_lines(found: list[Finding], source: ComparedSource, files: Files) -> list[Finding]:
    without_a_type = {(one.own.slice.id, subject_of(one.own)): one.own for one in source.elements if not one.types}
    read = cache(partial(_read, files))

    def with_line(finding: Finding) -> Finding:
        own = without_a_type.get((finding.slice_id or "", finding.subject))
        if own is None or finding.file is None or finding.file != own.slice.file:
            return finding
        return finding._replace(line=_line_of(own, read(finding.file)))

    return list(map(with_line, found))


def _read(files: Files, path: str) -> bytes:
    try:
        return to_utf8(files.read(path, _MOST_BYTES))
    except BrokenFile:
        return b""


def _line_of(own: OwnElement, design: bytes) -> int | None:
    """A JSON parser keeps no places, so its id or title is looked for. Before its section, arrows may name it too."""
    is_alone = base_name(own.slice.file or "").lower() == "slice.json"
    start = 0 if is_alone else max(design.find(_quoted(own.slice.id)), 0)
    section = _first(design, _SECTIONS[own.kind], start)
    names = [_quoted(name) for name in (own.element.id, own.element.title) if name]
    found = None if section is None else _first(design, names, section)
    return None if found is None else design.count(b"\n", 0, found) + 1


def _first(design: bytes, texts: list[bytes], start: int) -> int | None:
    """Where the first of the texts that is there at all stands."""
    positions = (design.find(text, start) for text in texts)
    return next((position for position in positions if position >= 0), None)


def _quoted(text: str) -> bytes:
    return json.dumps(text, ensure_ascii=False).encode(errors="replace")
