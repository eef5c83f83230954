"""How an entry of `code-slice.json` changes."""

from collections.abc import Iterator

from deepdiff import DeepDiff

from slicedrift.core.text import shorten
from slicedrift.drift.code_slice.entries import PARTS, Json


def entry_changes(old: Json, new: Json) -> Iterator[str]:
    changes = DeepDiff(_values_by_step(old), _values_by_step(new), view="tree", threshold_to_diff_deeper=0)
    for kind, levels in sorted(changes.items()):
        for level in levels:
            where = ", ".join(map(str, level.path(output_format="list")))
            if kind.endswith(("added", "removed")):
                yield f"{where}: {kind.rpartition('_')[2]}"
            else:
                yield f"{where}: {shorten(repr(level.t1), 40)} becomes {shorten(repr(level.t2), 40)}"


def _values_by_step(entry: Json) -> Json:
    """Without generated ids, which follow from the rest."""
    values = {}
    for part in PARTS:
        for number, step in enumerate(entry[part], 1):
            fields = [field for field in step.get("fields") or () if isinstance(field, dict)]
            examples = {field.get("name"): field.get("example") for field in fields}
            values[f"{part} {number} ({step['title']})"] = {"link": step.get("linkedId"), **examples}
    return values
