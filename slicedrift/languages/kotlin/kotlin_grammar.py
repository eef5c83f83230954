"""Kotlin's grammar, and the valid code that has to be rewritten for it."""

import re

import tree_sitter_kotlin

from slicedrift.languages.common.grammar import BRACED_COMMENTS_AND_STRINGS, Grammar, Parsed

_SKIPPED = BRACED_COMMENTS_AND_STRINGS.pattern
_MAY_HAVE_TYPED_CALL = re.compile(rb">\s*\{")
_TYPED_CALL_WITH_LAMBDA = re.compile(_SKIPPED + rb"|(\b[a-z]\w*+<[\w.<>?, *]+>)(?=\s*\{)", re.DOTALL)
_BRACE_AFTER_CODE = re.compile(_SKIPPED + rb"|(?<=[^\s{;,])([ \t]*\})", re.DOTALL)


def _with_semicolons(source: bytes) -> bytes:
    """The grammar wants a line end or a `;` after the last member of a class."""
    return _BRACE_AFTER_CODE.sub(lambda found: b";" + found.group() if found.lastindex else found.group(), source)


def _with_brackets(source: bytes) -> bytes:
    """The grammar reads `f<T> { … }` as two comparisons, with no error. `f<T>() { … }` means the same."""
    if not _MAY_HAVE_TYPED_CALL.search(source):
        return source
    return _TYPED_CALL_WITH_LAMBDA.sub(lambda found: found.group() + b"()" if found[1] else found.group(), source)


GRAMMAR = Grammar(tree_sitter_kotlin.language, mend=_with_semicolons)


def parse_kotlin(source: bytes) -> Parsed:
    return GRAMMAR.parse(_with_brackets(source) + b"\n")
