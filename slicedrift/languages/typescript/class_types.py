"""The fields that a class declares itself, as an object type."""

from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type, choice
from slicedrift.languages.typescript.types import TypeReader


def class_fields(declaration: Node) -> dict[str, Node]:
    """By name. A constructor's parameter with `readonly` or `public` declares one too."""
    return {text_of(node.child_by_field_name("name") or field(node, "pattern")): node for node in _fields(declaration)}


def _fields(declaration: Node) -> Iterator[Node]:
    for member in parts(field(declaration, "body")):
        if member.type == "public_field_definition" and not has_token(member, "static"):
            yield member
        elif member.type == "method_definition" and nodes.key_of(member) == "constructor":
            for parameter in nodes.parameters_of(member):
                if has_token(parameter, "readonly") or has_token(parameter, "accessibility_modifier"):
                    yield parameter


def type_of_field(reader: TypeReader, resolver: NameResolver, declared: SourceNode) -> Type:
    """Its annotation, or else the text that it is set to."""
    if annotation := declared.node.child_by_field_name("type"):
        return reader.read(declared.at(annotation))
    value = declared.node.child_by_field_name("value")
    text = value and resolver.text(declared.at(value))
    return choice([text]) if text else UNKNOWN
