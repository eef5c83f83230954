"""Design files on disk, in whichever layout, to one model."""

from slicedrift.core.jsonio import digest
from slicedrift.core.model import BUILT, Model, Pointer, Slice, State
from slicedrift.core.names import name_key
from slicedrift.core.paths import base_name, parent
from slicedrift.design.copies import Copy, Source, best_first, folder_key, without_aliases
from slicedrift.design.design_files import DesignFiles
from slicedrift.design.index import Entry, safe_name
from slicedrift.design.outline import NO_OUTLINE
from slicedrift.project.inventory import WHOLE_EXPORT, Inventory
from slicedrift.project.opening import Project
from slicedrift.project.parsed_files import ParsedFiles

Copies = dict[str, list[Copy]]
"""By slice id."""


def load_model(project: Project, parsed: ParsedFiles) -> Model:
    inventory = project.inventory
    files = DesignFiles(project, parsed)
    entries = [entry for path in inventory.indexes for entry in files.entries(path)]
    pointers, designs_beside_code = _pointers(files, inventory)
    on_disk = [Copy(path, parent(path), files.outline(path)) for path in inventory.designs] + designs_beside_code
    copies = _by_id(on_disk, entries)
    ids_by_folder = {folder_key(copy.folder): id_ for id_, same in copies.items() for copy in same}
    listed = _entries_by_id(entries, ids_by_folder)
    _add_definitions(copies, listed)
    _add_whole_exports(copies, files, inventory, ids_by_folder)
    slices, designs = _slices(project, files, copies, listed, taken_folders=set(ids_by_folder))
    return Model(
        slices,
        positions={id_: position for position, id_ in enumerate(listed)},
        pointers=pointers,
        broken=files.broken,
        tree=_main_tree(files, inventory),
        read_behaviour=lambda slice_: files.behaviour(designs[slice_.id]),
    )


def _slices(
    project: Project, files: DesignFiles, copies: Copies, listed: dict[str, list[Entry]], taken_folders: set[str]
) -> tuple[list[Slice], dict[str, Copy]]:
    """One slice for each id, and by id the copy that is its design."""
    contexts = {name_key(files.current_context(path)) for path in project.inventory.current_contexts} - {""}
    slices = []
    designs = {}
    for id_ in dict.fromkeys([*copies, *listed]):
        entries = listed.get(id_, [])
        ranked = best_first(copies.get(id_, []), {folder_key(entry.folder) for entry in entries}, contexts)
        design, in_files = _design_and_own_files(project, ranked)
        folder = _folder(id_, in_files, design, entries, taken_folders)
        if folder is not None:
            slices.append(_slice(files, id_, folder, design, in_files, entries))
            taken_folders.add(folder_key(folder))
            if design:
                designs[id_] = design
    return slices, designs


def _design_and_own_files(project: Project, ranked: list[Copy]) -> tuple[Copy | None, list[Copy]]:
    """The copy that counts, and the copies that are files of their own."""
    in_files = [copy for copy in ranked if copy.source is Source.OWN_FILE]
    in_files = without_aliases(in_files, project.files.identity, project.files.is_link)
    if not ranked:
        return None, []
    if ranked[0].source is Source.OWN_FILE:
        return in_files[0], in_files
    return ranked[0], in_files


def _generated_id(folder: str) -> str:
    return f"GENERATED-SLICE-{digest(folder)}"


def _pointers(files: DesignFiles, inventory: Inventory) -> tuple[dict[str, Pointer], list[Copy]]:
    """By folder, and those of them that hold a whole design."""
    pointers, designs = {}, []
    for path in inventory.pointers:
        if read := files.pointer(path):
            pointers[parent(path)], outline = read
            if not outline.is_stub:
                designs.append(Copy(path, parent(path), outline))
    return pointers, designs


def _by_id(on_disk: list[Copy], entries: list[Entry]) -> Copies:
    indexed_ids = {folder_key(entry.folder): entry.id for entry in reversed(entries)}
    copies: Copies = {}
    for copy in on_disk:
        own_id = copy.outline.id if copy.outline else ""
        id_ = own_id or indexed_ids.get(folder_key(copy.folder)) or _generated_id(copy.folder)
        copies.setdefault(id_, []).append(copy)
    return copies


