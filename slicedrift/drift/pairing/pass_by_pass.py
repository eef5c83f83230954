"""Pairing one slice's scenarios with its specs, pass by pass."""

from typing import NamedTuple

from slicedrift.core.names import title_key
from slicedrift.core.steps import Scenario
from slicedrift.drift.pairing import passes
from slicedrift.drift.pairing.candidates import Specs
from slicedrift.drift.pairing.one_to_one import Pairs
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.pairing.slice_design import SliceDesign

_PASSES = (
    passes.by_pin,
    passes.by_title_and_steps,
    passes.unreadable_by_title,
    passes.by_evidence,
    passes.by_storyline,
    passes.by_title,
    passes.left_over,
)


class Pairing(NamedTuple):
    """A pair for each scenario, and the specs that are left."""

    pairs: list[Pair]
    """In the order of the scenarios."""
    free_specs: Specs


def pair_scenarios(design: SliceDesign, scenarios: list[Scenario], free_specs: Specs) -> Pairing:
    tests = [design.candidate(scenario) for scenario in scenarios]
    pairs: Pairs = {}
    free_tests = tests
    for run_pass in _PASSES:
        if not free_tests:
            break
        if made := run_pass(design, free_tests, free_specs):
            pairs |= made
            free_tests = [test for test in free_tests if test not in made]
            free_specs = _not_taken(free_specs, made)
    in_order = [_unverified_if_partly_read(pairs[test]) for test in tests]
    return Pairing(_with_stale_pins_marked(design, in_order), free_specs)


def _not_taken(specs: Specs, pairs: Pairs) -> Specs:
    taken = {id(pair.spec) for pair in pairs.values()}
    return [candidate for candidate in specs if id(candidate.spec) not in taken]


def _unverified_if_partly_read(pair: Pair) -> Pair:
    if pair.scenario.unread_assertion and pair.result is Result.IN_SYNC:
        return pair._replace(result=Result.UNVERIFIED)
    return pair


def _with_stale_pins_marked(design: SliceDesign, pairs: list[Pair]) -> list[Pair]:
    written = {pair.scenario.spec_pin for pair in pairs if not pair.scenario.is_pinned_by_link}
    pins = set(filter(None, written))
    if not pins:
        return pairs
    names = _ids_and_title_keys(design)
    stale = {pin for pin in pins if pin not in names and title_key(pin, design.slice_keys) not in names}
    return [pair._replace(stale_pin=pair.scenario.spec_pin in stale) for pair in pairs]


def _ids_and_title_keys(design: SliceDesign) -> set[str]:
    names: set[str] = set()
    for candidate in design.specs:
        names |= {candidate.spec.id, candidate.title_key}
    for storyline in design.storylines:
        names |= {storyline.id, title_key(storyline.title, design.slice_keys)}
    return names
