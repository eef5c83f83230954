"""`return`, `break` and `continue`, and how they combine where it is not known which branch a run takes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from slicedrift.languages.typescript.evaluator.coercion import either
from slicedrift.languages.typescript.evaluator.js_values import UNDEFINED, Js, Unknown

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_BY_DISTANCE = ("continue", "break", "return")


class Jump(NamedTuple):
    """The way in which a statement leaves its block early."""

    kind: str
    """`return`, `break` or `continue`."""
    value: Js = UNDEFINED
    """What is returned, or the label."""
    doubt: Unknown | None = None
    """Set where the jump may or may not happen."""


Branch = Callable[[], Jump | None]


def either_jump(cause: Unknown, first: Jump, second: Jump) -> Jump:
    """One jump that stands for both. Of two kinds, it is the one that goes further."""
    if first.kind == second.kind == "return":
        return Jump("return", either(cause, first.value, second.value), cause)
    further = max(first, second, key=lambda jump: _BY_DISTANCE.index(jump.kind))
    return further._replace(doubt=cause)


def follow_rest(run: Interpreter, jump: Jump, rest: Branch) -> Jump:
    """Follow the code after a jump that may not happen."""
    assert jump.doubt is not None
    later = run.in_doubt(jump.doubt, rest)
    if later is None:
        return jump
    merged = either_jump(jump.doubt, jump, later)
    if jump.kind == later.kind:
        return merged._replace(doubt=later.doubt)
    return merged


def follow_branches(run: Interpreter, cause: Unknown, branches: list[Branch]) -> Jump | None:
    """Follow branches of which a run would take one. A single branch may also not be taken."""
    outcomes = [run.in_doubt(cause, branch) for branch in branches]
    jumps = [jump for jump in outcomes if jump]
    if not jumps:
        return None
    merged = either_jump(cause, jumps[0], jumps[-1])
    all_jump_alike = all(jump and jump.kind == merged.kind and not jump.doubt for jump in outcomes)
    if all_jump_alike and len(branches) > 1:
        return merged._replace(doubt=None)
    return merged
