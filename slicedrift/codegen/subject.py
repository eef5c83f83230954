"""The code that a slice's tests are about: its decider or its projection."""

import re
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.core.names import bare_title, name_key, split_words, stem
from slicedrift.core.paths import base_name, parent
from slicedrift.core.steps import Kind
from slicedrift.drift.verdict import Verdict
from slicedrift.frontends.emmett.test_files import tested_name
from slicedrift.languages.typescript.syntax import text_of
from slicedrift.toolchain.codebase import Codebase

_ROLES = {"decide": r"decide\w*", "evolve": r"evolve\w*", "initialState": r"\w*initial\w*state\w*"}
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")


class Export(NamedTuple):
    name: str
    file: str
    node: Node | None = None
    """None for a conventional name that the code does not have."""

    @property
    def is_function(self) -> bool:
        return self.node is None or self.node.type in _FUNCTIONS


def pascal_case(title: str) -> str:
    words = ("".join(filter(str.isalnum, word)) for word in split_words(bare_title(title)))
    name = "".join(word[:1].upper() + word[1:] for word in words)[:80]
    return name if name.isidentifier() else f"Slice{''.join(filter(str.isascii, name))}"


def camel_case(title: str) -> str:
    name = pascal_case(title.lower() if title.isupper() else title)
    return name[0].lower() + name[1:]


def candidates(code: Codebase, verdict: Verdict, folders: set[str], kind: Kind) -> list[str]:
    """The files that may hold the slice's code, the likeliest first."""
    elements = verdict.slice.own(kind)
    keys = {stem(key) for key in verdict.slice.keys} | {stem(name_key(element.title)) for element in elements}
    context = name_key(verdict.slice.context)
    named = [
        path
        for path in code.paths
        if parent(path) in folders
        or not keys.isdisjoint(stem(name_key(n)) for n in (tested_name(path), base_name(parent(path))))
    ]
    named.sort(key=lambda path: (parent(path) not in folders, context not in map(name_key, path.split("/"))))
    if kind is not Kind.COMMAND:
        return named
    # One decider for a whole aggregate is known by the command's type in its text.
    types = [re.compile(rf"""['"]{re.escape(pascal_case(e.title))}['"]""", re.IGNORECASE) for e in elements]
    return named + [p for p in code.paths if "decide" in code.text(p) and any(t.search(code.text(p)) for t in types)]


def find_decider(code: Codebase, files: list[str], title: str) -> dict[str, Export]:
    """As much of `decide`, `evolve` and `initialState` as there is."""
    decide = _exported(code, files, _ROLES["decide"], title)
    if decide is None:
        return {}
    beside = [path for path in code.paths if parent(path) == parent(decide.file)]
    near = [decide.file, *code.imported_files(decide.file), *beside]
    found = {role: _exported(code, near, pattern, title) for role, pattern in _ROLES.items() if role != "decide"}
    return {"decide": decide} | {role: export for role, export in found.items() if export}


def find_projection(code: Codebase, files: list[str], title: str) -> Export | None:
    def is_projection(name: str, node: Node) -> bool:
        maker = node.child_by_field_name("function")
        is_value = not node.type.endswith("_declaration") and node.type not in _FUNCTIONS
        return is_value and (name.lower().endswith("projection") or bool(maker and "Projection" in text_of(maker)))

    found = [
        Export(name, path, node)
        for path in files
        for name, node in code.exports(path).items()
        if is_projection(name, node)
    ]
    return min(found, key=lambda export: stem(name_key(export.name)) != stem(name_key(title)), default=None)


def _exported(code: Codebase, files: list[str], pattern: str, title: str) -> Export | None:
    for path in files:
        found = [
            Export(name, path, node)
            for name, node in code.exports(path).items()
            if re.fullmatch(pattern, name.replace("_", ""), re.IGNORECASE) and not name.lower().endswith("decider")
        ]
        if found:
            return min(found, key=lambda export: (name_key(title) not in name_key(export.name), len(export.name)))
    return None
