"""What a Java file declares."""

from collections.abc import Callable, Sequence
from functools import partial

import tree_sitter_java
from tree_sitter import Node

from slicedrift.languages.common.comments import CommentIndex
from slicedrift.languages.common.form import (
    SPREAD,
    THIS,
    Argument,
    Assign,
    Block,
    Code,
    Constant,
    Declare,
    Delegation,
    Member,
    Name,
)
from slicedrift.languages.common.grammar import Grammar
from slicedrift.languages.common.lowering import first_line, last_line, part_of_type, parts_of, parts_of_type
from slicedrift.languages.common.program import (
    Annotation,
    Annotations,
    ClassCode,
    ClassKind,
    CodeFile,
    Language,
    Routine,
    Variable,
    WrittenType,
    annotation_named,
)
from slicedrift.languages.java.java_code import JavaCode

GRAMMAR = Grammar(tree_sitter_java.language)
_KINDS = {
    "class_declaration": ClassKind.CLASS,
    "record_declaration": ClassKind.RECORD,
    "interface_declaration": ClassKind.ABSTRACT,
    "enum_declaration": ClassKind.ENUM,
}
_LOMBOK_CONSTRUCTORS = ("Value", "Data", "AllArgsConstructor", "RequiredArgsConstructor", "Builder")


def lower_java(path: str, source: bytes) -> CodeFile:
    parsed = GRAMMAR.parse(source)
    comments = CommentIndex(source, GRAMMAR.comments_and_strings)
    file = CodeFile(path, Language.JAVA, source, comments=comments, damaged_lines=parsed.damaged_lines)
    code = JavaCode(parsed.source)
    for node in parsed.root.named_children:
        if node.type in _KINDS:
            declared = _JavaClass(code, node).read()
            file.members.classes[declared.name] = declared
        elif node.type == "import_declaration":
            _add_import(file, code.text(parts_of(node)[0]), is_wildcard=bool(part_of_type(node, "asterisk")))
        elif node.type == "package_declaration":
            file.package = code.text(parts_of(node)[-1])
    return file


def _add_import(file: CodeFile, full_name: str, is_wildcard: bool) -> None:
    if is_wildcard:
        file.wildcards.append(full_name)
    else:
        file.imports[full_name.rpartition(".")[2]] = full_name


