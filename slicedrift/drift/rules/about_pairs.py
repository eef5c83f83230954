"""Findings about one scenario and its spec."""

from collections.abc import Iterator

from slicedrift.core.findings import Difference, Finding, OtherSteps
from slicedrift.core.model import Model, State
from slicedrift.core.steps import Kind, Scenario, Spec, Step, Steps
from slicedrift.core.text import shorten, with_repeats_counted
from slicedrift.drift.comparing.comparison import Agreement
from slicedrift.drift.pairing.pair import Pair, PairedBy, Result
from slicedrift.drift.pairing.vocabulary import Vocabulary
from slicedrift.drift.verdict import Verdict

_SHOWN_DIFFERENCES = 3


def about(scenario: Scenario, rule: str, problem: str, advice: str, subject: str = "") -> Finding:
    return Finding(rule, problem, advice, file=scenario.file, line=scenario.line, scenario=scenario, subject=subject)


def skipped(scenario: Scenario) -> Finding:
    test = f"The test '{scenario.title}'"
    if scenario.expected_to_fail:
        problem = f"{test} is expected to fail, so it is no evidence."
        advice = "Make it pass, or delete it."
    elif scenario.skipped:
        problem = f"{test} is skipped, so it is no evidence."
        advice = "Switch it on, or delete it."
    elif scenario.left_out:
        problem = f"{test} is left out by an `.only` in its file, so it covers no spec."
        advice = "Remove the `.only`."
    else:
        problem = f"{test} is skipped on a condition that is known only at run time. It counts as running."
        advice = "Make sure that it runs in CI."
    return about(scenario, "skipped-test", problem, advice)


def unreadable(scenario: Scenario, consequence: str = "") -> Finding:
    why = scenario.problem or "no given/when/then was found in it"
    problem = f"The test '{scenario.title}' cannot be read: {why}.{consequence}"
    advice = "Build its steps in the test or in a fixture file, or mark it with `// slicedrift-ignore: <reason>`."
    return about(scenario, "unreadable-test", problem, advice)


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
    if scenario.problem:
        yield unreadable(scenario, _taken_to_cover(pair.spec))
    elif scenario.unread_assertion and pair.result is Result.UNVERIFIED:
        problem = f"The test '{scenario.title}' cannot be read in full: {scenario.unread_assertion}."
        advice = "Assert on the values with a plain `assert`, `expect` or `assertThat`."
        yield about(scenario, "unreadable-test", problem + _taken_to_cover(pair.spec), advice)


def _taken_to_cover(spec: Spec | None) -> str:
    if spec is None:
        return ""
    return f" It is taken to cover '{spec.title}', unverified."


def _changed(verdict: Verdict, pair: Pair) -> Finding:
    if owner := pair.comparison.error.owner:
        checked = ", ".join(f"'{text}'" for text in pair.scenario.then[0].texts)
        how = f"it checks the error {checked}, which belongs to '{owner.title}'"
    elif pair.same_steps:
        how = _other_values(pair)
    else:
        how = _other_steps(pair, verdict.vocabulary)
    problem = f"The test '{pair.scenario.title}' departs from its spec: {how}."
    finding = _with_differences(pair, "changed-spec", problem, "Decide which side is right, and change the other.")
    parts = () if pair.same_steps else _differing_parts(pair, verdict.vocabulary)
    other_steps = (OtherSteps(part, _each_name(designed), _each_name(tested)) for part, designed, tested in parts)
    return finding._replace(other_steps=tuple(other_steps))


def _each_name(steps: Steps) -> tuple[str, ...]:
    return tuple(step.name for step in steps)


def _about_a_pair_in_sync(pair: Pair) -> Iterator[Finding]:
    test = f"The test '{pair.scenario.title}'"
    comparison = pair.comparison
    if comparison.error.is_other_error:
        yield _other_error(pair)
    if comparison.is_other_result:
        problem = f"{test} expects another result than its design, from much the same input: {_other_values(pair)}."
        advice = "Use the design's examples, to see whether the results agree."
        yield _with_differences(pair, "other-result", problem, advice)
    if pair.spec is None:
        return  # a stretch of a storyline
    if pair.paired_by is PairedBy.EVIDENCE:
        problem = f"{test} covers a spec with another title, '{pair.spec.title}'."
        advice = f"Give both one title, or pin the test with `// @spec {pair.spec.id}`."
        yield about(pair.scenario, "other-title", problem, advice)
    elif comparison.agreement is Agreement.DIFFER and not comparison.is_other_result:
        problem = f"{test} uses other values than its spec: {_other_values(pair)}."
        yield _with_differences(pair, "other-values", problem, "Use the design's examples, if they matter.")


