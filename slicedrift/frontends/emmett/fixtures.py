"""Vitest's fixtures, which `test.extend` declares and a test takes from its context."""

from collections.abc import Callable

from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import (
    OPEN,
    Dynamic,
    Function,
    Js,
    Native,
    Unknown,
    argument,
    forced,
)

_OPTIONS = frozenset({"auto", "injected", "scope"})
_IGNORE = Native("onCleanup", lambda *_: None)


class _Provided(Exception):
    """Ends a fixture where it calls `use`. What follows is its clean-up, which runs after the test."""

    def __init__(self, value: Js) -> None:
        self.value = value


def declared_fixtures(arguments: list[Js]) -> dict[str, Js]:
    """From `extend({ name: fixture })`, or from `extend('name', fixture)`."""
    first = argument(arguments, 0)
    if type(first) is str:
        return {first: arguments[-1]}
    if isinstance(first, dict):
        return {name: _without_options(forced(fixture)) for name, fixture in first.items() if name != OPEN}
    return {}


def _without_options(fixture: Js) -> Js:
    """A fixture may be written as `[fixture, { auto: true }]`."""
    if type(fixture) is not list or len(fixture) != 2 or not isinstance(fixture[1], dict):
        return fixture
    if "injected" in fixture[1]:
        return Unknown("the project's settings may replace this fixture")
    if _OPTIONS.isdisjoint(fixture[1]):
        return fixture  # a plain list of two values
    return fixture[0]


class Fixtures:
    """The fixtures of one test. Each is set up once, when it is first asked for."""

    def __init__(self, run: Interpreter, declared: dict[str, Js], built_in: Callable[[str], Js]) -> None:
        self._run = run
        self._declared = declared
        self._built_in = built_in
        self._values: dict[str, Js] = {}
        self.context = Dynamic(self._member)

    def _member(self, name: str) -> Js:
        if name not in self._declared:
            return self._built_in(name)
        if name not in self._values:
            self._values[name] = Unknown(f"the fixture `{name}` builds on another of its name")
            self._values[name] = self._set_up(name, self._declared[name])
        return self._values[name]

    def _set_up(self, name: str, fixture: Js) -> Js:
        """A fixture hands its value to `use`, or returns it."""
        if not isinstance(fixture, Function):
            return fixture
        journal = self._run.journal

        def use(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
            if run.journal is not journal:  # it is called on an unknown condition
                raise _Provided(Unknown(f"`{name}` is chosen at run time"))
            raise _Provided(argument(arguments, 0))

        try:
            return self._run.call(fixture, [self.context, Native("use", use, {"onCleanup": _IGNORE})])
        except _Provided as provided:
            return provided.value
