"""Findings about one scenario and its spec."""

from collections.abc import Iterator

from slicedrift.core.findings import Difference, Finding
from slicedrift.core.model import Model, State
from slicedrift.core.steps import Kind, Scenario, Step, Steps
from slicedrift.core.text import shorten, with_repeats_counted
from slicedrift.drift.comparing.comparison import Agreement
from slicedrift.drift.comparing.error_texts import ErrorMatch
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.pairing.vocabulary import Vocabulary
from slicedrift.drift.verdict import Verdict

_SHOWN_DIFFERENCES = 3


def about(scenario: Scenario, rule: str, problem: str, advice: str, subject: str = "") -> Finding:
    return Finding(rule, problem, advice, file=scenario.file, line=scenario.line, scenario=scenario, subject=subject)


def skipped(scenario: Scenario) -> Finding:
    test = f"The test '{scenario.title}'"
    if scenario.expected_to_fail:
        problem, advice = f"{test} is expected to fail, so it is no evidence.", "Make it pass, or delete it."
    elif scenario.skipped:
        problem, advice = f"{test} is skipped, so it is no evidence.", "Switch it on, or delete it."
    elif scenario.left_out:
        problem, advice = f"{test} is left out by an `.only` in its file, so it covers no spec.", "Remove the `.only`."
    else:
        problem = f"{test} is skipped on a condition that is known only at run time. It counts as running."
        advice = "Make sure that it runs in CI."
    return about(scenario, "skipped-test", problem, advice)


def unreadable(scenario: Scenario, consequence: str = "") -> Finding:
    why = scenario.problem or "no given/when/then was found in it"
    advice = "Build its steps in the test or in a fixture file, or mark it with `// slicedrift-ignore: <reason>`."
    return about(
        scenario, "unreadable-test", f"The test '{scenario.title}' cannot be read: {why}.{consequence}", advice
    )


def of_each_pair(verdict: Verdict, model: Model) -> Iterator[Finding]:
    for pair in verdict.pairs:
        if pair.result is Result.SKIPPED:
            yield skipped(pair.scenario)
        elif pair.result is not Result.IGNORED:
            for finding in _findings(verdict, pair):
                yield finding._replace(design=pair.spec)


def _findings(verdict: Verdict, pair: Pair) -> Iterator[Finding]:
    scenario = pair.scenario
    yield from _about_the_reading(pair)
    if pair.in_saved_order and pair.spec:
        problem = f"The test '{scenario.title}' has its events in the order of the export's array, not of the board."
        yield about(scenario, "step-order", problem, f"Reorder them to: {_names(pair.spec.given)}.")
    if pair.result is Result.UNDESIGNED:
        if verdict.slice.state is State.DESIGNED:
            yield _undesigned(pair)
    elif pair.result is Result.CHANGED:
        yield _changed(verdict, pair)
    elif pair.same_steps:
        yield from _about_a_pair_in_sync(pair)


def _about_the_reading(pair: Pair) -> Iterator[Finding]:
    scenario = pair.scenario
    if pair.stale_pin:
        problem = f"`@spec {scenario.spec_pin}` above the test '{scenario.title}' names no spec of the slice."
        yield about(scenario, "stale-pin", problem, "Correct it, or remove it.")
    if scenario.may_be_skipped or scenario.left_out:
        yield skipped(scenario)
    consequence = f" It is taken to cover '{pair.spec.title}', unverified." if pair.spec else ""
    if scenario.problem:
        yield unreadable(scenario, consequence)
    elif scenario.unread_assertion and pair.result is Result.UNVERIFIED:
        problem = f"The test '{scenario.title}' cannot be read in full: {scenario.unread_assertion}.{consequence}"
        yield about(scenario, "unreadable-test", problem, "Assert on the values with `assert` or `expect`.")


