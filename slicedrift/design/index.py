"""`index.json`: the list of slices that an export leaves in the model's tree."""

import posixpath
import re
from typing import Any, NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.names import bare_title
from slicedrift.core.paths import is_within, join, parent
from slicedrift.design.lenient_json import Raw, objects, text, wrong_shape
from slicedrift.design.outline import Outline, read_outline

_UNUSUAL = re.compile(r"[.:\0\ud800-\udfff]|(?:^|/)(?:/|$)")
_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:[/\\]")
_NO_FILE_NAME = re.compile(r"[\0\ud800-\udfff]")


class Entry(NamedTuple):
    id: str
    title: str
    context: str
    folder: str
    """Where the entry says that the slice lies, from the project's root."""
    status: str
    order: float
    index_file: str
    definition: Outline | None
    raw_definition: Raw


def _raw_entries(document: Any) -> list[Raw]:
    if isinstance(document, list):
        return objects({"slices": document}, "slices")
    if not isinstance(document, dict):
        raise wrong_shape("an index", "an object", document)
    return objects(document, "slices")


def read_index(document: Any, path: str, tree: str) -> tuple[list[Entry], BrokenFile | None]:
    """The entries, and what is wrong with the first one that had to be left out."""
    entries, fault = [], None
    for raw in filter(None, _raw_entries(document)):
        try:
            entries.append(_entry(raw, path, tree))
        except BrokenFile as error:
            fault = fault or error
    return entries, fault


def _entry(raw: Raw, path: str, tree: str) -> Entry:
    title = text(raw, "slice") or text(raw, "title")
    context = text(raw, "context") or text(raw, "contextName") or text(raw, "contextSlug")
    name = text(raw, "folder") or folder_name(title)
    home = parent(path)
    parts = [name] if home != tree else [text(raw, "contextSlug") or context, name]
    below = "/".join(filter(None, parts)).replace("\\", "/")
    folder = join(home, below)
    if _UNUSUAL.search(below):
        folder = _checked(posixpath.normpath(folder), tree, parts, title)
    definition = raw["definition"] if isinstance(raw.get("definition"), dict) else {}
    outline = read_outline(definition) if definition else None
    order = raw.get("index")
    return Entry(
        text(raw, "id").strip() or (outline.id if outline else ""),
        title,
        context,
        folder,
        text(raw, "status"),
        order if isinstance(order, int | float) else 0,
        path,
        outline,
        definition,
    )


def _checked(folder: str, tree: str, parts: list[str], title: str) -> str:
    below = folder[len(tree) :].split("/")
    if ".." in below or not is_within(folder, tree) or any(_ABSOLUTE.match(part) for part in parts):
        raise BrokenFile(f"the entry '{title}' points outside the model's folder, to {'/'.join(filter(None, parts))}")
    if _NO_FILE_NAME.search(folder):
        raise BrokenFile(f"the folder of the entry '{title}' has a character that no file name may have")
    # No later run would look into a hidden folder.
    return join(tree, "/".join(filter(None, (name.lstrip(".") for name in below)))).rstrip("/")


def folder_name(title: str) -> str:
    """As the board's export names a slice's folder."""
    return safe_name(bare_title(title).replace(" ", "").lower())


def safe_name(name: str) -> str:
    """A folder name that stays one folder on every system, whatever a title says."""
    cleaned = re.sub(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]', "-", name).strip(". ")
    return cleaned.encode()[:200].decode(errors="ignore") or "unnamed"
