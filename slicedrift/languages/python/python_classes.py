"""What a Python file declares."""

import re
from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Node

from slicedrift.languages.common.comments import CommentIndex
from slicedrift.languages.common.form import (
    SPREAD,
    SPREAD_NAMED,
    Call,
    Code,
    Constant,
    Member,
    Name,
    Unread,
    last_name,
)
from slicedrift.languages.common.grammar import Grammar
from slicedrift.languages.common.lowering import first_line, last_line, part_of_type, parts_of, parts_of_type
from slicedrift.languages.common.program import (
    NO_TYPE,
    Annotation,
    Annotations,
    ClassCode,
    ClassKind,
    CodeFile,
    Language,
    Members,
    Routine,
    Variable,
    annotation_named,
)
from slicedrift.languages.python.python_code import PythonCode
from slicedrift.languages.python.python_types import written_type

_COMMENTS_AND_STRINGS = re.compile(
    rb"""\#[^\n]*+|\"\"\"(?:[^\\]|\\.)*?(?:\"\"\"|\Z)|'''(?:[^\\]|\\.)*?(?:'''|\Z)"""
    rb"""|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?""",
    re.DOTALL,
)
GRAMMAR = Grammar(tree_sitter_python.language, _COMMENTS_AND_STRINGS, has_braces=False)
_IMPORTS = ("import_statement", "import_from_statement")
_DEFINITIONS = ("function_definition", "class_definition", "decorated_definition")
_MAY_HOLD_IMPORTS = (*_DEFINITIONS, "block", "if_statement", "else_clause", "try_statement")
_COLLECTS = {"list_splat_pattern": SPREAD, "dictionary_splat_pattern": SPREAD_NAMED}
_FIELD_MAKERS = ("field", "Field")
_INDENTED_IMPORT = re.compile(rb"^[ \t]+(?:from \S+ )?import ", re.MULTILINE)


def lower_python(path: str, source: bytes) -> CodeFile:
    parsed = GRAMMAR.parse(source)
    comments = CommentIndex(source, _COMMENTS_AND_STRINGS, has_docstrings=True)
    file = CodeFile(path, Language.PYTHON, source, comments=comments, damaged_lines=parsed.damaged_lines)
    code = PythonCode(parsed.source)
    for node in _import_statements(parsed.root, looks_inside=bool(_INDENTED_IMPORT.search(source))):
        _add_imports(code, file, node)
    _add_members(code, file.members, parsed.root)
    return file


def _import_statements(node: Node, looks_inside: bool) -> Iterator[Node]:
    """One inside a function or a condition counts for the whole file."""
    for part in node.named_children:
        if part.type in _IMPORTS:
            yield part
        elif looks_inside and part.type in _MAY_HOLD_IMPORTS:
            yield from _import_statements(part, looks_inside)


def _add_imports(code: PythonCode, file: CodeFile, node: Node) -> None:
    module = code.field_text(node, "module_name")
    if part_of_type(node, "wildcard_import"):
        file.wildcards.append(module)
    prefix = f"{module}." if module.strip(".") else module
    for imported in node.children_by_field_name("name"):
        if imported.type == "aliased_import":
            file.imports[code.field_text(imported, "alias")] = prefix + code.field_text(imported, "name")
        else:
            name = code.text(imported).partition(".")[0]
            file.imports[name] = prefix + name


def _add_members(code: PythonCode, members: Members, body: Node) -> None:
    for node in parts_of(body):
        definition = node.child_by_field_name("definition") or node
        if definition.type == "function_definition":
            routine = _function(code, node, definition)
            if not annotation_named(routine.annotations, "setter", "overload"):
                members.routines[routine.name] = [routine]  # a later one of the same name replaces it
        elif definition.type == "class_definition":
            declared = _class(code, node, definition)
            members.classes[declared.name] = declared
        elif node.type not in _IMPORTS:
            members.variables.update(_assigned_names(code, node))
            members.statements.append(code.later(node))


def _assigned_names(code: PythonCode, node: Node) -> Iterator[str]:
    if node.type == "assignment" and node.child_by_field_name("right"):
        target = node.named_children[0]
        yield from map(code.text, [target] if target.type == "identifier" else parts_of_type(target, "identifier"))
    if node.type.endswith(("_statement", "_clause", "block", "assignment")):
        for part in node.named_children:
            yield from _assigned_names(code, part)


