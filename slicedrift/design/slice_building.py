"""One slice from all the copies and index entries that have its id."""

from typing import NamedTuple

from slicedrift.core.files import Files
from slicedrift.core.model import BUILT, Slice, State
from slicedrift.core.names import name_key
from slicedrift.core.paths import base_name, parent
from slicedrift.design.copies import Copy, CopyKind, best_first, folder_key, without_aliases
from slicedrift.design.design_files import DesignFiles
from slicedrift.design.gathering import Gathered
from slicedrift.design.index import IndexEntry, safe_name
from slicedrift.design.outline import NO_OUTLINE, Outline


class _SliceRecords(NamedTuple):
    """The copies and index entries of one slice."""

    id: str
    design: Copy | None
    """The copy that counts."""
    own_files: list[Copy]
    """The copies that are files of their own, the best first."""
    entries: list[IndexEntry]


def build_slices(
    gathered: Gathered, current_contexts: set[str], design_files: DesignFiles, files: Files
) -> tuple[list[Slice], dict[str, Copy]]:
    """One slice for each id, and by id the copy that is its design."""
    slices = []
    designs = {}
    taken_folders = set(gathered.ids_by_folder)
    for id_ in dict.fromkeys([*gathered.copies, *gathered.entries]):
        entries = gathered.entries.get(id_, [])
        copies = best_first(gathered.copies.get(id_, []), entries, current_contexts)
        records = _records(id_, copies, entries, files)
        folder = _folder(records, taken_folders)
        if folder is None:
            continue
        slices.append(_slice(records, folder, design_files))
        taken_folders.add(folder_key(folder))
        if records.design:
            designs[id_] = records.design
    return slices, designs


def _records(id_: str, best_copy_first: list[Copy], entries: list[IndexEntry], files: Files) -> _SliceRecords:
    if not best_copy_first:
        return _SliceRecords(id_, None, [], entries)
    own_files = without_aliases([copy for copy in best_copy_first if copy.kind is CopyKind.OWN_FILE], files)
    design = best_copy_first[0]
    if design.kind is CopyKind.OWN_FILE:
        design = own_files[0]  # the same file, by a path that is no link
    return _SliceRecords(id_, design, own_files, entries)


def _folder(records: _SliceRecords, taken: set[str]) -> str | None:
    """Where the slice's `code-slice.json` belongs. None for a stale entry whose folder is another slice's."""
    if records.own_files:
        return records.own_files[0].folder
    design = records.design
    if design and (design.kind is CopyKind.INDEX or not records.entries):
        folder = design.folder
    else:
        folder = records.entries[0].folder
    if folder_key(folder) not in taken:
        return folder
    if design is None:
        return None
    return f"{folder}-{safe_name(records.id)[:40]}"


def _slice(records: _SliceRecords, folder: str, design_files: DesignFiles) -> Slice:
    outline = _outline_of(records.design)
    entry = _entry_for(folder, records.entries)
    file = records.design.path if records.design else None
    return Slice(
        records.id,
        _titles(records, entry) or (base_name(folder),),
        outline.context or _context(folder, entry, design_files),
        folder,
        _state(records.design),
        file=file,
        status=_status(records, entry),
        is_indexed=bool(records.entries),
        elements=outline.elements,
        dependencies=outline.dependencies,
        processors=outline.processors,
        copies=tuple(copy.path for copy in records.own_files[1:]),
    )


def _outline_of(copy: Copy | None) -> Outline:
    if copy is None or copy.outline is None:
        return NO_OUTLINE
    return copy.outline


def _entry_for(folder: str, entries: list[IndexEntry]) -> IndexEntry | None:
    """The entry that names the folder, or else the first."""
    for entry in entries:
        if entry.folder == folder:
            return entry
    return next(iter(entries), None)


def _titles(records: _SliceRecords, main_entry: IndexEntry | None) -> tuple[str, ...]:
    titles = [_outline_of(copy).title for copy in (records.design, *records.own_files)]
    if main_entry:
        titles += [entry.title for entry in (main_entry, *records.entries)]
    return tuple(dict.fromkeys(filter(None, titles)))


def _state(design: Copy | None) -> State:
    if design is None:
        return State.UNDESIGNED
    if design.outline is None:
        return State.BROKEN
    if design.is_stub:
        return State.STUB
    return State.DESIGNED


def _status(records: _SliceRecords, entry: IndexEntry | None) -> str:
    """Build kits note their progress in the index or the stub alone, so a status such as `Done` there wins."""
    statuses = [_outline_of(copy).status for copy in (records.design, *records.own_files[:1])]
    if entry:
        statuses.append(entry.status)
    for status in reversed(statuses):
        if name_key(status) in BUILT:
            return status
    return next(filter(None, statuses), "")


def _context(folder: str, entry: IndexEntry | None, design_files: DesignFiles) -> str:
    """For a design that names none: that of its entry, unless it lies in the folder of another context."""
    tree = design_files.tree_of(folder)
    on_disk = ""
    if tree is not None and parent(folder) != tree:
        on_disk = base_name(parent(folder))
    if entry is None:
        return on_disk
    has_moved = folder_key(parent(entry.folder)) != folder_key(parent(folder))
    if on_disk and has_moved:
        return on_disk
    return entry.context or on_disk
