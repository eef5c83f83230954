"""`index.json`: the list of slices that an export leaves in the model's tree."""

import posixpath
import re
from typing import Any, NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.names import bare_title
from slicedrift.core.paths import is_within, join, parent
from slicedrift.design.fields import FieldReader
from slicedrift.design.lenient_json import Raw, objects, text, wrong_shape
from slicedrift.design.outline import Outline, read_outline

_NEEDS_CHECKING = re.compile(r"[.:\0\ud800-\udfff]|(?:^|/)(?:/|$)")
"""A dot, a colon, an empty folder name, or a character that no file name may have."""
_ABSOLUTE = r"[/\\]|[A-Za-z]:[/\\]"
_NOT_IN_FILE_NAMES = r"[\0\ud800-\udfff]"


class IndexEntry(NamedTuple):
    """What an index says of one slice."""

    id: str
    title: str
    context: str
    folder: str
    """Where the entry says that the slice lies, from the project's root."""
    status: str
    order: float
    index_file: str
    definition: Outline | None
    """Some indexes hold a copy of the design."""
    raw_definition: Raw


def _raw_entries(document: Any) -> list[Raw]:
    if isinstance(document, list):
        return objects({"slices": document}, "slices")
    if not isinstance(document, dict):
        raise wrong_shape("an index", "an object", document)
    return objects(document, "slices")


def read_index(document: Any, path: str, tree: str, fields: FieldReader) -> tuple[list[IndexEntry], BrokenFile | None]:
    """The entries, and what is wrong with the first one that had to be left out."""
    entries = []
    fault = None
    for raw in filter(None, _raw_entries(document)):
        try:
            entries.append(_entry(raw, path, tree, fields))
        except BrokenFile as error:
            fault = fault or error
    return entries, fault


def _entry(raw: Raw, path: str, tree: str, fields: FieldReader) -> IndexEntry:
    title = text(raw, "slice") or text(raw, "title")
    context = text(raw, "context") or text(raw, "contextName") or text(raw, "contextSlug")
    folder = _folder(raw, title, context, parent(path), tree)
    raw_definition = raw.get("definition")
    if not isinstance(raw_definition, dict):
        raw_definition = {}
    definition = None
    if raw_definition:
        definition = read_outline(raw_definition, fields)
    id_ = text(raw, "id").strip()
    if definition and not id_:
        id_ = definition.id
    return IndexEntry(id_, title, context, folder, text(raw, "status"), _order(raw), path, definition, raw_definition)


def _order(raw: Raw) -> float:
    order = raw.get("index")
    if isinstance(order, int | float):
        return order
    return 0


def _folder(raw: Raw, title: str, context: str, index_folder: str, tree: str) -> str:
    parts = [text(raw, "folder") or folder_name(title)]
    if index_folder == tree:  # otherwise the index lies in its context's folder
        parts.insert(0, text(raw, "contextSlug") or context)
    below = "/".join(filter(None, parts)).replace("\\", "/")
    folder = join(index_folder, below)
    if _NEEDS_CHECKING.search(below):
        return _checked(posixpath.normpath(folder), tree, parts, title)
    return folder


def _checked(folder: str, tree: str, parts: list[str], title: str) -> str:
    below = folder[len(tree) :].split("/")
    if ".." in below or not is_within(folder, tree) or any(re.match(_ABSOLUTE, part) for part in parts):
        raise BrokenFile(f"the entry '{title}' points outside the model's folder, to {'/'.join(filter(None, parts))}")
    if re.search(_NOT_IN_FILE_NAMES, folder):
        raise BrokenFile(f"the folder of the entry '{title}' has a character that no file name may have")
    # No later run would look into a hidden folder.
    visible_names = [name.lstrip(".") for name in below]
    return join(tree, "/".join(filter(None, visible_names))).rstrip("/")


def folder_name(title: str) -> str:
    """As the board's export names a slice's folder."""
    return safe_name(bare_title(title).replace(" ", "").lower())


def safe_name(name: str) -> str:
    """A folder name that stays one folder on every system, whatever a title says."""
    cleaned = re.sub(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]', "-", name).strip(". ")
    return cleaned.encode()[:200].decode(errors="ignore") or "unnamed"
