"""One handler for each kind of statement. A handler returns the jump that ended it, if any."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.classes import make_class, make_enum
from slicedrift.languages.typescript.evaluator.coercion import either, truth
from slicedrift.languages.typescript.evaluator.js_values import (
    HOLE,
    UNDEFINED,
    Closure,
    Gap,
    Js,
    Pick,
    Runaway,
    Scope,
    Thrown,
    Unknown,
    until_changed,
)
from slicedrift.languages.typescript.evaluator.members import iterate, keys_of
from slicedrift.languages.typescript.evaluator.operators import binary
from slicedrift.languages.typescript.evaluator.patterns import bind
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

FUNCTIONS = ("function_declaration", "generator_function_declaration")
CAUGHT = object()
"""The source of an error that unknown code may have thrown."""
_ROUNDS_IN_DOUBT = 100
_ANY_ROUND = Unknown("the round in which a loop ends is known only at run time")


class Jump(NamedTuple):
    kind: str
    """`return`, `break` or `continue`."""
    value: Js = UNDEFINED
    """What is returned, or the label."""
    doubt: Unknown | None = None
    """Set where the jump may or may not happen."""


Action = Callable[[], Jump | None]


def execute(run: Interpreter, node: Node, scope: Scope) -> Jump | None:
    run.fuel -= 1
    handler = STATEMENTS.get(node.type)
    return handler(run, node, scope) if handler else None


def run_block(run: Interpreter, statements: list[Node], scope: Scope) -> Jump | None:
    run.fuel -= 2 * len(statements)
    for node in statements:
        if node.type in FUNCTIONS:
            declare_function(node, scope)
    return run_statements(run, statements, scope)


def run_statements(run: Interpreter, statements: list[Node], scope: Scope) -> Jump | None:
    remaining = iter(statements)
    for node in remaining:
        handler = STATEMENTS.get(node.type)
        try:
            jump = handler(run, node, scope) if handler else None
        except (Runaway, RecursionError) as error:
            run.recover(error)
            continue
        if jump is not None:
            return _after(run, jump, partial(run_statements, run, list(remaining), scope)) if jump.doubt else jump
    return None


def declare_function(node: Node, scope: Scope) -> None:
    name = text_of(field(node, "name"))
    scope.names[name] = Closure(node, scope, name)


def _after(run: Interpreter, jump: Jump, rest: Action) -> Jump:
    """Follow the code after a jump that may not happen."""
    assert jump.doubt is not None
    other = run.in_doubt(jump.doubt, rest)
    if other is None:
        return jump
    merged = _merge(jump.doubt, jump, other)
    return merged._replace(doubt=other.doubt) if jump.kind == other.kind else merged


def _merge(cause: Unknown, first: Jump, second: Jump) -> Jump:
    if first.kind == second.kind == "return":
        return Jump("return", either(cause, first.value, second.value), cause)
    return max(first, second, key=lambda jump: ("continue", "break", "return").index(jump.kind))._replace(doubt=cause)


def _maybe(run: Interpreter, cause: Unknown, *branches: Action) -> Jump | None:
    """Follow branches of which a run would take one."""
    jumps = [jump for branch in branches if (jump := run.in_doubt(cause, branch))]
    if not jumps:
        return None
    merged = _merge(cause, jumps[0], jumps[-1])
    always = len(jumps) == len(branches) > 1 and all(j.kind == merged.kind and not j.doubt for j in jumps)
    return merged._replace(doubt=None) if always else merged


def _block(run: Interpreter, node: Node, scope: Scope) -> Jump | None:
    return run_block(run, node.named_children, Scope(scope, scope.module))


def _expression(run: Interpreter, node: Node, scope: Scope) -> None:
    expression = node.named_children[0]
    if expression.type == "internal_module":
        _namespace(run, expression, scope)
    else:
        run.evaluate(expression, scope)


def _declaration(run: Interpreter, node: Node, scope: Scope) -> None:
    home = scope
    is_var = node.type == "variable_declaration"
    while is_var and not home.is_function and home.parent is not None:
        home = home.parent
    for declarator in node.named_children:
        if name := declarator.child_by_field_name("name"):
            value = declarator.child_by_field_name("value")
            if home is scope and (value or not is_var):
                bind(run, name, run.evaluate(value, scope) if value else UNDEFINED, scope, scope.names)
                continue
            home.names.setdefault(text_of(name), UNDEFINED)
            if value:  # a `var` in a block outlives it, so the change is tracked
                bind(run, name, run.evaluate(value, scope), home, None)


def _named(make: Callable[[Interpreter, Node, Scope], Js]) -> Callable[[Interpreter, Node, Scope], None]:
    def declare(run: Interpreter, node: Node, scope: Scope) -> None:
        scope.names[text_of(field(node, "name"))] = make(run, node, scope)

    return declare


def _namespace(run: Interpreter, node: Node, scope: Scope) -> None:
    if body := node.child_by_field_name("body"):
        inner = Scope(scope, scope.module, True)
        statements = [child.child_by_field_name("declaration") or child for child in body.named_children]
        run_block(run, statements, inner)
        name = text_of(field(node, "name"))
        earlier = scope.names.get(name)
        merged = earlier if isinstance(earlier, dict) else getattr(earlier, "properties", None)
        if merged is None:
            scope.names[name] = inner.names
        else:
            merged.update(inner.names)


def _export(run: Interpreter, node: Node, scope: Scope) -> None:
    if declaration := node.child_by_field_name("declaration"):
        execute(run, declaration, scope)
    elif value := node.child_by_field_name("value"):
        scope.names["default"] = run.evaluate(value, scope)
    elif has_token(node, "=") and not has_token(node, "import"):
        scope.module.commonjs["exports"] = run.evaluate(parts(node)[0], scope)


def _if(run: Interpreter, node: Node, scope: Scope) -> Jump | None:
    condition = run.evaluate(field(node, "condition"), scope)
    otherwise = node.child_by_field_name("alternative")
    branches = [field(node, "consequence"), *(parts(otherwise) if otherwise else ())]
    known = truth(condition)
    if known is None:
        return _maybe(run, condition, *(partial(execute, run, branch, scope) for branch in branches))
    return execute(run, branches[not known], scope) if known or otherwise else None


def _switch(run: Interpreter, node: Node, outer: Scope) -> Jump | None:
    scope = Scope(outer, outer.module)
    value, cases = run.evaluate(field(node, "value"), scope), parts(field(node, "body"))

    def from_case(position: int) -> Jump | None:
        jump = run_block(
            run, [line for case in cases[position:] for line in case.children_by_field_name("body")], scope
        )
        return None if jump and jump.kind == "break" and jump.value is UNDEFINED else jump

    default = None
    for position, case in enumerate(cases):
        if case.type == "switch_default":
            default = position
            continue
        matches = binary("===", value, run.evaluate(field(case, "value"), scope))
        if isinstance(matches, Unknown):
            jump = _maybe(run, matches, *(partial(from_case, start) for start in range(len(cases))))
            return jump and jump._replace(
                value=matches.derived() if jump.kind == "return" else jump.value, doubt=matches
            )
        if matches:
            return from_case(position)
    return None if default is None else from_case(default)


Round = tuple[Scope, Unknown | None]
"""One round of a loop. With an unknown, it stands for any number of rounds."""


def _loop(run: Interpreter, node: Node, rounds: Iterator[Round], in_doubt: int | None = None) -> Jump | None:
    """`in_doubt` is how many rounds are followed after a jump that may have ended the loop."""
    body = field(node, "body")

    def later_rounds() -> Jump | None:
        furthest = None
        for scope, _ in islice(rounds, in_doubt):
            run.spend(1)
            jump = execute(run, body, scope)
            if jump and not (jump.kind == "continue" and _ends_here(jump, node)):
                furthest = _merge(_ANY_ROUND, furthest or jump, jump)
                if not jump.doubt:
                    return furthest._replace(doubt=None)
        return furthest

    for scope, unknown in rounds:
        run.spend(1)
        jump = _maybe(run, unknown, partial(execute, run, body, scope)) if unknown else execute(run, body, scope)
        if jump is None or (jump.kind == "continue" and _ends_here(jump, node)):
            continue
        if jump.doubt:
            jump = _after(run, jump, later_rounds)
        return None if jump.kind != "return" and _ends_here(jump, node) else jump
    return None


def _ends_here(jump: Jump, loop: Node) -> bool:
    if jump.value is UNDEFINED:
        return True
    label = loop.parent.child_by_field_name("label") if loop.parent else None
    return label is not None and text_of(label) == jump.value


def _for_each(run: Interpreter, node: Node, scope: Scope) -> Jump | None:
    collection = run.evaluate(field(node, "right"), scope)
    is_keys = field(node, "operator").type == "in"
    declares = node.child_by_field_name("kind") is not None

    def items() -> Iterable[Js]:
        if is_keys:
            return keys_of(run, collection)
        if type(collection) is list:
            return (UNDEFINED if item is HOLE else item for item in until_changed(run.sized(collection)))
        return iterate(run, collection)

    def rounds() -> Iterator[Round]:
        for item in items():
            inner, gap = Scope(scope, scope.module), item if type(item) is Gap else None
            if gap:
                item = collection.then(Pick()) if isinstance(collection, Unknown) else gap.derived()
            bind(run, field(node, "left"), item, inner, inner.names if declares else None)
            yield inner, gap

    return _loop(run, node, rounds())


def _while(run: Interpreter, node: Node, outer: Scope) -> Jump | None:
    """`for(;;)`, `while` and `do…while`."""
    start, step = node.child_by_field_name("initializer"), node.child_by_field_name("increment")
    test = field(node, "condition")

    def rounds() -> Iterator[Round]:
        scope = Scope(outer, outer.module)
        if start is not None:
            execute(run, start, scope) if start.type in STATEMENTS else run.evaluate(start, scope)
        if node.type == "do_statement":
            yield scope, None
        while True:
            condition: Js = test.type == "empty_statement" or run.evaluate(_without_semicolon(test), scope)
            known = truth(condition)
            if known is None:
                if step is not None:
                    run.in_doubt(condition, partial(run.evaluate, step, scope))
                yield scope, condition
            if not known:
                return
            yield scope, None
            names, scope = scope.names, Scope(outer, outer.module)  # each round has its own loop variables
            scope.names.update(names)
            if step is not None:
                run.evaluate(step, scope)

    is_endless = test.type == "empty_statement" or text_of(test).strip("(); ") == "true"
    return _loop(run, node, rounds(), 1 if is_endless else _ROUNDS_IN_DOUBT)


def _without_semicolon(node: Node) -> Node:
    return node.named_children[0] if node.type == "expression_statement" else node


def _labelled(run: Interpreter, node: Node, scope: Scope) -> Jump | None:
    jump = execute(run, field(node, "body"), scope)
    return None if jump and jump.kind == "break" and jump.value == text_of(field(node, "label")) else jump


def _try(run: Interpreter, node: Node, scope: Scope) -> Jump | None:
    finalizer = node.child_by_field_name("finalizer")
    try:
        jump = _try_and_catch(run, node, scope)
    except Thrown:
        if finalizer:
            execute(run, field(finalizer, "body"), scope)
        raise
    return (finalizer and execute(run, field(finalizer, "body"), scope)) or jump


def _try_and_catch(run: Interpreter, node: Node, scope: Scope) -> Jump | None:
    handler = node.child_by_field_name("handler")
    if handler is None:
        return execute(run, field(node, "body"), scope)

    def catch(error: Js) -> Jump | None:
        inner = Scope(scope, scope.module)
        if parameter := handler.child_by_field_name("parameter"):
            bind(run, parameter, error, inner, inner.names)
        return execute(run, field(handler, "body"), inner)

    unknown_calls, tries = run.unknown_calls, run.tries
    error = Unknown("an error is thrown only at run time", source=CAUGHT)
    run.tries += 1
    try:
        jump = execute(run, field(node, "body"), scope)
    except Thrown as thrown:
        run.tries = tries
        return catch(thrown.value if run.unknown_calls == unknown_calls else error)
    finally:
        run.tries = tries
    if run.unknown_calls == unknown_calls:
        return jump
    other = _maybe(run, error, partial(catch, error))
    return _merge(error, jump, other)._replace(doubt=jump.doubt) if jump and other else jump or other


def _throw(run: Interpreter, node: Node, scope: Scope) -> None:
    raise Thrown(run.evaluate(parts(node)[0], scope))


def _return(run: Interpreter, node: Node, scope: Scope) -> Jump:
    value = parts(node)
    return Jump("return", run.evaluate(value[0], scope) if value else UNDEFINED)


def _break_or_continue(run: Interpreter, node: Node, scope: Scope) -> Jump:
    label = node.child_by_field_name("label")
    return Jump(node.type.removesuffix("_statement"), text_of(label) if label else UNDEFINED)


STATEMENTS: dict[str, Callable[[Interpreter, Node, Scope], Jump | None]] = {
    "statement_block": _block,
    "expression_statement": _expression,
    "lexical_declaration": _declaration,
    "variable_declaration": _declaration,
    "class_declaration": _named(make_class),
    "abstract_class_declaration": _named(make_class),
    "enum_declaration": _named(make_enum),
    "internal_module": _namespace,
    "export_statement": _export,
    "empty_statement": lambda run, node, scope: None,
    "if_statement": _if,
    "switch_statement": _switch,
    "for_in_statement": _for_each,
    "for_statement": _while,
    "while_statement": _while,
    "do_statement": _while,
    "labeled_statement": _labelled,
    "try_statement": _try,
    "throw_statement": _throw,
    "return_statement": _return,
    "break_statement": _break_or_continue,
    "continue_statement": _break_or_continue,
}
