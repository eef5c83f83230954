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
    source, factory = argument(arguments, 0), argument(arguments, 1)
    if run.site is None:
        return UNDEFINED
    if type(source) is not str and arguments:  # `vi.mock(import('./file'))`
        source = text_of(parts(field(run.site[0], "arguments"))[0]).removeprefix("import(").strip("'\")")

    @cache
    def made() -> Js:
        return run.call(factory, [Unknown("it is the original of a mock")])

    def export(name: str, real: Callable[[], Js]) -> Js:
        if type(factory) is not Closure:
            value = real()
            return _MOCKED.then(name) if isinstance(value, Function | dict | list) else value
        if isinstance(made(), dict) and name not in made():
            return real()  # the original is spread into it, or else the test could not run
        return run.member(made(), name)

    if type(source) is str:
        run.modules.mock(run.site[1].module, source, export)
    return UNDEFINED


def _spy(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    holder, name = argument(arguments, 0), argument(arguments, 1)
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
MOCKING: dict[str, Js] = dict.fromkeys(
    ("vi", "jest", "mock"), Dynamic(lambda name: _METHODS.get(name) or _MOCKED.then(name))
)
