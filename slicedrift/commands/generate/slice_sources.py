"""Finding the code that a slice's tests are about: its decider or its projection."""

import re
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.decider_exports import FUNCTION_NODES, Export, find_decider
from slicedrift.codegen.identifiers import pascal_case
from slicedrift.core.model import Model, Slice
from slicedrift.core.names import name_key, stem
from slicedrift.core.paths import base_name, parent
from slicedrift.core.steps import Kind, Style
from slicedrift.frontends.emmett.test_files import tested_name
from slicedrift.languages.typescript.syntax import text_of

_MOST_CANDIDATES_KEPT = 10


class SliceSources(NamedTuple):
    """What the project has of a slice's code. It is all empty where the slice has no code yet."""

    main: Export | None
    """Its projection, or its `decide`."""
    decider: dict[str, Export]
    """By role."""
    files: list[str]
    """Where its types, errors and queries may be, the likeliest first."""


def sources_of(code: Codebase, model: Model, slice_: Slice, kind: Style) -> SliceSources:
    if kind is Style.VIEW:
        return _view_sources(code, model, slice_)
    return _decider_sources(code, model, slice_)


def _decider_sources(code: Codebase, model: Model, slice_: Slice) -> SliceSources:
    candidates = _files_named_after(code, model, slice_, Kind.COMMAND) + _deciders_of_aggregates(code, slice_)
    decider = find_decider(code, candidates, slice_.title)
    decide = decider.get("decide")
    return SliceSources(decide, decider, _files_around(code, decide, candidates))


def _view_sources(code: Codebase, model: Model, slice_: Slice) -> SliceSources:
    candidates = _files_named_after(code, model, slice_, Kind.READMODEL)
    projection = _find_projection(code, candidates, slice_.title)
    return SliceSources(projection, {}, _files_around(code, projection, candidates))


def _files_around(code: Codebase, main: Export | None, candidates: list[str]) -> list[str]:
    if main is None:
        return []
    return list(dict.fromkeys([main.file, *code.imported_files(main.file), *candidates[:_MOST_CANDIDATES_KEPT]]))


def _files_named_after(code: Codebase, model: Model, slice_: Slice, kind: Kind) -> list[str]:
    """Those in the slice's folders, and then those whose name or folder is that of the slice or of its element."""
    folders = {folder for folder, pointer in model.pointers.items() if pointer.id == slice_.id} | {slice_.folder}
    stems = {*map(stem, slice_.keys), *(_stem_of(element.title) for element in slice_.own(kind))}
    context = name_key(slice_.context)

    def is_named_after(path: str) -> bool:
        return _stem_of(tested_name(path)) in stems or _stem_of(base_name(parent(path))) in stems

    files = [path for path in code.paths if parent(path) in folders or is_named_after(path)]
    return sorted(files, key=lambda path: (parent(path) not in folders, context not in map(name_key, path.split("/"))))


def _deciders_of_aggregates(code: Codebase, slice_: Slice) -> list[str]:
    """One decider for a whole aggregate is known by the command's type in its text."""
    type_names = [re.escape(pascal_case(command.title)) for command in slice_.own(Kind.COMMAND)]
    if not type_names:
        return []
    quoted_type = re.compile(rf"""['"](?:{"|".join(type_names)})['"]""", re.IGNORECASE)
    return [path for path in code.paths if "decide" in code.text(path) and quoted_type.search(code.text(path))]


def _find_projection(code: Codebase, files: list[str], title: str) -> Export | None:
    """The first one that is named after the slice, else the first."""
    projections = [
        Export(name, path, node)
        for path in files
        for name, node in code.exports(path).items()
        if _is_projection(name, node)
    ]
    return min(projections, key=lambda export: _stem_of(export.name) != _stem_of(title), default=None)


def _is_projection(name: str, node: Node) -> bool:
    if node.type.endswith("_declaration") or node.type in FUNCTION_NODES:
        return False
    maker = node.child_by_field_name("function")
    return name.lower().endswith("projection") or (maker is not None and "Projection" in text_of(maker))


def _stem_of(name: str) -> str:
    return stem(name_key(name))
