"""Source bytes to a syntax tree. What the grammar trips over costs only the function that it is in."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node, Parser

from slicedrift.core.errors import BrokenFile
from slicedrift.core.source_faults import merge_conflict, refuse_deep_nesting

BRACED_COMMENTS_AND_STRINGS = re.compile(
    rb"""//[^\n]*+|/\*.*?(?:\*/|\Z)|\"\"\".*?(?:\"{3,}|\Z)|"(?:\$\{[^}\n]*+\}|[^"\\\n]|\\.)*+"?"""
    rb"""|'(?:[^'\\\n]++|\\.)*+'|`[^`\n]*+`""",
    re.DOTALL,
)
"""For the languages that write blocks in braces."""

_NOT_A_LINE_END = re.compile(rb"[^\n]")
_BRACES = re.compile(rb"[{}]")
_BODY_START = re.compile(rb"\)[\w\s:.,<>?]*+\{")
_CLASS_HEAD = re.compile(rb"\b(?:class|record|object|interface|enum)\s[^{};]*$")
_ENDS_IN_A_STRING = re.compile(rb'= "[^"\n]*"\Z')
_LONGEST_HEAD = 2000


class Parsed(NamedTuple):
    """A tree, with the source that it was made from. That has the file's lines, and may have been mended."""

    root: Node
    source: bytes
    damaged_lines: tuple[int, ...] = ()


class Grammar:
    """One language's parser."""

    def __init__(
        self,
        load: Callable[[], object],
        comments_and_strings: re.Pattern[bytes] = BRACED_COMMENTS_AND_STRINGS,
        mend: Callable[[bytes], bytes] = bytes,
        has_braces: bool = True,
    ) -> None:
        """`mend` rewrites valid code that the grammar is known to refuse, and keeps its lines."""
        self._load = load
        self.comments_and_strings = comments_and_strings
        self._mend = mend
        self._has_braces = has_braces

    @cached_property
    def language(self) -> tree_sitter.Language:
        return tree_sitter.Language(self._load())

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self.language)

    def parse(self, source: bytes) -> Parsed:
        refuse_deep_nesting(source)
        root = self.tree(source)
        # Python's grammar takes a block that holds nothing.
        if source.rstrip().endswith(b":") and self._code_alone(source).rstrip().endswith(b":"):
            raise BrokenFile("it is cut off", source.rstrip().count(b"\n") + 1)
        if not root.has_error:
            return Parsed(root, source)
        if fault := merge_conflict(source) or self._cut_off(source, root):
            raise fault
        source = self._mend(source)
        root = self.tree(source)
        if root.has_error and self._has_braces:
            return self._without_damaged_bodies(source)
        return Parsed(root, source, _error_lines(root))

    def tree(self, source: bytes) -> Node:
        return self._parser.parse(source).root_node

    def _code_alone(self, source: bytes) -> bytes:
        return self.comments_and_strings.sub(lambda found: _blank(found.group()), source)

    def _cut_off(self, source: bytes, root: Node) -> BrokenFile | None:
        code = self._code_alone(source)
        is_left_open = sum(map(code.count, b"([{")) > sum(map(code.count, b")]}"))
        last_line = source.rstrip().count(b"\n") + 1
        is_closed = code.rstrip().endswith((b")", b"]", b"}")) or _ENDS_IN_A_STRING.search(source.rstrip())
        ends_in_an_error = any(error.end_point.row + 1 >= last_line for error in _errors(root))
        if is_left_open or (ends_in_an_error and not is_closed):
            return BrokenFile("it is cut off, or lacks a closing bracket", last_line)
        return None

    def _without_damaged_bodies(self, source: bytes) -> Parsed:
        """An error may swallow the functions after it. So each body is tried alone, and emptied if it fails."""
        mended = bytearray(source)
        damaged = []
        for start, end in _function_bodies(self._code_alone(source)):
            if self._fails_as_a_body(source[start:end]):
                mended[start:end] = _blank(source[start:end])
                damaged.append(source.count(b"\n", 0, start) + 1)
        root = self.tree(bytes(mended))
        return Parsed(root, bytes(mended), (*damaged, *_error_lines(root)))

    def _fails_as_a_body(self, statements: bytes) -> bool:
        heads = (b"class A {\nvoid a() {", b"class A {\nfun a() {")
        return all(self.tree(head + statements + b"\n}\n}\n").has_error for head in heads)


def _blank(text: bytes) -> bytes:
    return _NOT_A_LINE_END.sub(b" ", text)


def _error_lines(root: Node) -> tuple[int, ...]:
    return tuple(sorted({error.start_point.row + 1 for error in _errors(root)}))


def _errors(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        inner = [child for child in node.children if child.has_error]
        if node.is_error or not inner:
            if node.has_error:
                yield node
        else:
            pending += inner


def _function_bodies(code: bytes) -> Iterator[tuple[int, int]]:
    """Where the statements of each outermost function start and end."""
    position = 0
    while head := _BODY_START.search(code, position):
        position = head.end()
        if _CLASS_HEAD.search(code[max(0, head.start() - _LONGEST_HEAD) : position - 1]):
            continue
        end = _closing_brace(code, position)
        yield position, end
        position = end


def _closing_brace(code: bytes, start: int) -> int:
    depth = 1
    for brace in _BRACES.finditer(code, start):
        depth += 1 if brace.group() == b"{" else -1
        if not depth:
            return brace.start()
    return len(code)
