"""Each language's parser. A grammar is imported only when a file of its language is met."""

import re
from collections.abc import Callable

from tree_sitter import Language

from slicedrift.languages.common.grammar import Grammar, Parsed

_GO_COMMENTS_AND_STRINGS = re.compile(
    rb"""//[^\n]*+|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'|`[^`]*+`""", re.DOTALL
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
            from slicedrift.audit.multilingual.bats_grammar import BASH, parse_bats

            return BASH.language, parse_bats
    return grammar.language, grammar.parse
