"""What a test file gets from its runner, from an assertion library and from Emmett, by import or as a global."""

import re

from slicedrift.frontends.emmett import stand_ins
from slicedrift.frontends.emmett.assertions import ASSERT, EXPECT
from slicedrift.frontends.emmett.mocks import MOCKING
from slicedrift.frontends.emmett.queries import NARROWED, narrows
from slicedrift.frontends.emmett.suites import IT, RUNNER
from slicedrift.frontends.emmett.test_files import is_test_file
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import MISSING, OPEN, UNDEFINED, Js, Native, Unknown
from slicedrift.languages.typescript.evaluator.modules import unseen_import

ASSERT_MODULES = ("assert", "assert/strict", "node:assert", "node:assert/strict")
_RUNNER_MODULES = ("node:test", "vitest", "@jest/globals", "mocha", "chai", "bun:test")
TEST_GLOBALS: dict[str, Js] = {**RUNNER, **MOCKING, "expect": EXPECT, "assert": ASSERT}
_ONLY_READ = re.compile(
    "|".join(
        (
            r"log|info|warn|error|debug|trace|table|inspect|format|stringify",  # printing
            r"clone|cloneDeep|omit|pick|isEqual|isMatch|isDeepStrictEqual|sortBy|groupBy|sumBy",  # lodash and `util`
            r"parse|safeParse|validate",  # Zod and its kin
            r"query|where\w*|andWhere|select|orderBy|insert|findOne|find|countDocuments|eq|sql|SQL|raw",  # databases
            r"(insert|update|replace|delete)(One|Many)",  # MongoDB and Pongo
            r"send|appendToStream",  # Supertest, and Emmett's event stores
            r"(assert|expect)([A-Z]\w*)?",
        )
    )
)


class Libraries:
    """The half of the evaluator's host that answers for names. It is the same for every file."""

    def global_named(self, name: str) -> Js:
        return TEST_GLOBALS.get(name) or stand_ins.DISTINCTIVE.get(name, MISSING)

    def is_read_by_itself(self, path: str) -> bool:
        return is_test_file(path)

    def leaves_arguments_alone(self, function: Unknown) -> bool:
        return function.path[:1] in (("console",), ("assert",)) or bool(_ONLY_READ.fullmatch(function.name))

    def mark_for(self, name: str, arguments: list[Js]) -> str | None:
        return NARROWED if narrows(name, arguments) else None

    def may_provide(self, name: str) -> bool:
        return name in stand_ins.EXPORTS

    def imported(self, package: str, name: str, from_source: bool) -> Js:
        if package.startswith(stand_ins.PACKAGES):
            return _from_emmett(package, name, from_source)
        if package in ASSERT_MODULES:
            return ASSERT.properties.get(name, MISSING)
        match package, name:
            case "node:test", "default":
                return IT
            case "chai", "default":
                return {"expect": EXPECT, "assert": ASSERT, OPEN: Unknown("it is part of Chai")}
            case "module" | "node:module", "createRequire":
                return _CREATE_REQUIRE
        if package in _RUNNER_MODULES or not from_source:
            return self.global_named(name)
        return MISSING


def _from_emmett(package: str, name: str, from_source: bool) -> Js:
    if name in stand_ins.EXPORTS:
        return stand_ins.EXPORTS[name]
    # In a workspace Emmett's own source may be at hand. It is a library all the same, and is not evaluated.
    return unseen_import(name, package) if from_source else MISSING


def _create_require(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    if run.site is None:
        return UNDEFINED
    _, scope = run.site
    return scope.module.require


_CREATE_REQUIRE = Native("createRequire", _create_require)
