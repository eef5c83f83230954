"""One test file, held against the rules. What is found here still points into its syntax tree."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from slicedrift.audit.allowed import allowed_rules
from slicedrift.audit.cases import Case, cases_of
from slicedrift.audit.file_rules import duplicates, focused
from slicedrift.audit.flaws import Flaw
from slicedrift.audit.test_actions import Actions
from slicedrift.audit.test_rules import RuleContext, TestRules
from slicedrift.core.grouping import grouped
from slicedrift.core.steps import Scenario, Step
from slicedrift.frontends.emmett.declared import Declared
from slicedrift.frontends.emmett.reader import EmmettReader
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import SourceNode
from slicedrift.languages.typescript.syntax import line_of

_CHECKING_NOTHING = ("unfinished-chain", "unawaited-check", "uncalled-callback", "idle-assertion", "no-assertion")
_NUMBER_OF_A_CHAIN = re.compile(r" \(\d+\)$")


class Examined(NamedTuple):
    """A test that runs."""

    case: Case
    actions: Actions
    flaws: list[Flaw]
    scenarios: list[Scenario]
    """What `check` reads in it: one for each row of a table."""

    @property
    def checks_nothing(self) -> bool:
        return any(flaw.rule in _CHECKING_NOTHING and not flaw.is_mild for flaw in self.flaws)

    @property
    def input_steps(self) -> list[Step]:
        return [step for scenario in self.scenarios for step in scenario.given + scenario.when]


class Examination(NamedTuple):
    """A test file with all that it declares, and the flaws that were found in it."""

    root: SourceNode
    cases: list[Case]
    tests: list[Examined]
    flaws: list[tuple[Case, Flaw]]


def examine(context: RuleContext, path: str, scenarios: Sequence[Scenario], rules_off: Set[str]) -> Examination:
    """For a file that has not been read yet."""
    file, declared = EmmettReader(context.resolver.sources).read_with_declared(path)
    if file.broken:
        raise file.broken
    return examine_declared(context, path, declared, scenarios, rules_off)


def examine_declared(
    context: RuleContext, path: str, declared: list[Declared], scenarios: Sequence[Scenario], rules_off: Set[str]
) -> Examination:
    root = context.resolver.root(path)
    cases = cases_of(context.resolver, root, declared)
    running = [case for case in cases if case.kind == "test" and not case.skipped]
    actions = {test: _actions_of(context, test) for test in running}
    flaws = [*focused(context.resolver, cases, running), *duplicates(running), *_of_each_test(context, cases, actions)]
    flaws = _reported(flaws, rules_off)
    by_case = grouped(flaws, lambda found: [found[0]])
    by_line = grouped(scenarios, lambda scenario: [scenario.line])
    tests = []
    for test in running:
        own_flaws = [flaw for _, flaw in by_case.get(test, ())]
        tests.append(Examined(test, actions[test], own_flaws, _own_scenarios(test, by_line.get(test.line, []))))
    return Examination(root, cases, tests, flaws)


def _actions_of(context: RuleContext, case: Case) -> Actions:
    return context.action_finder.actions_of(case.body) if case.body else Actions()


def _of_each_test(context: RuleContext, cases: list[Case], actions: dict[Case, Actions]) -> list[tuple[Case, Flaw]]:
    checking_hooks = [hook for hook in cases if hook.kind == "afterEach" and _actions_of(context, hook).checks]
    flaws = []
    for test, own_actions in actions.items():
        if test.body:
            is_checked_by_hook = any(hook.serves(test) for hook in checking_hooks)
            rules = TestRules(context, test, test.body, own_actions)
            flaws += [(test, flaw) for flaw in rules.flaws(is_checked_by_hook)]
    return flaws


def _reported(flaws: list[tuple[Case, Flaw]], rules_off: Set[str]) -> list[tuple[Case, Flaw]]:
    """Each once, though a test may come to a helper's flaw by several calls."""
    kept: dict[object, tuple[Case, Flaw]] = {}
    for case, flaw in flaws:
        if flaw.rule not in rules_off and flaw.rule not in allowed_rules(case):
            kept.setdefault((case, flaw.rule, flaw.at.node, flaw.subject), (case, flaw))
    return list(kept.values())


def _own_scenarios(test: Case, on_its_line: list[Scenario]) -> list[Scenario]:
    """One call of a helper may declare several tests, which then differ only in their titles."""
    if not test.is_declared_by_helper:
        return on_its_line
    return [
        scenario
        for scenario in on_its_line
        if scenario.title in test.row_titles or _NUMBER_OF_A_CHAIN.sub("", scenario.title) in test.row_titles
    ]


def line_in_test(case: Case, code: SourceNode) -> int:
    """Where a flaw shows in the test itself: in a helper, that is the call which leads there."""
    while code.path != case.call.path or not nodes.contains(case.call.node, code.node):
        if not code.frames:
            return case.line
        code = code.frames[-1].call
    if code.node == case.call.node:
        return case.line
    callee = code.node.child_by_field_name("function")
    method = callee and callee.child_by_field_name("property")
    return line_of(method or code.node)
