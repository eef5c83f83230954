"""The evaluator's core: calls, uncertainty and limits.

Where a branch depends on an unknown value, both sides are followed *in doubt*. Whatever they change is logged, and
becomes unknown afterwards, so no value is ever invented.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.builtins.globals import GLOBALS
from slicedrift.languages.typescript.evaluator.changes import ChangeLog, make_unknown, undo
from slicedrift.languages.typescript.evaluator.classes import construct
from slicedrift.languages.typescript.evaluator.coercion import MAX_ITEMS, MAX_TEXT, either
from slicedrift.languages.typescript.evaluator.expressions import EXPRESSIONS, not_evaluated
from slicedrift.languages.typescript.evaluator.functions import FunctionShape, bind_parameters
from slicedrift.languages.typescript.evaluator.host import Host
from slicedrift.languages.typescript.evaluator.js_values import (
    MISSING,
    UNDEFINED,
    Closure,
    Dynamic,
    Js,
    Native,
    Runaway,
    Thrown,
    Unknown,
    first_unknown,
)
from slicedrift.languages.typescript.evaluator.jumps import Jump
from slicedrift.languages.typescript.evaluator.lexical_scope import LexicalScope
from slicedrift.languages.typescript.evaluator.members import get_member, iterate
from slicedrift.languages.typescript.evaluator.modules import Modules
from slicedrift.languages.typescript.evaluator.statements import STATEMENTS, run_block
from slicedrift.languages.typescript.evaluator.unknowns import call_unknown
from slicedrift.languages.typescript.source_files import SourceFiles

T = TypeVar("T")

_STEPS_IN_A_ROOT = 100_000
_STEPS_IN_A_FILE = 1_000_000
_STEPS_A_BYTE = 5
"""What each byte of the entry file, or of its imports, adds to the file's steps."""
_MOST_WASTED = 2 * _STEPS_IN_A_ROOT
"""Once the roots that ran away have taken this many steps, the others get only _STEPS_WHEN_WASTED."""
_STEPS_WHEN_WASTED = 2_000
_STEPS_TO_RECOVER = 1_000
_MAX_RECOVERIES = 5
_MAX_CALL_DEPTH = 200


class _Root:
    """A module, or a function that the host calls, while it is evaluated on a budget of its own."""

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.recoveries = 0
        self.cut_short: str | None = None
        """Why a part of it was given up."""


