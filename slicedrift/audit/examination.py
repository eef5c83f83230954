"""One test file, read and held against the rules."""

from typing import NamedTuple

from slicedrift.audit.cases import Case, allowed_rules, cases_in
from slicedrift.audit.flaws import Flaw
from slicedrift.audit.test_actions import Reach
from slicedrift.audit.test_rules import Setting, TestRules, duplicates, focused
from slicedrift.core.steps import Scenario
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import Code
from slicedrift.languages.typescript.syntax import line_of

_CHECKING_NOTHING = ("unfinished-chain", "unawaited-check", "uncalled-callback", "idle-assertion", "no-assertion")


class Examined(NamedTuple):
    """A test that runs."""

    case: Case
    reach: Reach
    flaws: list[Flaw]
    scenarios: list[Scenario]
    """What `check` reads in it: one for each row of a table."""

    @property
    def checks_nothing(self) -> bool:
        return any(flaw.rule in _CHECKING_NOTHING and not flaw.is_mild for flaw in self.flaws)


class Examination(NamedTuple):
    root: Code
    cases: list[Case]
    tests: list[Examined]
    flaws: list[tuple[Case, Flaw]]


def examine(setting: Setting, path: str, scenarios: tuple[Scenario, ...], rules_off: set[str]) -> Examination:
    root = setting.program.root(path)
    cases = cases_in(setting.program, root)
    running = [case for case in cases if case.kind == "test" and not case.skipped]
    checking_hooks = [
        hook
        for hook in cases
        if hook.kind == "afterEach" and hook.body and setting.walker.reach(hook.body).checks != []
    ]
    reaches, found = {}, [*focused(cases), *duplicates(running)]
    for test in running:
        reach = reaches[test.call] = setting.walker.reach(test.body) if test.body else Reach()
        if test.body:
            is_checked = any(hook.serves(test) for hook in checking_hooks)
            found += [(test, flaw) for flaw in TestRules(setting, test, test.body).flaws(reach, is_checked)]
    by_case: dict[Code, dict[object, Flaw]] = {}
    kept = []
    for case, flaw in found:
        own, key = by_case.setdefault(case.call, {}), (flaw.rule, flaw.at.node, flaw.subject)
        if key not in own and flaw.rule not in rules_off and flaw.rule not in allowed_rules(case):
            own[key] = flaw
            kept.append((case, flaw))
    by_line: dict[int, list[Scenario]] = {}
    for scenario in scenarios:
        by_line.setdefault(scenario.line, []).append(scenario)
    tests = [
        Examined(test, reaches[test.call], list(by_case.get(test.call, {}).values()), by_line.get(test.line, []))
        for test in running
    ]
    return Examination(root, cases, tests, kept)


def line_in_test(case: Case, code: Code) -> int:
    """Where a flaw shows in the test itself: in a helper, that is the call which leads there."""
    while code.path != case.call.path or not nodes.contains(case.call.node, code.node):
        if not code.frames:
            return case.line
        code = code.frames[-1].call
    callee = code.node.child_by_field_name("function") if code.node != case.call.node else None
    return line_of((callee and callee.child_by_field_name("property")) or code.node)
