"""Going through one file's tests in the order that a runner would."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial

from tree_sitter import Node

from slicedrift.core.names import has_spec_prefix
from slicedrift.core.steps import Kind, Scenario, Style
from slicedrift.frontends.emmett import decisions, stand_ins
from slicedrift.frontends.emmett.assertions import ASSERT, EXPECT
from slicedrift.frontends.emmett.directives import Directives
from slicedrift.frontends.emmett.fixtures import Fixtures
from slicedrift.frontends.emmett.messages import is_message
from slicedrift.frontends.emmett.mocks import MOCKING
from slicedrift.frontends.emmett.only import cases_in, mark_left_out
from slicedrift.frontends.emmett.recording import Chain, Recording
from slicedrift.frontends.emmett.suites import (
    MAX_TESTS,
    RUNNER,
    TEST,
    TOO_MANY_TESTS,
    Case,
    Mode,
    Suite,
    calls_in_file,
    first_argument_text,
    size_of,
)
from slicedrift.frontends.emmett.test_files import has_test_name, is_test_file
from slicedrift.frontends.emmett.unknown_calls import (
    is_named_like_a_suite,
    is_named_like_an_assertion,
    may_declare_tests,
)
from slicedrift.languages.typescript.evaluator.coercion import truth
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import (
    MISSING,
    OPEN,
    UNDEFINED,
    Closure,
    Js,
    Native,
    Unknown,
    argument,
)
from slicedrift.languages.typescript.evaluator.modules import unseen_import
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.syntax import field, line_of, parts

_ASSERT_MODULES = ("assert", "assert/strict", "node:assert", "node:assert/strict")
_RUNNER_MODULES = ("node:test", "vitest", "@jest/globals", "mocha", "chai", "bun:test")
_TESTING: dict[str, Js] = {**RUNNER, **MOCKING, "expect": EXPECT, "assert": ASSERT}
_NO_CHAIN = "no given/when/then was found in it"
_MOST_RUNAWAYS = 5
"""A hook, or the body of a table's tests, that has run away this often is not tried again."""
_MOST_REPEATS = 20
"""Of the tests or chains that a runaway loop has made, this many are kept."""
_MOST_PLACES = 1000
"""A file with too many tests, written in more places than this, gets one finding and not one for each."""
_STEPS_FOR_ANY_TEST = 5000
"""Each test that is written out has these, so that a large table beside it cannot starve it."""
_CREATE_REQUIRE = Native("createRequire", lambda run, *_: run.site[1].module.require if run.site else UNDEFINED)


