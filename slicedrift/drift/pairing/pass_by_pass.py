"""Pairing one slice's scenarios with its specs, pass by pass."""

from typing import NamedTuple

from slicedrift.core.names import title_key
from slicedrift.core.steps import Scenario
from slicedrift.drift.pairing import passes
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.pairing.sides import DesignSide, TestSide
from slicedrift.drift.pairing.weighing import SliceDesign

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
    pairs: list[Pair]
    """In the order of the scenarios."""
    free: list[DesignSide]
    """The specs that no scenario was paired with."""


def pair_scenarios(design: SliceDesign, scenarios: list[Scenario], free: list[DesignSide]) -> Pairing:
    tests = [TestSide(scenario, design.words, design.keys) for scenario in scenarios]
    matches: passes.Matches = {}
    waiting = tests
    for one_pass in _PASSES:
        if waiting:
            matches |= one_pass(design, waiting, free)
            taken = {spec for _, spec in matches.values()}
            waiting = [test for test in waiting if test not in matches]
            free = [spec for spec in free if spec not in taken]
    pins = _valid_pins(design) if any(scenario.spec_pin for scenario in scenarios) else set()
    return Pairing([_finished(matches[test][0], pins, design.keys) for test in tests], free)


def _valid_pins(design: SliceDesign) -> set[str]:
    of_specs = {name for side in design.specs for name in (side.spec.id, side.title)}
    return of_specs | {name for story in design.storylines for name in (story.id, title_key(story.title, design.keys))}


def _finished(pair: Pair, valid_pins: set[str], slice_keys: tuple[str, ...]) -> Pair:
    pin = pair.scenario.spec_pin
    if pin and valid_pins.isdisjoint((pin, title_key(pin, slice_keys))):
        pair = pair._replace(stale_pin=True)
    if pair.result is Result.IN_SYNC and pair.scenario.unread_assertion:
        return pair._replace(result=Result.UNVERIFIED)
    return pair