def _changed(verdict: Verdict, pair: Pair) -> Finding:
    values = pair.comparison
    if values.error.owner:
        checked = ", ".join(f"'{text}'" for text in pair.scenario.then[0].texts)
        how = f"it checks the error {checked}, which belongs to '{values.error.owner.title}'"
    elif pair.same_steps:
        how = _listed(values.differences)
    else:
        how = _other_steps(verdict, pair)
    problem = f"The test '{pair.scenario.title}' departs from its spec: {how}."
    finding = about(pair.scenario, "changed-spec", problem, "Decide which side is right, and change the other.")
    return finding._replace(differences=values.differences)


def _about_a_pair_in_sync(pair: Pair) -> Iterator[Finding]:
    scenario, spec, values = pair.scenario, pair.spec, pair.comparison
    test = f"The test '{scenario.title}'"
    if values.error.match is ErrorMatch.UNRELATED:
        designed = f"'{shorten(spec.then[0].texts[0], 100)}'" if spec else "the storyline's"
        problem = f"{test} checks the error '{scenario.then[0].name}', which shares no word with {designed}."
        yield about(scenario, "other-error", problem, "If it is the same rule, word both alike. If not, change one.")
    if values.is_other_result:
        problem = (
            f"{test} expects another result than its design, from much the same input: {_listed(values.differences)}."
        )
        finding = about(
            scenario, "other-result", problem, "Use the design's examples, to see whether the results agree."
        )
        yield finding._replace(differences=values.differences)
    if spec and pair.pass_number == 3:
        problem = f"{test} covers a spec with another title, '{spec.title}'."
        yield about(
            scenario, "other-title", problem, f"Give both one title, or pin the test with `// @spec {spec.id}`."
        )
    elif spec and values.agreement is Agreement.DIFFER and not values.is_other_result:
        problem = f"{test} uses other values than its spec: {_listed(values.differences)}."
        finding = about(scenario, "other-values", problem, "Use the design's examples, if they matter.")
        yield finding._replace(differences=values.differences)


def _undesigned(pair: Pair) -> Finding:
    problem = f"The design lacks the test '{pair.scenario.title}'."
    advice = "Add it to the board, and export the slice again."
    if pair.storyline:
        how = _listed(pair.comparison.differences)
        problem = f"The test '{pair.scenario.title}' departs from the storyline '{pair.storyline.title}': {how}."
        advice = "Decide which side is right, and change the other."
    elif pair.near:
        advice = (
            f"The untested spec '{pair.near.title}' has the same steps: if it is this one, "
            f"put `// @spec {pair.near.id}` above the test. If not, add the test to the board."
        )
    return about(pair.scenario, "undesigned-test", problem, advice)


def _listed(differences: tuple[Difference, ...]) -> str:
    said = [
        f"{'.'.join(filter(None, (d.step, d.field)))} {'is' if d.field else 'has'} {shorten(d.design, 60)} "
        f"in the design and {shorten(d.test, 60)} in the test"
        for d in differences[:_SHOWN_DIFFERENCES]
    ]
    more = len(differences) - len(said)
    return "; ".join(said) + (f"; and {more} more" if more else "")


def _names(steps: Steps) -> str:
    names = ("an error" if step.kind is Kind.ERROR else step.name for step in steps)
    return shorten(with_repeats_counted(names), 200) or "nothing"


def _other_steps(verdict: Verdict, pair: Pair) -> str:
    assert pair.spec is not None
    words, said = verdict.vocabulary, []
    for part in ("given", "when", "then"):
        ours, theirs = getattr(pair.scenario, part), getattr(pair.spec, part)
        if len(ours) != len(theirs) or not all(map(words.is_same, ours, theirs)):
            spelled = tuple(step._replace(name=_as_in(theirs, step, words)) for step in ours)
            said.append(f"`{part}` is {_names(theirs)} in the design and {_names(spelled)} in the test")
    return "; ".join(said) or "it tests another read model"


def _as_in(designed: Steps, step: Step, words: Vocabulary) -> str:
    """The spec's own spelling of a test's step, so that one sentence does not spell it in two ways."""
    same = (other.name for other in designed if other.name and words.is_same(step, other))
    return next(same, words.title(step))
