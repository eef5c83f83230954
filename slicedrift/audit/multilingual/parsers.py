"""Each language's parser. A grammar is imported only when a file of its language is met."""

import re
from collections.abc import Callable

from tree_sitter import Language

from slicedrift.languages.common.grammar import Grammar, Parsed

_SHELL_COMMENTS_AND_STRINGS = re.compile(rb"""(?<![^\s;])\#[^\n]*+|\\.|"(?:[^"\\]++|\\.)*+"?|'[^']*+'?""", re.DOTALL)
_GO_COMMENTS_AND_STRINGS = re.compile(
    rb"""//[^\n]*+|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'|`[^`]*+`""", re.DOTALL
)
# The two ways to declare a test, as BATS's own preprocessor finds them.
_BATS_TEST = re.compile(rb"^[ \t]*@test[ \t]+(.*\S)[ \t]+\{(?=\s|$)", re.MULTILINE)
_BATS_FUNCTION = re.compile(
    rb"^[ \t]*(?:function[ \t]+)?([^\s()]+)[ \t]*(?:\(\))?[ \t]+\{[ \t]+#[ \t]*@test[ \t]*$", re.M
)


def parser_for(query: str) -> tuple[Language, Callable[[bytes], Parsed]]:
    """The language as tree-sitter has it, and the function that parses a file of it."""
    match query:
        case "python":
            from slicedrift.languages.python.python_classes import GRAMMAR as grammar
        case "java":
            from slicedrift.languages.java.java_classes import GRAMMAR as grammar
        case "csharp":
            from slicedrift.languages.csharp.csharp_classes import GRAMMAR as grammar
        case "kotlin":
            from slicedrift.languages.kotlin.kotlin_grammar import GRAMMAR, parse_kotlin

            return GRAMMAR.language, parse_kotlin
        case "go":
            import tree_sitter_go

            grammar = Grammar(tree_sitter_go.language, _GO_COMMENTS_AND_STRINGS, has_braces=False)
        case _:
            import tree_sitter_bash

            shell = Grammar(tree_sitter_bash.language, _SHELL_COMMENTS_AND_STRINGS, has_braces=False)
            return shell.language, lambda source: shell.parse(_as_bash(source))
    return grammar.language, grammar.parse


def _as_bash(bats: bytes) -> bytes:
    """Each test as a function whose first command holds its title."""
    bash = _BATS_FUNCTION.sub(rb"bats_test() { : \1;", _BATS_TEST.sub(rb"bats_test() { : \1;", bats))
    return bash.replace(b"<<<", b"  <")  # the grammar refuses a here-string after another redirection
