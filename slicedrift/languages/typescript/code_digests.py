"""Digests that change when some code changes, or any code that it names."""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from slicedrift.core.jsonio import digest
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import NameResolver, Referent, SourceNode, function_in

_MOST_NAMED = 50
_TYPE_NAMES = ("type_identifier", "nested_type_identifier")
_CODE_THAT_RUNS = ("statement_block", "function_type")


def type_digest(resolver: NameResolver, written: SourceNode) -> str:
    """Of a type or a schema, with the types and constants that it names."""

    def named_in(code: SourceNode) -> Iterator[Referent | None]:
        for node in _outside_functions(code.node):
            if node.type in _TYPE_NAMES or node.type in nodes.NAMES:
                yield resolver.definition(code.at(node), is_type=node.type in _TYPE_NAMES)

    return _digest(written, named_in)


def function_digest(resolver: NameResolver, written: SourceNode) -> str:
    """Of a function or a part of one, with the project's functions that it names."""

    def named_in(code: SourceNode) -> Iterator[Referent | None]:
        for node in nodes.descendants(code.node):
            if node.type in nodes.NAMES or node.type == "member_expression":
                yield function_in(resolver.value(code.at(node)))

    return _digest(written, named_in)


def _digest(written: SourceNode, named_in: Callable[[SourceNode], Iterator[Referent | None]]) -> str:
    texts: list[object] = []
    reached = [written]
    for code in reached:  # the list grows by what each one names
        texts.append([token.decode(errors="replace") for token in nodes.tokens(code.node) if token != b","])
        for found in filter(None, named_in(code)):
            if not isinstance(found, SourceNode):
                texts.append(found)
            elif len(reached) <= _MOST_NAMED and _is_new(found.node, reached):
                reached.append(found)
    return digest(texts)


def _is_new(node: Node, reached: list[SourceNode]) -> bool:
    """A whole module is left out, as most of it has nothing to do with the code that names it."""
    return node.type != "program" and all(node != code.node for code in reached)


def _outside_functions(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if current.type not in _CODE_THAT_RUNS:
            pending += reversed(current.named_children)
