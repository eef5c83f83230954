"""Kotlin's expressions and statements."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any, ClassVar

from tree_sitter import Node

from slicedrift.languages.common.form import (
    NOTHING,
    SPREAD,
    TRAILING,
    Argument,
    Assign,
    Block,
    Call,
    Choice,
    Code,
    Constant,
    Declare,
    ForEach,
    Index,
    Lambda,
    Leave,
    Member,
    Name,
    Operation,
    Unread,
    While,
    dotted,
    last_name,
    list_of,
)
from slicedrift.languages.common.lowering import (
    Lowering,
    first_line,
    part_of_type,
    parts_of,
    parts_of_type,
    text_of_parts,
    unescaped,
)
from slicedrift.languages.common.program import FUNCTION_WITH_RECEIVER, NO_TYPE, Variable, WrittenType
from slicedrift.languages.kotlin.kotlin_jumps import ends_a_far_return, ends_a_labelled_jump

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type")
_WORDS: dict[str, Code] = {
    "true": Constant(True),
    "false": Constant(False),
    "null": NOTHING,
    "break": Leave("break", NOTHING),
    "continue": Leave("continue", NOTHING),
}
_NAME_IN_TEXT = re.compile(r"(\\.)|\$([^\W\d]\w*)")
_CLASS_OF = ("class", "java")
_POSTFIXES = ("navigation_expression", "call_expression", "index_expression")
_OWNER = Name("the value before `?.`")


class KotlinCode(Lowering):
    """Lowers the code of one Kotlin file."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.properties_with_accessors: set[str] = set()
        """What is assigned to one of these need not be what is read from it."""
        self._lifted_prefixes: set[int] = set()

    def lower(self, node: Node | None) -> Code:
        """The grammar reads `-a.b()` as `(-a).b()`. So such a prefix is lifted out, and applied last."""
        if node is None or node.type not in _POSTFIXES or self._source[node.start_byte] not in b"!+-":
            return super().lower(node)
        if node.start_byte in self._lifted_prefixes:
            return super().lower(node)
        self._lifted_prefixes.add(node.start_byte)
        operand = super().lower(node)
        self._lifted_prefixes.remove(node.start_byte)
        while node.children:
            node = node.children[0]
        return _with_operator(self.text(node), operand, is_prefix=True)

    def name_of(self, node: Node | None) -> str:
        """Of an identifier, or of a declaration that has one."""
        if node is not None and node.type != "identifier":
            node = part_of_type(node, "identifier")
        return self.text(node).strip("`") if node else ""

    def written_type(self, node: Node | None) -> WrittenType:
        if node is None:
            return NO_TYPE
        if node.type == "user_type":
            name = ".".join(map(self.name_of, parts_of_type(node, "identifier")))
            arguments = parts_of_type(part_of_type(node, "type_arguments"), "type_projection")
            return WrittenType(name, tuple(map(self.type_in, arguments)))
        if node.type == "function_type":
            return NO_TYPE if self.text(node).startswith("(") else FUNCTION_WITH_RECEIVER
        return self.type_in(node)._replace(nullable=node.type == "nullable_type")

    def type_in(self, node: Node) -> WrittenType:
        return self.written_type(part_of_type(node, *TYPES))

    def after(self, node: Node, token: str) -> Node | None:
        """The part that follows a token, such as a value after its `=`."""
        children = [child for child in node.children if not child.is_extra]
        pairs = pairwise(children)
        return next((following for child, following in pairs if child.type == token), None)

    def arguments(self, node: Node) -> tuple[Argument, ...]:
        """Of a call, an annotation or a base class."""
        return tuple(map(self._argument, parts_of_type(part_of_type(node, "value_arguments"), "value_argument")))

    def _argument(self, node: Node) -> Argument:
        *before, value = parts_of(node)
        is_spread = value.type == "spread_expression"
        lowered = self.inner(value) if is_spread else self.lower(value)
        if before and before[-1].type == "identifier":
            return Argument(lowered, self.name_of(before[-1]))
        return Argument(lowered, SPREAD if is_spread else None)

    def parameters(self, node: Node) -> tuple[Variable, ...]:
        """The grammar puts a parameter's modifiers before it, and its default after it."""
        written = part_of_type(node, "function_value_parameters")
        parameters: list[Variable] = []
        collects = None
        for part in parts_of(written) if written else ():
            if part.type == "parameter_modifiers":
                collects = SPREAD if "vararg" in self.text(part).split() else None
            elif part.type == "parameter":
                parameters.append(Variable(self.name_of(part), self.type_in(part), collects=collects))
                collects = None
            elif parameters:
                parameters[-1] = parameters[-1]._replace(default=self.lower(part))
        return tuple(parameters)

    def target(self, node: Node) -> Code:
        """Of a variable's declaration, which may take a value apart."""
        if node.type == "multi_variable_declaration":
            return list_of([Name(self.name_of(one)) for one in parts_of(node)])
        return Name(self.name_of(node))

    def _declared(self, node: Node) -> Code:
        return self.target(part_of_type(node, "variable_declaration", "multi_variable_declaration") or node)

    def initial_value(self, node: Node) -> Code:
        if value := self.after(node, "="):
            return self.lower(value)
        name = self.name_of(part_of_type(node, "variable_declaration"))
        return Unread(f"`{name}` is given no value that can be seen")

    def local_variable(self, node: Node) -> Code:
        return Declare(self._declared(node), self.initial_value(node))

    def _name(self, node: Node) -> Code:
        written = self.text(node)
        return _WORDS.get(written) or Name(written.strip("`"))

    def _this(self, node: Node) -> Code:
        written = self.text(node)
        return Name(written) if written in ("this", "super") else Unread(f"`{written}` is not evaluated")

    def _character(self, node: Node) -> Code:
        return Constant(unescaped(self.text(node)[1:-1]))

    def _string(self, node: Node) -> Code:
        is_raw = node.type == "multiline_string_literal"
        parts: list[Code] = []
        written = ""
        for part in node.named_children:
            if part.type == "interpolation":
                parts += [*_plain_text(written, is_raw), self.inner(part)]
                written = ""
            else:
                written += self.text(part)
        return text_of_parts([*parts, *_plain_text(written, is_raw)])

    def _navigation(self, node: Node) -> Code:
        owner, *_, member = node.children
        name = self.text(member).strip("`")
        if name in _CLASS_OF and "::class" in self.text(node):
            return self.lower(owner)
        if self.after(node, "::") and owner.type == "identifier" and self.text(owner)[0].islower():
            # `all::add` may change `all`, as `{ all.add(it) }` does.
            return Lambda((Name("it"),), Call(Member(self.lower(owner), name), (Argument(Name("it")),)))
        return Member(self.lower(owner), name, skips_null=self.after(node, "?.") is not None)

    def _call(self, node: Node) -> Code:
        call = self._plain_call(node)
        callee = call.callee
        if not (isinstance(callee, Member) and callee.skips_null and part_of_type(node, "annotated_lambda")):
            return call
        # Whether the lambda of `a?.let { … }` runs is a condition like any other.
        is_there = Operation("!=", (_OWNER, NOTHING))
        on_owner = call._replace(callee=Member(_OWNER, callee.name))
        return Block((Declare(_OWNER, callee.owner), Choice(is_there, on_owner, NOTHING)))

    def _plain_call(self, node: Node) -> Call:
        callee_node = node.named_children[0]
        callee = self.lower(callee_node)
        trailing = part_of_type(node, "annotated_lambda")
        if trailing is None:
            return Call(callee, self.arguments(node), self._type_argument(node))
        block = Argument(self.lower(parts_of(trailing)[-1]), TRAILING)
        if isinstance(callee, Call) and callee_node.type == "call_expression":
            return callee._replace(arguments=(*callee.arguments, block))
        return Call(callee, (*self.arguments(node), block), self._type_argument(node))

    def _type_argument(self, call: Node) -> str | None:
        written = part_of_type(call, "type_arguments")
        return self.type_in(parts_of(written)[0]).name if written else None

    def _index(self, node: Node) -> Code:
        owner, *keys = self.lower_parts(node)
        return Index(owner, keys[0]) if len(keys) == 1 else self.unread(node)

    def _unary(self, node: Node) -> Code:
        operator = self.field_text(node, "operator")
        operand = self.lower_field(node, "argument")
        is_prefix = not node.children[0].is_named
        if is_prefix and node.start_byte in self._lifted_prefixes:
            return operand
        return _with_operator(operator, operand, is_prefix)

    def _binary(self, node: Node) -> Code:
        """A character is lowered as a text, but `'a' + 1` is `'b'`."""
        is_on_a_character = node.children[0].type == "character_literal" and self.after(node, "+")
        return self.unread(node) if is_on_a_character else self.operation(node)

    def _cast(self, node: Node) -> Code:
        return self.unread(node) if self.after(node, "as?") else self.inner(node)

    def _assignment(self, node: Node) -> Code:
        code = self.assignment(node)
        if isinstance(code, Assign) and last_name(code.target) in self.properties_with_accessors:
            return Assign(code.target, Unread("a property's own `get` or `set` may change it", (code.value,)))
        return code

    def _infix(self, node: Node) -> Code:
        left, name, right = parts_of(node)
        return Call(Member(self.lower(left), self.name_of(name)), (Argument(self.lower(right)),))

    def _range(self, node: Node) -> Code:
        first, last = self.lower_parts(node)
        is_open = any(child.type == "..<" for child in node.children)
        return Call(Member(first, "until" if is_open else "rangeTo"), (Argument(last),))

    def _instance_test(self, node: Node) -> Code:
        tested = Operation("instanceof", (self.inner(node), dotted(self.type_in(node).name)))
        return Operation("not", (tested,)) if self.after(node, "!is") else tested

    def _lambda(self, node: Node) -> Code:
        written = part_of_type(node, "lambda_parameters")
        parameters = tuple(map(self.target, parts_of(written))) if written else (Name("it"),)
        statements = (self.lower(part) for part in parts_of(node) if part != written)
        return Lambda(parameters, _left_from_afar(node, Block(tuple(statements)), ends_a_far_return))

    def _local_function(self, node: Node) -> Code:
        """It becomes a lambda. A parameter that gets no argument is then found in the block around that."""
        parameters = self.parameters(node)
        names = tuple(Name(one.name) for one in parameters)
        unknown = Unread(f"the parameters in line {first_line(node)} are not evaluated")
        defaults = [
            Declare(Name(one.name), one.default if isinstance(one.default, Constant) else unknown) for one in parameters
        ]
        body = self.lower(part_of_type(node, "function_body"))
        function = Block((*defaults, Lambda(() if any(one.collects for one in parameters) else names, body)))
        if has_receiver(node) or self._is_overloaded(node):
            # Its calls are not followed, so it may have run.
            return Declare(Name(self.name_of(node)), Unread(unknown.reason, (Call(function),)))
        return Declare(Name(self.name_of(node)), function)

    def _is_overloaded(self, function: Node) -> bool:
        names = [self.name_of(one) for one in parts_of_type(function.parent, "function_declaration")]
        return names.count(self.name_of(function)) > 1

    def _anonymous_object(self, node: Node) -> Code:
        """Its functions may run at any time."""
        functions = parts_of_type(part_of_type(node, "class_body"), "function_declaration")
        bodies = (Lambda((), self.lower(part_of_type(one, "function_body"))) for one in functions)
        return Unread(f"the object in line {first_line(node)} is not evaluated", tuple(map(Call, bodies)))

    def _function_body(self, node: Node) -> Code:
        value = self.after(node, "=")
        body = Leave("return", self.lower(value)) if value else self.inner(node)
        return _left_from_afar(node, body, ends_a_far_return)

    def _choice(self, node: Node) -> Code:
        then = self.after(node, ")")
        return Choice(self.lower_field(node, "condition"), self.lower(then), self.lower(self.after(node, "else")))

    def _for_each(self, node: Node) -> Code:
        loop = ForEach(self._declared(node), self.lower(self.after(node, "in")), self.lower(self.after(node, ")")))
        return _left_from_afar(node, loop, ends_a_labelled_jump)

    def _while(self, node: Node) -> Code:
        loop = While(self.lower_field(node, "condition"), self.lower(self.after(node, ")")), NOTHING)
        return _left_from_afar(node, loop, ends_a_labelled_jump)

    def _leave(self, node: Node) -> Code:
        values = [part for part in parts_of(node) if part != node.child_by_field_name("label")]
        return Leave(node.type.removesuffix("_expression"), self.lower(values[0] if values else None))

    def _last_part(self, node: Node) -> Code:
        return self.lower(parts_of(node)[-1])

    by_node_type: ClassVar[Mapping[str, Callable[[Any, Node], Code]]] = {
        "identifier": _name,
        **dict.fromkeys(("this_expression", "super_expression"), _this),
        **dict.fromkeys(("number_literal", "float_literal"), Lowering.number),
        "character_literal": _character,
        **dict.fromkeys(("string_literal", "multiline_string_literal"), _string),
        "collection_literal": lambda code, node: list_of(list(code.lower_parts(node))),
        "navigation_expression": _navigation,
        "call_expression": _call,
        "index_expression": _index,
        "unary_expression": _unary,
        "binary_expression": _binary,
        "as_expression": _cast,
        "infix_expression": _infix,
        "range_expression": _range,
        "is_expression": _instance_test,
        "lambda_literal": _lambda,
        **dict.fromkeys(("parenthesized_expression", "anonymous_initializer"), Lowering.inner),
        **dict.fromkeys(("annotated_expression", "labeled_expression"), _last_part),
        "object_literal": _anonymous_object,
        "block": Lowering.block,
        "function_body": _function_body,
        "function_declaration": _local_function,
        "property_declaration": local_variable,
        "assignment": _assignment,
        "if_expression": _choice,
        "for_statement": _for_each,
        "while_statement": _while,
        **dict.fromkeys(("return_expression", "throw_expression"), _leave),
    }


