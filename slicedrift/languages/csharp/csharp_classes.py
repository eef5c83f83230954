"""The classes and methods of a C# file, with their attributes. No body is read."""

import tree_sitter_c_sharp
from tree_sitter import Node

from slicedrift.languages.common.comments import CommentIndex
from slicedrift.languages.common.form import Argument, Code, Constant, Unread
from slicedrift.languages.common.grammar import Grammar
from slicedrift.languages.common.lowering import (
    Lowering,
    first_line,
    last_line,
    part_of_type,
    parts_of,
    parts_of_type,
    unescaped,
)
from slicedrift.languages.common.program import (
    Annotation,
    Annotations,
    ClassCode,
    ClassKind,
    CodeFile,
    Language,
    Members,
    Routine,
)

GRAMMAR = Grammar(tree_sitter_c_sharp.language)
_CONTAINERS = ("file_scoped_namespace_declaration", "namespace_declaration", "declaration_list")


def lower_csharp(path: str, source: bytes) -> CodeFile:
    parsed = GRAMMAR.parse(source)
    comments = CommentIndex(source, GRAMMAR.comments_and_strings)
    file = CodeFile(path, Language.CSHARP, source, comments=comments, damaged_lines=parsed.damaged_lines)
    _add_members(Lowering(parsed.source), file.members, parsed.root)
    return file


def _add_members(code: Lowering, members: Members, container: Node) -> None:
    for node in container.named_children:
        if node.type in _CONTAINERS or node.type.startswith("preproc_"):
            _add_members(code, members, node)
        elif node.type == "method_declaration":
            name = code.field_text(node, "name")
            members.add_routine(Routine(name, (), None, _attributes(code, node), first_line(node), last_line(node)))
        elif node.type == "class_declaration":
            name = code.field_text(node, "name")
            lines = first_line(node), last_line(node), first_line(node)
            declared = ClassCode(name, ClassKind.CLASS, _attributes(code, node), *lines)
            _add_members(code, members.classes.setdefault(name, declared).members, node)


def _attributes(code: Lowering, node: Node) -> Annotations:
    annotations = []
    for attribute_list in parts_of_type(node, "attribute_list"):
        for attribute in parts_of_type(attribute_list, "attribute"):
            name = code.field_text(attribute, "name").rpartition(".")[2].removesuffix("Attribute")
            written = parts_of_type(part_of_type(attribute, "attribute_argument_list"), "attribute_argument")
            annotations.append(Annotation(name, tuple(_argument(code, one) for one in written)))
    return tuple(annotations)


def _argument(code: Lowering, node: Node) -> Argument:
    written = parts_of(node)[-1]
    value: Code = Unread("only texts are read")
    if written.type == "string_literal":
        value = Constant(unescaped(code.text(written)[1:-1]))
    elif written.type == "verbatim_string_literal":
        value = Constant(code.text(written)[2:-1].replace('""', '"'))
    return Argument(value, code.field_text(node, "name") or None)
