"""The evaluator's core: calls, uncertainty and limits.

Where a branch depends on an unknown value, both sides are followed *in doubt*. Whatever they change is journalled, and
becomes unknown afterwards, so no value is ever invented.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.builtins.globals import GLOBALS
from slicedrift.languages.typescript.evaluator.classes import construct
from slicedrift.languages.typescript.evaluator.coercion import MAX_ITEMS, MAX_TEXT, either, is_nullish, strictly_equal
from slicedrift.languages.typescript.evaluator.expressions import EXPRESSIONS
from slicedrift.languages.typescript.evaluator.js_values import (
    MISSING,
    UNDEFINED,
    Closure,
    Dynamic,
    Function,
    Gap,
    Js,
    Native,
    Runaway,
    Scope,
    Thrown,
    Unknown,
    first_unknown,
)
from slicedrift.languages.typescript.evaluator.members import get_member, iterate
from slicedrift.languages.typescript.evaluator.modules import Modules
from slicedrift.languages.typescript.evaluator.patterns import bind_parameters, shape_of
from slicedrift.languages.typescript.evaluator.statements import run_block
from slicedrift.languages.typescript.evaluator.unknowns import call_unknown
from slicedrift.languages.typescript.source_files import SourceFiles

T = TypeVar("T")

STEPS = 100_000
"""What one test, hook, `describe` body or module may take."""
MAX_CALL_DEPTH = 200
_STEPS_IN_A_FILE = 1_000_000
_STEPS_A_BYTE = 5
"""What each byte of a test file, or of its imports, adds to the file's steps."""
_MOST_WASTED = 2 * STEPS
_STEPS_WHEN_WASTED = 2_000
_STEPS_TO_RECOVER = 1_000
_MAX_RECOVERIES = 5

Journal = dict[tuple[int, str | None], tuple[Any, Js]]


class Host(Protocol):
    """What the evaluator's user adds to the language."""

    def global_named(self, name: str) -> Js:
        """A global's value, or MISSING."""

    def may_provide(self, name: str) -> bool:
        """Whether `imported` could answer for this name."""

    def imported(self, package: str, name: str, from_source: bool) -> Js:
        """A stand-in for a package's export, or MISSING. With `from_source`, the real one could be read instead."""

    def is_read_by_itself(self, path: str) -> bool:
        """Whether an import of this file for its effects alone can be passed over."""

    def intercept(self, name: str, arguments: list[Js]) -> Js:
        """The result of a call to a function of this name, or MISSING to let the call go ahead."""

    def called_unseen(self, function: Unknown, arguments: list[Js]) -> None:
        """A function was called whose code cannot be seen, so whatever it does is lost."""


