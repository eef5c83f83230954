"""Judging one slice: pairing its tests with its specs, and applying the rules."""

from dataclasses import replace

from slicedrift.core.errors import blame_on_bug
from slicedrift.core.findings import Finding, broken_file
from slicedrift.core.model import Model, Slice, State
from slicedrift.core.names import title_key
from slicedrift.core.settings import Dialect
from slicedrift.core.steps import Scenario
from slicedrift.drift import rules
from slicedrift.drift.code_slice.entries import entry
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.pairing.pass_by_pass import pair_scenarios
from slicedrift.drift.pairing.slice_design import SliceDesign
from slicedrift.drift.pairing.step_content import content_of
from slicedrift.drift.placing.assignment import SliceTests
from slicedrift.drift.verdict import DRIFT, Verdict


def judge_slice(model: Model, slice_tests: SliceTests, dialect: Dialect) -> Verdict:
    slice_ = slice_tests.slice
    behaviour = model.behaviour(slice_)
    unjudged = Verdict(
        slice_,
        sorted(slice_tests.tests, key=lambda test: (test.scenario.file, test.scenario.line)),
        behaviour.specs,
        SliceDesign(model, slice_, behaviour),
        slice_tests.has_unsupported_tests,
    )
    is_readable = slice_.state in (State.DESIGNED, State.UNDESIGNED) and behaviour.broken is None
    try:
        verdict = unjudged
        if is_readable and not slice_tests.is_blocked:
            verdict = _paired(unjudged)
        entries = [entry(slice_, pair.scenario, verdict.vocabulary, dialect) for pair in verdict.drift]
        return replace(verdict, entries=entries, findings=rules.findings_of(verdict, model))
    except Exception as error:
        return replace(unjudged, findings=[bug_in(unjudged, error)])


def bug_in(verdict: Verdict, error: Exception) -> Finding:
    """A bug in slicedrift that one slice brings out costs only that slice."""
    slice_ = verdict.slice
    bug = blame_on_bug(error)
    test_file = verdict.tests[0].scenario.file if verdict.tests else None
    finding = broken_file(slice_.file or test_file or slice_.code_slice, bug, slice_)
    return finding._replace(problem=f"'{slice_.title}' cannot be judged: {bug.cause}.")


def _paired(verdict: Verdict) -> Verdict:
    scenarios = [test.scenario for test in verdict.tests]
    pairs = _pairs(verdict, scenarios)
    covered = {id(pair.spec) for pair in pairs if not pair.scenario.left_out}
    return replace(
        verdict,
        is_judged=True,
        pairs=sorted(pairs, key=lambda pair: (pair.scenario.file, pair.scenario.line)),
        untested=[spec for spec in verdict.specs if id(spec) not in covered],
        plain=[scenario for scenario in scenarios if scenario.is_plain and scenario.counts],
    )


def _pairs(verdict: Verdict, scenarios: list[Scenario]) -> list[Pair]:
    skipped = []
    counted = []
    ignored = []
    of_no_known_style = []
    for scenario in map(verdict.vocabulary.link, scenarios):
        if scenario.skipped:
            skipped.append(scenario)
        elif scenario.is_plain:
            if scenario.may_be_of_no_known_style and scenario.counts:
                of_no_known_style.append(scenario)
        elif scenario.ignored is None:
            counted.append(scenario)
        else:
            ignored.append(scenario)
    pairs = [Pair(scenario, Result.SKIPPED) for scenario in skipped]
    pairing = pair_scenarios(verdict.design, distinct(verdict.slice, counted), verdict.design.specs)
    pairs += map(_unless_left_out, pairing.pairs)
    if of_no_known_style:  # one that no pin or title pairs is a test of something else
        pairing = pair_scenarios(verdict.design, of_no_known_style, pairing.free_specs)
        pairs += [pair for pair in pairing.pairs if pair.spec or pair.stale_pin]
    if ignored:  # they go last, so that they never take a spec from a test that counts
        pairing = pair_scenarios(verdict.design, ignored, pairing.free_specs)
        pairs += [pair._replace(result=Result.IGNORED) for pair in pairing.pairs]
    return pairs


def _unless_left_out(pair: Pair) -> Pair:
    """A test that an `.only` leaves out covers no spec, and its drift stays."""
    if pair.scenario.left_out and pair.result not in DRIFT:
        return Pair(pair.scenario, Result.SKIPPED)
    return pair


def distinct(slice_: Slice, scenarios: list[Scenario]) -> list[Scenario]:
    """A scenario that is written twice counts once, unless the two are pinned to different specs."""
    keys = slice_.keys
    if len({title_key(scenario.title, keys) for scenario in scenarios}) == len(scenarios):
        return scenarios
    repeats: dict[object, dict[str | None, Scenario]] = {}
    for scenario in sorted(scenarios, key=lambda scenario: scenario.left_out):
        by_pin = repeats.setdefault(_identity(scenario, keys), {})
        by_pin.setdefault(scenario.spec_pin, scenario)
    kept: set[int] = set()
    for by_pin in repeats.values():
        if len(by_pin) > 1:
            by_pin.pop(None, None)
        kept.update(map(id, by_pin.values()))
    return [scenario for scenario in scenarios if id(scenario) in kept]


def _identity(scenario: Scenario, slice_keys: tuple[str, ...]) -> object:
    """Equal for two scenarios with one title, the same steps and values, and as much of them read."""
    steps = (*scenario.given, *scenario.when, *sorted(scenario.then, key=lambda step: step.name))
    return (
        title_key(scenario.title, slice_keys),
        content_of(steps),
        tuple(step.row_count for step in scenario.then),
        scenario.problem is None,
        scenario.unread_assertion is None,
    )
