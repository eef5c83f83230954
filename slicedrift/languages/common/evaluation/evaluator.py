"""The state of evaluating one test, and the way from each kind of code to the function that evaluates it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from slicedrift.languages.common import form
from slicedrift.languages.common.code_files import CodeFiles
from slicedrift.languages.common.evaluation import arithmetic, assigning, calling, control_flow, name_lookup
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    BoundLambda,
    Evaluated,
    Locals,
    Namespace,
    Opaque,
    Passed,
)
from slicedrift.languages.common.program import CodeFile

_MAX_STEPS = 100_000
_MAX_STEPS_IN_SOURCE = 600
"""For one call from a test into the code under test. That is room to build a value, and not to run the application."""


class TooLong(Exception):
    """Evaluating the test takes more steps than it is given."""


class Watcher:
    """Is told what the code does with libraries. A front end overrides the parts that it needs."""

    def answer(self, call: Opaque) -> Evaluated:
        """The result of a call that the evaluator cannot follow. ABSENT leaves it unknown."""
        return ABSENT

    def asserted(self, value: Evaluated) -> None:
        """An `assert` statement holds this value to be true."""

    @contextmanager
    def within(self, context: Evaluated) -> Iterator[Evaluated]:
        """Is around the body of a `with`, and gives the value of its target."""
        yield Opaque("it comes from a `with`")


class Evaluator:
    """Evaluates the code of one test. Each test has a new one, so that none sees what another has changed."""

    def __init__(self, code_files: CodeFiles, is_test_code: Callable[[str], bool] = lambda path: True) -> None:
        self.code_files = code_files
        self._is_test_code = is_test_code
        self._limit = _MAX_STEPS
        self.watcher = Watcher()
        self.doubt: str | None = None
        """Why the code in hand may not run, or may run several times. What it changes becomes unknown."""
        self.depth = 0
        self.defaults: dict[int, Evaluated] = {}
        """Those of Python's parameters, by the identity of their code. Each is worked out once."""
        self._steps = 0
        self._namespaces: dict[str, Namespace] = {}

    def evaluate(self, code: form.Code, scope: Locals) -> Evaluated:
        if type(code) is form.Constant:
            return code.value
        self.spend(1)
        return _EVALUATORS[type(code)](self, code, scope)

    def evaluate_apart(self, code: form.Code, scope: Locals) -> Evaluated:
        """For code that is in no function. If it throws, its value is unknown."""
        try:
            return self.evaluate(code, scope)
        except control_flow.Leaving:
            return Opaque("it throws")

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > self._limit:
            raise TooLong

    def enter(self, file: CodeFile, work: Callable[[], Evaluated]) -> Evaluated:
        """Does work in a file. ABSENT where that is the code under test, and the work takes too long."""
        if self._limit != _MAX_STEPS or self._is_test_code(file.path):
            return work()
        self._limit = min(self._steps + _MAX_STEPS_IN_SOURCE, _MAX_STEPS - 1)
        try:
            return work()
        except TooLong:
            return ABSENT
        finally:
            self._limit = _MAX_STEPS

    @contextmanager
    def without_the_limit_of_a_call(self) -> Iterator[None]:
        """For a file's constants, which all get their values at once."""
        limit, before = self._limit, self._steps
        self._limit = _MAX_STEPS
        try:
            yield
        finally:
            self._limit = min(limit + self._steps - before, _MAX_STEPS - (limit != _MAX_STEPS))

    def call(self, function: Evaluated, arguments: Passed) -> Evaluated:
        return calling.call_value(self, function, arguments)

    def call_method(self, owner: Evaluated, name: str, arguments: Passed, scope: Locals) -> Evaluated:
        return calling.call_method(self, owner, name, arguments, scope)

    def namespace_of(self, file: CodeFile) -> Namespace:
        if file.path not in self._namespaces:
            self._namespaces[file.path] = Namespace(file)
        return self._namespaces[file.path]

    @contextmanager
    def doubting(self, reason: str | None) -> Iterator[None]:
        """With None, the code inside is sure to run once, as a constant's value is."""
        before, self.doubt = self.doubt, reason
        try:
            yield
        finally:
            self.doubt = before


_EVALUATORS: Mapping[type, Callable[[Evaluator, Any, Locals], Evaluated]] = {
    form.Name: lambda run, code, scope: name_lookup.look_up(run, code.name, scope),
    form.Member: lambda run, code, scope: name_lookup.member_of(run, run.evaluate(code.owner, scope), code.name, scope),
    form.Index: arithmetic.evaluate_index,
    form.Call: calling.evaluate_call,
    form.Delegation: calling.evaluate_delegation,
    form.ListOf: calling.evaluate_list,
    form.Template: arithmetic.evaluate_template,
    form.Operation: arithmetic.evaluate_operation,
    form.Lambda: lambda run, code, scope: BoundLambda(code, scope),
    form.Block: control_flow.evaluate_block,
    form.Declare: assigning.evaluate_declaration,
    form.Assign: assigning.evaluate_assignment,
    form.Choice: control_flow.evaluate_choice,
    form.ForEach: control_flow.evaluate_for_each,
    form.While: control_flow.evaluate_while,
    form.Leave: control_flow.evaluate_leave,
    form.With: control_flow.evaluate_with,
    form.Assert: lambda run, code, scope: run.watcher.asserted(run.evaluate(code.test, scope)),
    form.Unread: control_flow.evaluate_unread,
}
