"""Design files on disk, in whichever layout, to one model."""

from slicedrift.core.model import Model, Pointer
from slicedrift.core.names import name_key
from slicedrift.core.paths import parent
from slicedrift.design.copies import Copy
from slicedrift.design.design_files import DesignFiles
from slicedrift.design.gathering import gather_by_id
from slicedrift.design.named_slices import with_asked_for
from slicedrift.design.slice_building import build_slices
from slicedrift.project.inventory import Inventory
from slicedrift.project.opening import Project
from slicedrift.project.parsed_files import ParsedFiles


def load_model(project: Project, parsed: ParsedFiles) -> Model:
    inventory = project.inventory
    files = DesignFiles(project, parsed)
    entries = [entry for path in inventory.indexes for entry in files.entries(path)]
    pointers, designs_beside_code = _pointers(files, inventory)
    on_disk = [Copy(path, parent(path), files.outline(path)) for path in inventory.designs]
    gathered = gather_by_id(on_disk + designs_beside_code, entries, files, inventory)
    current_contexts = {name_key(files.current_context(path)) for path in inventory.current_contexts} - {""}
    slices, designs = build_slices(gathered, current_contexts, files, project.files)
    return Model(
        with_asked_for(slices, project.slice_names),
        positions={id_: position for position, id_ in enumerate(gathered.entries)},
        pointers=pointers,
        broken=files.broken,
        tree=_main_tree(files, inventory),
        read_behaviour=lambda slice_: files.behaviour(designs[slice_.id]),
        aliases=project.settings.aliases,
    )


def _pointers(files: DesignFiles, inventory: Inventory) -> tuple[dict[str, Pointer], list[Copy]]:
    """The pointers by folder, and those of them that hold a whole design."""
    pointers = {}
    designs = []
    for path in inventory.pointers:
        content = files.pointer(path)
        if content is None:
            continue
        pointer, outline = content
        pointers[parent(path)] = pointer
        if not outline.is_stub:
            designs.append(Copy(path, parent(path), outline))
    return pointers, designs


def _main_tree(files: DesignFiles, inventory: Inventory) -> str:
    """The one that takes slices which have no design yet."""
    used = {files.tree_of(path) for path in inventory.designs[:1] + inventory.indexes + inventory.exports}
    return min(inventory.trees, key=lambda tree: tree not in used, default=files.default_tree)
