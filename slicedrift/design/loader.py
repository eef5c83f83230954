"""Design files on disk, in whichever layout, to one model."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from slicedrift.core.errors import BrokenFile, blame_on_bug
from slicedrift.core.files import MAX_DESIGN_BYTES, base_name, is_within, parent
from slicedrift.core.jsonio import digest, parse_utf8_json
from slicedrift.core.model import BUILT, Behaviour, Model, Pointer, Slice, State
from slicedrift.core.names import name_key
from slicedrift.core.text import to_utf8
from slicedrift.design.index import Entry, read_index
from slicedrift.design.outline import Outline, read_outline
from slicedrift.design.shapes import Raw, text, wrong_shape
from slicedrift.design.specs import read_behaviour, with_lines
from slicedrift.project.inventory import TREES
from slicedrift.project.roots import Project

T = TypeVar("T")


class _Copy(NamedTuple):
    path: str
    outline: Outline | None
    """None where the file is broken."""


Remember = Callable[[str, Callable[[str], Any]], Any]
"""Gives what a reader makes of a path: the result from earlier, if the file is the same."""


def load_model(project: Project, with_specs: bool = False, remember: Remember | None = None) -> Model:
    """Specs are read when a slice is judged. `with_specs` saves parsing each file twice where all will be."""
    return _Loader(project, with_specs, remember).load()


def _guarded(read: Callable[[], T]) -> T:
    try:
        return read()
    except BrokenFile:
        raise
    except Exception as error:
        raise blame_on_bug(error) from None


def _read_pointer(document: Any) -> Pointer:
    if not isinstance(document, dict):
        raise wrong_shape("a pointer", "an object", document)
    title = text(document, "slice") or text(document, "title")
    return Pointer(text(document, "id").strip() or None, title or None, text(document, "context") or None)


def _folder_key(folder: str) -> str:
    """Folders lose their case or the form of their accents on the way between systems."""
    return folder.lower() if folder.isascii() else "/".join(map(name_key, folder.split("/")))


def _generated_id(folder: str) -> str:
    return f"GENERATED-SLICE-{digest(folder)}"


class _Loader:
    def __init__(self, project: Project, with_specs: bool, remember: Remember | None) -> None:
        self.with_specs = with_specs
        self.remember = remember
        self.behaviours: dict[str, Behaviour] = {}
        self.definitions: dict[str, Raw] = {}
        """By slice id: the designs that only an index holds."""
        self.files = project.files
        self.inventory = project.inventory
        self.trees = self.inventory.trees
        self.default_tree = TREES[0] if project.slices is None else project.slices
        self.broken = {path: error for path, error in self.inventory.unlisted.items() if self._in_tree(path)}

    def load(self) -> Model:
        entries = self._entries()
        indexed_ids = {_folder_key(entry.folder): entry.id for entry in reversed(entries)}
        copies: dict[str, list[_Copy]] = {}
        taken: dict[str, str] = {}
        for path in self.inventory.designs:
            outline, key = self._attempt(path, self._design), _folder_key(parent(path))
            taken[key] = (outline and outline.id) or indexed_ids.get(key) or _generated_id(parent(path))
            copies.setdefault(taken[key], []).append(_Copy(path, outline))
        listed: dict[str, list[Entry]] = {}
        for entry in entries:
            slice_id = entry.id or taken.get(_folder_key(entry.folder)) or _generated_id(entry.folder)
            listed.setdefault(slice_id, []).append(entry)
        slices = [self._slice(slice_id, found, listed.get(slice_id, [])) for slice_id, found in copies.items()]
        for slice_id, same in listed.items():
            if slice_id not in copies and (key := _folder_key(same[0].folder)) not in taken:
                taken[key] = slice_id
                slices.append(self._slice(slice_id, [], same))
        positions = {slice_id: position for position, slice_id in enumerate(listed)}
        for slice_ in slices:
            slice_.position = positions.get(slice_.id)
        pointers = {
            parent(path): pointer for path in self.inventory.pointers if (pointer := self._attempt(path, self._pointer))
        }
        return Model(slices, pointers, self.broken, self._main_tree(), self._behaviour)

    def _attempt(self, path: str, reader: Callable[[str], T]) -> T | None:
        try:
            return self._read(path, reader)
        except BrokenFile as error:
            self.broken[path] = error
            return None

    def _read(self, path: str, reader: Callable[[str], T]) -> T:
        return _guarded(partial(self.remember, path, reader) if self.remember else partial(reader, path))

    def _source(self, path: str) -> bytes:
        return to_utf8(self.files.read(path, MAX_DESIGN_BYTES))

    def _design(self, path: str) -> Outline:
        source = self._source(path)
        document = parse_utf8_json(source)
        outline = read_outline(document)
        if self.with_specs:
            with suppress(Exception):  # it comes up again when the specs are asked for
                self.behaviours[path] = with_lines(read_behaviour(document), source)
        return outline

    def _index(self, path: str) -> tuple[list[Entry], BrokenFile | None]:
        return read_index(parse_utf8_json(self._source(path)), path, self._tree_of(path) or "")

    def _pointer(self, path: str) -> Pointer:
        return _read_pointer(parse_utf8_json(self._source(path)))

    def _tree_of(self, path: str) -> str | None:
        return next((tree for tree in (*self.trees, self.default_tree) if is_within(path, tree)), None)

    def _in_tree(self, path: str) -> bool:
        return self._tree_of(path) is not None

    def _main_tree(self) -> str:
        used = {self._tree_of(path) for path in self.inventory.designs[:1] + self.inventory.indexes}
        return next((tree for tree in self.trees if tree in used), self.trees[0] if self.trees else self.default_tree)

    def _entries(self) -> list[Entry]:
        entries: list[Entry] = []
        for path in self.inventory.indexes:
            found, fault = self._attempt(path, self._index) or ([], None)
            entries += sorted(found, key=lambda entry: entry.order)
            if fault:
                self.broken[path] = fault
        return entries

    def _slice(self, slice_id: str, copies: list[_Copy], entries: list[Entry]) -> Slice:
        if len(copies) > 1:
            indexed = {_folder_key(entry.folder) for entry in entries}
            copies.sort(
                key=lambda c: (bool(c.outline and c.outline.is_stub), _folder_key(parent(c.path)) not in indexed)
            )
            copies = self._without_aliases(copies)
        file, outline = copies[0] if copies else (None, None)
        folder = parent(file) if file else entries[0].folder
        entry = entries[0] if entries else None
        if len(entries) > 1:
            entry = next((e for e in entries if e.folder == folder), entry)
        state = _state(file, outline)
        for listed in entries if state in (State.STUB, State.UNDESIGNED) else ():
            if listed.definition and not listed.definition.is_stub:
                file, outline, state = listed.index_file, listed.definition, State.DESIGNED
                self.definitions[slice_id] = listed.raw_definition
                break
        title = (outline and outline.title) or (entry and entry.title) or base_name(folder)
        context = (outline and outline.context) or self._context(folder, entry)
        slice_ = Slice(slice_id, title, context, folder, state)
        slice_.file = file
        if len(copies) > 1 or len(entries) > 1 or (entry and entry.title != title):
            titles = [title, *(copy.outline.title for copy in copies if copy.outline), *(e.title for e in entries)]
            slice_.titles = tuple(dict.fromkeys(filter(None, titles)))
            slice_.copies = tuple(copy.path for copy in copies[1:])
        slice_.status = outline.status if outline else ""
        # Build kits note their progress in the index alone.
        if entry and (not slice_.status or name_key(entry.status) in BUILT):
            slice_.status = entry.status
        if outline:
            slice_.elements, slice_.dependencies = outline.elements, outline.dependencies
        return slice_

    def _without_aliases(self, copies: list[_Copy]) -> list[_Copy]:
        """A link to a slice's folder is no second copy."""
        distinct: dict[tuple[str, str], _Copy] = {}
        for copy in sorted(copies, key=lambda copy: self.files.is_link(parent(copy.path))):
            distinct.setdefault((self.files.identity(parent(copy.path)), base_name(copy.path)), copy)
        return [copy for copy in copies if copy in distinct.values()]

    def _context(self, folder: str, entry: Entry | None) -> str:
        tree = self._tree_of(folder)
        on_disk = base_name(parent(folder)) if tree is not None and parent(folder) != tree else ""
        is_stale = entry is None or (on_disk and _folder_key(parent(entry.folder)) != _folder_key(parent(folder)))
        return (entry and not is_stale and entry.context) or on_disk

    def _behaviour(self, slice_: Slice) -> Behaviour:
        path = slice_.file
        assert path is not None
        if slice_.id in self.definitions:
            return _guarded(lambda: read_behaviour(self.definitions[slice_.id]))
        return self._read(path, self._specs)

    def _specs(self, path: str) -> Behaviour:
        if path in self.behaviours:
            return self.behaviours.pop(path)
        source = self._source(path)
        return with_lines(read_behaviour(parse_utf8_json(source)), source)


def _state(file: str | None, outline: Outline | None) -> State:
    if outline is None:
        return State.BROKEN if file else State.UNDESIGNED
    return State.STUB if outline.is_stub else State.DESIGNED