def _function(code: PythonCode, decorated: Node, node: Node) -> Routine:
    annotations = _decorators(code, decorated)
    body = node.child_by_field_name("body") or node
    docstring = _docstring(body)
    doc = code.lower(docstring)
    return Routine(
        code.field_text(node, "name"),
        tuple(_parameters(code, node)),
        code.later(body),
        annotations,
        first_line(decorated),
        last_line(node),
        doc=str(doc.value) if docstring and isinstance(doc, Constant) else "",
        is_property=bool(annotation_named(annotations, "property", "cached_property")),
        is_computed_once=bool(annotation_named(annotations, "cached_property")),
    )


def _docstring(body: Node) -> Node | None:
    first = next(iter(parts_of(body)), None)
    return part_of_type(first, "string") if first and first.type == "expression_statement" else None


def _parameters(code: PythonCode, function: Node) -> Iterator[Variable]:
    for node in parts_of(function.child_by_field_name("parameters") or function):
        if node.type.endswith("_separator"):
            continue
        name = node if node.type == "identifier" or node.type in _COLLECTS else node.named_children[0]
        default = node.child_by_field_name("value")
        hint = node.child_by_field_name("type")
        yield Variable(
            code.text(name).lstrip("*"),
            written_type(code.text(hint)) if hint else NO_TYPE,
            default=code.lower(default) if default else None,
            collects=_COLLECTS.get(name.type),
            line=first_line(node),
        )


def _decorators(code: PythonCode, node: Node) -> Annotations:
    return tuple(annotation_of(code.inner(decorator)) for decorator in parts_of_type(node, "decorator"))


def annotation_of(decorator: Code) -> Annotation:
    return Annotation(last_name(decorator), decorator.arguments if isinstance(decorator, Call) else ())


def _class(code: PythonCode, decorated: Node, node: Node) -> ClassCode:
    annotations = _decorators(code, decorated)
    name = code.field_text(node, "name")
    declared = ClassCode(name, ClassKind.CLASS, annotations, first_line(decorated), last_line(node), first_line(node))
    bases = parts_of_type(node.child_by_field_name("superclasses"), "identifier", "attribute", "subscript")
    declared.bases = [code.text(base).partition("[")[0] for base in bases]
    declared.has_a_base_class = bool(bases)
    body = node.child_by_field_name("body") or node
    if docstring := _docstring(body):
        declared.doc_lines = range(first_line(docstring), last_line(docstring) + 1)
    _add_members(code, declared.members, body)
    declared.constructors = declared.members.routines.get("__init__", [])
    assignments = [one for statement in parts_of(body) for one in parts_of_type(statement, "assignment")]
    if any(base.endswith("Enum") for base in declared.bases):
        declared.kind = ClassKind.ENUM
        values = [code.lower_field(one, "right") for one in assignments]
        declared.enum_values = [str(value.value) for value in values if isinstance(value, Constant)]
    elif not declared.constructors:
        declared.kind = ClassKind.RECORD
        declared.fields = list(_fields(code, assignments))
    return declared


def _fields(code: PythonCode, assignments: list[Node]) -> Iterator[Variable]:
    for node in assignments:
        hint = written_type(code.field_text(node, "type"))
        name = code.field_text(node, "left")
        if node.child_by_field_name("type") and hint.simple_name != "ClassVar" and not name.startswith("_"):
            value = node.child_by_field_name("right")
            written = code.lower(value) if value else None
            options = (annotation_of(written),) if isinstance(written, Call) else ()
            makers = tuple(one for one in options if one.name in _FIELD_MAKERS)
            yield Variable(name, hint, written and _default(written), annotations=makers, line=first_line(node))


def _default(value: Code) -> Code | None:
    """Also where it is given through `field(…)` of dataclasses, or `Field(…)` of Pydantic."""
    if not isinstance(value, Call) or not isinstance(value.callee, Name | Member):
        return value
    if value.callee.name not in _FIELD_MAKERS:
        return value
    maker = annotation_of(value)
    if factory := maker.argument("default_factory"):
        return Call(factory)
    default = maker.argument("default", None)
    is_required = isinstance(default, Unread) and "ellipsis" in default.reason
    return None if is_required else default
