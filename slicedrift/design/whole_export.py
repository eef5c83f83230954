"""`config.json`: a whole export, with every slice in one list. Its `token` is never looked at."""

from typing import Any, NamedTuple

from slicedrift.core.model import DEFAULT_CONTEXT
from slicedrift.core.paths import join, parent
from slicedrift.design.index import folder_name, safe_name
from slicedrift.design.lenient_json import Raw, text


class Exported(NamedTuple):
    id: str
    folder: str
    """Where a build kit would put it."""
    document: Raw


def read_whole_export(document: Any, path: str, tree: str) -> list[Exported]:
    """Nothing for a `config.json` of another kind."""
    listed = document.get("slices") if isinstance(document, dict) else None
    if not isinstance(listed, list):
        return []
    designs = [design for design in listed if isinstance(design, dict) and design.get("title")]
    return [_exported(design, text(document, "context"), path, tree) for design in designs]


def _exported(design: Raw, export_context: str, path: str, tree: str) -> Exported:
    context = text(design, "context") or export_context
    is_of_one_context = parent(path).startswith(f"{tree}/")
    home = parent(path) if is_of_one_context else join(tree, safe_name(context or DEFAULT_CONTEXT))
    folder = join(home, folder_name(text(design, "title")))
    return Exported(text(design, "id").strip(), folder, {**design, "context": context})
