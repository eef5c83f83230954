"""What a test on the JVM does with Axon's fixtures, with assertions, and with the board's `RandomData`."""

from functools import partial

from slicedrift.frontends.axon.fixture_chains import FixtureChain
from slicedrift.frontends.axon.matchers import MATCHERS
from slicedrift.frontends.common.assertion_log import AssertionLog, Relation
from slicedrift.frontends.common.found_tests import FoundChain
from slicedrift.frontends.common.message_steps import is_a_wrapping_call
from slicedrift.languages.common.evaluation.constructing import fields_of
from slicedrift.languages.common.evaluation.evaluator import Evaluator, Watcher
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    BoundLambda,
    Constructed,
    Evaluated,
    Namespace,
    Opaque,
    Passed,
    class_name,
    passed,
)

_RANDOM_DATA = "RandomData"
STOOD_IN_FOR = frozenset({_RANDOM_DATA, "AggregateTestFixture", "SagaTestFixture", "AxonTestFixture"})
_ASSUMPTIONS = ("assumeTrue", "assumeFalse", "assumeThat", "assumeNotNull")


class AxonWatcher(Watcher):
    """Watches one test."""

    def __init__(self, run: Evaluator) -> None:
        self._run = run
        self._log = AssertionLog(run)
        self._chains: list[FixtureChain] = []
        self._latest: dict[int, tuple[Evaluated, FixtureChain]] = {}
        """By the fixture's identity. The fixture is kept, so that no other object gets that identity."""
        self.may_be_skipped = False

    @property
    def chains(self) -> list[FoundChain]:
        return list(filter(None, (chain.finished() for chain in self._chains)))

    def asserted(self, value: Evaluated) -> None:
        self._log.add_truth(value, Relation.EQUALS)

    def answer(self, call: Opaque) -> Evaluated:
        assert call.arguments is not None
        # A fixture is told by its methods: it often comes from a base class, or from code that is not seen.
        if call.name.startswith(("given", "when")) and call.owner is not None:
            is_of_axon_5 = call.name in ("given", "when") and not call.arguments.values
            return self._chain_on(call.owner, is_of_axon_5).call(call.name, call.arguments)
        if call.full_name.endswith(f"{_RANDOM_DATA}.newInstance"):
            return self._random_instance(call.arguments)
        if call.name in _ASSUMPTIONS:
            self.may_be_skipped = True
        if call.name in MATCHERS or is_a_wrapping_call(call):
            return call
        return self._log.answer(call)

    def _chain_on(self, fixture: Evaluated, keeps_the_past: bool) -> FixtureChain:
        """A set-up method may have started it."""
        _, latest = self._latest.get(id(fixture), (None, None))
        if latest and not latest.has_acted:
            return latest
        chain = FixtureChain(self._run, self._log, partial(self._chain_on, fixture, True))
        if latest and keeps_the_past:
            chain.follow(latest)
        self._chains.append(chain)
        self._latest[id(fixture)] = fixture, chain
        return chain

    def _random_instance(self, arguments: Passed) -> Evaluated:
        """The fields that its block leaves out are random."""
        of = arguments.type_argument or arguments.at(0)
        name = class_name(of)
        if name is None:
            return Opaque("it is random")
        instance = Constructed(name, is_partial=True)
        if isinstance(of, Namespace):
            instance = Constructed(name, of, {field: Opaque("it is random") for field in fields_of(self._run, of)})
        block = next((value for value in arguments.values if isinstance(value, BoundLambda)), ABSENT)
        if block is not ABSENT:
            self._run.call(block._replace(takes_receiver=bool(arguments.type_argument)), passed(instance))
        return instance
