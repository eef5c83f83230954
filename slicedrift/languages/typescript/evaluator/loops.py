"""`for…of`, `for…in`, `for(;;)`, `while` and `do…while`. Each kind yields its rounds, and one function runs them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.builtins.objects import own_keys
from slicedrift.languages.typescript.evaluator.coercion import truth
from slicedrift.languages.typescript.evaluator.js_values import UNDEFINED, Gap, Js, Pick, Unknown, until_changed
from slicedrift.languages.typescript.evaluator.jumps import Jump, either_jump, follow_branches, follow_rest
from slicedrift.languages.typescript.evaluator.lexical_scope import LexicalScope
from slicedrift.languages.typescript.evaluator.members import hole_as_undefined, iterate
from slicedrift.languages.typescript.evaluator.patterns import bind
from slicedrift.languages.typescript.syntax import field, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_ROUNDS_IN_DOUBT = 100
_ANY_ROUND = Unknown("the round in which a loop ends is known only at run time")
_INITIAL_STATEMENTS = ("lexical_declaration", "variable_declaration", "expression_statement", "empty_statement")

Round = tuple[LexicalScope, Unknown | None]
"""One round of a loop. With an unknown, it stands for any number of rounds."""


def for_each_loop(run: Interpreter, loop: Node, scope: LexicalScope) -> Jump | None:
    collection = run.evaluate(field(loop, "right"), scope)
    return _run_rounds(run, loop, _rounds_over(run, loop, collection, scope), rounds_in_doubt=None)


def _rounds_over(run: Interpreter, loop: Node, collection: Js, outer: LexicalScope) -> Iterator[Round]:
    declares = loop.child_by_field_name("kind") is not None
    for item in _items(run, loop, collection):
        gap = None
        if type(item) is Gap:
            gap = item
            item = collection.then(Pick()) if isinstance(collection, Unknown) else gap.derived()
        scope = outer.inner()
        names = scope.names if declares else None
        bind(run, field(loop, "left"), item, scope, names)
        yield scope, gap


def _items(run: Interpreter, loop: Node, collection: Js) -> Iterable[Js]:
    if field(loop, "operator").type == "in":
        return run.sized(own_keys(collection))
    if type(collection) is list:
        return map(hole_as_undefined, until_changed(run.sized(collection)))
    return iterate(run, collection)


def conditional_loop(run: Interpreter, loop: Node, scope: LexicalScope) -> Jump | None:
    condition = field(loop, "condition")
    is_endless = condition.type == "empty_statement" or text_of(condition).strip("(); ") == "true"
    rounds_in_doubt = 1 if is_endless else _ROUNDS_IN_DOUBT
    return _run_rounds(run, loop, _rounds_while(run, loop, scope), rounds_in_doubt)


def _rounds_while(run: Interpreter, loop: Node, outer: LexicalScope) -> Iterator[Round]:
    condition = field(loop, "condition")
    increment = loop.child_by_field_name("increment")
    scope = outer.inner()
    _initialise(run, loop, scope)
    if loop.type == "do_statement":
        yield scope, None
    while True:
        goes_on = _evaluate_condition(run, condition, scope)
        known = truth(goes_on)
        if known is None:
            if increment is not None:
                run.in_doubt(goes_on, partial(run.evaluate, increment, scope))
            yield scope, goes_on
        if not known:
            return
        yield scope, None
        variables = scope.names
        scope = outer.inner()  # each round has its own loop variables
        scope.names.update(variables)
        if increment is not None:
            run.evaluate(increment, scope)


def _initialise(run: Interpreter, loop: Node, scope: LexicalScope) -> None:
    initializer = loop.child_by_field_name("initializer")
    if initializer is None:
        return
    if initializer.type in _INITIAL_STATEMENTS:
        run.execute(initializer, scope)
    else:
        run.evaluate(initializer, scope)


def _evaluate_condition(run: Interpreter, condition: Node, scope: LexicalScope) -> Js:
    if condition.type == "empty_statement":
        return True
    if condition.type == "expression_statement":
        condition = condition.named_children[0]
    return run.evaluate(condition, scope)


def _run_rounds(run: Interpreter, loop: Node, rounds: Iterator[Round], rounds_in_doubt: int | None) -> Jump | None:
    """`rounds_in_doubt` is how many rounds are followed after a jump that may have ended the loop."""
    body = field(loop, "body")
    for scope, unknown in rounds:
        run.spend(1)
        if unknown:
            jump = follow_branches(run, unknown, [partial(run.execute, body, scope)])
        else:
            jump = run.execute(body, scope)
        if jump is None or _continues(jump, loop):
            continue
        if jump.doubt:
            jump = follow_rest(run, jump, partial(_run_later_rounds, run, loop, islice(rounds, rounds_in_doubt)))
        if jump.kind != "return" and _is_meant_for(jump, loop):
            return None
        return jump
    return None


def _run_later_rounds(run: Interpreter, loop: Node, rounds: Iterator[Round]) -> Jump | None:
    """The rounds after one that may have ended the loop. Gives one jump that stands for all of theirs."""
    body = field(loop, "body")
    merged = None
    for scope, _ in rounds:
        run.spend(1)
        jump = run.execute(body, scope)
        if jump and not _continues(jump, loop):
            merged = either_jump(_ANY_ROUND, merged or jump, jump)
            if not jump.doubt:
                return merged._replace(doubt=None)
    return merged


def _continues(jump: Jump, loop: Node) -> bool:
    return jump.kind == "continue" and _is_meant_for(jump, loop)


def _is_meant_for(jump: Jump, loop: Node) -> bool:
    if jump.value is UNDEFINED:
        return True
    label = loop.parent and loop.parent.child_by_field_name("label")
    return label is not None and text_of(label) == jump.value
