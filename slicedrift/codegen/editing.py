"""Adding lines to a test file. The bytes that are there stay, and so do its encoding and its line ends."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.style import RUNNER_MODULES, CodeStyle, Import
from slicedrift.core.encoding import encode_like, lines_with_ends
from slicedrift.core.files import MAX_SOURCE_BYTES
from slicedrift.core.steps import Scenario
from slicedrift.frontends.registry import TestReader
from slicedrift.languages.typescript.nodes import declared_by, descendants
from slicedrift.languages.typescript.syntax import field, has_token, line_of, parts, text_of

_TEST_FUNCTIONS = ("it", "test")
_SUITE_FUNCTIONS = ("describe", "suite", "context")
_IMPORTED_NAMES = ("identifier", "shorthand_property_identifier_pattern")


class Opening(NamedTuple):
    """A place in an existing suite where a new test can go, and use the suite's `given`."""

    after_line: int
    indent: str
    given: str
    """The suite's name for its `given`."""
    it: str
    """The function that declares its tests: `it` or `test`."""


class _Addition(NamedTuple):
    """Some new lines."""

    text: str
    owner: Hashable = None
    """The key by which the caller asks where they went."""


class TestText:
    """The text of a test file, which may not exist yet, with the lines that are to be added to it."""

    def __init__(self, code: Codebase, path: str, scenarios: Sequence[Scenario] | None = None) -> None:
        """`scenarios` are all those of the file, if the caller has read them."""
        self.path = path
        self.is_new = not code.project.files.is_file(path)
        self._files = code.project.files
        self._scenarios = scenarios
        self._before = b""
        self._statements: list[Node] = []
        if not self.is_new:
            self._before = self._files.read(path, MAX_SOURCE_BYTES)
            self._statements = code.statements(path)
        self.old_lines: list[str] = lines_with_ends(self._before)
        self.bound = {name for statement in self._statements for name in _bound_by(statement)}
        """The names that the file declares or imports at its top level."""
        self._additions: dict[int, list[_Addition]] = {}
        """By the old line that they follow."""

    @property
    def has_bom(self) -> bool:
        return encode_like(self._before, "") != b""

    def opening(self, scenarios: list[Scenario]) -> Opening | None:
        """The end of the tests that stand beside one of these scenarios. The last scenario is tried first."""
        lines = {scenario.line for scenario in scenarios}
        nodes = (node for statement in self._statements for node in descendants(statement))
        tests = [node for node in nodes if node.type == "expression_statement" and line_of(node) in lines]
        for test in reversed(tests):
            if opening := self._opening_beside(test):
                return opening
        return None

    def add_test(self, style: CodeStyle, opening: Opening, text: str, owner: Hashable = None) -> None:
        self._add(opening.after_line, "")
        self._add(opening.after_line, style.indented(text, opening.indent), owner)

    def add_suite(
        self, style: CodeStyle, comments: list[str], title: str, members: Sequence[tuple[Hashable, str]]
    ) -> None:
        """At the end of the file. Each member is an owner and its text."""
        end = len(self.old_lines)
        self._add(end, "\n".join(["", *comments, f"{style.lead}describe({style.string(title)}, () => {{"]))
        for number, (owner, text) in enumerate(members):
            if number:
                self._add(end, "")
            self._add(end, style.indented(text), owner)
        self._add(end, f"}}){style.semicolon}")

    def add_imports(self, style: CodeStyle, imports: Iterable[Import]) -> None:
        """Adds those that the file lacks, after those that it has."""
        lacking = []
        for wanted in imports:
            if wanted.local_name in self.bound:
                continue
            if wanted.module:
                lacking.append(wanted)
            elif not style.has_globals:
                lacking.append(wanted._replace(module=RUNNER_MODULES[style.runner]))
        if lacking:
            text = style.imports(lacking, self.path).removesuffix("\n")
            self._additions.setdefault(self._last_import_line(), []).insert(0, _Addition(text))

    def new_lines(self) -> list[str]:
        """The old lines and the added ones, each with its line end."""
        return [line for line, _ in self._lines_with_owners()]

    def added_lines(self) -> dict[Hashable, range]:
        """By owner: the numbers of its lines among the new lines."""
        places: dict[Hashable, range] = {}
        for number, (_, owner) in enumerate(self._lines_with_owners(), 1):
            first = places[owner].start if owner in places else number
            places[owner] = range(first, number + 1)
        return places

    @property
    def after(self) -> bytes:
        """The file's new content."""
        return encode_like(self._before, "".join(self.new_lines()))

    def _add(self, after_line: int, text: str, owner: Hashable = None) -> None:
        self._additions.setdefault(after_line, []).append(_Addition(text, owner))

    def _lines_with_owners(self) -> Iterator[tuple[str, Hashable]]:
        yield from self._added_after(0)
        for number, line in enumerate(self.old_lines, 1):
            if number in self._additions and not line.endswith(("\n", "\r")):
                line += self._line_end
            yield line, None
            yield from self._added_after(number)

    def _added_after(self, number: int) -> Iterator[tuple[str, Hashable]]:
        for addition in self._additions.get(number, ()):
            for line in addition.text.split("\n"):
                yield line + self._line_end, addition.owner

    @property
    def _line_end(self) -> str:
        if self.old_lines and self.old_lines[0].endswith("\r\n"):
            return "\r\n"
        return "\n"

    def _last_import_line(self) -> int:
        return max((statement.end_point.row + 1 for statement in self._statements if _is_import(statement)), default=0)

    def _opening_beside(self, test: Node) -> Opening | None:
        it = _called_name(test)
        given = _outer_given(test)
        block = test.parent
        if it not in _TEST_FUNCTIONS or given is None or block is None or not _is_run_once(block):
            return None
        test_lines = self._test_lines() | {line_of(test)}
        last_test = [statement for statement in parts(block) if line_of(statement) in test_lines][-1]
        if not self._ends_its_line(last_test):
            return None
        first_line = self.old_lines[line_of(test) - 1]
        indent = first_line.removesuffix(first_line.lstrip(" \t"))
        return Opening(last_test.end_point.row + 1, indent, given, it)

    def _test_lines(self) -> set[int]:
        if self._scenarios is None:
            self._scenarios = TestReader(self._files).read(self.path).scenarios
        return {scenario.line for scenario in self._scenarios}

    def _ends_its_line(self, statement: Node) -> bool:
        row, column = statement.end_point
        rest = self.old_lines[row].encode()[column:].strip()
        return not rest or rest.startswith(b"//")


