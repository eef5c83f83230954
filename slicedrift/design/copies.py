"""The copies of a slice's design, and which of them counts."""

from enum import IntEnum
from typing import NamedTuple

from slicedrift.core.files import Files
from slicedrift.core.names import name_key
from slicedrift.core.paths import base_name, parent
from slicedrift.design.index import IndexEntry
from slicedrift.design.lenient_json import Raw
from slicedrift.design.outline import Outline


class CopyKind(IntEnum):
    """The kind of file that holds a copy. Of two full copies, the lower counts."""

    OWN_FILE = 0
    INDEX = 1
    WHOLE_EXPORT = 2


class Copy(NamedTuple):
    """One of the places where a slice's design is saved."""

    path: str
    """The file that holds it."""
    folder: str
    """Where the slice lies, or would lie, by this copy."""
    outline: Outline | None
    """None where the file is broken."""
    kind: CopyKind = CopyKind.OWN_FILE
    document: Raw | None = None
    """The design, where it is only a part of its file."""

    @property
    def id(self) -> str:
        """Empty where it names none, or is broken."""
        if self.outline is None:
            return ""
        return self.outline.id

    @property
    def is_stub(self) -> bool:
        return self.outline is not None and self.outline.is_stub


def folder_key(folder: str) -> str:
    """Folders lose their case or the form of their accents on the way between systems."""
    if folder.isascii():
        return folder.lower()
    return "/".join(map(name_key, folder.split("/")))


def best_first(copies: list[Copy], entries: list[IndexEntry], current_contexts: set[str]) -> list[Copy]:
    """`entries` are those that the indexes have for the slice."""
    if len(copies) < 2:
        return copies
    indexed = {folder_key(entry.folder) for entry in entries}

    def rank(copy: Copy) -> tuple[object, ...]:
        is_in_current_folder = name_key(base_name(parent(copy.folder))) in current_contexts
        names_current_context = copy.outline is not None and name_key(copy.outline.context) in current_contexts
        is_indexed = folder_key(copy.folder) in indexed
        return copy.is_stub, copy.kind, not is_in_current_folder, not names_current_context, not is_indexed

    return sorted(copies, key=rank)


def without_aliases(copies: list[Copy], files: Files) -> list[Copy]:
    """A link to a slice's folder is no second copy."""
    if len(copies) < 2:
        return copies
    distinct: dict[tuple[str, str], Copy] = {}
    for copy in sorted(copies, key=lambda copy: files.is_link(copy.folder)):
        distinct.setdefault((files.identity(copy.folder), base_name(copy.path)), copy)
    return [copy for copy in copies if copy in distinct.values()]
