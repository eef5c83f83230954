"""A file's comments, by their lines. Grammars disagree on where a comment hangs in a tree, so no tree is asked."""

import re
from functools import cached_property
from typing import NamedTuple

_COMMENT_STARTS = (b"//", b"/*", b"#")
_DOCSTRING_STARTS = (b'"""', b"'''")


class CommentSpan(NamedTuple):
    """One comment or docstring."""

    line: int
    end_line: int
    text: str
    stands_alone: bool
    """No code is before it on its line."""


class CommentIndex:
    """Finds the comments above and inside a declaration. It reads the file only when it is first asked."""

    def __init__(self, source: bytes, comments_and_strings: re.Pattern[bytes], has_docstrings: bool = False) -> None:
        self._source = source
        self._comments_and_strings = comments_and_strings
        self._has_docstrings = has_docstrings

    @cached_property
    def _lines(self) -> list[bytes]:
        return self._source.split(b"\n")

    @cached_property
    def _spans(self) -> list[CommentSpan]:
        spans = []
        line, counted_to = 1, 0
        for found in self._comments_and_strings.finditer(self._source):
            line += self._source.count(b"\n", counted_to, found.start())
            counted_to = found.start()
            text = found.group()
            stands_alone = self._lines[line - 1].lstrip().startswith(text.partition(b"\n")[0])
            is_docstring = self._has_docstrings and stands_alone and text.startswith(_DOCSTRING_STARTS)
            if is_docstring or text.startswith(_COMMENT_STARTS):
                spans.append(CommentSpan(line, line + text.count(b"\n"), text.decode(), stands_alone))
        return spans

    @cached_property
    def _alone_by_end_line(self) -> dict[int, CommentSpan]:
        return {span.end_line: span for span in self._spans if span.stands_alone}

    def above(self, line: int) -> list[CommentSpan]:
        """Those between a line and the code above it, from the top."""
        found = []
        line -= 1
        while line > 0:
            if span := self._alone_by_end_line.get(line):
                found.append(span)
                line = span.line
            elif self._lines[line - 1].strip():
                break
            line -= 1
        return found[::-1]

    def between(self, line: int, end_line: int) -> list[CommentSpan]:
        return [span for span in self._spans if line <= span.line <= end_line]


NO_COMMENTS = CommentIndex(b"", re.compile(b""))
