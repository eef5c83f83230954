"""`vi`, `jest` and node:test's `mock`. What they replace must not be read as if it were still there."""

from collections.abc import Callable
from functools import cache

from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import (
    UNDEFINED,
    Closure,
    Dynamic,
    Function,
    Js,
    Native,
    Unknown,
    argument,
)
from slicedrift.languages.typescript.syntax import field, parts, text_of

_MOCKED = Unknown("it is mocked")


def _mock_module(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    if run.site is None or not arguments:
        return UNDEFINED
    call, scope = run.site
    specifier = argument(arguments, 0)
    if type(specifier) is not str:  # `vi.mock(import('./file'))`
        written = text_of(parts(field(call, "arguments"))[0])
        specifier = written.removeprefix("import(").strip("'\")")
    factory = argument(arguments, 1)
    if type(factory) is Closure:
        run.modules.replace(scope.module, specifier, _exports_made_by(run, factory))
    else:
        run.modules.replace(scope.module, specifier, _automatic_export)
    return UNDEFINED


def _automatic_export(name: str, real: Callable[[], Js]) -> Js:
    """With no factory, a runner replaces functions, objects and lists, and keeps plain values."""
    value = real()
    if isinstance(value, Function | dict | list):
        return _MOCKED.then(name)
    return value


def _exports_made_by(run: Interpreter, factory: Closure) -> Callable[[str, Callable[[], Js]], Js]:
    @cache
    def made() -> Js:
        return run.call(factory, [Unknown("it is the original of a mock")])

    def export(name: str, real: Callable[[], Js]) -> Js:
        exports = made()
        if isinstance(exports, dict) and name not in exports:
            return real()  # the original is spread into it, or else the test could not run
        return run.member(exports, name)

    return export


def _spy(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    holder = argument(arguments, 0)
    name = argument(arguments, 1)
    if isinstance(holder, dict) and type(name) is str:
        run.write(holder, name, _MOCKED.then(name))
    return _MOCKED.derived()


def _hoisted(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return run.call(argument(arguments, 0), [])


_METHODS = {
    **dict.fromkeys(("mock", "doMock", "unstable_mockModule"), Native("mock", _mock_module)),
    **dict.fromkeys(("spyOn", "method", "replaceProperty"), Native("spyOn", _spy)),
    "hoisted": Native("hoisted", _hoisted),
}
_MOCKER = Dynamic(lambda name: _METHODS.get(name) or _MOCKED.then(name))
MOCKING: dict[str, Js] = dict.fromkeys(("vi", "jest", "mock"), _MOCKER)