class Session:
    """The evaluator's host for one test file."""

    def __init__(self, sources: SourceFiles, path: str, source: bytes, root: Node, may_hold_scenarios: bool) -> None:
        self.path = path
        self.suite = Suite(None, None)
        self.declared = 0
        self.recording = Recording()
        self.this: dict[str, Js] = {"skip": Native("skip", self._skip), OPEN: Unknown("`this` is set at run time")}
        self._run = Interpreter(sources, self)
        self._may_hold_scenarios = may_hold_scenarios
        self._is_named_as_a_test = has_test_name(path)
        self._root = root
        self._directives = Directives(source, root)
        self._has_directives = bool(self._directives)
        self._collecting = True
        self._runaways: dict[Node | None, tuple[str, ...]] = {}
        self._scenarios: list[Scenario] = []
        self._places_run: set[Node | None] = set()
        self._fixtures = Fixtures(self._run, {}, self._context)

    def scenarios(self) -> list[Scenario]:
        top = self.suite
        top.cut_short = self._run.modules.evaluate(self.path, self._root).cut_short
        self._collecting = False
        if self.declared > MAX_TESTS and len({case.place for case in cases_in(top)}) > _MOST_PLACES:
            top.members, top.cut_short = [], TOO_MANY_TESTS
        mark_left_out(top)
        self._run_suite(top, None)
        return sorted(self._scenarios, key=lambda scenario: scenario.line)

    @property
    def imports(self) -> set[str]:
        return self._run.modules.sought

    # What the evaluator asks of its host

    def global_named(self, name: str) -> Js:
        return _TESTING.get(name) or stand_ins.DISTINCTIVE.get(name, MISSING)

    def is_read_by_itself(self, path: str) -> bool:
        return is_test_file(path)

    def may_provide(self, name: str) -> bool:
        return name in stand_ins.EXPORTS

    def imported(self, package: str, name: str, from_source: bool) -> Js:
        if package.startswith(stand_ins.PACKAGES):
            # In a workspace Emmett's own source may be at hand. It is a library all the same, and is not evaluated.
            return stand_ins.EXPORTS.get(name, unseen_import(name, package) if from_source else MISSING)
        if package in _ASSERT_MODULES:
            return ASSERT.properties.get(name, MISSING)
        if package == "node:test" and name == "default":
            return TEST
        if package == "chai" and name == "default":
            return {"expect": EXPECT, "assert": ASSERT, OPEN: Unknown("it is part of Chai")}
        if name == "createRequire" and package in ("module", "node:module"):
            return _CREATE_REQUIRE
        if package in _RUNNER_MODULES or not from_source:
            return self.global_named(name)
        return MISSING

    def intercept(self, name: str, arguments: list[Js]) -> Js:
        if not _is_special(name):
            return MISSING
        if name == "when" and _takes_messages(argument(arguments, 0)):
            self.recording.problem = "its `given` cannot be traced to an Emmett specification"
        return decisions.intercept(self._run, self.recording, name, arguments)

    def called_unseen(self, function: Unknown, arguments: list[Js]) -> None:
        site = self._run.site
        if not self._collecting:
            if function.failed:
                self.recording.problem = self.recording.problem or function.reason
            elif is_named_like_an_assertion(function):
                self.recording.unread_assertions.append(f"an assertion is not understood: {function.reason}")
        elif site and site[1].module.path == self.path and _stands_alone(site[0]):
            if function.failed:
                self.suite.missed = function.reason
            elif self._run.journal is None and may_declare_tests(function, arguments, self._is_named_as_a_test):
                self.suite.unseen = function

    # What the stand-ins for the runner and for Emmett ask of it

    def collected(self, suite: Suite) -> None:
        if suite.in_test:  # a subtest runs at once, before its parent changes any variable
            recording = self.recording
            try:
                self._run_members(suite, None)
            finally:
                self.recording, self.suite = recording, suite

    def record(self, chain: Chain) -> None:
        if not self._collecting:
            if self._has_directives and (calls := calls_in_file(self._run, self.path, self.suite.caller_depth)):
                chain = chain._replace(position=calls[-1].end_byte)
            self.recording.chains.append(chain)
            return
        # No known `it` is around it: it runs while the file loads, or under a runner that is not known.
        calls = calls_in_file(self._run, self.path)
        titled = next((call for call in calls[1:] if _starts_with_text(call)), None)
        title = first_argument_text(titled) if titled else " ".join(self.suite.titles[-1:]) or "scenario"
        case = Case(title, None, [], Mode(), calls, titled or (calls[0] if calls else None), None)
        self._add(case, self.suite, [chain])

    def _skip(self, run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        condition = argument(arguments, 0, True)
        is_skipped = True if type(condition) is str else truth(condition)
        if is_skipped and run.journal is None:
            self.recording.skipped = True
        elif is_skipped is not False:
            self.recording.may_be_skipped = True
        return UNDEFINED

    def _context(self, name: str) -> Js:
        """The argument that a runner hands to a test."""
        if name in ("skip", "todo"):
            return Native(name, self._skip)
        return _TESTING.get(name) or Unknown(f"`{name}` of the test's context is set at run time", path=(name,))

    # Running

    def _run_suite(self, suite: Suite, problem: str | None) -> None:
        if lost := self._why_tests_may_be_missing(suite):
            case = suite.case or Case("(whole file)", None, [], Mode(), [], None, None)
            chain = Chain(Style.OTHER, (), (), (), problem=f"{lost}, so tests may be missing")
            self._add(case._replace(hidden_by=lost), suite.parent or suite, [chain])
        if suite.cut_short:
            suite.members = list(_without_repeats(suite.members))
        self._run_members(suite, problem or suite.cut_short)
        self._run_hooks([suite], "after")

    def _why_tests_may_be_missing(self, suite: Suite) -> str | None:
        if self._may_hold_scenarios and (suite.cut_short or suite.missed):
            return suite.cut_short or suite.missed
        if suite.unseen is None:
            return None if suite.members or not self._is_named_as_a_test else suite.missed or self._bare_import(suite)
        is_likely = self._may_hold_scenarios and (suite.parent is not None or is_named_like_a_suite(suite.unseen))
        return suite.unseen.reason if is_likely or not suite.members else None

    def _bare_import(self, suite: Suite) -> str | None:
        """For a file with no test of its own: `import 'suite'` may be all that it needs."""
        unread = self._run.modules.unread_for_effects if suite.parent is None and not self._scenarios else []
        return f"it only imports '{unread[-1]}', which cannot be read" if unread else None

    def _run_members(self, suite: Suite, problem: str | None) -> None:
        """Those that have not run yet."""
        if not suite.started:
            self.recording = Recording()
            problem = self._run_hooks([suite], "before") or problem
            suite.skipped |= self.recording.skipped
            suite.may_be_skipped |= self.recording.may_be_skipped
        members, suite.started = suite.members[suite.started :], len(suite.members)
        for member in members:
            if member.skipped:
                self._run.rehearse(partial(self._run_member, member, suite, problem))
            else:
                self._run_member(member, suite, problem)

    def _run_member(self, member: Suite | Case, suite: Suite, problem: str | None) -> None:
        if isinstance(member, Suite):
            member.skipped |= suite.skipped
            member.may_be_skipped |= suite.may_be_skipped
            self._run_suite(member, problem)
        else:
            self._run_test(member, suite, problem)

    def _run_hooks(self, suites: list[Suite], moment: str) -> str | None:
        reason = None
        for suite in suites:
            for hook in suite.hooks.get(moment, ()):
                reason = self._call(hook, [self._fixtures.context]) or reason
        return reason and f"a hook runs first, and {reason}"

    def _call(self, function: Js, arguments: list[Js]) -> str | None:
        if not self._may_hold_scenarios:
            return None
        node = function.node if type(function) is Closure else None
        runaways = self._runaways.get(node, ()) if self._runaways else ()
        if len(runaways) >= _MOST_RUNAWAYS:
            return runaways[-1]
        reason = self._run.as_root(partial(self._run.call, function, arguments, self.this), size_of(function))
        if reason and node:
            self._runaways[node] = (*runaways, reason)
        return reason

    def _run_test(self, case: Case, suite: Suite, problem: str | None) -> None:
        around = [outer for outer in _outward(suite) if outer.hooks]
        recording = self.recording = Recording()
        subtests = self.suite = Suite(case, suite)
        subtests.in_test, subtests.caller_depth = True, len(self._run.callers)
        chains, runaway = recording.chains, None
        self._prepare(case, suite)
        if case.body is not None:
            problem = (self._run_hooks(around[::-1], "beforeEach") if around else None) or problem
            set_up = len(chains)
            runaway = self._call(
                case.body, [*case.arguments, self._fixtures.context] if case.has_context else case.arguments
            )
            problem = runaway or problem
            if len(chains) > set_up:
                del chains[:set_up]  # a hook's chain only prepares the ground for the test's own
        if recording.unfinished or recording.decisions or recording.facts:
            problem = self._run.as_root(lambda: chains.extend(self._other_chains(recording)), 0) or problem
        if subtests.members:
            self._run_suite(subtests, problem)
        if runaway and (len(chains) > _MOST_REPEATS or subtests.members):
            chains, case = chains[:1], case._replace(hidden_by=runaway)
        if around and case.body is not None:
            self.recording = Recording()
            self._run_hooks(around, "afterEach")
        if chains:
            chains = [chain._replace(problem=chain.problem or problem) for chain in chains] if problem else chains
        elif runaway or not subtests.members:
            chains = [Chain(Style.OTHER, (), (), (), problem=runaway or _why_no_chain(case, recording, problem))]
        mode = case.mode.skipped_if(recording.skipped)
        self._add(case._replace(mode=mode.skipped_if(None) if recording.may_be_skipped else mode), suite, chains)

    def _prepare(self, case: Case, suite: Suite) -> None:
        declared = dict(case.mode.fixtures)
        for outer in reversed(list(_outward(suite))):
            declared |= outer.fixtures
        self._fixtures = Fixtures(self._run, declared, self._context)
        if case.place not in self._places_run:
            self._places_run.add(case.place)
            self._run.assure(_STEPS_FOR_ANY_TEST)

    def _other_chains(self, recording: Recording) -> list[Chain]:
        unfinished = [] if recording.chains else [finish() for finish in list(recording.unfinished.values())[:1]]
        return [*unfinished, *decisions.decided_chains(self._run, recording)]

    def _comments_above(self, case: Case, suite: Suite) -> dict[str, str]:
        outer_calls = (call for outer in _outward(suite) if outer.case for call in outer.case.calls)
        return self._directives.around(case.calls, outer_calls)

    def _add(self, case: Case, suite: Suite, chains: list[Chain]) -> None:
        skipped = case.skipped or suite.skipped
        declared = (case, *(outer.case for outer in _outward(suite) if outer.case))
        directives = above = self._comments_above(case, suite) if self._has_directives else {}
        lines = (line_of(case.place), case.place.end_point.row + 1) if case.place else (1, 1)
        hidden_by = case.hidden_by or suite.hidden_by
        start, end = (case.place.start_byte, case.place.end_byte) if case.place else (0, 0)
        for number, chain in enumerate(chains[:1] if skipped else chains, 1):
            problem = chain.problem
            if hidden_by and (chain.style is not Style.OTHER or problem):
                problem = problem or f"its rows or titles cannot be worked out: {hidden_by}"
            # A pin is for the first chain, and for those that repeat it with other values.
            is_pinned = number == 1 or _names(chain) == _names(chains[0])
            if self._has_directives:
                # A comment inside the test speaks of the chain that follows it.
                stop = chain.position if start <= chain.position <= end else end
                inside = self._directives.between(start, stop)
                directives, is_pinned, start = above | inside, is_pinned or "spec" in inside, stop
                above = directives if number == 1 else above
            self._scenarios.append(
                Scenario(
                    case.title if number == 1 else f"{case.title} ({number})",
                    self.path,
                    *lines,
                    suite.titles,
                    chain.style,
                    chain.given,
                    chain.when,
                    chain.then,
                    chain.projection,
                    slice_pin=directives.get("slice"),
                    spec_pin=directives.get("spec") if is_pinned else None,
                    skipped=skipped,
                    ignored=directives.get("ignore"),
                    problem=problem or (_NO_CHAIN if chain.style is Style.OTHER and "spec" in directives else None),
                    hides_tests=bool(hidden_by and problem),
                    expected_to_fail=case.mode.expected_to_fail,
                    may_be_skipped=case.mode.may_be_skipped or suite.may_be_skipped,
                    left_out=any(one.mode.is_left_out for one in declared),
                    unread_assertion=chain.unread_assertion,
                )
            )


@lru_cache(maxsize=1024)
def _is_special(function_name: str) -> bool:
    return function_name == "when" or decisions.role_of(function_name) is not None


def _takes_messages(value: Js) -> bool:
    return is_message(value) or (type(value) is list and all(map(is_message, value)))


def _why_no_chain(case: Case, recording: Recording, cut_short: str | None) -> str | None:
    """None for a test that never claimed to be a scenario."""
    if not has_spec_prefix(case.title):
        return recording.problem
    unknown_body = case.body.reason if isinstance(case.body, Unknown) else None
    return recording.problem or cut_short or unknown_body or _NO_CHAIN


def _without_repeats(members: list[Suite | Case]) -> Iterator[Suite | Case]:
    seen: Counter[Node | None] = Counter()
    for member in members:
        case = member.case if isinstance(member, Suite) else member
        seen[case.place if case else None] += 1
        if seen[case.place if case else None] <= _MOST_REPEATS:
            yield member


def _stands_alone(call: Node) -> bool:
    """Whether a call is made for what it does, and not for its result."""
    return call.parent is not None and call.parent.type in (
        "expression_statement",
        "unary_expression",
        "arrow_function",
    )


def _outward(suite: Suite | None) -> Iterator[Suite]:
    while suite is not None:
        yield suite
        suite = suite.parent


def _names(chain: Chain) -> list[object]:
    return [step.kind if step.kind is Kind.ERROR else step.name for step in chain.given + chain.when + chain.then]


def _starts_with_text(call: Node) -> bool:
    return any(given.type in ("string", "template_string") for given in parts(field(call, "arguments"))[:1])
