"""What a Kotlin file declares."""

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from slicedrift.languages.common.comments import CommentIndex
from slicedrift.languages.common.form import (
    SPREAD,
    THIS,
    Assign,
    Block,
    Call,
    Code,
    Constant,
    Declare,
    Delegation,
    Lambda,
    Leave,
    Member,
    Name,
    Unread,
    last_name,
)
from slicedrift.languages.common.lowering import first_line, last_line, part_of_type, parts_of, parts_of_type
from slicedrift.languages.common.program import (
    Annotation,
    Annotations,
    ClassCode,
    ClassKind,
    CodeFile,
    Language,
    Members,
    Routine,
    Variable,
)
from slicedrift.languages.kotlin.kotlin_code import KotlinCode, has_receiver
from slicedrift.languages.kotlin.kotlin_grammar import GRAMMAR, parse_kotlin

_CLASSES = ("class_declaration", "object_declaration")
_KINDS = {
    "data": ClassKind.RECORD,
    "value": ClassKind.VALUE,
    "inline": ClassKind.VALUE,
    "enum": ClassKind.ENUM,
    "abstract": ClassKind.ABSTRACT,
    "sealed": ClassKind.ABSTRACT,
    "interface": ClassKind.ABSTRACT,
}


def lower_kotlin(path: str, source: bytes) -> CodeFile:
    parsed = parse_kotlin(source)
    comments = CommentIndex(source, GRAMMAR.comments_and_strings)
    file = CodeFile(path, Language.KOTLIN, source, comments=comments, damaged_lines=parsed.damaged_lines)
    code = KotlinCode(parsed.source)
    for node in parsed.root.named_children:
        if node.type == "import":
            _add_import(code, file, node)
        elif node.type == "package_header":
            file.package = _full_name(code, node)
        else:
            _add_shared_member(code, file.members, node)
    return file


def _full_name(code: KotlinCode, node: Node) -> str:
    return code.text(part_of_type(node, "qualified_identifier") or node).replace("`", "")


def _add_import(code: KotlinCode, file: CodeFile, node: Node) -> None:
    full_name = _full_name(code, node)
    if any(child.type == "*" for child in node.children):
        file.wildcards.append(full_name)
    else:
        file.imports[code.name_of(code.after(node, "as")) or full_name.rpartition(".")[2]] = full_name


def _add_shared_member(code: KotlinCode, members: Members, node: Node) -> None:
    """One that belongs to no instance: of a file, an object or a companion."""
    if node.type == "function_declaration":
        members.add_routine(_function(code, node))
    elif node.type in _CLASSES:
        declared = _KotlinClass(code, node).read()
        members.classes[declared.name] = declared
    elif node.type == "anonymous_initializer":
        members.statements.append(code.later(node))
    elif node.type == "property_declaration":
        if computed := _computed_property(code, node):
            members.add_routine(computed)
        else:
            members.variables.add(_property_name(code, node))
            members.statements.append(code.later(node))


def _function(code: KotlinCode, node: Node) -> Routine:
    body = part_of_type(node, "function_body")
    return Routine(
        code.name_of(node),
        code.parameters(node),
        code.later(body) if body else None,
        _annotations(code, node),
        first_line(node),
        last_line(node),
        is_extension=has_receiver(node),
    )


def _property_name(code: KotlinCode, node: Node) -> str:
    return code.name_of(part_of_type(node, "variable_declaration"))


def _computed_property(code: KotlinCode, node: Node) -> Routine | None:
    name = _property_name(code, node)
    if any(part_of_type(accessor, "function_body") for accessor in parts_of_type(node, "getter", "setter")):
        code.properties_with_accessors.add(name)
    if delegate := part_of_type(node, "property_delegate"):
        return Routine(name, (), partial(_delegated, code, delegate), is_property=True, is_computed_once=True)
    getter = part_of_type(node, "getter")
    if getter and (body := part_of_type(getter, "function_body")):
        return Routine(name, (), code.later(body), is_property=True)
    return None


def _delegated(code: KotlinCode, delegate: Node) -> Code:
    call = code.inner(delegate)
    if isinstance(call, Call) and last_name(call) == "lazy" and call.arguments:
        block = call.arguments[-1].value
        if isinstance(block, Lambda):
            return Leave("return", block.body)
    return Leave("return", Unread(f"the delegate in line {first_line(delegate)} is not evaluated"))


def _annotations(code: KotlinCode, node: Node) -> Annotations:
    annotations = []
    for written in parts_of_type(part_of_type(node, "modifiers"), "annotation"):
        use = part_of_type(written, "constructor_invocation") or written
        annotations.append(Annotation(code.type_in(use).simple_name, code.arguments(use)))
    return tuple(annotations)


