"""Adding lines to a test file. The bytes that are there stay."""

import codecs
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.codegen.style import RUNNER_MODULES, Import, Style
from slicedrift.core.files import MAX_SOURCE_BYTES
from slicedrift.core.steps import Scenario
from slicedrift.languages.typescript.nodes import descendants
from slicedrift.languages.typescript.syntax import field, line_of, parts, text_of
from slicedrift.toolchain.codebase import Codebase, declared_by

_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Opening(NamedTuple):
    """A place in a suite where its `given` can be used."""

    after_line: int
    indent: str
    given: str
    it: str


class TestText:
    def __init__(self, code: Codebase, path: str) -> None:
        self.path = path
        self.is_new = not code.project.files.is_file(path)
        self.before = b"" if self.is_new else code.project.files.read(path, MAX_SOURCE_BYTES)
        self.statements = [] if self.is_new else code.statements(path)
        unmarked = "utf-16-le" if self.before[1:2] == b"\0" else "utf-16-be" if self.before[:1] == b"\0" else "utf-8"
        self._encoding = _MARKS.get(self.before[:2], unmarked)
        self.old_lines: list[str] = _LINE.findall(self.before.decode(self._encoding))
        self._newline = "\r\n" if self.old_lines and self.old_lines[0].endswith("\r\n") else "\n"
        self._added: dict[int, list[tuple[object, str]]] = {}
        self.bound = {name for statement in self.statements for name in _bound_by(statement)}
        """The names that the top level has."""

    def add(self, after_line: int, text: str, owner: object = None, first: bool = False) -> None:
        pieces = self._added.setdefault(after_line, [])
        pieces.insert(0 if first else len(pieces), (owner, text))

    def add_test(self, style: Style, opening: Opening, text: str, owner: object = None) -> None:
        self.add(opening.after_line, "")
        self.add(opening.after_line, style.indented(text, opening.indent), owner)

    def add_suite(self, style: Style, comments: list[str], title: str, members: Sequence[tuple[object, str]]) -> None:
        """At the end of the file. Each member is an owner and its text."""
        end = len(self.old_lines)
        self.add(end, "\n".join(["", *comments, f"{style.lead}describe({style.string(title)}, () => {{"]))
        for number, (owner, text) in enumerate(members):
            if number:
                self.add(end, "")
            self.add(end, style.indented(text), owner)
        self.add(end, f"}}){style.semicolon}")

    def add_imports(self, style: Style, imports: Iterable[Import]) -> None:
        """Those that the file lacks."""
        wanted = [
            one._replace(module=one.module or RUNNER_MODULES[style.runner])
            for one in imports
            if one.name.split()[-1] not in self.bound and (one.module or not style.has_globals)
        ]
        if wanted:
            self.add(self._imports_end, style.imports(wanted, self.path).removesuffix("\n"), first=True)

    @property
    def _imports_end(self) -> int:
        imports = [
            s for s in self.statements if s.type == "import_statement" or "require(" in text_of(s).partition("\n")[0]
        ]
        return max((statement.end_point.row + 1 for statement in imports), default=0)

    def assembled(self) -> tuple[list[str], dict[int, range]]:
        """The new lines, and where each owner's text went, by the owner's id."""
        lines: list[str] = []
        places = {}
        for number in range(len(self.old_lines) + 1):
            for owner, text in self._added.get(number, ()):
                if lines and not lines[-1].endswith(("\n", "\r")):
                    lines[-1] += self._newline
                start = len(lines) + 1
                lines += [line + self._newline for line in text.split("\n")]
                places[id(owner)] = range(start, len(lines) + 1)
            lines += self.old_lines[number : number + 1]
        if self.old_lines and self.old_lines[0].startswith("\ufeff") and not lines[0].startswith("\ufeff"):
            lines = ["\ufeff" + lines[0], *(line.removeprefix("\ufeff") for line in lines[1:])]
        return lines, places

    @property
    def after(self) -> bytes:
        return "".join(self.assembled()[0]).encode(self._encoding)

    def opening(self, scenarios: list[Scenario]) -> Opening | None:
        """After the last test beside one of these scenarios, whose `given` comes from outside that test."""
        lines = {scenario.line for scenario in scenarios}
        statements = (
            node for top in self.statements for node in descendants(top) if node.type == "expression_statement"
        )
        for statement in reversed([node for node in statements if line_of(node) in lines]):
            name = re.match(r"(?:void )?(it|test)\(", text_of(statement))
            given = _given_in(statement)
            if name and given and statement.parent and _is_run_once(statement.parent):
                last = [node for node in parts(statement.parent) if re.match(r"(void )?(it|test)\b", text_of(node))][-1]
                row, column = last.end_point
                rest = self.old_lines[row].encode()[column:].strip()
                if not rest or rest.startswith(b"//"):
                    indent = re.match(r"[ \t]*", self.old_lines[line_of(statement) - 1])
                    return Opening(row + 1, indent[0] if indent else "", given, name[1])
        return None


def _bound_by(statement: Node) -> set[str]:
    if statement.type == "import_statement" or "require(" in text_of(statement).partition("\n")[0]:
        return {
            text_of(n)
            for n in descendants(statement)
            if n.type in ("identifier", "shorthand_property_identifier_pattern")
        }
    return set(declared_by(statement))


def _given_in(test: Node) -> str | None:
    own = {name for node in descendants(test) for name in declared_by(node)}
    for node in descendants(test):
        if node.type == "member_expression" and text_of(field(node, "property")) == "when":
            start = field(node, "object").child_by_field_name("function")
            if start is not None and start.type == "identifier" and text_of(start) not in own:
                return text_of(start)
    return None


def _is_run_once(block: Node | None) -> bool:
    """Not in a loop, a table or a skipped suite."""
    while block is not None:
        if block.type.startswith(("for", "while", "if")) or block.type == "function_declaration":
            return False
        if block.type == "call_expression" and text_of(field(block, "function")) not in (
            "describe",
            "suite",
            "context",
        ):
            return False
        block = block.parent
    return True