def _with_differences(pair: Pair, rule: str, problem: str, advice: str) -> Finding:
    return about(pair.scenario, rule, problem, advice)._replace(differences=pair.comparison.differences)


def _other_error(pair: Pair) -> Finding:
    checked = pair.scenario.then[0].name
    designed = "the storyline's"
    if pair.spec:
        designed = f"'{shorten(pair.spec.then[0].texts[0], 100)}'"
    how = f"shares no word with {designed}"
    if other := pair.comparison.error.worded_as:
        how = f"is worded as that of the spec '{other.title}', and not as {designed}"
    problem = f"The test '{pair.scenario.title}' checks the error '{checked}', which {how}."
    return about(pair.scenario, "other-error", problem, "If it is the same rule, word both alike. If not, change one.")


def _undesigned(pair: Pair) -> Finding:
    problem = f"The design lacks the test '{pair.scenario.title}'."
    advice = "Add it to the board, and export the slice again."
    if pair.storyline:
        how = _other_values(pair)
        problem = f"The test '{pair.scenario.title}' departs from the storyline '{pair.storyline.title}': {how}."
        advice = "Decide which side is right, and change the other."
    elif pair.near:
        advice = (
            f"The untested spec '{pair.near.title}' has the same steps: if it is this one, "
            f"put `// @spec {pair.near.id}` above the test. If not, add the test to the board."
        )
    elif pair.named:
        advice = (
            f"The untested spec '{pair.named.title}' has a title like it, and other steps: if it is this one, "
            f"put `// @spec {pair.named.id}` above the test to see what differs. If not, add the test to the board."
        )
    return about(pair.scenario, "undesigned-test", problem, advice)


def _other_values(pair: Pair) -> str:
    differences = pair.comparison.differences
    clauses = [_in_words(difference) for difference in differences[:_SHOWN_DIFFERENCES]]
    if more := len(differences) - len(clauses):
        clauses.append(f"and {more} more")
    return "; ".join(clauses)


def _in_words(difference: Difference) -> str:
    subject = ".".join(filter(None, (difference.step, difference.field)))
    verb = "is" if difference.field else "has"
    designed = shorten(difference.design, 60)
    tested = shorten(difference.test, 60)
    return f"{subject} {verb} {designed} in the design and {tested} in the test"


def _other_steps(pair: Pair, vocabulary: Vocabulary) -> str:
    clauses = [
        f"`{part}` is {_names(designed)} in the design and {_names(tested)} in the test"
        for part, designed, tested in _differing_parts(pair, vocabulary)
    ]
    return "; ".join(clauses) or "it tests another read model"


def _differing_parts(pair: Pair, vocabulary: Vocabulary) -> Iterator[tuple[str, Steps, Steps]]:
    """Each with the design's steps, and the test's in the design's spelling."""
    for part in ("given", "when", "then"):
        tested: Steps = getattr(pair.scenario, part)
        designed: Steps = getattr(pair.spec, part)
        if len(tested) != len(designed) or not all(map(vocabulary.is_same, tested, designed)):
            yield part, designed, tuple(_spelled_as_in(designed, step, vocabulary) for step in tested)


def _spelled_as_in(designed: Steps, step: Step, vocabulary: Vocabulary) -> Step:
    """A test's step in the spec's own spelling, so that one sentence does not spell it in two ways."""
    for other in designed:
        if other.name and vocabulary.is_same(step, other):
            return step._replace(name=other.name)
    return step._replace(name=vocabulary.title(step))


def _names(steps: Steps) -> str:
    return shorten(with_repeats_counted(map(_name, steps)), 200) or "nothing"


def _name(step: Step) -> str:
    if step.kind is Kind.ERROR:
        return "an error"
    return step.name
