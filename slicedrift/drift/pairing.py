"""Pairing one slice's scenarios with its specs, pass by pass."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple, TypeVar

from slicedrift.core.model import Behaviour
from slicedrift.core.names import name_key, title_key
from slicedrift.core.steps import Kind, Scenario, Spec, Steps, Storyline
from slicedrift.drift.comparison import Agreement, Comparison, compare
from slicedrift.drift.shortlist import is_crowded, shortlist
from slicedrift.drift.sides import DesignSide, TestSide, closeness, one_title_holds_the_other
from slicedrift.drift.vocabulary import Signature, Vocabulary

T = TypeVar("T")

_MAX_ROUNDS = 20


class Result(StrEnum):
    IN_SYNC = "in-sync"
    CHANGED = "changed"
    UNDESIGNED = "undesigned"
    UNVERIFIED = "unverified"
    """Unreadable, and paired by pin or title alone."""
    UNREADABLE = "unreadable"
    """Unreadable, with no step and no partner."""
    SKIPPED = "skipped"
    IGNORED = "ignored"


class Pair(NamedTuple):
    scenario: Scenario
    result: Result
    spec: Spec | None = None
    pass_number: int | None = None
    comparison: Comparison = Comparison(Agreement.AGREE)
    same_steps: bool = False
    in_saved_order: bool = False
    storyline: Storyline | None = None
    near: Spec | None = None
    """For a scenario left over: a spec left over that has the same steps."""
    stale_pin: bool = False

    @property
    def is_confirmed(self) -> bool:
        values = self.comparison
        return self.result is Result.IN_SYNC and values.equal > 0 and not values.differences


Weigh = Callable[[TestSide, DesignSide], Pair | None]


class Pairing:
    def __init__(self, words: Vocabulary, behaviour: Behaviour, slice_keys: tuple[str, ...]) -> None:
        self._words = words
        self._storylines = behaviour.storylines
        self._keys = slice_keys
        self._designs = [DesignSide(spec, words, slice_keys) for spec in behaviour.specs]
        self._free = dict.fromkeys(self._designs)
        self._waiting: dict[TestSide, None] = {}
        self._pairs: dict[TestSide, Pair] = {}

    @property
    def untested(self) -> list[Spec]:
        return [design.spec for design in self._free]

    def pair(self, scenarios: list[Scenario]) -> list[Pair]:
        """Pair with the specs that are still free. The pairs come back in the order of the scenarios."""
        tests = [TestSide(scenario, self._words, self._keys) for scenario in scenarios]
        self._waiting = dict.fromkeys(tests)
        stale = self._by_pin()
        self._pass(
            lambda t: t.signature and (t.title, t.signature),
            lambda d: [(d.title, s) for s in _signatures(d)],
            self._same_title,
        )
        self._pass(lambda t: None if t.signature else (t.title,), lambda d: [(d.title,)], self._departing(2))
        self._pass(lambda t: t.signature, _signatures, self._with_evidence)
        self._by_storyline()
        self._pass(lambda t: (t.title,), lambda d: [(d.title,)], self._departing(5))
        self._leave_over()
        return [self._pairs[test]._replace(stale_pin=True) if test in stale else self._pairs[test] for test in tests]

    def explain_miss(self, scenario: Scenario) -> tuple[Spec, str] | None:
        """The spec most like a scenario that found none, and what kept them apart."""
        test = TestSide(scenario, self._words, self._keys)
        weighed = [(design, self._same_steps(test, design, 3)) for design in self._designs]
        if not weighed:
            return None

        def nearness(option: tuple[DesignSide, Pair | None]) -> tuple[float, ...]:
            design, has_same_steps = option[0], option[1] is not None
            is_open = has_same_steps and design in self._free
            return has_same_steps, is_open, closeness(test, design), self._overlap(test, design)

        design, pair = max(weighed, key=nearness)
        if scenario.problem:
            return design.spec, "an unreadable test pairs only by pin or title"
        if design not in self._free and (pair or test.title == design.title):
            return design.spec, "another test is paired with it"
        if pair is None:
            return design.spec, "it has other steps and another title"
        if pair.comparison.agreement is Agreement.AGREE:
            return (
                design.spec,
                "it has the same steps, but no title, error text or value shows that it is the same rule",
            )
        return (
            design.spec,
            f"it has the same steps, but another title, and the values {pair.comparison.agreement.value}",
        )

    # The passes

    def _by_pin(self) -> set[TestSide]:
        pinned = [test for test in self._waiting if test.scenario.spec_pin]
        if not pinned:
            return set()
        by_id, by_title = _grouped(self._designs, lambda d: [d.spec.id]), _grouped(self._designs, lambda d: [d.title])
        stories = {name for story in self._storylines for name in (story.id, title_key(story.title, self._keys))}
        stale, options = set(), []
        for test in pinned:
            pin = test.scenario.spec_pin or ""
            designs = by_id.get(pin) or by_title.get(title_key(pin, self._keys), [])
            if not designs and stories.isdisjoint((pin, title_key(pin, self._keys))):
                stale.add(test)
            for design in designs[:50]:
                options.append((test, design, self._same_steps(test, design, 1) or self._other_steps(test, design, 1)))
        holders: dict[DesignSide, tuple[str, int]] = {}
        for test, design, pair in self._ranked(options):
            place = test.scenario.file, test.scenario.line  # the rows of one test share their spec
            if test in self._waiting and (design in self._free or holders.get(design) == place):
                holders[design] = place
                self._join(test, design, pair)
        return stale

    def _pass(
        self,
        test_key: Callable[[TestSide], Hashable],
        design_keys: Callable[[DesignSide], Iterable[Hashable]],
        weigh: Weigh,
    ) -> None:
        if not self._waiting or not self._free:
            return
        tests_by_key = _grouped(self._waiting, lambda test: [test_key(test)])
        designs_by_key = _grouped(self._free, design_keys)
        buckets = [(tests, designs_by_key[key]) for key, tests in tests_by_key.items() if key in designs_by_key]
        for _ in range(_MAX_ROUNDS):
            waiting = len(self._waiting)
            options = [(t, d, pair) for bucket in buckets for t, d in shortlist(*bucket) if (pair := weigh(t, d))]
            for test, design, pair in self._ranked(options):
                if test in self._waiting and design in self._free:
                    self._join(test, design, pair)
            buckets = [
                ([t for t in tests if t in self._waiting], [d for d in designs if d in self._free])
                for tests, designs in buckets
                if is_crowded(tests, designs)
            ]
            if not buckets or waiting == len(self._waiting):
                return

    def _ranked(self, options: list[tuple[TestSide, DesignSide, Pair]]) -> list[tuple[TestSide, DesignSide, Pair]]:
        if len({side for test, design, _ in options for side in (test, design)}) == 2 * len(options):
            return options  # nobody has a choice

        def merit(option: tuple[TestSide, DesignSide, Pair]) -> tuple[float, ...]:
            test, design, pair = option
            overlap = 0 if pair.same_steps else self._overlap(test, design)
            values = pair.comparison
            same_text = not test.error_texts.isdisjoint(design.error_texts)
            by_steps = (not pair.same_steps, -closeness(test, design), -overlap, -same_text)
            return *by_steps, -values.equal, len(values.differences), pair.in_saved_order

        orders = {side: side.order for side in {side for test, design, _ in options for side in (test, design)}}
        return sorted(options, key=lambda option: (merit(option), orders[option[0]], orders[option[1]]))

    def _join(self, test: TestSide, design: DesignSide | None, pair: Pair) -> None:
        self._pairs[test] = pair
        del self._waiting[test]
        if design is not None:
            self._free.pop(design, None)

    def _by_storyline(self) -> None:
        if not self._storylines or not self._waiting:
            return
        stretches = _grouped(
            [(story, *stretch) for story in self._storylines for stretch in _stretches(story.beats)],
            lambda stretch: [self._words.design_signature(*stretch[1:])],
        )
        for test in list(self._waiting):
            for story, inputs, then in stretches.get(test.signature, ()):
                if self._words.confirms(test.scenario, inputs, then):
                    self._join(
                        test, None, Pair(test.scenario, Result.IN_SYNC, None, 4, same_steps=True, storyline=story)
                    )
                    break

    def _leave_over(self) -> None:
        if not self._waiting:
            return
        designs_by_steps = _grouped(self._free, _signatures)
        near: dict[TestSide, list[DesignSide]] = {}
        for signature, tests in _grouped(self._waiting, lambda test: [test.signature]).items():
            for test, design in shortlist(tests, designs_by_steps.get(signature, [])):
                near.setdefault(test, []).append(design)
        for test in list(self._waiting):
            nearest = min(near.get(test, ()), key=lambda d: (-closeness(test, d), d.spec.id), default=None)
            result = Result.UNDESIGNED if test.scenario.steps else Result.UNREADABLE
            self._join(test, None, Pair(test.scenario, result, near=nearest.spec if nearest else None))

    # Weighing one pair

    def _same_steps(self, test: TestSide, design: DesignSide, pass_number: int) -> Pair | None:
        if test.signature is None or test.signature not in (design.signature, design.saved_signature):
            return None
        in_saved_order = test.signature != design.signature
        inputs = (design.spec.inputs_as_saved or ()) if in_saved_order else design.inputs
        if not self._words.confirms(test.scenario, inputs, design.then):
            return None
        values = compare(self._words, test.scenario, inputs, design.then)
        result = Result.CHANGED if values.agreement is Agreement.CONTRADICT else Result.IN_SYNC
        return Pair(test.scenario, result, design.spec, pass_number, values, True, in_saved_order)

    def _same_title(self, test: TestSide, design: DesignSide) -> Pair | None:
        return self._same_steps(test, design, 2)

    def _with_evidence(self, test: TestSide, design: DesignSide) -> Pair | None:
        pair = self._same_steps(test, design, 3)
        if pair is None or pair.result is Result.CHANGED:
            return None
        agree = pair.comparison.agreement is Agreement.AGREE
        if test.is_error:
            said = test.error_texts | {name_key(test.title)}
            has_evidence = (agree and pair.comparison.equal > 0) or not said.isdisjoint(design.error_texts)
        else:
            has_evidence = agree or not design.title
        return pair if has_evidence or one_title_holds_the_other(test, design) else None

    def _other_steps(self, test: TestSide, design: DesignSide, pass_number: int) -> Pair:
        if test.signature is None:
            return Pair(test.scenario, Result.UNVERIFIED, design.spec, pass_number)
        values = compare(self._words, test.scenario, design.inputs, design.then)
        return Pair(test.scenario, Result.CHANGED, design.spec, pass_number, values)

    def _departing(self, pass_number: int) -> Weigh:
        return lambda test, design: self._other_steps(test, design, pass_number)

    def _overlap(self, test: TestSide, design: DesignSide) -> int:
        ours, theirs = self._words.test_signature(test.scenario), design.signature
        return sum((Counter((*ours[0], ours[1], *ours[2])) & Counter((*theirs[0], theirs[1], *theirs[2]))).values())


def _signatures(design: DesignSide) -> list[Signature]:
    return [design.signature, design.saved_signature] if design.saved_signature else [design.signature]


def _grouped(items: Iterable[T], keys: Callable[[T], Iterable[Hashable]]) -> dict[Hashable, list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        for key in keys(item):
            groups.setdefault(key, []).append(item)
    return groups


def _stretches(beats: Steps) -> Iterator[tuple[Steps, Steps]]:
    """The scenarios that a storyline tells: their given and when, and their then."""
    events: Steps = ()
    for position, beat in enumerate(beats):
        if beat.kind is Kind.EVENT:
            events += (beat,)
        elif beat.kind is Kind.READMODEL and position:
            yield events, (beat,)
        elif beat.kind is Kind.COMMAND:
            kind, following = next(groupby(beats[position + 1 :], lambda step: step.kind), (None, ()))
            yield (*events, beat), tuple(following) if kind in (Kind.EVENT, Kind.ERROR) else ()
