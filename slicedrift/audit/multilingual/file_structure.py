"""The tests, suites and functions of one file, how they nest, and the marks on them."""

from functools import cached_property

from tree_sitter import Node

from slicedrift.audit.allowed import rules_named_in
from slicedrift.audit.multilingual.captured import Captured
from slicedrift.languages.typescript.nodes import ancestors
from slicedrift.languages.typescript.syntax import text_of

_DECLARATIONS = ("test", "subtest", "suite", "function", "closure")
_QUOTES = ('"', "'", "`")


class FileStructure:
    """Answers questions about a file's declarations, each given as its node."""

    def __init__(self, root: Node, captured: Captured) -> None:
        self._root = root
        self._found = captured

    @cached_property
    def _tests(self) -> set[Node]:
        found = self._found
        tests = {test for test in found.all("test") if not self._is_ruled_out(test)}
        return tests | {subtest for subtest in found.all("subtest") if not tests.isdisjoint(ancestors(subtest))}

    def _is_ruled_out(self, test: Node) -> bool:
        """What stands inside a function or a test is no test, whatever its name."""
        holders = ("no_test", "function", "test")
        return self._found.has("no_test", test) or any(self._found.lies_in(holder, test) for holder in holders)

    def running_tests(self) -> list[Node]:
        """A test with subtests is their suite."""
        holding_tests = {outer for test in self._tests for outer in self.groups_around(test)}
        running = [test for test in self._tests - holding_tests if not self.is_marked("skip", test)]
        return sorted(running, key=lambda test: test.start_byte)

    def focused(self) -> list[Node]:
        return [node for node in self._marks["focus"] if self._is_group(node) and not self.is_marked("skip", node)]

    def _is_group(self, node: Node) -> bool:
        return node in self._tests or self._found.has("suite", node)

    def groups_around(self, inner: Node) -> list[Node]:
        """The suites and tests around it, the nearest first."""
        return list(filter(self._is_group, ancestors(inner)))

    def tests_around(self, inner: Node) -> list[Node]:
        return [node for node in ancestors(inner) if node in self._tests]

    def teardowns_of(self, test: Node) -> list[Node]:
        groups = set(self.groups_around(test))
        return [hook for hook in self._found.all("teardown") if groups.issuperset(self.groups_around(hook))]

    def part(self, declaration: Node, part: str) -> Node:
        """Its `name` or `body`. One that has none stands for it."""
        parts = (self._found.part(kind, declaration, part) for kind in _DECLARATIONS)
        return next(filter(None, parts), declaration)

    def name(self, declaration: Node) -> str:
        name = self.part(declaration, "name")
        if name == declaration:
            return ""
        text = text_of(name)
        is_quoted = text.startswith(_QUOTES) and text.endswith(text[0])
        return text[1:-1] if is_quoted else text

    def has_fixed_name(self, test: Node) -> bool:
        """A subtest may take its name from a row of a table."""
        return self._found.has("function", test) or text_of(self.part(test, "name")).startswith(_QUOTES)

    def with_marks(self, declaration: Node) -> Node:
        holder = declaration.parent
        return holder if holder and self._found.has("decorated", holder) else declaration

    def bases(self, suite: Node) -> tuple[str, ...]:
        bases = [base for base in self._found.within("base", suite) if self._owner_of(base) == suite]
        return tuple(text_of(base).rpartition(".")[2] for base in bases)

    @cached_property
    def _marks(self) -> dict[str, dict[Node, Node]]:
        """For each kind of mark: the declarations that have one, each with its mark."""
        kinds = ("skip", "focus", "description")
        return {kind: {self._owner_of(mark): mark for mark in self._found.all(kind)} for kind in kinds}

    def _owner_of(self, mark: Node) -> Node:
        """The nearest declaration, or else the file. A comment speaks of the test below it."""
        if self._found.has("comment", mark):
            return next((test for test in self._found.all("test") if test.start_byte > mark.start_byte), self._root)
        for node in ancestors(mark):
            declaration = node.named_children[-1] if self._found.has("decorated", node) else node
            if self._is_group(declaration) or self._found.has("function", declaration):
                return declaration
        return self._root

    def is_marked(self, kind: str, declaration: Node) -> bool:
        return not self._marks[kind].keys().isdisjoint([declaration, *self.groups_around(declaration), self._root])

    def description(self, test: Node) -> Node | None:
        return self._marks["description"].get(test)

    def allowed_rules(self, declaration: Node) -> frozenset[str]:
        """What `slicedrift-allow` comments name: in it, above it, or above a suite around it."""
        comments = self._found.within("comment", self.with_marks(declaration))
        for node in (declaration, *self.groups_around(declaration)):
            comments += self._found.comments_above(self.with_marks(node))
        return frozenset(rule for comment in comments for rule in rules_named_in(text_of(comment)))
