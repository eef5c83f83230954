"""Reading each kind of design file. One that cannot be read is noted, and costs only itself."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from slicedrift.core.errors import BrokenFile, blame_on_bug
from slicedrift.core.files import MAX_DESIGN_BYTES, is_within
from slicedrift.core.jsonio import parse_utf8_json
from slicedrift.core.model import Behaviour, Pointer
from slicedrift.core.text import to_utf8
from slicedrift.design.copies import Copy
from slicedrift.design.index import Entry, read_index
from slicedrift.design.outline import Outline, read_outline
from slicedrift.design.shapes import text, wrong_shape
from slicedrift.design.specs import read_behaviour, with_lines
from slicedrift.design.whole_export import Exported, read_whole_export
from slicedrift.project.inventory import DEFAULT_TREE, WHOLE_EXPORT
from slicedrift.project.roots import Project

T = TypeVar("T")

Remember = Callable[[str, Callable[[str], Any]], Any]
"""Gives what a reader makes of a path: the result from earlier, if the file is the same."""


class DesignFiles:
    def __init__(self, project: Project, with_specs: bool, remember: Remember | None) -> None:
        self._files = project.files
        self._trees = project.inventory.trees
        self._with_specs = with_specs
        self._remember = remember
        self._behaviours: dict[str, Behaviour] = {}
        self.default_tree = DEFAULT_TREE if project.slices is None else project.slices
        unlisted = project.inventory.unlisted
        self.broken = {path: error for path, error in unlisted.items() if self.tree_of(path) is not None}

    def tree_of(self, path: str) -> str | None:
        return next((tree for tree in (*self._trees, self.default_tree) if is_within(path, tree)), None)

    def outline(self, path: str) -> Outline | None:
        return self._attempt(path, self._outline)

    def pointer(self, path: str) -> tuple[Pointer, Outline] | None:
        """What a `.slice.json` points at, and what it holds of a design."""
        return self._attempt(path, self._pointer)

    def entries(self, path: str) -> list[Entry]:
        entries, fault = self._attempt(path, self._index) or ([], None)
        if fault:
            self.broken[path] = fault
        return sorted(entries, key=lambda entry: entry.order)

    def exported(self, path: str) -> list[Exported]:
        return self._attempt(path, self._whole_export) or []

    def exported_outline(self, path: str, exported: Exported) -> Outline | None:
        try:
            return _guarded(partial(read_outline, exported.document))
        except BrokenFile as error:
            self.broken[path] = BrokenFile(f"in the slice '{exported.document['title']}', {error.cause}")
            return None

    def current_context(self, path: str) -> str:
        return self._attempt(path, self._current_context) or ""

    def behaviour(self, copy: Copy) -> Behaviour:
        """Raises BrokenFile."""
        if copy.document is not None:
            return _guarded(partial(read_behaviour, copy.document))
        return self._read(copy.path, self._specs)

    def _attempt(self, path: str, reader: Callable[[str], T]) -> T | None:
        try:
            return self._read(path, reader)
        except BrokenFile as error:
            self.broken[path] = error
            return None

    def _read(self, path: str, reader: Callable[[str], T]) -> T:
        return _guarded(partial(self._remember, path, reader) if self._remember else partial(reader, path))

    def _source(self, path: str) -> bytes:
        return to_utf8(self._files.read(path, MAX_DESIGN_BYTES))

    def _outline(self, path: str) -> Outline:
        source = self._source(path)
        document = parse_utf8_json(source)
        outline = read_outline(document)
        if self._with_specs:
            with suppress(Exception):  # it comes up again when the specs are asked for
                self._behaviours[path] = with_lines(read_behaviour(document), source)
        return outline

    def _specs(self, path: str) -> Behaviour:
        if path in self._behaviours:
            return self._behaviours.pop(path)
        source = self._source(path)
        return with_lines(read_behaviour(parse_utf8_json(source)), source)

    def _index(self, path: str) -> tuple[list[Entry], BrokenFile | None]:
        return read_index(parse_utf8_json(self._source(path)), path, self.tree_of(path) or "")

    def _pointer(self, path: str) -> tuple[Pointer, Outline]:
        document = parse_utf8_json(self._source(path))
        if not isinstance(document, dict):
            raise wrong_shape("a pointer", "an object", document)
        title = text(document, "slice") or text(document, "title")
        pointer = Pointer(text(document, "id").strip() or None, title or None, text(document, "context") or None)
        outline = read_outline(document)
        return pointer, outline._replace(title=outline.title or title)

    def _whole_export(self, path: str) -> list[Exported]:
        if path == WHOLE_EXPORT and _is_of_another_tool(self._files.read(path, MAX_DESIGN_BYTES)):
            return []
        return read_whole_export(parse_utf8_json(self._source(path)), path, self.tree_of(path) or self.default_tree)

    def _current_context(self, path: str) -> str:
        document = parse_utf8_json(self._source(path))
        return text(document, "name") if isinstance(document, dict) else ""


def _is_of_another_tool(config: bytes) -> bool:
    """Such settings need not even be JSON. One that is empty or cut off may have been the model."""
    plain = config.replace(b"\0", b"").strip()  # without the zeros of UTF-16
    return b'"slices"' not in plain and plain.endswith((b"}", b"]"))


def _guarded(read: Callable[[], T]) -> T:
    try:
        return read()
    except BrokenFile:
        raise
    except Exception as error:
        raise blame_on_bug(error) from None
