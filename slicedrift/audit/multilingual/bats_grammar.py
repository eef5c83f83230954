"""A BATS file as Bash's grammar can read it. Every line keeps its number."""

import re

import tree_sitter_bash

from slicedrift.languages.common.grammar import Grammar, Parsed

_COMMENTS_AND_STRINGS = re.compile(rb"""(?<![^\s;])\#[^\n]*+|\\.|"(?:[^"\\]++|\\.)*+"?|'[^']*+'?""", re.DOTALL)
# The two ways to declare a test, as BATS's own preprocessor finds them.
_TEST = re.compile(rb"^[ \t]*@test[ \t]+(.*\S)[ \t]+\{(?=\s|$)", re.MULTILINE)
_MARKED_FUNCTION = re.compile(
    rb"^[ \t]*(?:function +)?([^\s()]+) *(?:\(\))?[ \t]+\{[ \t]+#[ \t]*@test[ \t]*$", re.MULTILINE
)
_FUNCTION_START = re.compile(rb"^(?=(?:function +)?[\w-]+ *\(\) *\{|function +[\w-]+ *\{)", re.MULTILINE)
_FUNCTION = re.compile(rb"(.*?\{)(.*)(^\})", re.MULTILINE | re.DOTALL)

BASH = Grammar(tree_sitter_bash.language, _COMMENTS_AND_STRINGS, has_braces=False)


def parse_bats(source: bytes) -> Parsed:
    """Each test becomes a function named `bats_test`, whose first command holds the title."""
    for declaration in (_TEST, _MARKED_FUNCTION):
        source = declaration.sub(rb"bats_test() { : \1;", source)
    source = source.replace(b"<<<", b"  <")  # the grammar refuses a here-string after another redirection
    root = BASH.tree(source)
    return _without_damaged_functions(source) if root.has_error else Parsed(root, source)


def _without_damaged_functions(source: bytes) -> Parsed:
    """An error may swallow the rest of the file. So each function is tried alone, and emptied if it fails."""
    pieces, damaged, line = [], [], 1
    for piece in _FUNCTION_START.split(source):
        if _FUNCTION_START.match(piece) and (function := _FUNCTION.match(piece)) and BASH.tree(piece).has_error:
            damaged.append(line)
            piece = function[1] + b" :" + b"\n" * function[2].count(b"\n") + piece[function.start(3) :]
        pieces.append(piece)
        line += piece.count(b"\n")
    parsed = BASH.parse(b"".join(pieces))
    return parsed._replace(damaged_lines=(*damaged, *parsed.damaged_lines))
