"""Python's expressions and statements."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar

from tree_sitter import Node

from slicedrift.languages.common.form import (
    NOTHING,
    OUTER,
    SPREAD,
    SPREAD_NAMED,
    SUPER,
    Argument,
    Assert,
    Assign,
    Block,
    Call,
    Choice,
    Code,
    Constant,
    Declare,
    Delegation,
    ForEach,
    Index,
    Lambda,
    Leave,
    ListOf,
    Member,
    Name,
    Operation,
    Unread,
    While,
    With,
    call_of,
    list_of,
)
from slicedrift.languages.common.lowering import (
    Lowering,
    first_line,
    part_of_type,
    parts_of,
    parts_of_type,
    text_of_parts,
)

_SPREADS = {"list_splat": SPREAD, "list_splat_pattern": SPREAD, "dictionary_splat": SPREAD_NAMED}
_COLLECTED_BY = {"dictionary_comprehension": "dict", "set_comprehension": "set"}
_COLLECTED = Name("items of the comprehension")


class PythonCode(Lowering):
    """Lowers the code of one Python file."""

    def arguments(self, node: Node | None) -> tuple[Argument, ...]:
        if node is None:
            return ()
        if node.type == "generator_expression":
            return (Argument(self.lower(node)),)
        return tuple(map(self._argument, parts_of(node)))

    def _argument(self, node: Node) -> Argument:
        if node.type == "keyword_argument":
            return Argument(self.lower_field(node, "value"), self.field_text(node, "name"))
        if node.type in _SPREADS:
            return Argument(self.inner(node), _SPREADS[node.type])
        return Argument(self.lower(node))

    def _name(self, node: Node) -> Code:
        return Name(self.text(node))

    def _string(self, node: Node) -> Code:
        strings = parts_of(node) if node.type == "concatenated_string" else [node]
        return text_of_parts([part for string in strings for part in self._string_parts(string)])

    def _string_parts(self, node: Node) -> Iterator[Code]:
        start, *parts = node.named_children
        prefix = self.text(start).lower()
        for part in parts:
            if part.type == "string_content":
                yield Constant(_content(self.text(part), prefix))
            elif part.type == "interpolation":
                is_plain = len(part.children) == len("{x}")
                yield self.inner(part) if is_plain else Unread(f"the format in line {first_line(part)} is not applied")

    def _attribute(self, node: Node) -> Code:
        owner = self.lower_field(node, "object")
        if isinstance(owner, Call) and owner.callee == SUPER:
            owner = SUPER
        return Member(owner, self.field_text(node, "attribute"))

    def _subscript(self, node: Node) -> Code:
        owner, *keys = self.lower_parts(node)
        return Index(owner, keys[0] if len(keys) == 1 else list_of(keys))

    def _slice(self, node: Node) -> Code:
        bounds: list[Code] = [NOTHING]
        for part in node.children:
            if part.type == ":":
                bounds.append(NOTHING)
            elif not part.is_extra:
                bounds[-1] = self.lower(part)
        return Operation("slice", (*bounds, NOTHING)[:3])

    def _call(self, node: Node) -> Code:
        callee = self.lower_field(node, "function")
        arguments = self.arguments(node.child_by_field_name("arguments"))
        if callee == Member(SUPER, "__init__"):
            return Delegation(is_to_base=True, arguments=arguments)
        return Call(callee, arguments)

    def _list(self, node: Node) -> Code:
        return ListOf(self.arguments(node), is_a_tuple=node.type in ("tuple", "expression_list"))

    def _set(self, node: Node) -> Code:
        return call_of("set", self._list(node))

    def _dictionary(self, node: Node) -> Code:
        """Read as `dict([(key, value), *other.items()])`."""
        entries = []
        for part in parts_of(node):
            if part.type == "pair":
                entries.append(Argument(list_of(list(self.lower_parts(part)))))
            else:
                entries.append(Argument(Call(Member(self.inner(part), "items")), SPREAD))
        return call_of("dict", ListOf(tuple(entries)))

    def _comprehension(self, node: Node) -> Code:
        """Read as a function of its own, whose loops fill a list."""
        item, *clauses = parts_of(node)
        body: Code = Call(Member(_COLLECTED, "append"), (Argument(self.lower(item)),))
        for clause in reversed(clauses):
            if clause.type == "if_clause":
                body = Choice(self.inner(clause), body, NOTHING)
            else:
                body = ForEach(self.lower_field(clause, "left"), self.lower_field(clause, "right"), body)
        items = Call(Lambda((), Block((Declare(_COLLECTED, ListOf(())), body, _COLLECTED))))
        return call_of(_COLLECTED_BY[node.type], items) if node.type in _COLLECTED_BY else items

    def _not(self, node: Node) -> Code:
        return Operation("not", self.lower_parts(node))

    def _comparison(self, node: Node) -> Code:
        operators = node.children_by_field_name("operators")
        if len(operators) != 1:
            return self.unread(node)
        return Operation(operators[0].type, self.lower_parts(node))

    def _conditional(self, node: Node) -> Code:
        then, test, otherwise = self.lower_parts(node)
        return Choice(test, then, otherwise)

    def _lambda(self, node: Node) -> Code:
        written = node.child_by_field_name("parameters")
        names = parts_of(written) if written else []
        body = self.lower_field(node, "body")
        if any(name.type != "identifier" for name in names):
            return Unread(f"the parameters in line {first_line(node)} are not evaluated", (body,))
        return Lambda(tuple(map(self.lower, names)), body if node.type == "lambda" else Block((body, NOTHING)))

    def _local_function(self, node: Node) -> Code:
        return Declare(self.lower_field(node, "name"), self._lambda(node))

    def _assignment(self, node: Node) -> Code:
        value = node.child_by_field_name("right")
        if value is None:
            return NOTHING
        if value.type == "generator_expression":
            # It runs later than it is written, and only once.
            return Assign(self.lower_field(node, "left"), self.unread(value))
        return self.assignment(node)

    def _named_expression(self, node: Node) -> Code:
        return Assign(self.lower_field(node, "name"), self.lower_field(node, "value"))

    def _choice(self, node: Node) -> Code:
        otherwise: Code = NOTHING
        for clause in reversed([node, *node.children_by_field_name("alternative")]):
            if clause.type == "else_clause":
                otherwise = self.lower_field(clause, "body")
            else:
                test = self.lower_field(clause, "condition")
                otherwise = Choice(test, self.lower_field(clause, "consequence"), otherwise)
        return otherwise

    def _loop(self, node: Node) -> Code:
        if node.child_by_field_name("alternative"):
            return self.unread(node)
        body = self.lower_field(node, "body")
        if node.type == "while_statement":
            return While(self.lower_field(node, "condition"), body, NOTHING)
        return ForEach(self.lower_field(node, "left"), self.lower_field(node, "right"), body)

    def _with(self, node: Node) -> Code:
        body = self.lower_field(node, "body")
        for item in reversed(parts_of_type(part_of_type(node, "with_clause"), "with_item")):
            value = parts_of(item)[0]
            alias = value.child_by_field_name("alias")
            if self.field_text(value, "function").endswith("suppress"):
                return self.unread(node)
            body = With(self.inner(value), self.inner(alias), body) if alias else With(self.lower(value), None, body)
        return body

    def _try(self, node: Node) -> Code:
        if part_of_type(node, "except_clause"):
            return self.unread(node)
        return Block((self.lower_field(node, "body"),), self.lower(part_of_type(node, "finally_clause")))

    def _leave(self, node: Node) -> Code:
        how = node.type.removesuffix("_statement")
        return Leave("throw" if how == "raise" else how, self.inner(node))

    def _assert(self, node: Node) -> Code:
        return Assert(self.inner(node))

    def _delete(self, node: Node) -> Code:
        """Read as giving an unknown value to a name, or to an item that is not known."""
        unknown = Unread(f"something is deleted from it in line {first_line(node)}")
        deleted = self.inner(node)
        targets = [item.value for item in deleted.items] if isinstance(deleted, ListOf) else [deleted]
        places = (Index(one.owner, unknown) if isinstance(one, Index) else one for one in targets)
        return Block(tuple(Assign(place, unknown) for place in places))

    def _pattern(self, node: Node) -> Code:
        unknown = Unread(f"the pattern in line {first_line(node)} is not evaluated")
        return Block(tuple(Assign(self.lower(name), unknown) for name in _captured_by(node)))

    def _outer_names(self, node: Node) -> Code:
        """Assignments to such a name are not followed, so its value is given up at once."""
        reason = f"it is assigned from the function around line {first_line(node)}"
        return Block(tuple(Assign(name, Unread(reason), OUTER) for name in self.lower_parts(node)))

    by_node_type: ClassVar[Mapping[str, Callable[[Any, Node], Code]]] = {
        "identifier": _name,
        **dict.fromkeys(("integer", "float"), Lowering.number),
        **dict.fromkeys(("string", "concatenated_string"), _string),
        "true": lambda *_: Constant(True),
        "false": lambda *_: Constant(False),
        **dict.fromkeys(("none", "pass_statement", "import_statement", "import_from_statement"), lambda *_: NOTHING),
        "attribute": _attribute,
        "subscript": _subscript,
        "call": _call,
        **dict.fromkeys(("list", "tuple", "expression_list", "pattern_list", "tuple_pattern", "list_pattern"), _list),
        "pair": _list,
        "slice": _slice,
        "delete_statement": _delete,
        "case_pattern": _pattern,
        "set": _set,
        "dictionary": _dictionary,
        **dict.fromkeys(("list_comprehension", "generator_expression", *_COLLECTED_BY), _comprehension),
        **dict.fromkeys(("binary_operator", "unary_operator", "boolean_operator"), Lowering.operation),
        "not_operator": _not,
        "comparison_operator": _comparison,
        "conditional_expression": _conditional,
        "lambda": _lambda,
        "function_definition": _local_function,
        **dict.fromkeys(("parenthesized_expression", "await", "finally_clause", "type"), Lowering.inner),
        **dict.fromkeys(("block", "expression_statement"), Lowering.block),
        **dict.fromkeys(("assignment", "augmented_assignment"), _assignment),
        "named_expression": _named_expression,
        "if_statement": _choice,
        **dict.fromkeys(("for_statement", "while_statement"), _loop),
        "with_statement": _with,
        "try_statement": _try,
        **dict.fromkeys(("return_statement", "yield", "raise_statement"), _leave),
        **dict.fromkeys(("break_statement", "continue_statement"), _leave),
        "assert_statement": _assert,
        **dict.fromkeys(("global_statement", "nonlocal_statement"), _outer_names),
    }


def _captured_by(pattern: Node) -> Iterator[Node]:
    parts = parts_of(pattern)
    if pattern.type == "identifier":
        yield pattern
    elif pattern.type != "dotted_name" or len(parts) == 1:
        starts_with_a_label = pattern.type in ("class_pattern", "keyword_pattern")
        for part in parts[starts_with_a_label:]:
            yield from _captured_by(part)


def _content(written: str, prefix: str) -> str:
    if "f" in prefix:
        written = written.replace("{{", "{").replace("}}", "}")
    if "r" in prefix or "\\" not in written:
        return written
    with warnings.catch_warnings(action="ignore"):  # of escapes such as `\d`, which stay as they are
        escaped = written.encode("latin-1", "backslashreplace")
        return escaped.decode("unicode_escape", "replace").encode(errors="replace").decode()
