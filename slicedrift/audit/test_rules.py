"""The rules that judge one test."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from slicedrift.audit.cases import Case
from slicedrift.audit.checks import Check, Strength, WrittenChain, is_built
from slicedrift.audit.expected import loose_expectations
from slicedrift.audit.flaws import Flaw
from slicedrift.audit.test_actions import ActionFinder, Actions, before_members
from slicedrift.audit.unused_results import dropped_at, is_in_unused_variable, is_unused, results_of
from slicedrift.audit.versions import EmmettVersion
from slicedrift.core.text import shorten
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import CALL, NameResolver, Referent, SourceNode, function_in
from slicedrift.languages.typescript.syntax import field, text_of

_ONLY_RUNS = re.compile(
    r"(not|n[o'’]t|never|without|no)\s+(\w+\s+)?(throw|fail|crash|error|reject|exception|hang|deadlock)|compiles|smoke",
    re.IGNORECASE,
)
_TYPE_TEST = re.compile(r"@ts-expect-error|\bsatisfies\b|\b(const|let)\s+_\w*\s*:|\btype\s+\w+\s*=\s*(Expect|Assert)")
_NEVER_FALSE = ("true", "null", "undefined", "number", "string", "object", "array")
_NEVER_AN_ERROR = (*_NEVER_FALSE, "false", "binary_expression")


class RuleContext(NamedTuple):
    """What the rules need to know about a test file."""

    resolver: NameResolver
    action_finder: ActionFinder
    emmett: EmmettVersion | None
    """None where it is not known."""
    under_vitest: bool
    has_fields: Callable[[str], bool]
    """Whether an event may have data, for all that the design says."""


class TestRules:
    """Finds the flaws of one test in its actions."""

    def __init__(self, context: RuleContext, test: Case, body: SourceNode, actions: Actions) -> None:
        self._context = context
        self._resolver = context.resolver
        self._test = test
        self._body = body
        self._actions = actions

    def flaws(self, is_checked_by_hook: bool) -> Iterator[Flaw]:
        for chain in self._actions.chains:
            yield from self._of_chain(chain)
        for check in self._actions.checks:
            yield from self._of_check(check)
        yield from self._only_vague_checks()
        if not (self._actions.asserts or is_checked_by_hook or self._helper_runs_unseen_code()):
            yield from self._no_assertion()

    # The test as a whole

    def _only_vague_checks(self) -> Iterator[Flaw]:
        if self._actions.chains or self._actions.may_check:
            return
        checks = [check for check in self._actions.checks if check.strength is not Strength.CONSTANT]
        if checks and all(check.strength is Strength.VAGUE for check in checks):
            names = ", ".join(dict.fromkeys(check.name for check in checks))
            yield Flaw("vague-matcher", checks[0].code, f"It checks only with {names}, which many wrong results pass.")

    def _helper_runs_unseen_code(self) -> bool:
        """A helper that declares a test may have been handed its checks, as in `for (const row of rows) row.run()`."""
        if not self._test.is_declared_by_helper:
            return False
        own = self._test.call
        calls = [first for call in self._actions.calls for first in call.call_path.calls[:1]]
        in_helper = [call for call in calls if call.path != own.path or not nodes.contains(own.node, call.node)]
        return any(map(self._is_method_of_an_argument, in_helper))

    def _is_method_of_an_argument(self, call: SourceNode) -> bool:
        callee = field(call.node, "function")
        owner = before_members(callee)
        if callee.type != "member_expression" or owner.type != "identifier":
            return False
        declaration = self._resolver.declaration(owner)
        if declaration is None:
            return False
        scope, _ = declaration
        return scope.type in nodes.FUNCTIONS or scope.type == "for_in_statement"

    def _no_assertion(self) -> Iterator[Flaw]:
        text = text_of(self._body.node)
        if self._test.is_declared_by_helper:
            text += text_of(self._test.call.node)
        runs_code = len(self._actions.calls) > len(self._actions.checks) or "new " in text
        if _TYPE_TEST.search(text) or (runs_code and says_it_only_runs(self._test.title)):
            return
        problem = no_assertion_problem(bool(self._actions.checks), runs_code)
        yield Flaw("no-assertion", self._test.call, problem, is_mild=runs_code)

    # Chains

    def _of_chain(self, chain: WrittenChain) -> Iterator[Flaw]:
        call = chain.call
        if chain.end is None:
            if is_unused(call, self._body) or is_in_unused_variable(call):
                yield Flaw("unfinished-chain", call, "Its chain calls no then…, so nothing is checked.")
            return
        if chain.is_async(self._resolver):
            yield from self._unawaited(call, "Its chain")
        if chain.end == "thenThrows":
            yield from _any_error(call, "thenThrows", call.arguments)
        elif chain.end == "then" and call.arguments:
            yield from self._of_then(chain)

    def _of_then(self, chain: WrittenChain) -> Iterator[Flaw]:
        callback = function_in(self._resolver.value(chain.call.arguments[0]))
        version = self._context.emmett
        if callback is None:
            if chain.specification in ("DeciderSpecification", "WorkflowSpecification"):
                yield from loose_expectations(self._resolver, chain.call, self._context.has_fields)
        elif chain.is_view:
            yield from self._of_callback(chain, callback)
        elif chain.is_decider and version:
            if version.calls_callbacks:
                yield from self._of_callback(chain, callback)
                return
            problem = f"Emmett {version.name} never calls a decider's then(callback): any one event passes."
            yield Flaw("uncalled-callback", chain.call, problem)

    def _of_callback(self, chain: WrittenChain, callback: SourceNode) -> Iterator[Flaw]:
        results = results_of(callback)
        if built := next(filter(self._is_built_check, results), None):
            problem = "Its callback returns one of Emmett's checks without calling it, so nothing is checked."
            yield Flaw("idle-assertion", built, problem)
            return
        if self._context.action_finder.actions_of(callback).asserts or self._checks_outside(callback):
            return
        values = [self._resolver.value(result) for result in results]
        if chain.is_view and all(map(self._is_never_false, values)):
            problem = "Its callback neither asserts nor returns false, so any read model passes."
            yield Flaw("no-assertion", chain.call, problem, "callback")
        elif not chain.is_view and all(map(_is_never_an_error, values)):
            problem = "Its callback asserts nothing, and a decider's callback cannot fail by returning false."
            yield Flaw("no-assertion", chain.call, problem, "callback")

    def _checks_outside(self, callback: SourceNode) -> bool:
        """Then the callback may only fetch what is checked after it."""
        return any(not nodes.contains(callback.node, check.code.node) for check in self._actions.checks)

    def _is_built_check(self, code: SourceNode) -> bool:
        value = self._resolver.value(code)
        return isinstance(value, SourceNode) and is_built(self._resolver.call_path(value))

    def _is_never_false(self, value: Referent) -> bool:
        if not isinstance(value, SourceNode):
            return False
        words = self._resolver.call_path(value).words
        if words == ("Promise", "resolve", CALL):
            return all(argument.node.type in _NEVER_FALSE for argument in value.arguments)
        is_lookup = words[-1:] == ("length",) or words[-2:] in (("find", CALL), ("findOne", CALL))
        return value.node.type in _NEVER_FALSE or is_lookup

    # Checks

    def _of_check(self, check: Check) -> Iterator[Flaw]:
        if check.strength in (Strength.UNFINISHED, Strength.BUILT):
            if is_unused(check.code, self._body):
                yield _idle_assertion(check)
            return
        if check.catches_its_own_failure(self._resolver):
            problem = (
                "Emmett's assertRejects accepts any error here, even its own, so it passes if nothing is rejected."
            )
            yield Flaw("idle-assertion", check.code, problem)
            return
        is_awaited_by_vitest = self._context.under_vitest and check.call_path.words[0] == "expect"
        if check.is_async and not is_awaited_by_vitest:
            yield from self._unawaited(check.code, f"Its {check.name}")
        if (error_checks := check.error_checks) is not None:
            yield from _any_error(check.code, check.name, error_checks)

    def _unawaited(self, code: SourceNode, what: str) -> Iterator[Flaw]:
        place = dropped_at(code, self._resolver)
        if place is None:
            return
        problem = f"{what} is asynchronous, and the test does not wait for it"
        if self._test.runs_under_node_test(self._resolver):
            problem += ": node:test reports the test as passed, and fails only its file."
            yield Flaw("unawaited-check", place, problem, is_mild=True)
        else:
            yield Flaw("unawaited-check", place, f"{problem}: a failure can be lost.")


def _is_never_an_error(value: Referent) -> bool:
    return isinstance(value, SourceNode) and value.node.type in _NEVER_AN_ERROR and "Error" not in text_of(value.node)


def _idle_assertion(check: Check) -> Flaw:
    lack = "is never called" if check.strength is Strength.BUILT else "calls no matcher"
    written = shorten(" ".join(text_of(check.code.node).split()), 60)
    return Flaw("idle-assertion", check.code, f"The check {written} {lack}, so it checks nothing.")


def _any_error(code: SourceNode, name: str, error_checks: list[SourceNode]) -> Iterator[Flaw]:
    said = [text_of(error_check.node) for error_check in error_checks]
    if said in ([], ["Error"]):
        yield Flaw("any-error", code, f"{name}({''.join(said)}) accepts any error, a crash too.")


def says_it_only_runs(title: str) -> bool:
    return bool(_ONLY_RUNS.search(title))


def no_assertion_problem(asserts_on_constants: bool, runs_code: bool, has_teardown: bool = False) -> str:
    problem = "It asserts only on constants" if asserts_on_constants else "It asserts nothing"
    if runs_code:
        return f"{problem}, so it passes unless the code throws."
    if has_teardown:
        return f"{problem}, so only the code around it can fail."
    return f"{problem}, so it cannot fail."
