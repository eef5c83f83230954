"""The `default:` of a `switch` on a message's type. Unless it does work of its own, it is no rule."""

import re
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode
from slicedrift.languages.typescript.syntax import field, lines_of, parts, text_of

_CANNOT_HAPPEN = re.compile(r"^throw\b|(:|\bsatisfies|\bas)\s*never\b|\bassert(Never|Unreachable)\(")


class TypeSwitch(NamedTuple):
    """The `switch` by which a `decide` or an `evolve` tells its messages apart."""

    file: str
    named: frozenset[str]
    """The types that have a `case`."""
    default_lines: range
    """Empty where there is no `default:`."""
    ignores_others: bool
    """For any other type, the function only returns its first parameter, which in `evolve` is the state."""
    refuses_others: bool
    """For any other type, it throws, or has the compiler check that there is none."""


def type_switch(resolver: NameResolver, function: SourceNode | None) -> TypeSwitch | None:
    """None unless the function has one at its top level, and all of its cases can be read."""
    if function is None:
        return None
    statements = parts(field(function.node, "body"))
    switch = next(filter(_switches_on_a_type, statements), None)
    if switch is None:
        return None
    cases = parts(field(switch, "body"))
    labels = [resolver.text(function.at(field(case, "value"))) for case in cases if case.type == "switch_case"]
    if None in labels:
        return None

    default = next((case for case in cases if case.type == "switch_default"), None)
    position = statements.index(switch)
    before, after = statements[:position], statements[position + 1 :]
    for_others = _run_for_other_types(cases, after)
    return TypeSwitch(
        function.path,
        frozenset(filter(None, labels)),
        default_lines=lines_of(default) if default else range(0),
        ignores_others=_only_returns_first_parameter(function.node, before + for_others),
        refuses_others=bool(for_others and _CANNOT_HAPPEN.search(text_of(for_others[0]))),
    )


def _switches_on_a_type(statement: Node) -> bool:
    if statement.type != "switch_statement":
        return False
    return text_of(nodes.unwrapped(field(statement, "value"))).split(".")[-1] == "type"


def _run_for_other_types(cases: list[Node], after_switch: list[Node]) -> list[Node]:
    """The statements from `default:` on. It may fall through to later cases, or break out of the switch."""
    start = next((index for index, case in enumerate(cases) if case.type == "switch_default"), len(cases))
    statements = []
    for case in cases[start:]:
        for statement in case.children_by_field_name("body"):
            statements += parts(statement) if statement.type == "statement_block" else [statement]
    end = next((index for index, one in enumerate(statements) if one.type == "break_statement"), len(statements))
    return statements[:end] + after_switch


def _only_returns_first_parameter(function: Node, statements: list[Node]) -> bool:
    first = next((statement for statement in statements if statement.type not in nodes.VARIABLES), None)
    parameters = nodes.parameters_of(function)
    if first is None or first.type != "return_statement" or not parameters:
        return False
    name = text_of(parameters[0].child_by_field_name("pattern") or parameters[0])
    returned = ["".join(text_of(value).split()) for value in parts(first)]
    return returned in ([name], [f"{{...{name}}}"])
