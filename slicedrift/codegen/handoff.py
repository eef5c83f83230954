"""The hand-off: what was generated and how far to trust it, for the terminal and for a reviewer."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from slicedrift.codegen.confidence import TIERS, ScoredTest
from slicedrift.codegen.draft import Draft, RunOutcome
from slicedrift.core.steps import Spec, Step
from slicedrift.core.text import count, shorten
from slicedrift.core.values import show
from slicedrift.reports.markdown import code, escaped, table
from slicedrift.reports.side_by_side import label
from slicedrift.reports.terminal import Terminal
from slicedrift.toolchain.machine_paths import without_machine_paths

_DISAGREE = "the code and the design disagree"
_LONGEST_TABLE = 300_000
_COLOURS = {"high": "good", "medium": "warning", "low": "error"}
_TASKS: dict[str, Callable[[Draft], object]] = {
    f"Decide which side is right where {_DISAGREE}": lambda draft: draft.outcome is RunOutcome.DISAGREES,
    "Where an error is worded otherwise and is the same rule, put the code's words in the test": (
        lambda draft: draft.outcome is RunOutcome.OTHER_WORDS
    ),
    "Where a run is inconclusive, complete the spec, delete the test and generate again": (
        lambda draft: draft.outcome is RunOutcome.INCONCLUSIVE
    ),
    "Mend what does not compile or import": lambda draft: draft.compile_errors or draft.unresolved,
    "Mend the other faults that are listed": lambda draft: draft.deductions,
    "Read the reason of each one marked `CONFIDENCE: low`": lambda draft: draft.doubts and not draft.is_todo,
    "Complete the spec, delete the todo and generate again, or write it by hand": lambda draft: draft.is_todo,
    "Run those that have not run": lambda draft: not draft.has_run and not draft.is_todo,
}
"""The reviewer's checklist. Each task has the question whether a test needs it."""


def as_text(
    screen: Terminal, tests: list[ScoredTest], remarks: list[str], dry_run: bool, if_none: str
) -> Iterator[str]:
    """`if_none` is the closing line where there is no test."""
    in_order = sorted(tests, key=lambda test: (test.path, test.draft.lines[0]))
    for path, tests_of_file in groupby(in_order, key=lambda test: test.path):
        yield screen.paint(path, "bold")
        for test in tests_of_file:
            yield _headline(screen, test)
            for reason in _reasons(test):
                yield from screen.paragraph(reason, " " * 12)
    for remark in remarks:
        yield from screen.paragraph(remark, "")
    if not tests:
        yield if_none
    elif dry_run:
        yield f"Would write {_summary(tests)}"
    else:
        yield f"Wrote {_summary(tests)}"


def as_markdown(tests: list[ScoredTest], remarks: list[str], root: Path) -> str:
    lines = ["# Generated tests", "", _summary(tests), ""]
    for heading, group in _by_heading(tests).items():
        if group:
            rows = (_row(test, root) for test in group)
            lines += [f"## {heading}", "", *table(["Test", "Where", "Score", "Run", "Reasons"], rows, _LONGEST_TABLE)]
    lines += ["## Before merging", ""]
    lines += [f"- [ ] {item}" for item in _checklist(tests, remarks, root)]
    return "\n".join(lines) + "\n"


def _headline(screen: Terminal, test: ScoredTest) -> str:
    draft = test.draft
    grade = "todo" if draft.is_todo else f"{test.score.tier} {test.score.points}"
    line = f"  {screen.paint(grade.ljust(9), _COLOURS[test.score.tier])} {screen.paint(draft.title)}"
    if draft.outcome is RunOutcome.NOT_RUN:
        return line
    colour = "error" if draft.has_failed else "good"
    return f"{line}  {screen.paint(draft.outcome, colour)}"


def _summary(tests: list[ScoredTest]) -> str:
    tiers = Counter(test.score.tier for test in tests if not test.draft.is_todo)
    outcomes = Counter(test.draft.outcome for test in tests)
    del outcomes[RunOutcome.NOT_RUN]
    summary = f"{count(tiers.total(), 'test')} and {count(len(tests) - tiers.total(), 'todo')}."
    if tiers:
        by_tier = [f"{tiers[tier]} {tier}" for tier in TIERS if tiers[tier]]
        summary += f" Confidence: {', '.join(by_tier)}."
    if outcomes:
        by_outcome = [f"{outcomes[outcome]} {outcome}" for outcome in RunOutcome if outcomes[outcome]]
        summary += f" Run: {', '.join(by_outcome)}."
    return summary


def _reasons(test: ScoredTest) -> Iterator[str]:
    draft = test.draft
    if draft.is_todo:
        yield from draft.doubts
    else:
        yield from (f"-{points}: {why}" for points, why in test.score.deductions)
    if draft.outcome is RunOutcome.COULD_NOT_RUN:
        yield f"It could not run: {draft.failure}"
    elif draft.has_failed:
        yield _meaning_of_failure(draft)
        yield f"Design: {draft.expects or _designed_outcome(draft.spec)}"
        yield f"Code: {draft.failure}"
        yield from (f"Difference: {difference}" for difference in draft.differences)


def _meaning_of_failure(draft: Draft) -> str:
    if draft.outcome is RunOutcome.OTHER_WORDS:
        return "The code refuses too, in other words. If it is the same rule, put the code's words in the test."
    if draft.outcome is RunOutcome.INCONCLUSIVE:
        return f"It fails, but the code may be right: {'; '.join(draft.guesses)}."
    if draft.expects:
        return "It fails: the code departs from the criterion, or the language model's test is wrong."
    return f"{_DISAGREE.capitalize()}."


def _designed_outcome(spec: Spec) -> str:
    return shorten(", ".join(map(_step_with_values, spec.then)), 500) or "nothing happens"


def _step_with_values(step: Step) -> str:
    rows = step.rows
    if not rows and step.data:
        rows = (step.data,)
    return f"{label(step)} {' '.join(map(show, rows))}".strip()


def _by_heading(tests: list[ScoredTest]) -> dict[str, list[ScoredTest]]:
    groups = {
        f"{tier.capitalize()} confidence": [
            test for test in tests if test.score.tier == tier and not test.draft.is_todo
        ]
        for tier in TIERS
    }
    groups["Todo"] = [test for test in tests if test.draft.is_todo]
    return groups


def _row(test: ScoredTest, root: Path) -> list[str]:
    draft = test.draft
    reasons = " <br> ".join(_for_reviewer(reason, root) for reason in _reasons(test))
    return [escaped(draft.title), code(f"{test.path}:{draft.lines[0]}"), str(test.score.points), draft.outcome, reasons]


def _checklist(tests: list[ScoredTest], remarks: list[str], root: Path) -> Iterator[str]:
    for task, is_needed_by in _TASKS.items():
        if number := sum(1 for test in tests if is_needed_by(test.draft)):
            yield f"{task} ({count(number, 'test')})."
    for remark in remarks:
        yield _for_reviewer(remark, root)
    yield "Check that the values which fill the design's blanks make sense in the domain."


def _for_reviewer(text: str, root: Path) -> str:
    return escaped(without_machine_paths(text, root))
