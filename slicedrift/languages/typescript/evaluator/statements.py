"""One handler for each kind of statement. A handler returns the jump that ended it, if any."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.classes import make_class, make_enum
from slicedrift.languages.typescript.evaluator.coercion import truth
from slicedrift.languages.typescript.evaluator.js_values import (
    UNDEFINED,
    Closure,
    Function,
    Js,
    Runaway,
    Thrown,
    Unknown,
)
from slicedrift.languages.typescript.evaluator.jumps import Branch, Jump, either_jump, follow_branches, follow_rest
from slicedrift.languages.typescript.evaluator.lexical_scope import LexicalScope
from slicedrift.languages.typescript.evaluator.loops import conditional_loop, for_each_loop
from slicedrift.languages.typescript.evaluator.operators import binary
from slicedrift.languages.typescript.evaluator.patterns import bind
from slicedrift.languages.typescript.syntax import child, field, has_token, parts, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

FUNCTIONS = ("function_declaration", "generator_function_declaration")
CAUGHT = object()
"""The source of an error that unknown code may have thrown."""


def run_block(run: Interpreter, statements: list[Node], scope: LexicalScope) -> Jump | None:
    run.fuel -= 2 * len(statements)
    for node in statements:
        if node.type in FUNCTIONS:
            declare_function(node, scope)
    return _run_statements(run, statements, scope)


def _run_statements(run: Interpreter, statements: list[Node], scope: LexicalScope) -> Jump | None:
    remaining = iter(statements)
    for node in remaining:
        handler = STATEMENTS.get(node.type)
        if handler is None:
            continue
        try:
            jump = handler(run, node, scope)
        except (Runaway, RecursionError) as error:
            run.recover(error)
            continue
        if jump is None:
            continue
        if jump.doubt:
            return follow_rest(run, jump, partial(_run_statements, run, list(remaining), scope))
        return jump
    return None


def _block(run: Interpreter, node: Node, scope: LexicalScope) -> Jump | None:
    return run_block(run, node.named_children, scope.inner())


def _expression(run: Interpreter, node: Node, scope: LexicalScope) -> None:
    expression = child(node, 0)
    if expression.type == "internal_module":
        _namespace(run, expression, scope)
    else:
        run.evaluate(expression, scope)


# Declarations


def declare_function(node: Node, scope: LexicalScope) -> None:
    name = text_of(field(node, "name"))
    scope.names[name] = Closure(node, scope, name)


def _let_or_const(run: Interpreter, node: Node, scope: LexicalScope) -> None:
    for declarator in node.named_children:
        if pattern := declarator.child_by_field_name("name"):
            initializer = declarator.child_by_field_name("value")
            value = run.evaluate(initializer, scope) if initializer else UNDEFINED
            bind(run, pattern, value, scope, scope.names)


def _var(run: Interpreter, node: Node, scope: LexicalScope) -> None:
    home = scope.of_function()
    for declarator in parts(node):
        pattern = field(declarator, "name")
        initializer = declarator.child_by_field_name("value")
        if initializer and home is scope:
            bind(run, pattern, run.evaluate(initializer, scope), scope, scope.names)
            continue
        home.names.setdefault(text_of(pattern), UNDEFINED)
        if initializer:  # a `var` in a block outlives it, so the change is tracked
            bind(run, pattern, run.evaluate(initializer, scope), home, None)


def _class(run: Interpreter, node: Node, scope: LexicalScope) -> None:
    scope.names[text_of(field(node, "name"))] = make_class(run, node, scope)


def _enum(run: Interpreter, node: Node, scope: LexicalScope) -> None:
    scope.names[text_of(field(node, "name"))] = make_enum(run, node, scope)


def _namespace(run: Interpreter, node: Node, scope: LexicalScope) -> None:
    """It adds to an earlier namespace, enum, class or function of its name."""
    body = node.child_by_field_name("body")
    if body is None:
        return
    inner = LexicalScope(scope, scope.module, is_function=True)
    statements = [statement.child_by_field_name("declaration") or statement for statement in body.named_children]
    run_block(run, statements, inner)
    name = text_of(field(node, "name"))
    earlier = scope.names.get(name)
    if isinstance(earlier, dict):
        earlier.update(inner.names)
    elif isinstance(earlier, Function):
        earlier.properties.update(inner.names)
    else:
        scope.names[name] = inner.names


def _export(run: Interpreter, node: Node, scope: LexicalScope) -> None:
    if declaration := node.child_by_field_name("declaration"):
        run.execute(declaration, scope)
    elif value := node.child_by_field_name("value"):
        scope.names["default"] = run.evaluate(value, scope)
    elif has_token(node, "=") and not has_token(node, "import"):
        scope.module.commonjs["exports"] = run.evaluate(parts(node)[0], scope)


# Branches


def _if(run: Interpreter, node: Node, scope: LexicalScope) -> Jump | None:
    condition = run.evaluate(field(node, "condition"), scope)
    branches = [field(node, "consequence")]
    if else_clause := node.child_by_field_name("alternative"):
        branches += parts(else_clause)
    known = truth(condition)
    if known is None:
        return follow_branches(run, condition, [partial(run.execute, branch, scope) for branch in branches])
    if known:
        return run.execute(branches[0], scope)
    if else_clause:
        return run.execute(branches[1], scope)
    return None


def _switch(run: Interpreter, node: Node, outer: LexicalScope) -> Jump | None:
    scope = outer.inner()
    value = run.evaluate(field(node, "value"), scope)
    cases = parts(field(node, "body"))
    default = None
    for position, case in enumerate(cases):
        if case.type == "switch_default":
            default = position
            continue
        matches = binary("===", value, run.evaluate(field(case, "value"), scope))
        if isinstance(matches, Unknown):
            return _run_any_case(run, cases, scope, matches)
        if matches:
            return _run_cases(run, cases, position, scope)
    if default is None:
        return None
    return _run_cases(run, cases, default, scope)


def _run_cases(run: Interpreter, cases: list[Node], start: int, scope: LexicalScope) -> Jump | None:
    """One case, and those that it falls through to."""
    statements = [statement for case in cases[start:] for statement in case.children_by_field_name("body")]
    jump = run_block(run, statements, scope)
    if jump and jump.kind == "break" and jump.value is UNDEFINED:
        return None
    return jump


def _run_any_case(run: Interpreter, cases: list[Node], scope: LexicalScope, cause: Unknown) -> Jump | None:
    branches: list[Branch] = [partial(_run_cases, run, cases, start, scope) for start in range(len(cases))]
    jump = follow_branches(run, cause, branches)
    if jump is None:
        return None
    if jump.kind == "return":
        return Jump("return", cause.derived(), cause)
    return jump._replace(doubt=cause)


# Errors and jumps


def _try(run: Interpreter, node: Node, scope: LexicalScope) -> Jump | None:
    finalizer = node.child_by_field_name("finalizer")
    if finalizer is None:
        return _try_and_catch(run, node, scope)
    try:
        jump = _try_and_catch(run, node, scope)
    except Thrown:
        run.execute(field(finalizer, "body"), scope)
        raise
    return run.execute(field(finalizer, "body"), scope) or jump


def _try_and_catch(run: Interpreter, node: Node, scope: LexicalScope) -> Jump | None:
    """Where the body calls unknown code, that code may throw. The `catch` is then followed in doubt."""
    clause = node.child_by_field_name("handler")
    if clause is None:
        return run.execute(field(node, "body"), scope)
    unknown_calls = run.unknown_calls
    tries = run.tries
    unknown_error = Unknown("an error is thrown only at run time", source=CAUGHT)
    run.tries += 1
    try:
        jump = run.execute(field(node, "body"), scope)
    except Thrown as thrown:
        run.tries = tries
        error = thrown.value if run.unknown_calls == unknown_calls else unknown_error
        return _catch(run, clause, error, scope)
    finally:
        run.tries = tries
    if run.unknown_calls == unknown_calls:
        return jump
    from_catch = follow_branches(run, unknown_error, [partial(_catch, run, clause, unknown_error, scope)])
    if jump and from_catch:
        return either_jump(unknown_error, jump, from_catch)._replace(doubt=jump.doubt)
    return jump or from_catch


def _catch(run: Interpreter, clause: Node, error: Js, outer: LexicalScope) -> Jump | None:
    scope = outer.inner()
    if parameter := clause.child_by_field_name("parameter"):
        bind(run, parameter, error, scope, scope.names)
    return run.execute(field(clause, "body"), scope)


def _throw(run: Interpreter, node: Node, scope: LexicalScope) -> None:
    raise Thrown(run.evaluate(parts(node)[0], scope))


def _return(run: Interpreter, node: Node, scope: LexicalScope) -> Jump:
    if returned := parts(node):
        return Jump("return", run.evaluate(returned[0], scope))
    return Jump("return")


def _break_or_continue(run: Interpreter, node: Node, scope: LexicalScope) -> Jump:
    kind = node.type.removesuffix("_statement")
    if label := node.child_by_field_name("label"):
        return Jump(kind, text_of(label))
    return Jump(kind)


def _labelled(run: Interpreter, node: Node, scope: LexicalScope) -> Jump | None:
    jump = run.execute(field(node, "body"), scope)
    if jump and jump.kind == "break" and jump.value == text_of(field(node, "label")):
        return None
    return jump


STATEMENTS: dict[str, Callable[[Interpreter, Node, LexicalScope], Jump | None]] = {
    "statement_block": _block,
    "expression_statement": _expression,
    "lexical_declaration": _let_or_const,
    "variable_declaration": _var,
    "class_declaration": _class,
    "abstract_class_declaration": _class,
    "enum_declaration": _enum,
    "internal_module": _namespace,
    "export_statement": _export,
    "if_statement": _if,
    "switch_statement": _switch,
    "for_in_statement": for_each_loop,
    "for_statement": conditional_loop,
    "while_statement": conditional_loop,
    "do_statement": conditional_loop,
    "labeled_statement": _labelled,
    "try_statement": _try,
    "throw_statement": _throw,
    "return_statement": _return,
    "break_statement": _break_or_continue,
    "continue_statement": _break_or_continue,
}
