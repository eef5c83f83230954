"""Reading each kind of design file. One that cannot be read is noted, and costs only itself."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from slicedrift.core.encoding import NotUtf8, to_utf8
from slicedrift.core.errors import BrokenFile, blame_on_bug
from slicedrift.core.files import MAX_DESIGN_BYTES
from slicedrift.core.jsonio import parse_json, parse_utf8_json
from slicedrift.core.model import Behaviour, Pointer
from slicedrift.core.paths import is_within
from slicedrift.design.behaviour import read_behaviour, with_lines
from slicedrift.design.copies import Copy
from slicedrift.design.fields import FieldReader
from slicedrift.design.index import IndexEntry, read_index
from slicedrift.design.lenient_json import text, wrong_shape
from slicedrift.design.outline import Outline, read_outline
from slicedrift.design.whole_export import ExportedSlice, read_whole_export
from slicedrift.project.inventory import WHOLE_EXPORT
from slicedrift.project.opening import Project
from slicedrift.project.parsed_files import ParsedFiles
from slicedrift.project.trees import DEFAULT_TREE

T = TypeVar("T")


class DesignFiles:
    """Reads the design files of one project, and lists in `broken` those that it could not."""

    def __init__(self, project: Project, parsed: ParsedFiles) -> None:
        self._files = project.files
        self._trees = project.inventory.trees
        self._needs_all_specs = project.is_wholly_selected
        self._parsed = parsed
        self._fields = FieldReader()
        self.default_tree = DEFAULT_TREE if project.named_tree is None else project.named_tree
        unlisted = project.inventory.unlisted
        self.broken = {path: error for path, error in unlisted.items() if self.tree_of(path) is not None}

    def tree_of(self, path: str) -> str | None:
        for tree in (*self._trees, self.default_tree):
            if is_within(path, tree):
                return tree
        return None

    def outline(self, path: str) -> Outline | None:
        return self._read(path, "outline", self._parse_outline)

    def pointer(self, path: str) -> tuple[Pointer, Outline] | None:
        """What a `.slice.json` points at, and what it holds of a design."""
        return self._read(path, "pointer", self._parse_pointer)

    def entries(self, path: str) -> list[IndexEntry]:
        entries, fault = self._read(path, "index", self._parse_index) or ([], None)
        if fault:
            self.broken[path] = fault
        return sorted(entries, key=lambda entry: entry.order)

    def exported(self, path: str) -> list[ExportedSlice]:
        return self._read(path, "whole export", self._parse_whole_export) or []

    def exported_outline(self, path: str, exported: ExportedSlice) -> Outline | None:
        try:
            return _guarded(partial(read_outline, exported.document, self._fields))
        except BrokenFile as error:
            self.broken[path] = BrokenFile(f"in the slice '{exported.document['title']}', {error.cause}")
            return None

    def current_context(self, path: str) -> str:
        return self._read(path, "current context", self._parse_current_context) or ""

    def behaviour(self, copy: Copy) -> Behaviour:
        if copy.document is not None:
            return _behaviour_or_fault(partial(read_behaviour, copy.document, self._fields))
        return self._behaviour_in(copy.path, partial(self._parse_specs, copy.path))

    def _behaviour_in(self, path: str, read: Callable[[], Behaviour]) -> Behaviour:
        return self._parsed.get(path, "behaviour", lambda _: _behaviour_or_fault(read))

    def _read(self, path: str, kind: str, parse: Callable[[str], T]) -> T | None:
        try:
            return _guarded(partial(self._parsed.get, path, kind, parse))
        except BrokenFile as error:
            self.broken[path] = error
            return None

    def _bytes(self, path: str) -> bytes:
        return self._files.read(path, MAX_DESIGN_BYTES)

    def _parse_outline(self, path: str) -> Outline:
        source = to_utf8(self._bytes(path))
        document = parse_utf8_json(source)
        outline = read_outline(document, self._fields)
        if self._needs_all_specs:  # read them now, while the file is parsed
            self._behaviour_in(path, partial(self._specs_in, document, source))
        return outline

    def _parse_specs(self, path: str) -> Behaviour:
        source = to_utf8(self._bytes(path))
        return self._specs_in(parse_utf8_json(source), source)

    def _specs_in(self, document: Any, source: bytes) -> Behaviour:
        return with_lines(read_behaviour(document, self._fields), source)

    def _parse_index(self, path: str) -> tuple[list[IndexEntry], BrokenFile | None]:
        return read_index(parse_json(self._bytes(path)), path, self.tree_of(path) or "", self._fields)

    def _parse_pointer(self, path: str) -> tuple[Pointer, Outline]:
        document = parse_json(self._bytes(path))
        if not isinstance(document, dict):
            raise wrong_shape("a pointer", "an object", document)
        title = text(document, "slice") or text(document, "title")
        pointer = Pointer(text(document, "id").strip() or None, title or None, text(document, "context") or None)
        outline = read_outline(document, self._fields)
        return pointer, outline._replace(title=outline.title or title)

    def _parse_whole_export(self, path: str) -> list[ExportedSlice]:
        raw = self._bytes(path)
        if path == WHOLE_EXPORT and _is_of_another_tool(raw):
            return []
        return read_whole_export(parse_json(raw), path, self.tree_of(path) or self.default_tree)

    def _parse_current_context(self, path: str) -> str:
        document = parse_json(self._bytes(path))
        if not isinstance(document, dict):
            return ""
        return text(document, "name")


def _is_of_another_tool(config: bytes) -> bool:
    """Such settings need not even be JSON or UTF-8. One that is empty or cut off may have been the model."""
    with suppress(NotUtf8):  # what is looked for is ASCII
        config = to_utf8(config)
    return b'"slices"' not in config and config.rstrip().endswith((b"}", b"]"))


def _behaviour_or_fault(read: Callable[[], Behaviour]) -> Behaviour:
    try:
        return _guarded(read)
    except BrokenFile as error:
        return Behaviour(broken=error)


def _guarded(read: Callable[[], T]) -> T:
    """Turns a bug that one file brings out into the loss of that file."""
    try:
        return read()
    except BrokenFile:
        raise
    except Exception as error:
        raise blame_on_bug(error) from None