def has_receiver(node: Node) -> bool:
    """Its type stands before the name."""
    first = part_of_type(node, "identifier", "variable_declaration", *TYPES)
    return first is not None and first.type in TYPES


def _with_operator(operator: str, operand: Code, is_prefix: bool) -> Code:
    if operator == "!!":
        return operand
    if operator not in ("++", "--"):
        return Operation("not" if operator == "!" else operator, (operand,))
    inverse = "-" if operator == "++" else "+"
    result = operand if is_prefix else Operation(inverse, (operand, Constant(1)))
    return Block((Assign(operand, Constant(1), operator[0]), result))


def _left_from_afar(node: Node, code: Code, ends_a_jump: Callable[[Node], bool]) -> Code:
    """The form has no far jumps, so it is not known how much of the code around one runs."""
    if ends_a_jump(node):
        return Unread(f"a jump out of the code from line {first_line(node)} is not evaluated", (code,))
    return code


def _plain_text(written: str, is_raw: bool) -> Iterator[Code]:
    """The grammar does not see a `$name` in a plain string."""
    if is_raw:
        yield Constant(written)
        return
    start = 0
    for found in _NAME_IN_TEXT.finditer(written):
        if found[2]:
            yield Constant(unescaped(written[start : found.start()]))
            yield Name(found[2])
            start = found.end()
    yield Constant(unescaped(written[start:]))
