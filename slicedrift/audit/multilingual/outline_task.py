"""The task of outlining files, for this process or for workers."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files as package_files
from typing import NamedTuple

from tree_sitter import Query

from slicedrift.audit.multilingual.audited_languages import audited_language
from slicedrift.audit.multilingual.outline_reader import OutlineReader
from slicedrift.audit.multilingual.outlines import FileOutline
from slicedrift.audit.multilingual.parsers import parser_for
from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile, blame_on_bug
from slicedrift.core.files import MAX_SOURCE_BYTES, Files
from slicedrift.languages.common.grammar import Parsed


class OutlineFiles(NamedTuple):
    """Outlines each file. A fault, or a bug in slicedrift, costs only that file."""

    files: Files

    def start(self) -> Callable[[str], FileOutline]:
        return self._read

    def lost(self, path: str, error: BrokenFile) -> FileOutline:
        return FileOutline(path, broken=error)

    def _read(self, path: str) -> FileOutline:
        try:
            return _outline(path, to_utf8(self.files.read(path, MAX_SOURCE_BYTES)))
        except BrokenFile as error:
            return self.lost(path, error)
        except Exception as error:
            return self.lost(path, blame_on_bug(error))


def _outline(path: str, source: bytes) -> FileOutline:
    language = audited_language(path)
    assert language is not None, "only files of these languages are outlined"
    query, parse = _query_and_parser(language.query)
    parsed = parse(source)
    return OutlineReader(parsed, query).outline(path)


@cache
def _query_and_parser(name: str) -> tuple[Query, Callable[[bytes], Parsed]]:
    language, parse = parser_for(name)
    patterns = package_files(__package__).joinpath("queries", f"{name}.scm").read_text(encoding="utf-8")
    return Query(language, patterns), parse
