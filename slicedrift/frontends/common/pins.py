"""Which directives apply to a test, a class or a field."""

import re
from collections.abc import Iterable

from slicedrift.frontends.comment_directives import read_directives
from slicedrift.languages.common.comments import CommentSpan
from slicedrift.languages.common.program import ClassCode, CodeFile

BOARD_LINK = "link"
_HINTS = (b"@slice", b"@spec", b"slicedrift-ignore", b"moveToWidget=")
_WIDGET = re.compile(r"moveToWidget=([\w-]+)")

Said = dict[str, str]
"""By the directive's name: `slice`, `spec`, `ignore` or `BOARD_LINK`."""


class FilePins:
    """The directives of one file. Of two with one name, the nearer one wins."""

    def __init__(self, file: CodeFile) -> None:
        self._file = file
        self._has_any = any(hint in file.source for hint in _HINTS)

    def of_lines(self, line: int, end_line: int) -> Said:
        """For a test or a field: the comments above it and inside it."""
        if not self._has_any:
            return {}
        comments = self._file.comments
        return _said_in([*comments.above(line), *comments.between(line, end_line)])

    def of_class(self, declared: ClassCode) -> Said:
        if not self._has_any:
            return {}
        comments = self._file.comments
        head = comments.between(declared.line, declared.name_line - 1)
        docstring = comments.between(declared.doc_lines.start, declared.doc_lines.stop - 1)
        return _said_in([*comments.above(declared.line), *head, *docstring])

    def of_file(self) -> Said:
        """What stands apart, above the first class or function. A `@slice` in the file's first lines counts too."""
        if not self._has_any:
            return {}
        members = self._file.members
        routines = (routine for overloads in members.routines.values() for routine in overloads)
        first_line = min([*(one.line for one in members.classes.values()), *(one.line for one in routines)], default=1)
        spans = self._file.comments.between(1, first_line - 1)
        while spans and spans[-1].end_line == first_line - 1:
            first_line = spans.pop().line
        return {name: value for name, value in _said_in(spans).items() if name in ("slice", "ignore")}


def _said_in(spans: Iterable[CommentSpan]) -> Said:
    said: Said = {}
    for span in spans:
        if link := _WIDGET.search(span.text):
            said[BOARD_LINK] = link[1]
        is_docstring = span.text[0] in "\"'"
        said.update(read_directives(span.text[3:-3] if is_docstring else span.text))
    return said
