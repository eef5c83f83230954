"""Gathering the copies and index entries that are about the same slice."""

from collections.abc import Callable
from typing import NamedTuple

from slicedrift.core.grouping import grouped
from slicedrift.core.jsonio import digest
from slicedrift.design.copies import Copy, CopyKind, folder_key
from slicedrift.design.design_files import DesignFiles
from slicedrift.design.index import IndexEntry
from slicedrift.project.inventory import WHOLE_EXPORT, Inventory


class Gathered(NamedTuple):
    """All that the design files say of each slice, by the slice's id."""

    copies: dict[str, list[Copy]]
    entries: dict[str, list[IndexEntry]]
    """In the order of the indexes."""
    ids_by_folder: dict[str, str]
    """By folder key, for the designs that are files of their own."""


def gather_by_id(on_disk: list[Copy], entries: list[IndexEntry], files: DesignFiles, inventory: Inventory) -> Gathered:
    indexed_ids = {folder_key(entry.folder): entry.id for entry in reversed(entries)}
    copies = grouped(on_disk, lambda copy: [copy.id or _id_by_folder(copy.folder, indexed_ids)])
    ids_by_folder = {folder_key(copy.folder): id_ for id_ in copies for copy in copies[id_]}
    entries_by_id = grouped(entries, lambda entry: [entry.id or _id_by_folder(entry.folder, ids_by_folder)])
    gathered = Gathered(copies, entries_by_id, ids_by_folder)
    _add_definitions(gathered)
    _add_whole_exports(gathered, files, inventory.exports)
    return gathered


def _id_by_folder(folder: str, known_ids: dict[str, str]) -> str:
    """For something that names no id of its own."""
    return known_ids.get(folder_key(folder)) or f"GENERATED-SLICE-{digest(folder)}"


def _add_definitions(gathered: Gathered) -> None:
    for id_, entries in gathered.entries.items():
        for entry in entries:
            if entry.definition and not entry.definition.is_stub:
                copy = Copy(entry.index_file, entry.folder, entry.definition, CopyKind.INDEX, entry.raw_definition)
                gathered.copies.setdefault(id_, []).append(copy)


def _add_whole_exports(gathered: Gathered, files: DesignFiles, paths: list[str]) -> None:
    """They supply only the slices that have no full design. That of the root may be old, so it adds none to a model."""
    if not paths:
        return
    stubs = {id_ for id_, copies in gathered.copies.items() if all(copy.is_stub for copy in copies)}
    full = gathered.copies.keys() - stubs
    has_other_model = bool(full) or paths != [WHOLE_EXPORT]
    for path in paths:
        if path != WHOLE_EXPORT or not has_other_model:
            _add_exported(gathered, files, path, is_wanted=lambda id_: id_ not in full)
        elif stubs:
            _add_exported(gathered, files, path, is_wanted=lambda id_: id_ in stubs)


def _add_exported(gathered: Gathered, files: DesignFiles, path: str, is_wanted: Callable[[str], bool]) -> None:
    for exported in files.exported(path):
        id_ = exported.id or _id_by_folder(exported.folder, gathered.ids_by_folder)
        if is_wanted(id_):
            outline = files.exported_outline(path, exported)
            copy = Copy(path, exported.folder, outline, CopyKind.WHOLE_EXPORT, exported.document)
            gathered.copies.setdefault(id_, []).append(copy)
