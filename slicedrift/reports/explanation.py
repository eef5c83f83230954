"""What `explain` prints."""

from collections.abc import Iterable, Iterator

from slicedrift.core.rules import RULES, Rule
from slicedrift.core.steps import Kind, Scenario, Step
from slicedrift.core.text import count
from slicedrift.core.values import show
from slicedrift.drift.comparing.comparison import Agreement
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.pairing.misses import nearest_miss
from slicedrift.drift.pairing.pair import Pair, PairedBy, Result
from slicedrift.drift.placing.placed_files import PlacedTest
from slicedrift.drift.verdict import Verdict
from slicedrift.reports.compared_values import compared_values
from slicedrift.reports.side_by_side import label, side_by_side
from slicedrift.reports.source_sides import SourceBlock
from slicedrift.reports.terminal import Terminal

_PASSES: dict[PairedBy | None, str] = {
    PairedBy.PIN: "its `@spec` comment names it",
    PairedBy.TITLE_AND_STEPS: "the same title and the same steps",
    PairedBy.EVIDENCE: "the same steps, no contradiction, and evidence in the title, error text or values",
    PairedBy.TITLE: "the same title, but other steps",
}


def explain_rule(terminal: Terminal, rule: Rule) -> Iterator[str]:
    yield f"{terminal.paint(rule.name, 'bold')} ({terminal.paint(rule.severity, rule.severity)})"
    yield from terminal.paragraph(rule.meaning, "  ")
    yield from terminal.paragraph(rule.example, "  ", lead="Example: ")
    yield from terminal.paragraph(rule.fix, "  ", lead="Fix:     ")


def list_rules(terminal: Terminal) -> Iterator[str]:
    name_width = max(map(len, RULES)) + 2
    for rule in RULES.values():
        yield from terminal.paragraph(rule.summary, "", lead=f"{rule.name:<{name_width}}{rule.severity:<9}")


def explain_declaration(terminal: Terminal, block: SourceBlock) -> Iterator[str]:
    place = f"{block.file}:{block.line}"
    yield f"{terminal.paint(place, 'dim')} {terminal.paint(block.title, 'bold')}"
    yield from terminal.paragraph(block.remark, "  ")
    if block.rows:
        yield from terminal.source_table(block.rows)
    yield ""


Explained = tuple[PlacedTest, Verdict | None]
"""A test, and the verdict on its slice if it has one."""
Row = tuple[str, str]
"""A heading, and the text beside it."""


def tests_in(judgement: Judgement, path: str) -> list[Explained]:
    tests: list[Explained] = [(placed, None) for placed in judgement.unplaced_tests]
    tests += [(placed, verdict) for verdict in judgement.verdicts for placed in verdict.tests]
    in_file = [(placed, verdict) for placed, verdict in tests if placed.scenario.file == path]
    return sorted(in_file, key=lambda test: test[0].scenario.line)


def explain_test(terminal: Terminal, placed: PlacedTest, verdict: Verdict | None) -> Iterator[str]:
    scenario = placed.scenario
    place = f"{scenario.file}:{scenario.line}"
    yield f"{terminal.paint(place, 'dim')} {terminal.paint(scenario.title, 'bold')}"
    pair = _pair_of(scenario, verdict)
    for heading, text in _rows(placed, pair, verdict):
        yield from terminal.paragraph(text, "  ", lead=f"{heading:<8}")
    if pair and verdict and _differs_from_its_spec(pair):
        steps = side_by_side(verdict.vocabulary, pair.spec, pair.scenario, pair.comparison.differences)
        yield from terminal.table(steps)
    yield ""


def _pair_of(scenario: Scenario, verdict: Verdict | None) -> Pair | None:
    if verdict is None:
        return None
    return next((pair for pair in verdict.pairs if _is_same_test(pair.scenario, scenario)), None)


def _is_same_test(first: Scenario, second: Scenario) -> bool:
    """The rows of one table of tests may differ in their data alone."""
    if first.line != second.line or first.title != second.title or first.file != second.file:
        return False
    return [step.data for step in first.steps] == [step.data for step in second.steps]


