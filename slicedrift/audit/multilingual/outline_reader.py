"""The one reader for all these languages. It knows only the captures of a query:

| Capture | What it is |
|---|---|
| `test`, `subtest`, `suite`, `function` | each with its `name`, and all but a suite with a `body` |
| `no_test` | code in which nothing is a test |
| `override` | a function that stands in for one of a base class, as in a fake |
| `decorated` | a node that holds a declaration together with its marks |
| `setup`, `teardown` | code that runs before or after each test |
| `skip`, `focus`, `description` | a mark on the nearest test or suite |
| `row` | one case of a test's table |
| `call`, `argument` | a call with its `name` and `owner`; what a call is given |
| `check`, `constant` | a check; one that cannot fail. `check_words.py` knows those that many languages share |
| `handover` | a call that is given the means to fail the test |
| `refusal`, `sleep`, `random`, `clock` | code that expects an error, waits, or reads chance or the time |
| `shared`, `local`, `change` | a name where it is declared for all tests, declared for one, or changed |
| `base`, `borrowed` | a class that a suite extends; a name from a module that is meant for tests |
| `comment` | a comment |
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from tree_sitter import Node

from slicedrift.audit.allowed import rules_named_in
from slicedrift.audit.multilingual import check_words
from slicedrift.audit.multilingual.captured import Captured
from slicedrift.audit.multilingual.outlines import FileOutline, OutlinedCall, OutlinedCode, OutlinedFocus, OutlinedTest
from slicedrift.languages.common.grammar import Parsed
from slicedrift.languages.typescript.nodes import ancestors
from slicedrift.languages.typescript.syntax import line_of, text_of

_DECLARATIONS = ("test", "subtest", "suite", "function")
_HOLDS_STATEMENTS = re.compile(
    r"expression_statement|block|lambda\w*|function_body|arrow_expression_clause|with_item|(defer|go)_statement"
    r"|compound_statement|do_group|list|pipeline|redirected_statement"
)
_WORD = re.compile(r"\w+")
_QUOTES = "\"'`"
_SEEDED = re.compile(r"\b[sS]eed\(")
_FAKE_TIME = re.compile(r"freeze_time|time_machine|synctest|patch\b.*\b(sleep|time)")


class OutlineReader:
    """Makes the outline of one file from what the query captured in it."""

    def __init__(self, parsed: Parsed, captured: Captured) -> None:
        self._root = parsed.root
        self._source = parsed.source
        self._damaged_lines = parsed.damaged_lines
        self._found = captured
        self._text = parsed.source.decode()
        self._calls: dict[Node, OutlinedCall] = {}

    def outline(self, path: str) -> FileOutline:
        found = self._found
        holding_tests = {outer for test in self._tests for outer in self._groups_around(test)}
        running = [test for test in self._tests if test not in holding_tests and not self._is_marked("skip", test)]
        focused = [node for node in self._marked["focus"] if not self._is_marked("skip", node)]
        sharing = self._sharing_state(running)
        return FileOutline(
            path,
            self._text,
            tests=tuple(self._test(test, test in sharing) for test in running),
            functions=tuple(self._code(one) for one in found.all("function") if not any(found.around("function", one))),
            focused=tuple(self._focus(node) for node in focused if node != self._root),
            bases=tuple((self._name(suite), self._bases(suite)) for suite in found.all("suite")),
            borrowed=frozenset(map(text_of, found.all("borrowed"))),
            header=self._header(),
            setups=tuple(map(text_of, found.all("setup"))),
            has_teardown=bool(found.all("teardown")),
            damaged_line=min(self._damaged_lines, default=None),
        )

    # Declarations

    @cached_property
    def _tests(self) -> dict[Node, None]:
        """A function inside another is no test, whatever its name."""
        found = self._found
        tests = {test: None for test in found.all("test") if not self._is_ruled_out(test)}
        subtests = [sub for sub in found.all("subtest") if any(outer in tests for outer in found.around("test", sub))]
        return dict.fromkeys(sorted([*tests, *subtests], key=lambda test: test.start_byte))

    def _is_ruled_out(self, test: Node) -> bool:
        found = self._found
        return found.has("no_test", test) or any([*found.around("no_test", test), *found.around("function", test)])

    def _is_group(self, node: Node) -> bool:
        return node in self._tests or self._found.has("suite", node)

    def _groups_around(self, inner: Node) -> list[Node]:
        """The suites and tests around it, the nearest first."""
        return [node for node in ancestors(inner) if self._is_group(node)]

    def _part(self, declaration: Node, part: str) -> Node | None:
        kinds = [kind for kind in _DECLARATIONS if self._found.has(kind, declaration)]
        return self._found.part(kinds[0], declaration, part) if kinds else None

    def _name(self, declaration: Node) -> str:
        name = self._part(declaration, "name")
        return _unquoted(text_of(name)) if name else ""

    def _with_marks(self, declaration: Node) -> Node:
        holder = declaration.parent
        return holder if holder and self._found.has("decorated", holder) else declaration

    def _bases(self, suite: Node) -> tuple[str, ...]:
        bases = [base for base in self._found.within("base", suite) if self._owner_of(base) == suite]
        return tuple(text_of(base).rpartition(".")[2] for base in bases)

    def _header(self) -> str:
        code = [node for node in self._root.named_children if not self._found.has("comment", node)]
        return self._source[: code[0].start_byte if code else None].decode()

    # Marks on declarations

    @cached_property
    def _marked(self) -> dict[str, dict[Node, Node]]:
        """For each kind of mark: the declarations that have one, each with its mark."""
        kinds = ("skip", "focus", "description")
        return {kind: {self._owner_of(mark): mark for mark in self._found.all(kind)} for kind in kinds}

    def _owner_of(self, mark: Node) -> Node:
        """The nearest declaration, or else the file."""
        if self._found.has("comment", mark):
            return next((test for test in self._tests if test.start_byte > mark.start_byte), self._root)
        for node in ancestors(mark):
            declaration = node.named_children[-1] if self._found.has("decorated", node) else node
            if self._is_group(declaration) or self._found.has("function", declaration):
                return declaration
        return self._root

    def _is_marked(self, kind: str, declaration: Node) -> bool:
        return not self._marked[kind].keys().isdisjoint([declaration, *self._groups_around(declaration), self._root])

    def _allowed_rules(self, declaration: Node) -> frozenset[str]:
        comments = self._found.within("comment", self._with_marks(declaration))
        for node in (declaration, *self._groups_around(declaration)):
            comments += self._found.comments_above(self._with_marks(node))
        return frozenset(rule for comment in comments for rule in rules_named_in(text_of(comment)))

    def _focus(self, node: Node) -> OutlinedFocus:
        line = line_of(self._part(node, "name") or node)
        return OutlinedFocus(self._name(node), line, node.end_point.row + 1, self._allowed_rules(node))

    # Tests

    def _test(self, test: Node, shares_state: bool) -> OutlinedTest:
        whole = self._with_marks(test)
        name = self._part(test, "name") or test
        description = self._marked["description"].get(test)
        outer_tests = [outer for outer in self._groups_around(test) if outer in self._tests]
        teardowns = [hook for hook in self._found.all("teardown") if self._serves(hook, test)]
        rows = self._found.within("row", outer_tests[-1] if outer_tests and not _is_text(name) else whole)
        marks = {
            "constant": bool(self._constants(whole)),
            "refusal": bool(self._found.within("refusal", whole)),
            "edge": any(map(self._is_edge, self._found.within("argument", whole))),
            "unsteady": self._is_unsteady(whole),
            "shares": shares_state,
        }
        return OutlinedTest(
            self._code(test),
            line_of(name),
            test.end_point.row + 1,
            description=text_of(description).partition("\n\n")[0] if description else "",
            text="" if self._is_damaged(test) else self._text_without(whole, [name, *filter(None, [description])]),
            block=self._block_of(whole),
            has_fixed_title=_is_text(name) or self._found.has("function", test),
            rows=tuple(text_of(row) for row in rows if not self._found.has("comment", row)),
            marks=frozenset(mark for mark, holds in marks.items() if holds),
            allowed_rules=self._allowed_rules(test),
            checked_by=(*map(self._code, teardowns), *map(self._code_after_subtests, outer_tests)),
            is_focused=self._is_marked("focus", test),
        )

    def _serves(self, hook: Node, test: Node) -> bool:
        groups = self._groups_around(hook)
        return not groups or groups[0] in self._groups_around(test)

    def _block_of(self, test: Node) -> int:
        holder = test.parent or test
        if holder.type == "expression_statement":
            holder = holder.parent or holder
        return holder.start_byte

    def _text_without(self, node: Node, parts: list[Node]) -> str:
        kept, start = [], node.start_byte
        for part in sorted([*parts, *self._found.within("comment", node)], key=lambda part: part.start_byte):
            kept.append(self._source[start : part.start_byte])
            start = max(start, part.end_byte)
        return b"".join([*kept, self._source[start : node.end_byte]]).decode()

    def _is_edge(self, argument: Node) -> bool:
        return check_words.is_edge(text_of(argument)) and not self._is_checked(argument)

    def _is_checked(self, node: Node) -> bool:
        """Whether the nearest call around it is a check."""
        call = next(self._found.around("call", node), None)
        return call is not None and check_words.sounds_like_check(self._call(call))

    def _is_unsteady(self, test: Node) -> bool:
        found = self._found
        if found.within("random", test) and not _SEEDED.search(self._text):
            return True
        clocks = [
            node for node in found.within("clock", test) if self._is_checked(node) or any(found.around("check", node))
        ]
        return bool(clocks or found.within("sleep", test)) and not _FAKE_TIME.search(self._text)

    def _sharing_state(self, tests: list[Node]) -> set[Node]:
        """Those that use a variable which one of them changes, and no hook resets."""
        found = self._found
        shared = self._names("shared", [self._root]) - self._names("change", found.all("setup") + found.all("teardown"))
        visible = {test: shared - self._names("local", [test]) for test in tests}
        changed = {name for test in tests for name in self._names("change", [test]) & visible[test]}
        if not changed:
            return set()
        used = {test: changed & visible[test] & set(_WORD.findall(text_of(test))) for test in tests}
        users = Counter(name for names in used.values() for name in names)
        return {test for test, names in used.items() if any(users[name] > 1 for name in names)}

    def _names(self, capture: str, outers: Iterable[Node]) -> set[str]:
        return {text_of(node) for outer in outers for node in self._found.within(capture, outer)}

    # Code

    def _code(self, declaration: Node, start: int = 0) -> OutlinedCode:
        found = self._found
        body = self._part(declaration, "body") or declaration
        constants = self._constants(body)
        calls = [call for call in found.within("call", body) if call not in constants and call.start_byte >= start]
        named = {text_of(node) for node in found.within("argument", body) if node.start_byte >= start}
        checks = found.within("check", self._with_marks(declaration))
        return OutlinedCode(
            self._name(declaration),
            tuple(map(self._name, reversed(self._groups_around(declaration)))),
            calls=(
                *dict.fromkeys(map(self._call, calls)),
                *(OutlinedCall(name, is_only_named=True) for name in sorted(named) if name.isidentifier()),
            ),
            checks=self._is_damaged(declaration)
            or any(check not in constants and check.start_byte >= start for check in checks),
            overrides=found.has("override", declaration),
        )

    def _is_damaged(self, node: Node) -> bool:
        """Then it may hold any check."""
        if not self._damaged_lines:
            return False
        lines = range(line_of(node), node.end_point.row + 2)
        return any(line in lines for line in self._damaged_lines) or any(outer.is_error for outer in ancestors(node))

    def _code_after_subtests(self, test: Node) -> OutlinedCode:
        inner = [*self._found.within("subtest", test), *self._found.within("test", test)]
        return self._code(test, start=max(node.end_byte for node in inner if node != test))

    def _constants(self, outer: Node) -> set[Node]:
        """The checks that cannot fail, each with the calls that it is made of."""
        found = self._found
        checks = found.within("constant", outer)
        checks += [call for call in found.within("call", outer) if check_words.is_constant_check(call.text or b"")]
        calls = [
            call for check in checks for call in found.within("call", check) if call.start_byte == check.start_byte
        ]
        return {*checks, *calls}

    def _call(self, node: Node) -> OutlinedCall:
        if node not in self._calls:
            self._calls[node] = OutlinedCall(
                self._found.part_text("call", node, "name").strip("`"),
                _ends_of(self._found.part_text("call", node, "owner")),
                is_statement=_is_statement(node),
                hands_over_test=self._found.has("handover", node),
            )
        return self._calls[node]


def _is_text(name: Node) -> bool:
    return text_of(name).startswith(tuple(_QUOTES))


def _unquoted(name: str) -> str:
    if len(name) > 1 and name[0] in _QUOTES and name[-1] == name[0]:
        return name[1:-1]
    return name


def _ends_of(owner: str) -> str:
    words = _WORD.findall(owner)
    if not words:
        return owner[:1]
    return ".".join(dict.fromkeys((words[0], words[-1])))


def _is_statement(call: Node) -> bool:
    holder = call.parent
    while holder is not None and holder.type.startswith("await"):
        holder = holder.parent
    return holder is not None and bool(_HOLDS_STATEMENTS.fullmatch(holder.type))