class Interpreter:
    def __init__(self, sources: SourceFiles, host: Host) -> None:
        self.host = host
        self.modules = Modules(self, sources)
        self.fuel = STEPS
        self.depth = 0
        self.site: tuple[Node, Scope] | None = None
        """The call being made."""
        self.callers: list[tuple[Node, Scope]] = []
        """The calls that are under way, outermost first, apart from those to natives."""
        self.cut_short: str | None = None
        """Why part of the current root was given up."""
        self.journal: Journal | None = None
        self.frozen: dict[int, Js] = {}
        """What `Object.freeze` was given, by id."""
        self.tries = 0
        self.unknown_calls = 0
        self.doubtful_throws = 0
        """How often a `throw` was met that depends on an unknown value."""
        self.awaits_outside_data = False
        """Set while the code reads state that others have changed, so that what looks empty need not be."""
        self._doubted: dict[Closure, Journal] = {}
        self._root_depth = 0
        self._recoveries = 0
        self._wasted = 0
        """The steps of all the roots that ran away."""
        self._left_in_file = _STEPS_IN_A_FILE

    def evaluate(self, node: Node, scope: Scope) -> Js:
        self.fuel -= 1
        try:
            handler = EXPRESSIONS[node.type]
        except KeyError:
            return Unknown(f"{node.type.replace('_', ' ')} is not evaluated")
        return handler(self, node, scope)

    def global_named(self, name: str) -> Js:
        value = GLOBALS.get(name, MISSING)
        if value is MISSING:
            value = self.host.global_named(name)
        return Unknown(f"`{name}` is known only at run time", path=(name,)) if value is MISSING else value

    def member(self, value: Js, key: Js) -> Js:
        return get_member(self, value, key)

    def items(self, value: Js) -> list[Js]:
        return iterate(self, value)

    def construct(self, constructor: Js, arguments: list[Js]) -> Js:
        return construct(self, constructor, arguments)

    def call(self, function: Js, arguments: list[Js], this: Js = UNDEFINED) -> Js:
        if type(function) is Native:
            return function.implementation(self, this, arguments)
        if not isinstance(function, (Closure, Unknown)):
            name = "a module" if type(function) is Dynamic else "a value that is no function"
            return call_unknown(self, Unknown(f"{name} is called"), arguments, this)
        result = self.host.intercept(function.name, arguments)
        if result is not MISSING:
            self.unknown_calls += 1
            return result
        if not isinstance(function, Closure):
            return call_unknown(self, function, arguments, this)
        if self.journal is None:
            return self.invoke(function, arguments, this)
        return self._invoke_in_doubt(function, arguments, this, self.journal)

    def _invoke_in_doubt(self, closure: Closure, arguments: list[Js], this: Js, journal: Journal) -> Js:
        """A function that walks down an unknown value would never reach the bottom."""
        if closure in self._doubted:
            unknown = self._doubted[closure] is not journal and first_unknown(arguments)
            is_walk = unknown and not any(type(given) is Closure for given in arguments)
            return unknown.derived() if unknown and is_walk else self.invoke(closure, arguments, this)
        self._doubted[closure] = journal
        try:
            return self.invoke(closure, arguments, this)
        finally:
            del self._doubted[closure]

    def invoke(self, closure: Closure, arguments: list[Js], this: Js = UNDEFINED) -> Js:
        self.spend(4)
        if self.depth >= MAX_CALL_DEPTH:
            raise Runaway(f"calls nest more than {MAX_CALL_DEPTH} deep")
        if closure.shape is None:
            closure.shape = shape_of(closure.node, closure.scope)
        parameters, body, is_block, has_this = closure.shape
        if body is None:
            return Unknown("generators are not evaluated")
        scope = Scope(closure.scope, closure.scope.module, True)
        if has_this:
            scope.names.update(this=this, arguments=arguments)
        self.depth += 1
        try:
            if parameters:
                bind_parameters(self, parameters, arguments, scope)
            if not is_block:
                return self.evaluate(body, scope)
            jump = run_block(self, body.named_children, scope)
        except Thrown:
            if self.tries or self.depth == self._root_depth:
                raise
            # More likely a misreading than a test that always fails, so the caller goes on.
            return Unknown(f"`{closure.name or 'a function'}` throws")
        finally:
            self.depth -= 1
        if jump is None:
            return UNDEFINED
        return either(jump.doubt, jump.value, UNDEFINED) if jump.doubt else jump.value

    # Limits

    def spend(self, steps: int) -> None:
        self.fuel -= steps
        if self.fuel < 0:
            raise Runaway("it takes too many steps")

    def sized(self, value: T) -> T:
        """Charge for a string or array that was just made."""
        if isinstance(value, (str, list, dict)):
            self.reserve(len(value), isinstance(value, str))
        return value

    def reserve(self, size: float, text: bool = False) -> None:
        if size > (MAX_TEXT if text else MAX_ITEMS):
            what = (
                f"a string grows past {MAX_TEXT:,} characters" if text else f"an array grows past {MAX_ITEMS:,} items"
            )
            raise Runaway(what)
        self.spend(max(int(size), 0) // (200 if text else 4))

    def as_root(
        self, action: Callable[[], object], size: int, is_call: bool = True, may_throw: bool = True
    ) -> str | None:
        """Evaluate with a budget of its own, which grows with the code's `size`. Returns why it was cut short."""
        saved = self.fuel, self._root_depth, self._recoveries, self.cut_short, self.tries
        self._left_in_file += 0 if is_call else size * _STEPS_A_BYTE
        if self._left_in_file < 0:
            return "its evaluation was cut short, as the whole file takes too many steps"
        budget = size + (STEPS if self._wasted < _MOST_WASTED else _STEPS_WHEN_WASTED)
        self.fuel, self._root_depth, self._recoveries, self.cut_short = budget, self.depth + is_call, 0, None
        self.tries = 0
        callers, thrown = len(self.callers), None
        try:
            action()
        except Thrown:
            thrown = None if may_throw else "its evaluation ends in a `throw`"
        except (Runaway, RecursionError) as error:
            self._note(error)
        reason = self.cut_short or thrown
        taken = budget - max(self.fuel, 0)
        self._wasted += taken if self.cut_short else 0
        self._left_in_file -= taken
        del self.callers[callers:]
        self.fuel, self._root_depth, self._recoveries, self.cut_short, self.tries = saved
        if self._left_in_file < 0:
            self.fuel = min(self.fuel, 0)
        return reason

    def allow(self, steps: int) -> None:
        """Add to what the current root and the file may take."""
        self.fuel += steps
        self._left_in_file += steps

    def assure(self, steps: int) -> None:
        """Let the file take this many more steps, however many its other tests have used up."""
        self._left_in_file = max(self._left_in_file, steps)

    def recover(self, error: Runaway | RecursionError) -> Unknown:
        """Give up one call or statement of the root, so that the rest of it can still be read."""
        if self.depth > self._root_depth or self._recoveries >= _MAX_RECOVERIES:
            raise error
        self._recoveries += 1
        if self.fuel < _STEPS_TO_RECOVER:
            self._left_in_file -= _STEPS_TO_RECOVER
            self.fuel = _STEPS_TO_RECOVER
        return Unknown(self._note(error), failed=True)

    def _note(self, error: Runaway | RecursionError) -> str:
        why = str(error) if isinstance(error, Runaway) else "it is nested too deeply"
        self.cut_short = self.cut_short or f"its evaluation was cut short, as {why}"
        return self.cut_short

    # Changes

    def write(self, holder: dict[str, Js], key: str, value: Js) -> None:
        """Set a variable or property. MISSING deletes it."""
        if self.journal is not None:
            self.journal.setdefault((id(holder), key), (holder, holder.get(key, MISSING)))
        if value is MISSING:
            holder.pop(key, None)
        else:
            holder[key] = value

    def changing(self, items: list[Js]) -> list[Js]:
        """Announce a change to an array."""
        if self.journal is not None and (id(items), None) not in self.journal:
            self.journal[id(items), None] = (items, self.sized(items.copy()))
        return items

    def in_doubt(self, cause: Unknown, action: Callable[[], T]) -> T | None:
        """Follow code that may run any number of times, or never. None if it throws."""
        outer, journal = self.journal, Journal()
        self.journal = journal
        try:
            return action()
        except Thrown:
            self.doubtful_throws += 1
            return None
        finally:
            self.journal = outer
            self.fuel -= len(journal)
            for place, (holder, old) in journal.items():
                if outer is not None:
                    outer.setdefault(place, (holder, old))
                _blur(holder, place[1], old, cause)

    def rehearse(self, action: Callable[[], T]) -> T:
        """Follow code that does not really run, and undo what it changed."""
        outer, journal = self.journal, Journal()
        self.journal = journal
        try:
            return action()
        finally:
            self.journal = None
            for (_, key), (holder, old) in journal.items():
                if key is None:
                    holder[:] = old
                else:
                    self.write(holder, key, old)
            self.journal = outer


def _blur(holder: Any, key: str | None, old: Js, cause: Unknown) -> None:
    if key is None:
        only_added = len(holder) >= len(old) and all(map(strictly_equal, old, holder))
        if len(holder) != len(old) or not only_added:
            holder[:] = [*old, Gap(cause)] if only_added else [Gap(cause)]
        return
    new = holder.get(key, UNDEFINED)
    if old is MISSING or is_nullish(old):
        # Had it not been set, calling it would fail; so where it is called, it was.
        holder[key] = new if isinstance(new, Function | Unknown) else either(cause, new, cause)
    else:
        holder[key] = either(cause, old, new)
