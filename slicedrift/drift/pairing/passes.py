"""The passes of pairing. Each takes the tests and specs that are still free, and returns the matches that it makes."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from slicedrift.core.grouping import grouped
from slicedrift.core.names import title_key
from slicedrift.drift.comparing.comparison import Agreement
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.pairing.shortlist import is_crowded, shortlist
from slicedrift.drift.pairing.sides import DesignSide, TestSide, closeness
from slicedrift.drift.pairing.storylines import Stretch, stretches
from slicedrift.drift.pairing.title_evidence import specs_named_by_title
from slicedrift.drift.pairing.weighing import (
    SliceDesign,
    compare_all,
    has_evidence_beside_titles,
    merit,
    with_other_steps,
    with_same_steps,
)

_MAX_ROUNDS = 20
_MAX_PINNED_SPECS = 50

Tests = list[TestSide]
Specs = list[DesignSide]
Matches = dict[TestSide, tuple[Pair, DesignSide | None]]
"""For each test that was matched: its pair, and the spec that it takes."""


class Option(NamedTuple):
    test: TestSide
    spec: DesignSide
    pair: Pair


def by_pin(design: SliceDesign, tests: Tests, specs: Specs) -> Matches:
    """Pass 1. The rows of one pinned test share their spec."""
    pinned = [test for test in tests if test.scenario.spec_pin]
    if not pinned:
        return {}
    by_id, by_title = grouped(design.specs, lambda s: [s.spec.id]), grouped(design.specs, lambda s: [s.title])
    free, options = set(specs), []
    for test in pinned:
        pin = test.scenario.spec_pin or ""
        named = by_id.get(pin) or by_title.get(title_key(pin, design.keys), [])
        for spec in free.intersection(named[:_MAX_PINNED_SPECS]):
            pair = with_same_steps(design, test, spec, 1) or with_other_steps(design, test, spec, 1)
            options.append(Option(test, spec, pair))
    matches: Matches = {}
    holders: dict[DesignSide, tuple[str, int]] = {}
    for test, spec, pair in _best_first(design, options):
        place = test.scenario.file, test.scenario.line
        if test not in matches and holders.setdefault(spec, place) == place:
            matches[test] = pair, spec
    return matches


def by_title_and_steps(design: SliceDesign, tests: Tests, specs: Specs) -> Matches:
    """Pass 2."""
    groups = _groups(
        tests, lambda t: (t.title, t.signature), specs, lambda s: [(s.title, steps) for steps in s.signatures]
    )
    return _one_to_one(design, groups, _shortlisted(lambda test, spec: with_same_steps(design, test, spec, 2)))


def unreadable_by_title(design: SliceDesign, tests: Tests, specs: Specs) -> Matches:
    """The rest of pass 2: a test whose steps are not known has only its title."""
    return _by_title(design, [test for test in tests if test.signature is None], specs, 2)


def by_evidence(design: SliceDesign, tests: Tests, specs: Specs) -> Matches:
    """Pass 3."""

    def options(tests: Tests, specs: Specs) -> Iterator[Option]:
        named = specs_named_by_title(tests, specs)
        for test, spec in dict.fromkeys([*shortlist(tests, specs), *named.items()]):
            pair = with_same_steps(design, test, spec, 3)
            if pair is None or pair.result is Result.CHANGED:
                continue
            if named.get(test) is spec or has_evidence_beside_titles(design, spec, pair):
                yield Option(test, spec, pair)

    return _one_to_one(design, _by_steps(tests, specs), options, is_repeated=True)


def by_storyline(design: SliceDesign, tests: Tests, _: Specs) -> Matches:
    """Pass 4. Any number of tests may tell the same stretch."""
    told = _against_storylines(design, tests)
    return {test: (pair, None) for test, pair in told.items() if pair.result is Result.IN_SYNC}


def by_title(design: SliceDesign, tests: Tests, specs: Specs) -> Matches:
    """Pass 5."""
    return _by_title(design, tests, specs, 5)


def left_over(design: SliceDesign, tests: Tests, specs: Specs) -> Matches:
    """Each scenario without a partner, with the storyline or the free spec that has its steps."""
    near: dict[TestSide, Specs] = {}
    for group in _by_steps(tests, specs):
        for test, spec in shortlist(*group):
            near.setdefault(test, []).append(spec)
    contradicted = _against_storylines(design, tests)
    matches: Matches = {}
    for test in tests:
        nearest = min(near.get(test, ()), key=lambda spec: (-closeness(test, spec), spec.spec.id), default=None)
        result = Result.UNDESIGNED if test.scenario.steps else Result.UNREADABLE
        pair = contradicted.get(test) or Pair(test.scenario, result)
        matches[test] = pair._replace(near=nearest.spec if nearest else None), None
    return matches


def _by_title(design: SliceDesign, tests: Tests, specs: Specs, pass_number: int) -> Matches:
    groups = _groups(tests, lambda test: test.title, specs, lambda spec: [spec.title])
    weigh = _shortlisted(lambda test, spec: with_other_steps(design, test, spec, pass_number))
    return _one_to_one(design, groups, weigh)


def _against_storylines(design: SliceDesign, tests: Tests) -> dict[TestSide, Pair]:
    """Each test that has the steps of a stretch, against the one that it is most like."""
    words = design.words
    told = (stretch for storyline in design.storylines for stretch in stretches(storyline, words))
    by_steps = grouped(told, lambda stretch: [words.design_signature(stretch.inputs, stretch.then)])
    best = {}
    for test in tests:
        same = by_steps.get(test.signature, []) if test.signature else []
        pairs = [_with_stretch(design, test, s) for s in same if words.confirms(test.scenario, s.inputs, s.then)]
        if pairs:
            best[test] = min(pairs, key=_distance)
    return best


def _with_stretch(design: SliceDesign, test: TestSide, stretch: Stretch) -> Pair:
    values = compare_all(design, test.scenario, stretch.inputs, stretch.then, stretch.storyline.title)
    if values.agreement is Agreement.CONTRADICT:
        return Pair(test.scenario, Result.UNDESIGNED, comparison=values, storyline=stretch.storyline)
    return Pair(test.scenario, Result.IN_SYNC, None, 4, values, same_steps=True, storyline=stretch.storyline)


def _distance(pair: Pair) -> tuple[int, ...]:
    return pair.result is not Result.IN_SYNC, len(pair.comparison.differences), -pair.comparison.equal


def _by_steps(tests: Tests, specs: Specs) -> list[tuple[Tests, Specs]]:
    return _groups(tests, lambda test: test.signature, specs, lambda spec: spec.signatures)


def _groups(
    tests: Tests,
    test_key: Callable[[TestSide], Hashable],
    specs: Specs,
    spec_keys: Callable[[DesignSide], Iterable[Hashable]],
) -> list[tuple[Tests, Specs]]:
    """The tests and the specs that share a key."""
    tests_by_key, specs_by_key = grouped(tests, lambda test: [test_key(test)]), grouped(specs, spec_keys)
    return [(having, specs_by_key[key]) for key, having in tests_by_key.items() if key in specs_by_key]


def _shortlisted(weigh: Callable[[TestSide, DesignSide], Pair | None]) -> Callable[[Tests, Specs], list[Option]]:
    return lambda tests, specs: [Option(t, s, pair) for t, s in shortlist(tests, specs) if (pair := weigh(t, s))]


def _one_to_one(
    design: SliceDesign,
    groups: list[tuple[Tests, Specs]],
    options_in: Callable[[Tests, Specs], Iterable[Option]],
    is_repeated: bool = False,
) -> Matches:
    """The best options first. Further rounds are for crowded groups, and for evidence that other pairs uncover."""
    matches: Matches = {}
    taken: set[DesignSide] = set()
    for _ in range(_MAX_ROUNDS):
        before = len(matches)
        for test, spec, pair in _best_first(design, [option for group in groups for option in options_in(*group)]):
            if test not in matches and spec not in taken:
                matches[test] = pair, spec
                taken.add(spec)
        if len(matches) == before:
            break
        groups = _still_open([group for group in groups if is_repeated or is_crowded(*group)], matches, taken)
    return matches


def _still_open(
    groups: list[tuple[Tests, Specs]], matches: Matches, taken: set[DesignSide]
) -> list[tuple[Tests, Specs]]:
    rest = [([t for t in tests if t not in matches], [s for s in specs if s not in taken]) for tests, specs in groups]
    return [(tests, specs) for tests, specs in rest if tests and specs]


def _best_first(design: SliceDesign, options: list[Option]) -> list[Option]:
    sides = {side for option in options for side in (option.test, option.spec)}
    if len(sides) == 2 * len(options):
        return options  # nobody has a choice
    orders = {side: side.order for side in sides}
    return sorted(options, key=lambda option: (merit(design, *option), orders[option.test], orders[option.spec]))
