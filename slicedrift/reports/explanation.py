"""What `explain` prints."""

from collections.abc import Iterator

from slicedrift.core.rules import RULES, Rule
from slicedrift.core.steps import Kind, Scenario
from slicedrift.core.values import show
from slicedrift.drift.comparing.comparison import Agreement
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.pairing.misses import nearest_miss
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.placing.placed_files import PlacedTest
from slicedrift.drift.verdict import Verdict
from slicedrift.reports.compared_values import compared_values
from slicedrift.reports.side_by_side import label, side_by_side
from slicedrift.reports.terminal import Terminal

_PASSES = {
    1: "its `@spec` comment names it",
    2: "the same title and the same steps",
    3: "the same steps, no contradiction, and evidence in the title, error text or values",
    5: "the same title, but other steps",
}


def explain_rule(terminal: Terminal, rule: Rule) -> Iterator[str]:
    yield f"{terminal.paint(rule.name, 'bold')} ({terminal.paint(rule.severity, rule.severity)})"
    yield from terminal.paragraph(rule.meaning, "  ")
    yield from terminal.paragraph(rule.example, "  ", lead="Example: ")
    yield from terminal.paragraph(rule.fix, "  ", lead="Fix:     ")


def list_rules(terminal: Terminal) -> Iterator[str]:
    for rule in RULES.values():
        yield from terminal.paragraph(
            rule.summary, "", lead=f"{rule.name:<{max(map(len, RULES)) + 2}}{rule.severity:<9}"
        )


Explained = tuple[PlacedTest, Verdict | None]


def tests_in(judgement: Judgement, path: str) -> list[Explained]:
    found: list[Explained] = [(placed, None) for placed in judgement.unplaced_tests]
    found += [(placed, verdict) for verdict in judgement.verdicts for placed in verdict.tests]
    return sorted((item for item in found if item[0].scenario.file == path), key=lambda item: item[0].scenario.line)


def explain_test(terminal: Terminal, placed: PlacedTest, verdict: Verdict | None) -> Iterator[str]:
    scenario = placed.scenario
    yield f"{terminal.paint(f'{scenario.file}:{scenario.line}', 'dim')} {terminal.paint(scenario.title, 'bold')}"
    pair = _pair_of(scenario, verdict)
    lines = [*_steps(pair.scenario if pair else scenario), ("slice", _slice(placed, verdict))]
    lines += [("unread", scenario.problem)] if scenario.problem else []
    lines += [("unread", scenario.unread_assertion)] if scenario.unread_assertion else []
    lines += _pairing(scenario, pair, verdict)
    for heading, text in lines:
        yield from terminal.paragraph(text, "  ", lead=f"{heading:<8}")
    if pair and verdict and pair.spec and (pair.result is Result.CHANGED or pair.comparison.differences):
        yield from terminal.table(
            side_by_side(verdict.vocabulary, pair.spec, pair.scenario, pair.comparison.differences)
        )
    yield ""


def _pair_of(scenario: Scenario, verdict: Verdict | None) -> Pair | None:
    for pair in verdict.pairs if verdict else ():
        other = pair.scenario
        is_same_test = (other.line, other.title, other.file) == (scenario.line, scenario.title, scenario.file)
        if is_same_test and [step.data for step in other.steps] == [step.data for step in scenario.steps]:
            return pair
    return None


def _steps(scenario: Scenario) -> Iterator[tuple[str, str]]:
    for part in ("given", "when", "then") if scenario.steps else ():
        steps = getattr(scenario, part)
        if not steps and (part != "when" or scenario.problem):
            yield part, "?" if scenario.problem else "nothing"
        for number, step in enumerate(steps):
            is_message = step.kind in (Kind.COMMAND, Kind.EVENT)
            values = " ".join(map(show, [step.data] if is_message else step.rows))
            yield "" if number else part, f"{step.name if is_message else label(step)} {values}".rstrip()


def _slice(placed: PlacedTest, verdict: Verdict | None) -> str:
    slices, reason = placed.placement.slices, placed.placement.reason
    if len(slices) > 1:
        return f"ambiguous: {reason}, which fits " + ", ".join(f"'{s.title}' in {s.context}" for s in slices)
    if verdict is None:
        return f"none: {reason}"
    return f"'{verdict.slice.title}'{'' if slices else ', which has no design'}, because {reason}"


def _pairing(scenario: Scenario, pair: Pair | None, verdict: Verdict | None) -> Iterator[tuple[str, str]]:
    if scenario.is_plain and not scenario.skipped:
        yield "result", "no scenario: the test has no Emmett chain and asserts on no call to `decide`"
    elif verdict is None or not verdict.is_judged:
        yield "result", "not judged; `slicedrift check` says why"
    elif pair is None:
        yield "result", "a twin of another test with the same title, steps and values, so it counts once"
    else:
        yield from _spec(pair, verdict)
        for number, line in enumerate(compared_values(pair)):
            yield "" if number else "values", line
        agreement = pair.comparison.agreement
        values = f"; the values {agreement.value}" if pair.same_steps and agreement is not Agreement.AGREE else ""
        values += ", and confirmed" if pair.is_confirmed else ""
        yield "result", pair.result.replace("-", " ") + values + (f": {scenario.ignored}" if scenario.ignored else "")


def _spec(pair: Pair, verdict: Verdict) -> Iterator[tuple[str, str]]:
    if pair.storyline and pair.result is Result.UNDESIGNED:
        yield "spec", f"none. The storyline '{pair.storyline.title}' has the same steps, but the values contradict"
    elif pair.storyline:
        yield "spec", f"the storyline '{pair.storyline.title}', in pass 4: a stretch of it has the same steps"
    elif pair.spec:
        why = "the same title" if pair.scenario.problem and pair.pass_number != 1 else _PASSES[pair.pass_number or 2]
        yield "spec", f"'{pair.spec.title}' (id {pair.spec.id}), in pass {pair.pass_number}: {why}"
    elif pair.result is not Result.SKIPPED:
        miss = nearest_miss(verdict.design, pair.scenario, list(verdict.untested))
        yield (
            "spec",
            f"none. The nearest is '{miss[0].title}' (id {miss[0].id}): {miss[1]}"
            if miss
            else "none: the slice has no specs",
        )
