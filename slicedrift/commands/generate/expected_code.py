"""Where the code of a slice that has none yet will be, and under which names. It follows the slices that have some."""

import posixpath
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.decider_exports import ROLES, Export
from slicedrift.codegen.identifiers import camel_case, pascal_case, snake_case
from slicedrift.commands.generate.slice_sources import SliceSources, sources_of
from slicedrift.core.model import Model, Slice
from slicedrift.core.names import name_key, split_words
from slicedrift.core.paths import base_name, join, parent
from slicedrift.core.steps import Kind, Style

_MOST_SIBLINGS = 30
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    pascal_case,
    lambda title: "-".join(split_words(pascal_case(title))).lower(),
    lambda title: snake_case(pascal_case(title)),
    camel_case,
    lambda title: pascal_case(title).lower(),
)


class ExpectedCode(NamedTuple):
    """The exports that a slice's tests will import."""

    main: Export
    """Its projection, or its `decide`."""
    decider: dict[str, Export]
    """By role."""
    sibling: Export | None = None
    """The like export of the slice that it follows."""


class CodeLayout:
    """How a project lays out the code of a slice."""

    def __init__(self, code: Codebase, model: Model) -> None:
        self._code = code
        self._model = model
        self._sources_of = cache(lambda slice_, kind: sources_of(code, model, slice_, kind))

    def expected_code(self, slice_: Slice, kind: Style) -> ExpectedCode | None:
        """None where neither another slice nor a build kit shows a layout."""
        siblings = [other for other in self._model.slices if other.own(_main_element(kind))]
        siblings.sort(key=lambda other: (not other.is_built, other.context != slice_.context, other.title))
        for sibling in siblings[:_MOST_SIBLINGS]:
            if expected := self._like(sibling, self._sources_of(sibling, kind), slice_, kind):
                return expected
        if slice_.folder.startswith(".build-kit"):
            return _as_in_the_node_kit(slice_, kind)
        return None

    def _like(self, sibling: Slice, sources: SliceSources, slice_: Slice, kind: Style) -> ExpectedCode | None:
        """None unless the sibling has a file of its own, which its name is in the path of."""
        if sources.main is None:
            return None
        titles = [(sibling.title, slice_.title)]
        elements = zip(sibling.own(_main_element(kind)), slice_.own(_main_element(kind)), strict=False)
        titles += [(theirs.title, ours.title) for theirs, ours in elements]

        def path_like(path: str) -> str:
            folder = self._folder_like(parent(path), titles, sibling.context, slice_.context)
            if parent(path) == sibling.folder and not slice_.folder.startswith("."):
                folder = slice_.folder  # designs lie beside the code
            name, extension = posixpath.splitext(base_name(path))
            return join(folder, _renamed(name, titles) + extension)

        def export_like(export: Export) -> Export:
            name = _renamed(export.name, titles, spellings=(pascal_case, camel_case))
            return Export(name, path_like(export.file))

        if _renamed(sources.main.file, titles) == sources.main.file:
            return None
        decider = {role: export_like(export) for role, export in sources.decider.items()}
        return ExpectedCode(export_like(sources.main), decider, sources.main)

    def _folder_like(self, folder: str, titles: list[tuple[str, str]], their_context: str, context: str) -> str:
        ours = ""
        for name in filter(None, folder.split("/")):
            if name_key(name) == name_key(their_context):
                name = self._existing_folder(ours, context) or _renamed(name, [(their_context, context)])
            elif any(name_key(name) == name_key(pascal_case(theirs)) for theirs, _ in titles):
                name = _renamed(name, titles)
            ours = join(ours, name)
        return ours

    def _existing_folder(self, above: str, title: str) -> str | None:
        prefix = f"{above}/".lstrip("/")
        names = (path.removeprefix(prefix).partition("/")[0] for path in self._code.paths if path.startswith(prefix))
        return next((name for name in names if name_key(name) == name_key(title)), None)


def beside_test(test_file: str, name: str, title: str, kind: Style) -> ExpectedCode:
    """The plainest layout: one file of that name, beside the test."""
    file = join(parent(test_file), name + posixpath.splitext(test_file)[1])
    if kind is Style.VIEW:
        return ExpectedCode(Export(f"{pascal_case(title)}Projection", file), {})
    return ExpectedCode(Export("decide", file), {role: Export(role, file) for role in ROLES})


def _as_in_the_node_kit(slice_: Slice, kind: Style) -> ExpectedCode:
    name = pascal_case(slice_.title)
    folder = f"src/slices/{pascal_case(slice_.context).lower()}/{name}"
    if kind is Style.VIEW:
        return ExpectedCode(Export(f"{name}Projection", f"{folder}/{name}Projection.ts"), {})
    file = f"{folder}/{name}Command.ts"
    decider = {role: Export(role, file) for role in ROLES} | {"initialState": Export(f"{name}InitialState", file)}
    return ExpectedCode(decider["decide"], decider)


def _main_element(kind: Style) -> Kind:
    return Kind.READMODEL if kind is Style.VIEW else Kind.COMMAND


def _renamed(text: str, titles: list[tuple[str, str]], spellings: tuple[Callable[[str], str], ...] = _SPELLINGS) -> str:
    """With our title in place of the first of theirs that it holds, spelled in the same way."""
    for theirs, ours in titles:
        for spell in spellings:
            if spell(theirs) in text:
                return text.replace(spell(theirs), spell(ours))
    return text
