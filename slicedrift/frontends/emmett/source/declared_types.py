"""The messages and the named object types that a file declares."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.core.declarations import DeclaredType, Shape
from slicedrift.core.steps import Kind
from slicedrift.frontends.emmett.source.declared_shapes import shape_of
from slicedrift.frontends.emmett.source.module import SourceModule
from slicedrift.frontends.emmett.source.typed_messages import MessageType, has_unread_tag, message_types_in
from slicedrift.frontends.emmett.source.unseen_names import names_in
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.class_types import class_fields, type_of_field
from slicedrift.languages.typescript.syntax import field, line_of, parts, text_of
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type, object_of

_DECLARATIONS = ("type_alias_declaration", "interface_declaration")
_CLASSES = ("class_declaration", "abstract_class_declaration")
_REFERENCES = ("type_identifier", "nested_type_identifier")
_AROUND_STATEMENTS = ("export_statement", "expression_statement", "ambient_declaration", "internal_module")
_INLINE_COMMAND = re.compile(rb""":\s*(Command)\s*<\s*["']""")
_SCHEMA = re.compile(rb"const\s+(\w+Schema)\s*=\s*z\s*\.")
_NAMES_A_MESSAGE = re.compile(r"""(?:<|\btype\s*[:=])\s*(?:["']|typeof\s|\w+\.\w)""")
_EVENT_WITH_A_NAME = re.compile(r"""[\w.]*Event\s*<\s*(?:["']|typeof\s|\w+\.\w+\s*,)""")


class TypeDeclarations:
    """Reads the declarations of one file."""

    def __init__(self, module: SourceModule) -> None:
        self._module = module
        self.unseen_names: set[str] = set()
        """Those in the types that cannot be followed far enough to tell whether they are messages."""
        self.types = (*self._declared(), *self._inline_commands(), *self._schemas())

    def _declared(self) -> Iterator[DeclaredType]:
        for declaration in _declarations_in(self._module.root.node):
            parameters = declaration.child_by_field_name("type_parameters")
            if parameters is None:
                yield from self._read(declaration)
            elif _is_worth_reading(declaration, parameters):
                yield from filter(_stands_alone, self._read(declaration))
            else:
                yield _only_its_name(self._module, field(declaration, "name"))

    def _read(self, declaration: Node) -> Iterator[DeclaredType]:
        value = declaration.child_by_field_name("value")
        if value is not None and value.type == "union_type":
            return self._written_in_union(value)
        return self._declared_by(declaration, is_alias=value is not None and value.type in _REFERENCES)

    def _written_in_union(self, union: Node) -> Iterator[DeclaredType]:
        """A message that the union only names is declared elsewhere."""
        module = self._module
        for operand in nodes.operands_of(union):
            if operand.type not in _REFERENCES:
                type_ = module.types.read(module.root.at(operand))
                self._keep_unseen_names(type_, operand)
                yield from (_message(module, message, "", operand) for message in message_types_in(type_))

    def _declared_by(self, declaration: Node, is_alias: bool) -> Iterator[DeclaredType]:
        module = self._module
        name = text_of(field(declaration, "name"))
        if declaration.type in _CLASSES:
            type_ = _message_class(module, declaration)
        else:
            type_ = module.types.declared_by(module.root.at(declaration))
            self._keep_unseen_names(type_, declaration)
        messages = message_types_in(type_)
        if not messages:
            yield _other_type(module, name, type_, declaration)
        elif not is_alias:
            is_its_name = len(messages) == 1 or not type_.options
            yield from (_message(module, message, name if is_its_name else "", declaration) for message in messages)

    def _keep_unseen_names(self, type_: Type, written: Node) -> None:
        if has_unread_tag(type_):
            self.unseen_names.update(names_in(written))

    def _inline_commands(self) -> Iterator[DeclaredType]:
        """As in `decide = (command: Command<'Book', { … }>) => …`."""
        module = self._module
        for name in _first_groups(module, _INLINE_COMMAND):
            annotation = name.parent and name.parent.parent
            if annotation and annotation.parent and annotation.parent.type == "required_parameter":
                for message in message_types_in(module.types.read(module.root.at(annotation))):
                    yield _message(module, message, "", parts(annotation)[0])

    def _schemas(self) -> Iterator[DeclaredType]:
        """Without a `z.infer`, nothing says that a schema is the type of anything, so only its name is kept."""
        for name in _first_groups(self._module, _SCHEMA):
            if name.type == "identifier":
                yield _only_its_name(self._module, name)


def _first_groups(module: SourceModule, pattern: re.Pattern[bytes]) -> Iterator[Node]:
    found = (module.root.node.descendant_for_byte_range(*match.span(1)) for match in pattern.finditer(module.text))
    return filter(None, found)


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


def _only_its_name(module: SourceModule, name: Node) -> DeclaredType:
    return DeclaredType(text_of(name), text_of(name), module.path, line_of(name), Shape())


def _is_worth_reading(generic: Node, parameters: Node) -> bool:
    """Reading a generic type is costly. It pays where each parameter has a default, or where it may name a message."""
    if all(parameter.child_by_field_name("value") for parameter in parts(parameters)):
        return True
    return bool(_NAMES_A_MESSAGE.search(text_of(generic)))


def _stands_alone(generic: DeclaredType) -> bool:
    """A generic type whose name or data is left to its user is only a pattern for other types."""
    return bool(generic.shape.whole_fields) and not generic.is_unread_event


def _message_class(module: SourceModule, declaration: Node) -> Type:
    """No other class is read."""
    fields = class_fields(declaration)
    if "type" not in fields or "data" not in fields:
        return UNKNOWN
    members = {name: type_of_field(module.types, module.resolver, module.root.at(fields[name])) for name in fields}
    return object_of(members) if members["type"].choices else UNKNOWN


def _other_type(module: SourceModule, name: str, type_: Type, declaration: Node) -> DeclaredType:
    declared = named_type(module, name, type_, declaration)
    value = declaration.child_by_field_name("value")
    if value is not None and has_unread_tag(type_) and _EVENT_WITH_A_NAME.match(text_of(value)):
        return declared._replace(kind=Kind.EVENT)
    return declared


def named_type(module: SourceModule, name: str, type_: Type, written: Node) -> DeclaredType:
    return DeclaredType(name, name, module.path, line_of(written), shape_of(type_), is_ignored=module.ignores(written))


def _message(module: SourceModule, message: MessageType, type_name: str, written: Node) -> DeclaredType:
    return DeclaredType(
        message.type,
        type_name,
        module.path,
        line_of(written),
        shape_of(message.data),
        is_message=True,
        kind=message.kind,
        metadata=tuple(message.metadata.members or ()) if message.metadata else (),
        is_ignored=module.ignores(written),
        revision=message.revision,
    )
