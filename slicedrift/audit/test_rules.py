"""The rules that judge one test, and those that compare the tests of a file."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from slicedrift.audit.cases import Case
from slicedrift.audit.checks import Chain, Check, Strength, is_built
from slicedrift.audit.expected import loose_expectations
from slicedrift.audit.flaws import Flaw
from slicedrift.audit.test_actions import Reach, Walker, dropped_at, is_discarded, is_result_of
from slicedrift.core.text import count, shorten
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import CALL, Code, Program, function_in
from slicedrift.languages.typescript.syntax import field, parts, text_of

_CALLS_CALLBACKS = (0, 43)
_ONLY_RUNS = re.compile(
    r"(not|n[o'’]t|never|without|no)\s+(\w+\s+)?(throw|fail|crash|error|reject|exception|hang|deadlock)|compiles|smoke",
    re.IGNORECASE,
)
_TYPE_TEST = re.compile(r"@ts-expect-error|\bsatisfies\b|\b(const|let)\s+_\w*\s*:|\btype\s+\w+\s*=\s*(Expect|Assert)")
_NEVER_FALSE = ("true", "null", "undefined", "number", "string", "object", "array")


class Setting(NamedTuple):
    """What the rules need to know about a test file."""

    program: Program
    walker: Walker
    emmett: tuple[int, int] | None
    under_vitest: bool
    has_fields: Callable[[str], bool]
    """Whether an event may have data, for all that the design says."""


class TestRules:
    def __init__(self, setting: Setting, test: Case, body: Code) -> None:
        self._setting, self._program = setting, setting.program
        self._test, self._body = test, body

    def flaws(self, reach: Reach, is_checked_by_hook: bool) -> Iterator[Flaw]:
        for chain in reach.chains:
            yield from self._chain(chain, reach)
        for check in reach.checks:
            yield from self._check(check)
        strengths = {check.strength for check in reach.checks} - {Strength.CONSTANT}
        if strengths == {Strength.VAGUE} and not reach.chains and not reach.may_check:
            vague = [check for check in reach.checks if check.strength is Strength.VAGUE]
            names = ", ".join(dict.fromkeys(check.name for check in vague))
            yield Flaw("vague-matcher", vague[0].code, f"It checks only with {names}, which many wrong results pass.")
        if not reach.asserts and not is_checked_by_hook:
            yield from self._no_assertion(reach)

    def _no_assertion(self, reach: Reach) -> Iterator[Flaw]:
        runs_code = len(reach.calls) > len(reach.checks) or "new " in text_of(self._body.node)
        if _TYPE_TEST.search(text_of(self._body.node)) or (runs_code and _ONLY_RUNS.search(self._test.title)):
            return
        problem = "It asserts only on constants" if reach.checks else "It asserts nothing"
        result = "it passes unless the code throws" if runs_code else "it cannot fail"
        yield Flaw("no-assertion", self._test.call, f"{problem}, so {result}.", is_mild=runs_code)

    def _chain(self, chain: Chain, reach: Reach) -> Iterator[Flaw]:
        call, given = chain.call, chain.call.arguments
        if chain.end is None:
            if is_discarded(call) or is_result_of(call, self._body) or self._is_never_used(call):
                yield Flaw("unfinished-chain", call, "Its chain calls no then…, so nothing is checked.")
            return
        if chain.is_async(self._program):
            yield from self._unawaited(call, "Its chain")
        if chain.end == "thenThrows":
            yield from self._any_error(call, "thenThrows", given)
        elif chain.end == "then" and given:
            callback, version = function_in(self._program.value(given[0])), self._setting.emmett
            if callback is None:
                if chain.specification in ("DeciderSpecification", "WorkflowSpecification"):
                    yield from loose_expectations(self._program, call, self._setting.has_fields)
            elif chain.is_decider and version and version < _CALLS_CALLBACKS:
                problem = (
                    f"Emmett {version[0]}.{version[1]} never calls a decider's then(callback): any one event passes."
                )
                yield Flaw("uncalled-callback", call, problem)
            elif chain.is_view or (chain.is_decider and version):
                yield from self._callback(chain, callback, reach)

    def _is_never_used(self, call: Code) -> bool:
        declarator = nodes.holder(call.node)
        if declarator.type != "variable_declarator" or field(declarator, "name").type != "identifier":
            return False
        name, scope = field(declarator, "name").text, nodes.holder(nodes.holder(declarator))
        return sum(node.type in nodes.NAMES and node.text == name for node in nodes.descendants(scope)) == 1

    def _callback(self, chain: Chain, callback: Code, outer: Reach) -> Iterator[Flaw]:
        results = []
        for node in map(nodes.unwrapped, nodes.returned_by(callback.node)):
            written = callback.at(parts(node)[0] if node.type == "await_expression" else node)
            value = self._program.value(written)
            if isinstance(value, Code) and is_built(self._program.spine(value)):
                problem = "Its callback returns one of Emmett's checks without calling it, so nothing is checked."
                yield Flaw("idle-assertion", written, problem)
                return
            results.append(value)
        if self._setting.walker.reach(callback).asserts:
            return
        if any(not nodes.contains(callback.node, check.code.node) for check in outer.checks):
            return  # the callback may only fetch what is checked after it
        if not chain.is_view:
            if not any("Error" in text_of(value.node) for value in results if isinstance(value, Code)) and all(
                isinstance(value, Code) and value.node.type in (*_NEVER_FALSE, "false", "binary_expression")
                for value in results
            ):
                problem = "Its callback asserts nothing, and a decider's callback cannot fail by returning false."
                yield Flaw("no-assertion", chain.call, problem, "callback")
        elif all(isinstance(value, Code) and self._is_never_false(value) for value in results):
            problem = "Its callback neither asserts nor returns false, so any read model passes."
            yield Flaw("no-assertion", chain.call, problem, "callback")

    def _is_never_false(self, value: Code) -> bool:
        words = self._program.spine(value).words
        if words == ("Promise", "resolve", CALL):
            return all(one.node.type in _NEVER_FALSE for one in value.arguments)
        is_lookup = words[-1:] == ("length",) or words[-2:] in (("find", CALL), ("findOne", CALL))
        return value.node.type in _NEVER_FALSE or is_lookup

    def _check(self, check: Check) -> Iterator[Flaw]:
        code = check.code
        if check.strength in (Strength.UNFINISHED, Strength.BUILT):
            if is_discarded(code) or is_result_of(code, self._body):
                lack = "is never called" if check.strength is Strength.BUILT else "calls no matcher"
                written = shorten(" ".join(text_of(code.node).split()), 60)
                yield Flaw("idle-assertion", code, f"The check {written} {lack}, so it checks nothing.")
            return
        # Vitest itself waits for `resolves` and `rejects`.
        if check.is_async and not (self._setting.under_vitest and check.spine.words[0] == "expect"):
            yield from self._unawaited(code, f"Its {check.name}")
        if (given := check.error_checks) is not None:
            yield from self._any_error(code, check.name, given)

    def _unawaited(self, code: Code, what: str) -> Iterator[Flaw]:
        if place := dropped_at(code, self._program):
            is_late = self._test.under_node
            result = (
                "node:test reports the test as passed, and fails only its file" if is_late else "a failure can be lost"
            )
            problem = f"{what} is asynchronous, and the test does not wait for it: {result}."
            yield Flaw("unawaited-check", place, problem, is_mild=is_late)

    def _any_error(self, code: Code, name: str, given: list[Code]) -> Iterator[Flaw]:
        said = [text_of(one.node) for one in given]
        if said in ([], ["Error"]):
            yield Flaw("any-error", code, f"{name}({''.join(said)}) accepts any error, a crash too.")


def focused(cases: list[Case]) -> Iterator[tuple[Case, Flaw]]:
    chosen = [case for case in cases if case.focused and not case.skipped]
    tests = [case for case in cases if case.kind == "test" and not case.skipped]
    left_out = sum(not any(nodes.contains(case.call.node, test.call.node) for case in chosen) for test in tests)
    for case in chosen:
        if case.under_node:
            result = "with --test-only, node:test leaves out all others"
        else:
            result = (
                f"the runner leaves out {count(left_out, 'other test') if left_out else 'any test added beside it'}"
            )
        yield case, Flaw("focused-test", case.call, f"It is focused, so {result}.", "", case.under_node or not left_out)


def duplicates(tests: list[Case]) -> Iterator[tuple[Case, Flaw]]:
    """Only neighbours are compared: elsewhere, the same code may meet other variables and hooks."""
    seen: dict[object, Case] = {}
    for test in tests:
        node = test.call.node
        block = next(above for above in nodes.ancestors(node) if above.type in ("statement_block", "program"))
        runner = nodes.tokens(field(node, "function"))
        code = test.body and test.body.node.type in nodes.FUNCTIONS and nodes.tokens(field(test.body.node, "body"))
        keys = {"code": code if code and len(code) > 2 else None, "title": test.title}
        firsts = {what: seen.setdefault((block, runner, what, key), test) for what, key in keys.items() if key}
        if same := [what for what, first in firsts.items() if first is not test]:
            first = firsts[same[0]]
            what = " and ".join(one for one in same if firsts[one] is first)
            yield test, Flaw("duplicate-test", test.call, f"It has the same {what} as the test on line {first.line}.")
