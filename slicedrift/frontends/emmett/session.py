"""Going through one file as a runner would: first collect its tests, then evaluate each with its hooks."""

from dataclasses import replace
from functools import partial

from tree_sitter import Node

from slicedrift.core.names import has_spec_prefix
from slicedrift.core.steps import Scenario, Style
from slicedrift.frontends.emmett import decisions, missing_tests
from slicedrift.frontends.emmett.declared import TEST, Declared, TestSuite, calls_in
from slicedrift.frontends.emmett.directives import Directives
from slicedrift.frontends.emmett.fixtures import Fixtures
from slicedrift.frontends.emmett.libraries import TEST_GLOBALS, Libraries
from slicedrift.frontends.emmett.messages import is_message
from slicedrift.frontends.emmett.only import mark_left_out
from slicedrift.frontends.emmett.recording import Chain, Recording
from slicedrift.frontends.emmett.scenario_list import NO_CHAIN, ScenarioList
from slicedrift.frontends.emmett.suites import MAX_TESTS, call_stack, first_argument_text, first_argument_type, size_of
from slicedrift.frontends.emmett.test_files import has_test_name
from slicedrift.frontends.emmett.unknown_calls import is_named_like_an_assertion, may_declare_tests
from slicedrift.languages.typescript.evaluator.coercion import truth
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import OPEN, UNDEFINED, Closure, Js, Native, Unknown, argument
from slicedrift.languages.typescript.source_files import SourceFiles

_MOST_RUNAWAYS = 5
"""A hook, or the body of a table's tests, that has run away this often is not tried again."""
_STEPS_FOR_ANY_TEST = 5000
"""Each test that is written out has these, so that a large table beside it cannot starve it."""
_PLAIN_TEST = Chain(Style.OTHER, (), (), ())


