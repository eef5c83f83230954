"""Finding the parts of a decider among a project's exports."""

import re
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.core.names import bare_title, name_key, split_words
from slicedrift.core.paths import parent
from slicedrift.toolchain.codebase import Codebase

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


def pascal_case(title: str) -> str:
    """Always a valid identifier."""
    words = ("".join(filter(str.isalnum, word)) for word in split_words(bare_title(title)))
    name = "".join(word[:1].upper() + word[1:] for word in words)[:80]
    if name.isidentifier():
        return name
    return f"Slice{''.join(filter(str.isascii, name))}"


def camel_case(title: str) -> str:
    if title.isupper():
        title = title.lower()
    name = pascal_case(title)
    return name[0].lower() + name[1:]


def find_decider(code: Codebase, files: list[str], title: str) -> dict[str, Export]:
    """By role: as much of `decide`, `evolve` and `initialState` as there is. Empty without a `decide`."""
    decide = _first_export(code, files, "decide", title)
    if decide is None:
        return {}
    same_folder = [path for path in code.paths if parent(path) == parent(decide.file)]
    nearby = [decide.file, *code.imported_files(decide.file), *same_folder]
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