def _keywords(code: KotlinCode, node: Node) -> list[str]:
    """Its modifiers, and words such as `val` and `interface`."""
    modifiers = part_of_type(node, "modifiers")
    written = [code.text(one) for one in parts_of(modifiers)] if modifiers else []
    return written + [child.type for child in node.children if not child.is_named]


class _KotlinClass:
    """Reads one class, interface or object."""

    def __init__(self, code: KotlinCode, node: Node) -> None:
        self._code = code
        self._node = node
        kind = next((_KINDS[word] for word in _keywords(code, node) if word in _KINDS), ClassKind.CLASS)
        if node.type == "object_declaration":
            kind = ClassKind.OBJECT
        name_line = first_line(node.child_by_field_name("name") or node)
        annotations = _annotations(code, node)
        self._class = ClassCode(code.name_of(node), kind, annotations, first_line(node), last_line(node), name_line)
        self._initializers: list[Callable[[], Code]] = []
        self._base_call: Node | None = None

    def read(self) -> ClassCode:
        for base in parts_of_type(part_of_type(self._node, "delegation_specifiers"), "delegation_specifier"):
            self._add_base(base)
        primary = part_of_type(self._node, "primary_constructor")
        written = parts_of_type(part_of_type(primary, "class_parameters"), "class_parameter") if primary else []
        parameters = tuple(map(self._add_class_parameter, written))
        body = part_of_type(self._node, "class_body", "enum_class_body")
        for node in parts_of(body) if body else ():
            self._add_member(node)
        if primary or not self._class.constructors:
            self._class.constructors.insert(0, Routine(self._class.name, parameters, self._primary_body))
        return self._class

    def _add_base(self, node: Node) -> None:
        if call := part_of_type(node, "constructor_invocation"):
            self._base_call = call
            self._class.has_a_base_class = True
            self._class.bases.insert(0, self._code.type_in(call).name)
        elif self._code.type_in(node).name != "Any":
            self._class.bases.append(self._code.type_in(node).name)

    def _add_class_parameter(self, node: Node) -> Variable:
        keywords = _keywords(self._code, node)
        parameter = self._variable(node, node)._replace(collects=SPREAD if "vararg" in keywords else None)
        if "val" in keywords or "var" in keywords:
            self._class.fields.append(parameter)
            self._initializers.append(partial(Assign, Member(THIS, parameter.name), Name(parameter.name)))
        return parameter

    def _variable(self, node: Node, name_and_type: Node) -> Variable:
        default = self._code.after(node, "=")
        return Variable(
            self._code.name_of(name_and_type),
            self._code.type_in(name_and_type),
            default=self._code.lower(default) if default else None,
            annotations=_annotations(self._code, node),
            line=first_line(node),
            is_fixed="val" in _keywords(self._code, node),
        )

    def _add_member(self, node: Node) -> None:
        members = self._class.members
        is_of_an_instance = self._class.kind is not ClassKind.OBJECT
        if node.type == "companion_object":
            for member in parts_of(part_of_type(node, "class_body") or node):
                _add_shared_member(self._code, members, member)
        elif node.type == "enum_entry":
            name = self._code.name_of(node)
            self._class.enum_values.append(name)
            members.variables.add(name)
            members.statements.append(partial(Declare, Name(name), Constant(name)))
        elif node.type == "secondary_constructor":
            body = partial(self._secondary_body, node)
            self._class.constructors.append(Routine(self._class.name, self._code.parameters(node), body))
        elif node.type == "anonymous_initializer" and is_of_an_instance:
            self._initializers.append(self._code.later(node))
        elif node.type == "property_declaration" and is_of_an_instance and not _computed_property(self._code, node):
            self._add_property(node)
        else:
            _add_shared_member(self._code, members, node)

    def _add_property(self, node: Node) -> None:
        if "abstract" in _keywords(self._code, node) or "interface" in _keywords(self._code, self._node):
            return
        field = self._variable(node, part_of_type(node, "variable_declaration") or node)
        self._class.fields.append(field)
        value = field.default or self._code.initial_value(node)
        self._initializers.append(partial(Assign, Member(THIS, field.name), value))

    def _primary_body(self) -> Code:
        arguments = self._code.arguments(self._base_call) if self._base_call else ()
        return self._initialized(Delegation(is_to_base=True, arguments=arguments))

    def _secondary_body(self, node: Node) -> Code:
        call = part_of_type(node, "constructor_delegation_call")
        is_to_base = call is None or self._code.text(call).startswith("super")
        delegation = Delegation(is_to_base, self._code.arguments(call) if call else ())
        start = self._initialized(delegation) if is_to_base else delegation
        return Block((start, self._code.lower(part_of_type(node, "block"))))

    def _initialized(self, base_call: Delegation) -> Code:
        return Block((base_call, *(lower() for lower in self._initializers)))