def _entries_by_id(entries: list[Entry], ids_by_folder: dict[str, str]) -> dict[str, list[Entry]]:
    listed: dict[str, list[Entry]] = {}
    for entry in entries:
        id_ = entry.id or ids_by_folder.get(folder_key(entry.folder)) or _generated_id(entry.folder)
        listed.setdefault(id_, []).append(entry)
    return listed


def _add_definitions(copies: Copies, listed: dict[str, list[Entry]]) -> None:
    for id_, entries in listed.items():
        for entry in entries:
            if entry.definition and not entry.definition.is_stub:
                copy = Copy(entry.index_file, entry.folder, entry.definition, Source.INDEX, entry.raw_definition)
                copies.setdefault(id_, []).append(copy)


def _add_whole_exports(copies: Copies, files: DesignFiles, inventory: Inventory, ids_by_folder: dict[str, str]) -> None:
    """They supply only the slices that have no full design. That of the root may be old, so it adds none to a model."""
    full = {id_ for id_, same in copies.items() if not all(copy.is_stub for copy in same)}
    stubs = copies.keys() - full
    has_other_model = bool(full) or inventory.exports != [WHOLE_EXPORT]
    for path in inventory.exports:
        only_fills_stubs = path == WHOLE_EXPORT and has_other_model
        for exported in files.exported(path) if stubs or not only_fills_stubs else ():
            id_ = exported.id or ids_by_folder.get(folder_key(exported.folder)) or _generated_id(exported.folder)
            is_wanted = id_ in stubs if only_fills_stubs else id_ not in full
            if is_wanted:
                outline = files.exported_outline(path, exported)
                copy = Copy(path, exported.folder, outline, Source.WHOLE_EXPORT, exported.document)
                copies.setdefault(id_, []).append(copy)


def _folder(id_: str, in_files: list[Copy], design: Copy | None, entries: list[Entry], taken: set[str]) -> str | None:
    """Where the slice's `code-slice.json` belongs. None for a stale entry whose folder is another slice's now."""
    if in_files:
        return in_files[0].folder
    folder = design.folder if design and (design.source is Source.INDEX or not entries) else entries[0].folder
    if folder_key(folder) not in taken:
        return folder
    return f"{folder}-{safe_name(id_)[:40]}" if design else None


def _slice(
    files: DesignFiles, id_: str, folder: str, design: Copy | None, in_files: list[Copy], entries: list[Entry]
) -> Slice:
    outline = (design and design.outline) or NO_OUTLINE
    entry = min(entries, key=lambda entry: entry.folder != folder, default=None)
    return Slice(
        id_,
        _titles([design, *in_files], [entry, *entries]) or (base_name(folder),),
        outline.context or _context(files, folder, entry),
        folder,
        _state(design),
        file=design.path if design else None,
        status=_status([design, *in_files[:1]], entry),
        is_indexed=bool(entries),
        elements=outline.elements,
        dependencies=outline.dependencies,
        copies=tuple(copy.path for copy in in_files[1:]),
    )


def _titles(copies: list[Copy | None], entries: list[Entry | None]) -> tuple[str, ...]:
    titles = [copy.outline.title for copy in copies if copy and copy.outline]
    titles += [entry.title for entry in entries if entry]
    return tuple(dict.fromkeys(filter(None, titles)))


def _state(design: Copy | None) -> State:
    if design is None:
        return State.UNDESIGNED
    if design.outline is None:
        return State.BROKEN
    return State.STUB if design.is_stub else State.DESIGNED


def _status(copies: list[Copy | None], entry: Entry | None) -> str:
    """Build kits note their progress in the index or the stub alone."""
    said = [copy.outline.status for copy in copies if copy and copy.outline]
    said = [status for status in (*said, entry.status if entry else "") if status]
    return next((status for status in reversed(said) if name_key(status) in BUILT), said[0] if said else "")


def _context(files: DesignFiles, folder: str, entry: Entry | None) -> str:
    tree = files.tree_of(folder)
    on_disk = base_name(parent(folder)) if tree is not None and parent(folder) != tree else ""
    if entry is None or (on_disk and folder_key(parent(entry.folder)) != folder_key(parent(folder))):
        return on_disk
    return entry.context or on_disk


def _main_tree(files: DesignFiles, inventory: Inventory) -> str:
    """The one that takes slices which have no design yet."""
    used = {files.tree_of(path) for path in inventory.designs[:1] + inventory.indexes + inventory.exports}
    return min(inventory.trees, key=lambda tree: tree not in used, default=files.default_tree)
