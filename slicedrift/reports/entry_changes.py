"""How an entry of `code-slice.json` changes. This module is slow to import."""

from collections.abc import Iterator

from deepdiff import DeepDiff

from slicedrift.core.text import shorten
from slicedrift.drift.code_slice.entries import Json


def entry_changes(old: Json, new: Json) -> Iterator[str]:
    changes = DeepDiff(_essence(old), _essence(new), view="tree", threshold_to_diff_deeper=0)
    for kind, levels in sorted(changes.items()):
        for level in levels:
            where = ", ".join(map(str, level.path(output_format="list")))
            if kind.endswith(("added", "removed")):
                yield f"{where}: {kind.rpartition('_')[2]}"
            else:
                yield f"{where}: {shorten(repr(level.t1), 40)} becomes {shorten(repr(level.t2), 40)}"


def _essence(entry: Json) -> Json:
    """Without generated ids, which follow from the rest."""
    return {
        f"{part} {number} ({step['title']})": {
            "link": step.get("linkedId"),
            **{
                field.get("name"): field.get("example") for field in step.get("fields") or () if isinstance(field, dict)
            },
        }
        for part in ("given", "when", "then")
        for number, step in enumerate(entry[part], 1)
    }
