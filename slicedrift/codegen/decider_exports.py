"""Finding the parts of a decider among a project's exports."""

import re
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.codegen.codebase import Codebase
from slicedrift.core.names import name_key
from slicedrift.core.paths import parent

ROLES = ("decide", "evolve", "initialState")

_NAME_PATTERNS = {"decide": r"decide\w*", "evolve": r"evolve\w*", "initialState": r"\w*initial\w*state\w*"}
FUNCTION_NODES = ("arrow_function", "function_expression", "function_declaration")


class Export(NamedTuple):
    """Something that a source file exports, and that a test imports."""

    name: str
    file: str
    node: Node | None = None
    """None for a conventional name that the code does not have."""

    @property
    def is_function(self) -> bool:
        return self.node is None or self.node.type in FUNCTION_NODES


def find_decider(code: Codebase, files: list[str], title: str) -> dict[str, Export]:
    """By role: as much of `decide`, `evolve` and `initialState` as there is. Empty without a `decide`."""
    decide = _first_export(code, files, "decide", title)
    if decide is None:
        return {}
    same_folder = [path for path in code.paths if parent(path) == parent(decide.file)]
    nearby = [decide.file, *code.imported_files(decide.file), *code.files_behind_imports(decide.file), *same_folder]
    decider = {"decide": decide}
    for role in ("evolve", "initialState"):
        if export := _first_export(code, nearby, role, title):
            decider[role] = export
    return decider


def _first_export(code: Codebase, files: list[str], role: str, title: str) -> Export | None:
    """From the first file that has any for the role: one with the title in its name, else the shortest."""
    for path in files:
        found = [Export(name, path, node) for name, node in code.exports(path).items() if _suits(name, role)]
        if found:
            return min(found, key=lambda export: (name_key(title) not in name_key(export.name), len(export.name)))
    return None


def _suits(name: str, role: str) -> bool:
    if name.lower().endswith("decider"):
        return False
    return bool(re.fullmatch(_NAME_PATTERNS[role], name.replace("_", ""), re.IGNORECASE))