class Session(Libraries):
    """The evaluator's host for one test file. Unless the file may hold scenarios, its tests are only listed."""

    def __init__(self, sources: SourceFiles, path: str, source: bytes, root: Node, may_hold_scenarios: bool) -> None:
        self.path = path
        self.suite = TestSuite()
        self.declared: list[Declared] = []
        """All tests, suites and hooks. Subtests are among them only where the tests are evaluated."""
        self.number_declared = 0
        self.recording = Recording()
        self.this: dict[str, Js] = {"skip": Native("skip", self._skip), OPEN: Unknown("`this` is set at run time")}
        self._run = Interpreter(sources, self)
        self._may_hold_scenarios = may_hold_scenarios
        self._is_named_as_a_test = has_test_name(path)
        self._root = root
        self._found = ScenarioList(path, Directives(source, root))
        self._is_collecting = True
        self._runaways: dict[Node, list[str]] = {}
        self._places_run: set[Node | None] = set()
        self._fixtures = Fixtures(self._run, {}, self._context_member)

    def run(self) -> list[Scenario]:
        file = self.suite
        file.cut_short = self._run.modules.evaluate(self.path, self._root).cut_short
        self._is_collecting = False
        if self.number_declared > MAX_TESTS:
            missing_tests.drop_if_written_in_too_many_places(file)
        mark_left_out(file)
        self._run_suite(file, None)
        return sorted(self._found.scenarios, key=lambda scenario: scenario.line)

    @property
    def imports(self) -> set[str]:
        return self._run.modules.files_read

    @property
    def shared_imports(self) -> frozenset[frozenset[str]]:
        return frozenset(self._run.modules.files_behind_barrels)

    # What the evaluator asks of its host

    def intercept(self, name: str, arguments: list[Js]) -> Js:
        if name == "when" and _is_one_or_more_messages(argument(arguments, 0)):
            self.recording.problem = "its `given` cannot be traced to an Emmett specification"
        return decisions.intercept(self._run, self.recording, name, arguments)

    def called_unseen(self, function: Unknown, arguments: list[Js]) -> None:
        if self._is_collecting:
            self._note_unseen_declarer(function, arguments)
        elif function.failed:
            self.recording.problem = self.recording.problem or function.reason
        elif is_named_like_an_assertion(function):
            self.recording.unread_assertions.append(f"an assertion is not understood: {function.reason}")

    def _note_unseen_declarer(self, function: Unknown, arguments: list[Js]) -> None:
        if self._run.site is None:
            return
        call, scope = self._run.site
        if scope.module.path != self.path or not missing_tests.stands_alone(call):
            return
        if function.failed:
            self.suite.missed = function.reason
        elif self._run.journal is None and may_declare_tests(function, arguments, self._is_named_as_a_test):
            self.suite.unseen = function

    # What the stand-ins for the runner and for Emmett ask of it

    def run_subtests(self, suite: TestSuite) -> None:
        """A subtest runs at once, before its parent changes any variable."""
        recording = self.recording
        try:
            self._run_new_members(suite, None)
        finally:
            self.recording = recording
            self.suite = suite

    def record(self, chain: Chain) -> None:
        if self._is_collecting:
            self._record_outside_a_test(chain)
            return
        if self._found.has_directives:
            calls = calls_in(self.path, call_stack(self._run)[self.suite.caller_depth :])
            if calls:
                chain = chain._replace(position=calls[-1].end_byte)
        self.recording.chains.append(chain)

    def _record_outside_a_test(self, chain: Chain) -> None:
        """No known `it` is around the chain: it runs while the file loads, or under a runner that is not known."""
        stack = call_stack(self._run)
        calls = calls_in(self.path, stack)
        titled = [call for call in calls[1:] if first_argument_type(call) in ("string", "template_string")]
        title = " ".join(self.suite.titles[-1:]) or "scenario"
        if titled:
            title = first_argument_text(titled[0])
        place = next(iter(titled or calls), None)
        self._found.add(Declared(TEST, title, self.suite, stack=stack, place=place), [chain])

    def _skip(self, run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        condition = argument(arguments, 0, True)
        is_skipped = type(condition) is str or truth(condition)
        if is_skipped and run.journal is None:
            self.recording.skipped = True
        elif is_skipped is not False:
            self.recording.may_be_skipped = True
        return UNDEFINED

    def _context_member(self, name: str) -> Js:
        """A member of the argument that a runner hands to a test."""
        if name in ("skip", "todo"):
            return Native(name, self._skip)
        return TEST_GLOBALS.get(name) or Unknown(f"`{name}` of the test's context is set at run time", path=(name,))

    # Running suites. A `problem` is why something that ran earlier was cut short.

    def _run_suite(self, suite: TestSuite, problem: str | None) -> None:
        if reason := self._why_tests_may_be_missing(suite):
            declared = suite.declared or Declared(TEST, "(whole file)", suite)
            chain = _PLAIN_TEST._replace(problem=f"{reason}, so tests may be missing")
            self._found.add(replace(declared, hidden_by=reason), [chain])
        if suite.cut_short:
            suite.members = missing_tests.without_repeats(suite.members)
        self._run_new_members(suite, problem or suite.cut_short)
        self._run_hooks([suite], "after")

    def _why_tests_may_be_missing(self, suite: TestSuite) -> str | None:
        if reason := missing_tests.why_tests_may_be_missing(suite, self._may_hold_scenarios, self._is_named_as_a_test):
            return reason
        # For a file with no test of its own, `import 'suite'` may be all that it needs.
        is_empty_file = suite.parent is None and not suite.members and not self._found.scenarios
        unread = self._run.modules.unread_for_effects
        if is_empty_file and unread and self._is_named_as_a_test:
            return f"it only imports '{unread[-1]}', which cannot be read"
        return None

    def _run_new_members(self, suite: TestSuite, problem: str | None) -> None:
        if not suite.members_run:
            self.recording = Recording()
            problem = self._run_hooks([suite], "before") or problem
            suite.skipped |= self.recording.skipped
            suite.may_be_skipped |= self.recording.may_be_skipped
        members = suite.members[suite.members_run :]
        suite.members_run = len(suite.members)
        for member in members:
            if member.skipped:
                self._run.rehearse(partial(self._run_member, member, suite, problem))
            else:
                self._run_member(member, suite, problem)

    def _run_member(self, member: TestSuite | Declared, suite: TestSuite, problem: str | None) -> None:
        if isinstance(member, TestSuite):
            member.skipped |= suite.skipped
            member.may_be_skipped |= suite.may_be_skipped
            self._run_suite(member, problem)
        elif self._may_hold_scenarios:
            self._run_test(member, problem)
        else:
            self._found.add(member, [_in_place_of_a_chain(member, None, problem)])

    def _run_hooks(self, suites: list[TestSuite], moment: str) -> str | None:
        reason = None
        for suite in suites:
            for hook in suite.hooks.get(moment, ()):
                reason = self._call(hook, [self._fixtures.context]) or reason
        return reason and f"a hook runs first, and {reason}"

    def _call(self, function: Js, arguments: list[Js]) -> str | None:
        """Evaluates a hook or the body of a test. Returns why that was cut short."""
        if not self._may_hold_scenarios:
            return None
        call = partial(self._run.call, function, arguments, self.this)
        if type(function) is not Closure:
            return self._run.as_root(call, 0)
        runaways = self._runaways.setdefault(function.node, [])
        if len(runaways) >= _MOST_RUNAWAYS:
            return runaways[-1]
        reason = self._run.as_root(call, size_of(function))
        if reason:
            runaways.append(reason)
        return reason

    # Running one test

    def _run_test(self, test: Declared, problem: str | None) -> None:
        recording = self.recording = Recording()
        subtests = self.suite = TestSuite(test, len(self._run.callers))
        self._prepare(test)
        with_hooks = [suite for suite in test.suite.outward() if suite.hooks and test.body is not None]
        problem = self._run_hooks(with_hooks[::-1], "beforeEach") or problem
        runaway = self._run_body(test, recording)
        problem = self._finish_chains(recording) or runaway or problem
        if subtests.members:
            self._run_suite(subtests, problem)
        if with_hooks:
            self.recording = Recording()
            self._run_hooks(with_hooks, "afterEach")
        self._add_scenarios(test, recording, bool(subtests.members), runaway, problem)

    def _prepare(self, test: Declared) -> None:
        fixtures = dict(test.mode.fixtures)
        for suite in reversed(list(test.suite.outward())):
            fixtures |= suite.fixtures
        self._fixtures = Fixtures(self._run, fixtures, self._context_member)
        if test.place not in self._places_run:
            self._places_run.add(test.place)
            self._run.assure(_STEPS_FOR_ANY_TEST)

    def _run_body(self, test: Declared, recording: Recording) -> str | None:
        if test.body is None:
            return None
        arguments = list(test.arguments)
        if test.has_context:
            arguments.append(self._fixtures.context)
        chains_of_hooks = len(recording.chains)
        runaway = self._call(test.body, arguments)
        if len(recording.chains) > chains_of_hooks:
            del recording.chains[:chains_of_hooks]  # a hook's chain only prepares the ground for the test's own
        return runaway

    def _finish_chains(self, recording: Recording) -> str | None:
        """Adds a chain that has no `then`, and those that direct calls of `decide` make."""
        if not (recording.unfinished or recording.decisions or recording.facts):
            return None

        def finish() -> None:
            chains = []
            if recording.unfinished and not recording.chains:
                finish_first = next(iter(recording.unfinished.values()))
                chains.append(finish_first())
            chains += decisions.decided_chains(self._run, recording)
            recording.chains += chains

        return self._run.as_root(finish, 0)

    def _add_scenarios(
        self, test: Declared, recording: Recording, has_subtests: bool, runaway: str | None, problem: str | None
    ) -> None:
        chains = _with_problem(recording.chains, problem)
        if runaway and (has_subtests or len(chains) > missing_tests.MOST_REPEATS):
            chains = chains[:1]
            test = replace(test, hidden_by=runaway)
        if not chains and (runaway or not has_subtests):
            chains = [_in_place_of_a_chain(test, runaway or recording.problem, problem)]
        self._found.add(_with_skips(test, recording), chains)


def _is_one_or_more_messages(value: Js) -> bool:
    return is_message(value) or (type(value) is list and all(map(is_message, value)))


def _with_problem(chains: list[Chain], problem: str | None) -> list[Chain]:
    if not problem:
        return chains
    return [chain._replace(problem=chain.problem or problem) for chain in chains]


def _with_skips(test: Declared, recording: Recording) -> Declared:
    """A test may skip itself while it runs."""
    if recording.skipped:
        test = replace(test, mode=test.mode.skipped_if(True))
    if recording.may_be_skipped:
        test = replace(test, mode=test.mode.skipped_if(None))
    return test


def _in_place_of_a_chain(test: Declared, own_problem: str | None, earlier_problem: str | None) -> Chain:
    """To have no chain is a problem only for a test whose title claims that it is a scenario."""
    if own_problem:
        return _PLAIN_TEST._replace(problem=own_problem)
    if not has_spec_prefix(test.title):
        return _PLAIN_TEST
    unknown_body = test.body.reason if isinstance(test.body, Unknown) else None
    return _PLAIN_TEST._replace(problem=earlier_problem or unknown_body or NO_CHAIN)
