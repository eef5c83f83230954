"""Whether a script makes the compiler read files beside its framework's."""

import re

from tree_sitter import Node

from slicedrift.codegen.review.javascript import imports_in
from slicedrift.languages.typescript.syntax import parse

_REFERENCE = re.compile(r"<reference\b[^>]*>?", re.IGNORECASE)
_ONLY_TEXT = ("comment", "string_fragment", "regex_pattern", "property_identifier")


def names_other_files(script: str, package: str) -> bool:
    source = script.encode()
    root = parse(source, "test.ts")
    if any(specifier != package for specifier, _ in imports_in(root)):
        return True
    own_types = re.compile(rf"<reference types=.{re.escape(package)}. ?/>")
    if not all(map(own_types.fullmatch, _REFERENCE.findall(script))):
        return True
    # The tree lacks an `import(…)` in a type, so the word is looked for in the text.
    words = (root.descendant_for_byte_range(*word.span()) for word in re.finditer(rb"\bimport\b", source))
    return not all(map(_is_text_or_starts_a_statement, words))


def _is_text_or_starts_a_statement(word: Node | None) -> bool:
    if word is None or word.parent is None:
        return False
    return word.type in _ONLY_TEXT or word.parent.type == "import_statement"
