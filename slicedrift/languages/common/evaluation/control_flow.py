"""Blocks, conditions and loops. Where the way through them is not known, every way is taken, in doubt."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slicedrift.languages.common.evaluation.arithmetic import truth_of
from slicedrift.languages.common.evaluation.assigning import declare
from slicedrift.languages.common.evaluation.known_values import Evaluated, Items, Locals, Opaque, why_unknown
from slicedrift.languages.common.evaluation.sequences import items_of
from slicedrift.languages.common.form import Block, Choice, Code, ForEach, Leave, Unread, While, With
from slicedrift.languages.common.program import Language

if TYPE_CHECKING:
    from slicedrift.languages.common.evaluation.evaluator import Evaluator

_IN_A_LOOP = ("break", "continue")


class Leaving(Exception):
    """Carries a `return`, `throw`, `break` or `continue` to the place where the code goes on."""

    def __init__(self, how: str, value: Evaluated) -> None:
        self.how = how
        self.value = value


def block_scope(scope: Locals) -> Locals:
    """In Python, a variable belongs to the whole function."""
    return scope if scope.language is Language.PYTHON else scope.inner()


def evaluate_block(run: Evaluator, code: Block, scope: Locals) -> Evaluated:
    scope = block_scope(scope)
    value = None
    try:
        for statement in code.statements:
            value = run.evaluate(statement, scope)
    except Leaving as leaving:
        if code.finish and leaving.how != "yield":
            run.evaluate(code.finish, scope)
        raise
    if code.finish:
        run.evaluate(code.finish, scope)
    return value


def evaluate_leave(run: Evaluator, code: Leave, scope: Locals) -> Evaluated:
    raise Leaving(code.how, run.evaluate(code.value, scope))


def possibly(run: Evaluator, parts: tuple[Code, ...], scope: Locals, reason: str, is_loop: bool = False) -> Opaque:
    """Evaluates parts that may not run. If one may leave the function, all that follows it is in doubt too."""
    may_leave = False
    values = []
    for part in parts:
        with run.doubting(reason):
            try:
                values.append(run.evaluate(part, scope))
            except Leaving as leaving:
                # After a `throw` nothing goes on, so what follows may rely on there having been none.
                may_leave |= leaving.how != "throw" and not (is_loop and leaving.how in _IN_A_LOOP)
            may_leave |= run.doubt is not reason and not is_loop
    if may_leave:
        run.doubt = f"{reason}, and may leave early"
    return Opaque(reason, may_be=tuple(values))


def evaluate_unread(run: Evaluator, code: Unread, scope: Locals) -> Evaluated:
    return possibly(run, code.parts, block_scope(scope), code.reason)


def evaluate_choice(run: Evaluator, code: Choice, scope: Locals) -> Evaluated:
    test = run.evaluate(code.test, scope)
    holds = truth_of(test)
    if holds is not None:
        return run.evaluate(code.then if holds else code.otherwise, scope)
    reason = "it depends on a condition that is known only at run time"
    return possibly(run, (code.then, code.otherwise), scope, reason)


def evaluate_for_each(run: Evaluator, code: ForEach, scope: Locals) -> Evaluated:
    source = run.evaluate(code.items, scope)
    items = items_of(source)
    # A list may change while the loop goes through it.
    for item in source if items and isinstance(source, Items) else items or ():
        own = block_scope(scope)
        declare(run, code.target, item, own)
        if not _run_round(run, code.body, own):
            return None
        if why_unknown(source):
            break
    if items is None or why_unknown(source):
        scope = block_scope(scope)
        item = Opaque("it is an item of something that is known only at run time", may_be=(source,))
        declare(run, code.target, item, scope)
        possibly(run, (code.body,), scope, _unknown_loop(source), is_loop=True)
    return None


def evaluate_while(run: Evaluator, code: While, scope: Locals) -> Evaluated:
    while not run.doubt and (holds := truth_of(run.evaluate(code.test, scope))) is not None:
        if not holds or not _run_round(run, code.body, scope):
            return None
        run.evaluate(code.update, scope)
        run.spend(1)
    possibly(run, (code.test, code.update, code.body), scope, _unknown_loop(None), is_loop=True)
    return None


def _unknown_loop(source: Evaluated) -> str:
    unknown = why_unknown(source)
    return "it is in a loop whose rounds are not known" + (f", as {unknown.reason}" if unknown else "")


def _run_round(run: Evaluator, body: Code, scope: Locals) -> bool:
    """False where the loop ends."""
    try:
        run.evaluate(body, scope)
    except Leaving as leaving:
        if leaving.how not in _IN_A_LOOP:
            raise
        return leaving.how == "continue"
    return True


def evaluate_with(run: Evaluator, code: With, scope: Locals) -> Evaluated:
    with run.watcher.within(run.evaluate(code.context, scope)) as value:
        if code.target:
            declare(run, code.target, value, scope)
        return run.evaluate(code.body, scope)
