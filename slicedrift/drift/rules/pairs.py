"""Findings about one scenario and its spec."""

from collections.abc import Iterator

from slicedrift.core.findings import Difference, Finding
from slicedrift.core.model import State
from slicedrift.core.steps import Kind, Scenario, Steps
from slicedrift.core.text import shorten
from slicedrift.drift.comparison import Agreement
from slicedrift.drift.pairing import Pair, Result
from slicedrift.drift.verdict import Verdict

_SHOWN_DIFFERENCES = 3


def about(scenario: Scenario, rule: str, problem: str, advice: str, subject: str = "") -> Finding:
    return Finding(rule, problem, advice, file=scenario.file, line=scenario.line, scenario=scenario, subject=subject)


def skipped(scenario: Scenario) -> Finding:
    problem = f"The test '{scenario.title}' is skipped, so it is no evidence."
    return about(scenario, "skipped-test", problem, "Switch it on, or delete it.")


def unreadable(scenario: Scenario, consequence: str = "") -> Finding:
    why = scenario.problem or "no given/when/then was found in it"
    advice = "Build its steps in the test or in a fixture file, or mark it with `// slicedrift-ignore: <reason>`."
    return about(
        scenario, "unreadable-test", f"The test '{scenario.title}' cannot be read: {why}.{consequence}", advice
    )


def findings_of(verdict: Verdict, pair: Pair) -> Iterator[Finding]:
    if pair.result is Result.SKIPPED:
        yield skipped(pair.scenario)
    elif pair.result is not Result.IGNORED:
        for finding in _findings(verdict, pair):
            yield finding._replace(design=pair.spec)


def _findings(verdict: Verdict, pair: Pair) -> Iterator[Finding]:
    scenario, spec = pair.scenario, pair.spec
    if pair.stale_pin:
        problem = f"`@spec {scenario.spec_pin}` above the test '{scenario.title}' names no spec of the slice."
        yield about(scenario, "stale-pin", problem, "Correct it, or remove it.")
    if scenario.problem:
        yield unreadable(scenario, f" It is taken to cover '{spec.title}', unverified." if spec else "")
    if pair.result is Result.UNDESIGNED and verdict.slice.state is State.DESIGNED:
        yield _undesigned(pair)
    if spec is None:
        return
    values = _listed(pair.comparison.differences)
    if pair.in_saved_order:
        problem = f"The test '{scenario.title}' has its events in the order of the export's array, not of the board."
        yield about(scenario, "step-order", problem, f"Reorder them to: {_names(spec.given)}.")
    if pair.result is Result.CHANGED:
        how = values if pair.same_steps else _other_steps(verdict, pair)
        problem = f"The test '{scenario.title}' departs from its spec: {how}."
        finding = about(scenario, "changed-spec", problem, "Decide which side is right, and change the other.")
        yield finding._replace(differences=pair.comparison.differences)
    elif pair.pass_number == 3:
        problem = f"The test '{scenario.title}' covers a spec with another title, '{spec.title}'."
        yield about(
            scenario, "other-title", problem, f"Give both one title, or pin the test with `// @spec {spec.id}`."
        )
    elif pair.comparison.agreement is Agreement.DIFFER:
        problem = f"The test '{scenario.title}' uses other values than its spec: {values}."
        finding = about(scenario, "other-values", problem, "Use the design's examples, if they matter.")
        yield finding._replace(differences=pair.comparison.differences)


def _undesigned(pair: Pair) -> Finding:
    advice = "Add it to the board, and export the slice again."
    if pair.near:
        advice = (
            f"The untested spec '{pair.near.title}' has the same steps: if it is this one, "
            f"put `// @spec {pair.near.id}` above the test. If not, add the test to the board."
        )
    return about(pair.scenario, "undesigned-test", f"The design lacks the test '{pair.scenario.title}'.", advice)


def _listed(differences: tuple[Difference, ...]) -> str:
    said = [
        f"{'.'.join(filter(None, (d.step, d.field)))} {'is' if d.field else 'has'} {shorten(d.design, 60)} "
        f"in the design and {shorten(d.test, 60)} in the test"
        for d in differences[:_SHOWN_DIFFERENCES]
    ]
    more = len(differences) - len(said)
    return "; ".join(said) + (f"; and {more} more" if more else "")


def _names(steps: Steps) -> str:
    return shorten(", ".join("an error" if step.kind is Kind.ERROR else step.name for step in steps), 200) or "nothing"


def _other_steps(verdict: Verdict, pair: Pair) -> str:
    assert pair.spec is not None
    words, said = verdict.words, []
    for part in ("given", "when", "then"):
        ours, theirs = getattr(pair.scenario, part), getattr(pair.spec, part)
        if len(ours) != len(theirs) or not all(map(words.is_same, ours, theirs)):
            spelled = tuple(step._replace(name=words.title(step)) for step in ours)
            said.append(f"`{part}` is {_names(theirs)} in the design and {_names(spelled)} in the test")
    return "; ".join(said) or "it tests another read model"
