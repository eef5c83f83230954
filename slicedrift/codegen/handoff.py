"""What `generate` tells its user, and the reviewer."""

from collections import Counter
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path

from slicedrift.codegen.confidence import TIERS
from slicedrift.codegen.pipeline import Generated
from slicedrift.core.steps import Spec
from slicedrift.core.text import count, shorten
from slicedrift.core.values import show
from slicedrift.reports.markdown import code, escaped, table
from slicedrift.reports.side_by_side import label
from slicedrift.reports.terminal import Terminal
from slicedrift.reports.wording import printable
from slicedrift.toolchain.machine_paths import without_machine_paths

DISAGREE = "the code and the design disagree"
_ROOM = 300_000
_COLOURS = {"high": "good", "medium": "warning", "low": "error"}


def diff(path: str, before: list[str], after: list[str]) -> Iterator[str]:
    old, new = ([line.rstrip("\r\n") for line in lines] for lines in (before, after))
    for line in unified_diff(old, new, f"a/{path}" if before else "/dev/null", f"b/{path}", lineterm=""):
        yield "\t".join(map(printable, line.split("\t")))


def counts(tests: list[Generated]) -> str:
    tiers = Counter(test.score.tier for test in tests if not test.draft.is_todo)
    outcomes = Counter(test.draft.outcome for test in tests if test.draft.outcome != "not run")
    said = f"{count(tiers.total(), 'test')} and {count(len(tests) - tiers.total(), 'todo')}"
    said += f". Confidence: {', '.join(f'{tiers[tier]} {tier}' for tier in TIERS if tiers[tier])}" if tiers else ""
    ran = ", ".join(f"{number} {outcome}" for outcome, number in sorted(outcomes.items(), reverse=True))
    return f"{said}{ran and f'. Run: {ran}'}."


def _design_says(spec: Spec) -> str:
    steps = (
        f"{label(step)} {' '.join(map(show, step.rows or [step.data] * bool(step.data)))}".strip() for step in spec.then
    )
    return shorten(", ".join(steps), 500) or "nothing happens"


def _place(test: Generated) -> str:
    return f"{test.path}:{test.draft.lines[0]}"


def _reasons(test: Generated) -> list[str]:
    draft = test.draft
    reasons = draft.doubts if draft.is_todo else [f"-{points}: {why}" for points, why in test.score.deductions]
    if draft.outcome == "disagrees":
        return [
            *reasons,
            f"{DISAGREE.capitalize()}.",
            f"Design: {draft.expects or _design_says(draft.spec)}",
            f"Code: {draft.failure}",
        ]
    return [*reasons, f"It could not run: {draft.failure}"] if draft.outcome == "could not run" else reasons


def as_text(screen: Terminal, tests: list[Generated], remarks: list[str], dry_run: bool, if_none: str) -> Iterator[str]:
    path = None
    for test in sorted(tests, key=lambda test: (test.path, test.draft.lines[0])):
        if path != (path := test.path):
            yield screen.paint(path, "bold")
        draft, tier = test.draft, test.score.tier
        grade = "todo" if draft.is_todo else f"{tier} {test.score.points}"
        outcome = (
            ""
            if draft.outcome == "not run"
            else f"  {screen.paint(draft.outcome, 'good' if draft.outcome == 'passed' else 'error')}"
        )
        yield f"  {screen.paint(f'{grade:<9}', _COLOURS[tier])} {screen.paint(draft.title)}{outcome}"
        for reason in _reasons(test):
            yield from screen.paragraph(reason, " " * 12)
    for remark in remarks:
        yield from screen.paragraph(remark, "")
    yield (f"{'Would write' if dry_run else 'Wrote'} {counts(tests)}" if tests else if_none)


def as_markdown(tests: list[Generated], remarks: list[str], root: Path) -> str:
    def shown(text: str) -> str:
        return escaped(without_machine_paths(text, root))

    lines = ["# Generated tests", "", counts(tests), ""]
    groups = {
        f"{tier.capitalize()} confidence": [t for t in tests if t.score.tier == tier and not t.draft.is_todo]
        for tier in TIERS
    }
    for heading, group in (groups | {"Todo": [test for test in tests if test.draft.is_todo]}).items():
        rows = (
            [
                escaped(t.draft.title),
                code(_place(t)),
                str(t.score.points),
                t.draft.outcome,
                " <br> ".join(map(shown, _reasons(t))),
            ]
            for t in group
        )
        lines += (
            [f"## {heading}", "", *table(["Test", "Where", "Score", "Run", "Reasons"], rows, _ROOM)] if group else []
        )
    checklist = _checklist(tests, list(map(shown, remarks)))
    return "\n".join([*lines, "## Before merging", "", *(f"- [ ] {item}" for item in checklist), ""])


def _checklist(tests: list[Generated], remarks: list[str]) -> Iterator[str]:
    drafts = [test.draft for test in tests]
    to_do = {
        f"Decide which side is right where {DISAGREE}": sum(d.outcome == "disagrees" for d in drafts),
        "Mend what does not compile or import": sum(bool(d.compile_errors or d.unresolved) for d in drafts),
        "Mend the other faults that are listed": sum(bool(d.deductions) for d in drafts),
        "Read the reason of each one marked `CONFIDENCE: low`": sum(bool(d.doubts) and not d.is_todo for d in drafts),
        "Complete the spec, delete the todo and generate again, or write it by hand": sum(d.is_todo for d in drafts),
        "Run those that have not run": sum(d.outcome not in ("passed", "disagrees") and not d.is_todo for d in drafts),
    }
    yield from (f"{task} ({count(number, 'test')})." for task, number in to_do.items() if number)
    yield from remarks
    yield "Check that the values which fill the design's blanks make sense in the domain."
