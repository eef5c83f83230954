"""The one reader for all these languages. It knows only the captures that `queries/README.md` lists."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from tree_sitter import Node, Query

from slicedrift.audit.multilingual import check_words
from slicedrift.audit.multilingual.captured import Captured
from slicedrift.audit.multilingual.code_outliner import CodeOutliner
from slicedrift.audit.multilingual.file_structure import FileStructure
from slicedrift.audit.multilingual.outlines import FileOutline, OutlinedCode, OutlinedFocus, OutlinedTest
from slicedrift.languages.common.grammar import Parsed
from slicedrift.languages.typescript.nodes import ancestors
from slicedrift.languages.typescript.syntax import line_of, text_of

_SEEDED = re.compile(rb"\b[sS]eed\(")
_FAKE_TIME = re.compile(rb"freeze_time|time_machine|synctest|patch\b.*\b(sleep|time)")


class OutlineReader:
    """Makes the outline of one file from what its language's query captures in it."""

    def __init__(self, parsed: Parsed, query: Query) -> None:
        self._parsed = parsed
        self._found = Captured(query, parsed.root)
        self._structure = FileStructure(parsed.root, self._found)
        self._outliner = CodeOutliner(self._found, self._structure, parsed.damaged_lines)

    def outline(self, path: str) -> FileOutline:
        found, structure = self._found, self._structure
        tests = structure.running_tests()
        sharing = self._sharing_state(tests)
        functions = [function for function in found.all("function") if not found.lies_in("function", function)]
        return FileOutline(
            path,
            self._parsed.source.decode(),
            tests=tuple(self._test(test, test in sharing) for test in tests),
            functions=tuple(map(self._outliner.code, functions + found.all("closure"))),
            focused=tuple(map(self._focus, structure.focused())),
            bases=tuple((structure.name(suite), structure.bases(suite)) for suite in found.all("suite")),
            borrowed=frozenset(map(text_of, found.all("borrowed"))),
            setups=tuple(map(text_of, found.all("setup"))),
            has_teardown=bool(found.all("teardown")),
            damaged_line=min(self._parsed.damaged_lines, default=None),
        )

    def _focus(self, node: Node) -> OutlinedFocus:
        structure = self._structure
        line = line_of(structure.part(node, "name"))
        return OutlinedFocus(structure.name(node), line, node.end_point.row + 1, structure.allowed_rules(node))

    def _test(self, test: Node, shares_state: bool) -> OutlinedTest:
        found, structure, outliner = self._found, self._structure, self._outliner
        whole = structure.with_marks(test)
        description = structure.description(test)
        edges = [value for value in found.within("argument", whole) if check_words.is_edge(text_of(value))]
        teardowns = map(outliner.code, structure.teardowns_of(test))
        return OutlinedTest(
            outliner.code(test),
            line_of(structure.part(test, "name")),
            test.end_point.row + 1,
            description=text_of(description).partition("\n\n")[0] if description else "",
            text=self._text_of(test),
            block=_block_of(whole).start_byte,
            has_fixed_title=structure.has_fixed_name(test),
            rows=self._rows(test),
            allowed_rules=structure.allowed_rules(test),
            checked_by=(*teardowns, *map(self._after_subtests, structure.tests_around(test))),
            is_focused=structure.is_marked("focus", test),
            has_constant_check=bool(outliner.constants_in(test)),
            runs_code=outliner.runs_code(test),
            expects_refusal=bool(found.within("refusal", whole)),
            passes_an_edge=not all(map(outliner.is_checked, edges)),
            is_unsteady=self._is_unsteady(whole),
            shares_state=shares_state,
        )

    def _text_of(self, test: Node) -> str:
        if self._outliner.is_damaged(test):
            return ""
        whole = self._structure.with_marks(test)
        titles = filter(None, [self._structure.part(test, "name"), self._structure.description(test)])
        kept, start = [], whole.start_byte
        for part in sorted([*titles, *self._found.within("comment", whole)], key=lambda part: part.start_byte):
            kept.append(self._parsed.source[start : part.start_byte])
            start = max(start, part.end_byte)
        return b"".join([*kept, self._parsed.source[start : whole.end_byte]]).decode()

    def _rows(self, test: Node) -> tuple[str, ...]:
        """A subtest that is named by a row has its table in the test around it."""
        structure = self._structure
        holders = [test] if structure.has_fixed_name(test) else [test, *structure.tests_around(test)]
        rows = self._found.within("row", structure.with_marks(holders[-1]))
        return tuple(text_of(row) for row in rows if not self._found.has("comment", row))

    def _after_subtests(self, test: Node) -> OutlinedCode:
        return self._outliner.code(
            test, start=max(sub.end_byte for sub in self._found.within("subtest", test) if sub != test)
        )

    def _is_unsteady(self, test: Node) -> bool:
        found = self._found
        if found.within("random", test) and not _SEEDED.search(self._parsed.source):
            return True
        checks_the_clock = any(map(self._outliner.is_checked, found.within("clock", test)))
        return (checks_the_clock or bool(found.within("sleep", test))) and self._has_real_time

    @cached_property
    def _has_real_time(self) -> bool:
        return not _FAKE_TIME.search(self._parsed.source)

    def _sharing_state(self, tests: list[Node]) -> set[Node]:
        """Those that use a variable which one of them changes, and no hook resets."""
        hooks = self._found.all("setup") + self._found.all("teardown")
        shared = self._names("shared", [self._parsed.root]) - self._names("change", hooks)
        visible = {test: shared - self._names("local", [test]) for test in tests}
        changed = {name for test in tests for name in self._names("change", [test]) & visible[test]}
        if not changed:
            return set()
        used = {test: changed & visible[test] & set(re.findall(r"\w+", text_of(test))) for test in tests}
        users = Counter(name for names in used.values() for name in names)
        return {test for test, names in used.items() if any(users[name] > 1 for name in names)}

    def _names(self, capture: str, outers: Iterable[Node]) -> set[str]:
        return {text_of(node) for outer in outers for node in self._found.within(capture, outer)}


def _block_of(test: Node) -> Node:
    return next(node for node in ancestors(test) if node.type != "expression_statement")
