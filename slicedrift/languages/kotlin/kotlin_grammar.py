"""Kotlin's grammar, and the valid code that has to be rewritten for it."""

import re

import tree_sitter_kotlin
from tree_sitter import Node

from slicedrift.languages.common.grammar import BRACED_COMMENTS_AND_STRINGS, Grammar, Parsed
from slicedrift.languages.common.lowering import first_line

_SKIPPED = BRACED_COMMENTS_AND_STRINGS.pattern
_MAY_HAVE_TYPED_CALL = re.compile(rb">\s*\{")
_TYPED_CALL_WITH_LAMBDA = re.compile(_SKIPPED + rb"|(\b[a-z]\w*+<[\w.<>?, *]+>)(?=\s*\{)", re.DOTALL)
_BRACE_AFTER_CODE = re.compile(_SKIPPED + rb"|(?<=[^\s{;,])([ \t]*\})", re.DOTALL)
_KEYWORD_AS_A_NAME = re.compile(_SKIPPED + rb"|(?<![\w.@:])(open|get|set)(?=\s*(?:[.,)=]|[+-]=))", re.DOTALL)
_CONTEXT_PARAMETERS = re.compile(_SKIPPED + rb"|(\bcontext\([^()\n]*\))(?=[\w\s]*?\b(?:fun|val)\b)", re.DOTALL)
_TEXT_WITH_DOLLARS = re.compile(rb"(\${2,})?(" + _SKIPPED + rb")", re.DOTALL)
_DOLLARS = re.compile(rb"\\.|(\$+)(?=[\w{`])")
_BARE_CLASS_HEAD = re.compile(_SKIPPED + rb"|(?<!:)(\b(?:class|object|interface)[ \t]+\w+)(?=\s*\{)", re.DOTALL)
_GAP_AFTER_BRACKET = re.compile(rb"\)(?:\s|//[^\n]*|/\*.*?\*/)+", re.DOTALL)
_MOST_ANNOTATIONS = 10


def _mended(source: bytes) -> bytes:
    source = _TEXT_WITH_DOLLARS.sub(_with_single_dollars, source)
    source = _KEYWORD_AS_A_NAME.sub(lambda found: b"`%s`" % found[1] if found[1] else found.group(), source)
    source = _CONTEXT_PARAMETERS.sub(lambda found: b"" if found[1] else found.group(), source)
    return _with_semicolons(source)


def _with_single_dollars(text: re.Match[bytes]) -> bytes:
    """In `$$"…"` it takes two dollars to put a value in, and one alone is just a dollar."""
    if not text[1]:
        return text.group()
    needed = len(text[1])

    def rewritten(found: re.Match[bytes]) -> bytes:
        if not found[1]:
            return found.group()
        count = len(found[1])
        return b"${'$'}" * count if count < needed else b"${'$'}" * (count - needed) + b"$"

    return _DOLLARS.sub(rewritten, text[2])


def _with_semicolons(source: bytes) -> bytes:
    """The grammar wants a line end or a `;` after the last member of a class."""
    return _BRACE_AFTER_CODE.sub(lambda found: b";" + found.group() if found.lastindex else found.group(), source)


def _with_brackets(source: bytes) -> bytes:
    """The grammar reads `f<T> { … }` as two comparisons, with no error. `f<T>() { … }` means the same."""
    if not _MAY_HAVE_TYPED_CALL.search(source):
        return source
    return _TYPED_CALL_WITH_LAMBDA.sub(lambda found: found.group() + b"()" if found[1] else found.group(), source)


GRAMMAR = Grammar(tree_sitter_kotlin.language, mend=_mended)


def parse_kotlin(source: bytes) -> Parsed:
    """The grammar may take annotations, or a whole annotated class, for an expression, with no error."""
    parsed = GRAMMAR.parse(_with_brackets(source) + b"\n")
    damaged = set(parsed.damaged_lines)
    for _ in range(_MOST_ANNOTATIONS):
        rewritten = _with_plain_class_heads(parsed)
        if rewritten == parsed.source:
            break
        parsed = GRAMMAR.parse(rewritten)
        damaged.update(parsed.damaged_lines)
    damaged.update(first_line(node) for node in _misread(parsed) if b"{" in (node.text or b""))
    return parsed._replace(damaged_lines=tuple(sorted(damaged)))


def _misread(parsed: Parsed) -> list[Node]:
    """No expression stands at the top of a file."""
    return [node for node in parsed.root.named_children if node.type.endswith("_expression")]


def _with_plain_class_heads(parsed: Parsed) -> bytes:
    source = parsed.source
    misread = _misread(parsed)
    if not misread:
        return source
    for node in reversed(misread):
        # With the line ends inside its brackets, an annotation cannot be a statement of its own.
        if gap := _GAP_AFTER_BRACKET.match(source, node.end_byte - 1):
            source = source[: gap.start()] + b"\n" * gap.group().count(b"\n") + b") " + source[gap.end() :]
    # No expression has a `:` in this place, and every class is an `Any`.
    return _BARE_CLASS_HEAD.sub(lambda found: found.group() + (b": Any" if found[1] else b""), source)