class Interpreter:
    """Evaluates one entry file, and the files that its values come from."""

    def __init__(self, sources: SourceFiles, host: Host) -> None:
        self.host = host
        self.modules = Modules(self, sources)
        self.fuel = _STEPS_IN_A_ROOT
        """The steps that the current root has left."""
        self.depth = 0
        self.site: tuple[Node, LexicalScope] | None = None
        """The call being made."""
        self.callers: list[tuple[Node, LexicalScope]] = []
        """The calls that are under way, outermost first, apart from those to natives."""
        self.journal: ChangeLog | None = None
        """Set while code is followed that may not really run."""
        self.frozen: dict[int, Js] = {}
        """What `Object.freeze` was given, by id."""
        self.tries = 0
        """How many `try` blocks with a `catch` are under way."""
        self.unknown_calls = 0
        self.doubtful_throws = 0
        """How often a `throw` was met that depends on an unknown value."""
        self.awaits_outside_data = False
        """Set while the code reads state that others have changed, so that what looks empty need not be."""
        self._called_in_doubt: dict[Closure, ChangeLog] = {}
        self._root = _Root(depth=0)
        self._wasted = 0
        """The steps of all the roots that ran away."""
        self._left_in_file = _STEPS_IN_A_FILE

    def evaluate(self, node: Node, scope: LexicalScope) -> Js:
        self.fuel -= 1
        return EXPRESSIONS.get(node.type, not_evaluated)(self, node, scope)

    def execute(self, statement: Node, scope: LexicalScope) -> Jump | None:
        self.fuel -= 1
        handler = STATEMENTS.get(statement.type)
        if handler is None:
            return None
        return handler(self, statement, scope)

    def global_named(self, name: str) -> Js:
        value = GLOBALS.get(name, MISSING)
        if value is MISSING:
            value = self.host.global_named(name)
        if value is MISSING:
            return Unknown(f"`{name}` is known only at run time", path=(name,))
        return value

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

    def _invoke_in_doubt(self, closure: Closure, arguments: list[Js], this: Js, journal: ChangeLog) -> Js:
        """A function that calls itself to walk down an unknown value would never reach the bottom."""
        if closure in self._called_in_doubt:
            is_in_further_doubt = self._called_in_doubt[closure] is not journal
            unknown = first_unknown(arguments)
            if is_in_further_doubt and unknown and Closure not in map(type, arguments):
                return unknown.derived()
            return self.invoke(closure, arguments, this)
        self._called_in_doubt[closure] = journal
        try:
            return self.invoke(closure, arguments, this)
        finally:
            del self._called_in_doubt[closure]

    def invoke(self, closure: Closure, arguments: list[Js], this: Js = UNDEFINED) -> Js:
        """Call a function of the project, without asking the host."""
        self.spend(4)
        if self.depth >= _MAX_CALL_DEPTH:
            raise Runaway(f"calls nest more than {_MAX_CALL_DEPTH} deep")
        if closure.shape is None:
            closure.shape = FunctionShape(closure.node, closure.scope)
        shape = closure.shape
        if shape.is_generator:
            return Unknown("generators are not evaluated")
        scope = LexicalScope(closure.scope, closure.scope.module, is_function=True)
        if shape.has_this:
            scope.names.update(this=this, arguments=arguments)
        self.depth += 1
        try:
            return self._run_body(shape, arguments, scope)
        except Thrown:
            if self.tries or self.depth == self._root.depth:
                raise
            # More likely a misreading than code that always fails, so the caller goes on.
            return Unknown(f"`{closure.name or 'a function'}` throws")
        finally:
            self.depth -= 1

    def _run_body(self, shape: FunctionShape, arguments: list[Js], scope: LexicalScope) -> Js:
        if shape.parameters:
            bind_parameters(self, shape.parameters, arguments, scope)
        if shape.statements is None:
            return self.evaluate(shape.body, scope)
        jump = run_block(self, shape.statements, scope)
        if jump is None:
            return UNDEFINED
        if jump.doubt:
            return either(jump.doubt, jump.value, UNDEFINED)
        return jump.value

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
        """Charge for a string or array that is about to be made."""
        if text and size > MAX_TEXT:
            raise Runaway(f"a string grows past {MAX_TEXT:,} characters")
        if not text and size > MAX_ITEMS:
            raise Runaway(f"an array grows past {MAX_ITEMS:,} items")
        size_of_a_step = 200 if text else 4
        self.spend(max(int(size), 0) // size_of_a_step)

    def as_root(
        self, action: Callable[[], object], size: int, is_call: bool = True, may_throw: bool = True
    ) -> str | None:
        """Evaluate with a budget of its own, which grows with the code's `size`. Returns why it was cut short."""
        root = _Root(self.depth)
        if is_call:
            root.depth += 1
        else:
            self._left_in_file += size * _STEPS_A_BYTE
        if self._left_in_file < 0:
            return "its evaluation was cut short, as the whole file takes too many steps"
        steps = _STEPS_IN_A_ROOT if self._wasted < _MOST_WASTED else _STEPS_WHEN_WASTED
        has_thrown = self._run_root(root, action, size + steps)
        if self._left_in_file < 0:
            self.fuel = min(self.fuel, 0)
        if has_thrown and not may_throw:
            return root.cut_short or "its evaluation ends in a `throw`"
        return root.cut_short

    def _run_root(self, root: _Root, action: Callable[[], object], budget: int) -> bool:
        """Returns whether it ended in a `throw`."""
        outer_root = self._root
        outer_fuel = self.fuel
        outer_tries = self.tries
        outer_callers = len(self.callers)
        self._root = root
        self.fuel = budget
        self.tries = 0
        has_thrown = False
        try:
            action()
        except Thrown:
            has_thrown = True
        except (Runaway, RecursionError) as error:
            self._note(error)
        taken = budget - max(self.fuel, 0)
        self._left_in_file -= taken
        if root.cut_short:
            self._wasted += taken
        self._root = outer_root
        self.fuel = outer_fuel
        self.tries = outer_tries
        del self.callers[outer_callers:]
        return has_thrown

    def allow(self, steps: int) -> None:
        """Add to what the current root and the file may take."""
        self.fuel += steps
        self._left_in_file += steps

    def assure(self, steps: int) -> None:
        """Let the file take this many more steps, however many its other roots have used up."""
        self._left_in_file = max(self._left_in_file, steps)

    def recover(self, error: Runaway | RecursionError) -> Unknown:
        """Give up one call or statement of the root, so that the rest of it can still be read."""
        if self.depth > self._root.depth or self._root.recoveries >= _MAX_RECOVERIES:
            raise error
        self._root.recoveries += 1
        if self.fuel < _STEPS_TO_RECOVER:
            self._left_in_file -= _STEPS_TO_RECOVER
            self.fuel = _STEPS_TO_RECOVER
        return Unknown(self._note(error), failed=True)

    def _note(self, error: Runaway | RecursionError) -> str:
        why = str(error) if isinstance(error, Runaway) else "it is nested too deeply"
        self._root.cut_short = self._root.cut_short or f"its evaluation was cut short, as {why}"
        return self._root.cut_short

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
        outer = self.journal
        changes = self.journal = ChangeLog()
        try:
            return action()
        except Thrown:
            self.doubtful_throws += 1
            return None
        finally:
            self.journal = outer
            self.fuel -= len(changes)
            if outer is not None:
                for place, change in changes.items():
                    outer.setdefault(place, change)
            make_unknown(changes, cause)

    def rehearse(self, action: Callable[[], T]) -> T:
        """Follow code that does not really run, and undo what it changed."""
        outer = self.journal
        changes = self.journal = ChangeLog()
        try:
            return action()
        finally:
            self.journal = outer
            undo(changes)