def _differs_from_its_spec(pair: Pair) -> bool:
    return pair.spec is not None and (pair.result is Result.CHANGED or bool(pair.comparison.differences))


def _rows(placed: PlacedTest, pair: Pair | None, verdict: Verdict | None) -> Iterator[Row]:
    scenario = placed.scenario
    with_names_from_the_model = pair.scenario if pair else scenario
    yield from _steps(with_names_from_the_model)
    yield "slice", _slice(placed, verdict)
    if scenario.problem:
        yield "unread", scenario.problem
    if scenario.unread_assertion:
        yield "unread", scenario.unread_assertion
    yield from _pairing(scenario, pair, verdict)


def _under(heading: str, texts: Iterable[str]) -> Iterator[Row]:
    """Only the first row shows the heading."""
    for text in texts:
        yield heading, text
        heading = ""


def _steps(scenario: Scenario) -> Iterator[Row]:
    if not scenario.steps:
        return
    for part in ("given", "when", "then"):
        if steps := getattr(scenario, part):
            yield from _under(part, map(_step, steps))
        elif scenario.problem:
            yield part, "?"
        elif part != "when":
            yield part, "nothing"


def _step(step: Step) -> str:
    if step.kind in (Kind.COMMAND, Kind.EVENT):
        return f"{step.name} {show(step.data)}"
    words = [label(step), *map(show, step.rows)]
    if step.row_count and step.row_count > len(step.rows):
        words.append(f"({count(step.row_count, 'row')})")
    return " ".join(words).rstrip()


def _slice(placed: PlacedTest, verdict: Verdict | None) -> str:
    slices = placed.placement.slices
    reason = placed.placement.reason
    if len(slices) > 1:
        fitting = ", ".join(f"'{slice_.title}' in {slice_.context}" for slice_ in slices)
        return f"ambiguous: {reason}, which fits {fitting}"
    if verdict is None:
        return f"none: {reason}"
    if not slices:
        return f"'{verdict.slice.title}', which has no design, because {reason}"
    return f"'{verdict.slice.title}', because {reason}"


def _pairing(scenario: Scenario, pair: Pair | None, verdict: Verdict | None) -> Iterator[Row]:
    if scenario.is_plain and not scenario.skipped:
        yield "result", "no scenario: the test has no given/when/then in a style that is read"
    elif scenario.is_plain and pair is None:
        yield "result", "skipped"
    elif verdict is None or not verdict.is_judged:
        yield "result", "not judged; `slicedrift check` says why"
    elif pair is None:
        yield "result", "a twin of another test with the same title, steps and values, so it counts once"
    else:
        if pair.result is not Result.SKIPPED:
            yield "spec", _spec(pair, verdict)
        yield from _under("values", compared_values(verdict.vocabulary, pair))
        yield "result", _result(pair, scenario.ignored)


def _spec(pair: Pair, verdict: Verdict) -> str:
    if pair.storyline and pair.result is Result.UNDESIGNED:
        return f"none. The storyline '{pair.storyline.title}' has the same steps, but the values contradict"
    if pair.storyline:
        return f"the storyline '{pair.storyline.title}', in pass 4: a stretch of it has the same steps"
    if pair.spec:
        return f"'{pair.spec.title}' (id {pair.spec.id}), in pass {pair.paired_by}: {_why_paired(pair)}"
    miss = nearest_miss(verdict.design, pair, verdict.untested)
    if miss is None:
        return "none: the slice has no specs"
    return f"none. The nearest is '{miss.spec.title}' (id {miss.spec.id}): {miss.reason}"


def _why_paired(pair: Pair) -> str:
    if pair.scenario.problem and pair.paired_by is not PairedBy.PIN:
        return "the same title"
    return _PASSES[pair.paired_by]


def _result(pair: Pair, why_ignored: str | None) -> str:
    text = pair.result.replace("-", " ")
    agreement = pair.comparison.agreement
    if pair.same_steps and agreement is not Agreement.AGREE:
        text += f"; the values {agreement.value}"
    if pair.is_confirmed:
        text += ", and confirmed"
    if why_ignored:
        text += f": {why_ignored}"
    return text
