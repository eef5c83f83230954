"""Judging one slice."""

from enum import StrEnum

from slicedrift.core.model import Model, Slice, State
from slicedrift.core.names import title_key
from slicedrift.core.steps import Scenario, Spec, Style
from slicedrift.drift.assignment import Placed
from slicedrift.drift.pair import Pair, Result
from slicedrift.drift.pairing import pair_scenarios
from slicedrift.drift.sides import content_of
from slicedrift.drift.vocabulary import Vocabulary
from slicedrift.drift.weighing import prepared

DRIFT = (Result.CHANGED, Result.UNDESIGNED)


class Status(StrEnum):
    NOT_JUDGED = "not-judged"
    DRIFT = "drift"
    UNVERIFIED = "unverified"
    UNTESTED = "untested"
    IN_SYNC = "in-sync"
    EMPTY = "empty"
    """It has neither specs nor scenarios."""


class Verdict:
    def __init__(
        self,
        model: Model,
        slice_: Slice,
        placed: list[Placed],
        is_blocked: bool = False,
        has_unsupported_tests: bool = False,
    ) -> None:
        self.has_unsupported_tests = has_unsupported_tests
        behaviour = model.behaviour(slice_)
        self.slice = slice_
        self.placed = sorted(placed, key=lambda p: (p.scenario.file, p.scenario.line))
        self.is_judged = not is_blocked and slice_.state in (State.DESIGNED, State.UNDESIGNED)
        self.specs = behaviour.specs
        self.words = Vocabulary(model, slice_, behaviour)
        self.pairs: list[Pair] = []
        self.untested: list[Spec] = []
        self.plain: list[Scenario] = []
        """Tests of the slice that are no scenarios."""
        self.design = prepared(self.words, behaviour, slice_.keys)
        if self.is_judged:
            self._judge()

    def _judge(self) -> None:
        counted: list[Scenario] = []
        ignored: list[Scenario] = []
        for scenario, _ in self.placed:
            if scenario.skipped:
                self.pairs.append(Pair(self.words.link(scenario), Result.SKIPPED))
            elif scenario.is_plain:
                self.plain += [scenario] if scenario.ignored is None else []
            else:
                (counted if scenario.ignored is None else ignored).append(self.words.link(scenario))
        first = pair_scenarios(self.design, self.distinct(counted), self.design.specs)
        second = pair_scenarios(self.design, ignored, first.free)  # so they never take a spec from a test that counts
        self.pairs += [_unless_left_out(pair) for pair in first.pairs]
        self.pairs += [pair._replace(result=Result.IGNORED) for pair in second.pairs]
        self.pairs.sort(key=lambda pair: (pair.scenario.file, pair.scenario.line))
        covered = {id(pair.spec) for pair in self.pairs if not pair.scenario.left_out}
        self.untested = [spec for spec in self.specs if id(spec) not in covered]

    def distinct(self, scenarios: list[Scenario]) -> list[Scenario]:
        """A scenario that is written twice counts once, unless the two are pinned to different specs."""
        keys = self.slice.keys
        titles = [title_key(scenario.title, keys) for scenario in scenarios]
        if len(set(titles)) == len(titles):
            return scenarios
        twins: dict[tuple[str, str, object], dict[str | None, Scenario]] = {}
        for title, scenario in sorted(zip(titles, scenarios, strict=True), key=lambda twin: twin[1].left_out):
            steps = (*scenario.given, *scenario.when, *sorted(scenario.then, key=lambda step: step.name))
            same = twins.setdefault((title, content_of(steps), _beside_the_steps(scenario)), {})
            same.setdefault(scenario.spec_pin, scenario)
        kept = {id(s) for same in twins.values() for pin, s in same.items() if pin or len(same) == 1}
        return [scenario for scenario in scenarios if id(scenario) in kept]

    @property
    def drift(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.result in DRIFT]

    @property
    def has_only_unknown_tests(self) -> bool:
        """It has tests that run, and none of them yields a scenario."""
        if any(pair.scenario.style is not Style.OTHER and not pair.scenario.skipped for pair in self.pairs):
            return False
        if self.plain or self.has_unsupported_tests:
            return True
        return any(pair.result in (Result.UNVERIFIED, Result.UNREADABLE) for pair in self.pairs)

    @property
    def may_hide_tests(self) -> bool:
        """Whether a test that was not found may be there all the same."""
        return not self.is_judged or self.has_only_unknown_tests or any(p.scenario.hides_tests for p in self.pairs)

    @property
    def status(self) -> Status:
        results = {pair.result for pair in self.pairs}
        if not self.is_judged:
            return Status.NOT_JUDGED
        if not results.isdisjoint(DRIFT):
            return Status.DRIFT
        if Result.UNVERIFIED in results or Result.UNREADABLE in results or self.has_only_unknown_tests:
            return Status.UNVERIFIED
        if self.untested and self.has_unsupported_tests:
            return Status.UNVERIFIED
        if self.untested:
            return Status.UNTESTED
        return Status.IN_SYNC if self.specs or Result.IN_SYNC in results else Status.EMPTY


def _unless_left_out(pair: Pair) -> Pair:
    """A test that an `.only` leaves out covers no spec, and its drift stays."""
    if pair.scenario.left_out and pair.result not in DRIFT:
        return Pair(pair.scenario, Result.SKIPPED)
    return pair


def _beside_the_steps(scenario: Scenario) -> object:
    return scenario.problem is None, scenario.unread_assertion is None, tuple(step.row_count for step in scenario.then)