def _is_import(statement: Node) -> bool:
    first_line = text_of(statement).partition("\n")[0]
    return statement.type == "import_statement" or "require(" in first_line


def _bound_by(statement: Node) -> set[str]:
    if _is_import(statement):
        return {text_of(node) for node in descendants(statement) if node.type in _IMPORTED_NAMES}
    return set(declared_by(statement))


def _called_name(statement: Node) -> str:
    """`it` for `it(…)` and for `void it(…)`. Empty for a statement that is no call."""
    expression = parts(statement)[0]
    if has_token(expression, "void"):
        expression = field(expression, "argument")
    if expression.type != "call_expression":
        return ""
    return text_of(field(expression, "function"))


def _outer_given(test: Node) -> str | None:
    """The name that starts the test's chain, if that is declared outside the test, so that another can use it."""
    own_names = {name for node in descendants(test) for name in declared_by(node)}
    for node in descendants(test):
        if node.type == "member_expression" and text_of(field(node, "property")) == "when":
            start = field(node, "object").child_by_field_name("function")
            if start is not None and start.type == "identifier" and text_of(start) not in own_names:
                return text_of(start)
    return None


def _is_run_once(block: Node | None) -> bool:
    """Not in a loop, a table or a skipped suite."""
    while block is not None:
        if block.type.startswith(("for", "while", "if")) or block.type == "function_declaration":
            return False
        if block.type == "call_expression" and text_of(field(block, "function")) not in _SUITE_FUNCTIONS:
            return False
        block = block.parent
    return True
