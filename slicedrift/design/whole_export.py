"""`config.json`: a whole export, with every slice in one list. Its `token` is never looked at."""

from typing import Any, NamedTuple

from slicedrift.core.model import DEFAULT_CONTEXT
from slicedrift.core.paths import join, parent
from slicedrift.design.index import folder_name, safe_name
from slicedrift.design.lenient_json import Raw, text


class ExportedSlice(NamedTuple):
    """One slice in a whole export."""

    id: str
    folder: str
    """Where a build kit would put it."""
    document: Raw


def read_whole_export(document: Any, path: str, tree: str) -> list[ExportedSlice]:
    """Nothing for a `config.json` of another kind."""
    if not isinstance(document, dict) or not isinstance(document.get("slices"), list):
        return []
    designs = [design for design in document["slices"] if isinstance(design, dict) and design.get("title")]
    return [_exported(design, text(document, "context"), path, tree) for design in designs]


def _exported(design: Raw, export_context: str, path: str, tree: str) -> ExportedSlice:
    context = text(design, "context") or export_context
    context_folder = parent(path)
    is_of_one_context = context_folder.startswith(f"{tree}/")
    if not is_of_one_context:
        context_folder = join(tree, safe_name(context or DEFAULT_CONTEXT))
    folder = join(context_folder, folder_name(text(design, "title")))
    return ExportedSlice(text(design, "id").strip(), folder, {**design, "context": context})
