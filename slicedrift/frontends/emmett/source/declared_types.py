"""The messages and the named object types that a file declares."""

from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.core.declarations import DeclaredType
from slicedrift.frontends.emmett.source.message_types import MessageType, message_types_in
from slicedrift.frontends.emmett.source.module import SourceModule
from slicedrift.frontends.emmett.source.shapes import shape_of
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.syntax import field, line_of, parts, text_of
from slicedrift.languages.typescript.type_shapes import Type

_DECLARATIONS = ("type_alias_declaration", "interface_declaration")
_CLASSES = ("class_declaration", "abstract_class_declaration")
_REFERENCES = ("type_identifier", "nested_type_identifier")
_AROUND_STATEMENTS = ("export_statement", "expression_statement", "ambient_declaration", "internal_module")


def declared_types(module: SourceModule) -> Iterator[DeclaredType]:
    for declaration in _declarations_in(module.root.node):
        if declaration.child_by_field_name("type_parameters"):
            continue
        value = declaration.child_by_field_name("value")
        if value is not None and value.type == "union_type":
            yield from _written_in_union(module, value)
        else:
            yield from _declared_by(module, declaration, is_alias=value is not None and value.type in _REFERENCES)


def _declarations_in(root: Node) -> Iterator[Node]:
    """Those at the top level and in namespaces, in the order of the source."""
    pending = root.named_children[::-1]
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in _DECLARATIONS or kind in _CLASSES:
            yield node
        elif kind in _AROUND_STATEMENTS or kind == "statement_block":
            pending += reversed(node.named_children)


def _written_in_union(module: SourceModule, union: Node) -> Iterator[DeclaredType]:
    """A message that the union only names is declared elsewhere."""
    for operand in nodes.operands_of(union):
        if operand.type not in _REFERENCES:
            for message in message_types_in(module.types.read(module.root.at(operand))):
                yield _message(module, message, "", operand)


def _declared_by(module: SourceModule, declaration: Node, is_alias: bool) -> Iterator[DeclaredType]:
    name = text_of(field(declaration, "name"))
    type_ = module.types.declared_by(module.root.at(declaration))
    messages = message_types_in(type_)
    if not messages:
        yield named_type(module, name, type_, declaration)
    elif not is_alias:
        for message in messages:
            yield _message(module, message, name if len(messages) == 1 else "", declaration)


def named_type(module: SourceModule, name: str, type_: Type, written: Node) -> DeclaredType:
    declared = DeclaredType(name, name, module.path, line_of(written), shape_of(type_))
    return _with_ignores(module, declared, written)


def _message(module: SourceModule, message: MessageType, type_name: str, written: Node) -> DeclaredType:
    declared = DeclaredType(
        message.type,
        type_name,
        module.path,
        line_of(written),
        shape_of(message.data),
        is_message=True,
        kind=message.kind,
        metadata=tuple(message.metadata.members or ()) if message.metadata else (),
    )
    return _with_ignores(module, declared, written)


def _with_ignores(module: SourceModule, declared: DeclaredType, written: Node) -> DeclaredType:
    if not module.has_ignores:
        return declared
    members = (node for node in nodes.descendants(written) if node.type == "property_signature")
    ignored = frozenset(nodes.plain_text(parts(member)[0]) for member in members if module.ignores(member))
    return declared._replace(is_ignored=module.ignores(written), ignored_fields=ignored)
