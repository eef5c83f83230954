"""A project's messages, as slicedrift reads them and as TypeScript's checker does.

`python -m tests.differential.declared FOLDER…` compares the two on any project.
"""

import json
import subprocess
import sys
from pathlib import Path

from slicedrift.frontends.reading import ReadOptions
from slicedrift.project.opening import Overrides
from slicedrift.workspace import Workspace, open_projects


def _fields(shape, depth):
    return {
        name: {
            "optional": field.optional,
            "nullable": field.nullable,
            "families": sorted(field.families) or ["unknown"],
            "fields": _fields(field, depth - 1) if depth and field.fields is not None else None,
        }
        for name, field in shape.whole_fields.items()
    }


def both_readings(root):
    """slicedrift's messages, in which one that cannot be followed is None; the checker's; and the checker's faults."""
    workspace = Workspace(open_projects([root], Overrides(root=root))[0])
    types = (type_ for file in workspace.read_sources(ReadOptions()) for type_ in file.types if type_.is_message)
    read = {one.name: None if one.shape.whole_fields is None else _fields(one.shape, 1) for one in types}
    files = [root / path for path in workspace.source_paths if path.endswith(".ts")]
    checked = json.loads(subprocess.check_output(["node", Path(__file__).with_name("checker.cjs"), *files]))
    return read, checked["messages"], checked["faults"]


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        read, checked, _ = both_readings(Path(folder).resolve())
        whole = [name for name in checked if read.get(name) == checked[name]]
        wrong = [name for name in read if read[name] is not None and read[name] != checked.get(name)]
        print(f"{folder}: {len(whole)} of {len(checked)} read whole; read otherwise: {wrong}")