class _JavaClass:
    """Reads one class, record, interface or enum."""

    def __init__(self, code: JavaCode, node: Node) -> None:
        self._code = code
        self._node = node
        name = node.child_by_field_name("name") or node
        kind = ClassKind.ABSTRACT if _has_modifier(node, "abstract") else _KINDS[node.type]
        annotations = self._annotations(node)
        self._class = ClassCode(code.text(name), kind, annotations, first_line(node), last_line(node), first_line(name))
        self._initializers: list[Callable[[], Code]] = []
        self._compact_constructor: Node | None = None

    def read(self) -> ClassCode:
        for clause in parts_of_type(self._node, "superclass", "super_interfaces", "extends_interfaces"):
            types = parts_of(part_of_type(clause, "type_list") or clause)
            self._class.bases += [self._code.written_type(one).name for one in types]
        self._class.has_a_base_class = bool(part_of_type(self._node, "superclass"))
        components = self._parameters(self._node)
        self._class.fields += [component._replace(is_fixed=True) for component in components]
        self._add_members(self._node.child_by_field_name("body"))
        self._add_implied_constructors(components)
        return self._class

    def _add_members(self, body: Node | None) -> None:
        members = self._class.members
        for node in parts_of(body) if body else ():
            if node.type == "method_declaration":
                members.add_routine(self._method(node))
            elif node.type in ("field_declaration", "constant_declaration"):
                self._add_fields(node)
            elif node.type in _KINDS:
                nested = _JavaClass(self._code, node).read()
                members.classes[nested.name] = nested
            elif node.type in ("enum_constant", "enum_body_declarations"):
                self._add_enum_part(node)
            else:
                self._add_initializer(node)

    def _add_enum_part(self, node: Node) -> None:
        if node.type == "enum_body_declarations":
            self._add_members(node)
            return
        name = self._code.field_text(node, "name")
        self._class.enum_values.append(name)
        self._class.members.variables.add(name)
        self._class.members.statements.append(partial(Declare, Name(name), Constant(name)))

    def _add_initializer(self, node: Node) -> None:
        if node.type == "constructor_declaration":
            self._add_constructor(self._parameters(node), partial(self._code.lower_field, node, "body"))
        elif node.type == "compact_constructor_declaration":
            self._compact_constructor = node.child_by_field_name("body")
        elif node.type == "static_initializer":
            self._class.members.statements.append(self._code.later(node))
        elif node.type == "block":
            self._initializers.append(self._code.later(node))

    def _add_fields(self, node: Node) -> None:
        is_static = node.type == "constant_declaration" or _has_modifier(node, "static")
        for declarator in node.children_by_field_name("declarator"):
            name = self._code.field_text(declarator, "name")
            if is_static:
                self._class.members.variables.add(name)
                self._class.members.statements.append(partial(self._static_value, name, declarator))
            else:
                self._initializers.append(partial(self._field_value, name, declarator))
                self._class.fields.append(self._field(node, name, declarator))

    def _field(self, node: Node, name: str, declarator: Node) -> Variable:
        value = declarator.child_by_field_name("value")
        return Variable(
            name,
            self._code.written_type(node.child_by_field_name("type")),
            default=self._code.lower(value) if value else None,
            annotations=self._annotations(node),
            line=first_line(node),
            is_fixed=_has_modifier(node, "final") or bool(annotation_named(self._class.annotations, "Value")),
        )

    def _static_value(self, name: str, declarator: Node) -> Code:
        return Declare(Name(name), self._code.initial_value(declarator))

    def _field_value(self, name: str, declarator: Node) -> Code:
        return Assign(Member(THIS, name), self._code.initial_value(declarator))

    def _method(self, node: Node) -> Routine:
        body = node.child_by_field_name("body")
        return Routine(
            self._code.field_text(node, "name"),
            self._parameters(node),
            partial(self._code.method_body, node) if body else None,
            self._annotations(node),
            first_line(node),
            last_line(node),
        )

    def _add_implied_constructors(self, components: tuple[Variable, ...]) -> None:
        """Those that the compiler or Lombok writes."""
        written = [[one.name for one in constructor.parameters] for constructor in self._class.constructors]
        if self._class.kind is ClassKind.RECORD:
            if [one.name for one in components] not in written:
                self._add_constructor(components, partial(self._assigning, components))
            return
        if annotation_named(self._class.annotations, *_LOMBOK_CONSTRUCTORS):
            for parameters in self._lombok_parameters():
                self._add_constructor(parameters, partial(self._assigning, parameters))
        if not written:
            self._add_constructor((), partial(Block, ()))

    def _lombok_parameters(self) -> list[tuple[Variable, ...]]:
        settable = [field for field in self._class.fields if not (field.is_fixed and field.default)]
        everything = tuple(field._replace(default=None) for field in settable)
        required = tuple(field for field in everything if field.is_fixed)
        choices = [everything] if len(required) == len(everything) else [everything, required]
        return [parameters for parameters in choices if parameters]

    def _assigning(self, parameters: Sequence[Variable]) -> Code:
        assignments = (Assign(Member(THIS, one.name), Name(one.name)) for one in parameters)
        return Block((self._code.lower(self._compact_constructor), *assignments))

    def _add_constructor(self, parameters: tuple[Variable, ...], lower_body: Callable[[], Code]) -> None:
        self._class.constructors.append(Routine(self._class.name, parameters, partial(self._constructing, lower_body)))

    def _constructing(self, lower_body: Callable[[], Code]) -> Code:
        """The base class first, then the fields' own values, then the body."""
        body = lower_body()
        first, *rest = body.statements if isinstance(body, Block) and body.statements else (body,)
        if not isinstance(first, Delegation):
            first, rest = Delegation(is_to_base=True), [first, *rest]
        initializers = [lower() for lower in self._initializers] if first.is_to_base else []
        return Block((first, *initializers, *rest))

    def _parameters(self, node: Node) -> tuple[Variable, ...]:
        written = parts_of_type(node.child_by_field_name("parameters"), "formal_parameter", "spread_parameter")
        return tuple(map(self._parameter, written))

    def _parameter(self, node: Node) -> Variable:
        if node.type == "spread_parameter":
            *_, item_type, declarator = parts_of(node)
            any_number = WrittenType("...", (self._code.written_type(item_type),))
            return Variable(self._code.text(declarator), any_number, collects=SPREAD, line=first_line(node))
        written_type = self._code.written_type(node.child_by_field_name("type"))
        name = self._code.field_text(node, "name")
        return Variable(name, written_type, annotations=self._annotations(node), line=first_line(node))

    def _annotations(self, node: Node) -> Annotations:
        written = parts_of_type(part_of_type(node, "modifiers"), "annotation", "marker_annotation")
        return tuple(map(self._annotation, written))

    def _annotation(self, node: Node) -> Annotation:
        written = node.child_by_field_name("arguments")
        arguments = tuple(map(self._annotation_argument, parts_of(written))) if written else ()
        return Annotation(self._code.field_text(node, "name").rpartition(".")[2], arguments)

    def _annotation_argument(self, node: Node) -> Argument:
        if node.type == "element_value_pair":
            return Argument(self._code.lower_field(node, "value"), self._code.field_text(node, "key"))
        return Argument(self._code.lower(node))


def _has_modifier(node: Node, modifier: str) -> bool:
    modifiers = part_of_type(node, "modifiers")
    return modifiers is not None and any(one.type == modifier for one in modifiers.children)
