"""An audit for people: on a terminal, and in Markdown."""

from collections.abc import Iterator

from slicedrift.audit.audit_result import Audit
from slicedrift.audit.scores import CERTIFIED, FileScore
from slicedrift.audit.test_plan import SlicePlan
from slicedrift.core.findings import Finding
from slicedrift.core.grouping import grouped
from slicedrift.core.names import bare_title
from slicedrift.core.text import count, shorten
from slicedrift.reports.markdown import ROOM, code, escaped, finding_cells, table
from slicedrift.reports.terminal import Terminal, gravest_style
from slicedrift.reports.wording import folded, place, shown, tally


def closing_line(audit: Audit) -> str:
    certified = sum(file.certified for file in audit.files)
    scope = f"{count(len(audit.tests), 'test')}, {certified:,} of {count(len(audit.files), 'file')} certified"
    if audit.files_of_other_stacks:
        scope += f", {count(audit.files_of_other_stacks, 'file')} of another stack not audited"
    return f"{scope}: {tally(audit.analysis.findings)}."


def _standing(file: FileScore) -> str:
    if file.tests_that_cannot_fail and file.score >= CERTIFIED:
        return f"not certified: {count(file.tests_that_cannot_fail, 'test')} with a check that cannot fail"
    return "certified" if file.certified else "not certified"


def for_terminal(audit: Audit, screen: Terminal, verbose: bool) -> Iterator[str]:
    wanted = shown(audit.analysis.findings, verbose)
    findings = grouped(wanted, lambda finding: [finding.file or ""])
    scores = {file.file: file for file in audit.files}
    for path in sorted(scores.keys() | findings.keys()):
        yield _heading(path, scores.get(path), screen)
        for finding in findings.get(path, ()):
            yield from _finding(finding, screen)
        if path in scores:
            yield from _criteria(scores[path], screen, verbose)
        yield ""
    if audit.plan is not None:
        yield from _plan(audit.plan, screen)
    last_line = screen.paint(closing_line(audit), gravest_style(audit.analysis))
    if len(wanted) < len(audit.analysis.findings):
        last_line += " --verbose shows notes."
    yield last_line


def _heading(path: str, file: FileScore | None, screen: Terminal) -> str:
    name = screen.paint(path or "The project", "bold")
    if file is None:
        return name
    style = "good" if file.certified else "warning"
    standing = screen.paint(f"{file.score}/100, {_standing(file)}", style)
    return f"{name}  {standing}"


def _finding(finding: Finding, screen: Terminal) -> Iterator[str]:
    severity = screen.paint(finding.severity, finding.severity)
    rule = screen.paint(finding.rule, "bold")
    yield f"  {severity} {rule}  {screen.paint(place(finding))}"
    yield from screen.paragraph(finding.problem, "    ")
    yield from screen.paragraph(finding.advice, "    ", lead="Next: ")


def _criteria(file: FileScore, screen: Terminal, verbose: bool) -> Iterator[str]:
    for name, points, out_of, next_step in file.criteria:
        lead = f"{name:<12}{points:>2}/{out_of}"
        if next_step:
            yield from screen.paragraph(next_step, "  ", lead=f"{lead}  ")
        elif verbose:
            yield f"  {screen.paint(lead, 'dim')}"
    if not verbose:
        full = ", ".join(
            f"{criterion.name} {criterion.points}" for criterion in file.criteria if criterion.next is None
        )
        yield from screen.paragraph(full, "  ", "dim", lead="full marks: ")


def _plan(plan: list[SlicePlan], screen: Terminal) -> Iterator[str]:
    yield screen.paint("Test plan", "bold")
    for slice_plan in plan:
        yield from _slice_plan(slice_plan, screen)
    if plan:
        needs = [need for slice_plan in plan for need in slice_plan.needs]
        met = [need for need in needs if need.files]
        yield f"  {len(met):,} of {count(len(needs), 'kind')} of test in place."
    else:
        yield "  There is no designed slice to plan for."
    yield ""


def _slice_plan(plan: SlicePlan, screen: Terminal) -> Iterator[str]:
    heading = f"  {screen.paint(bare_title(plan.title), 'bold')}"
    if plan.context:
        heading += f"  {screen.paint(plan.context, 'dim')}"
    yield heading
    for need in plan.needs:
        state = screen.paint("has    ", "good") if need.files else screen.paint("missing", "warning")
        yield f"    {state} {need.kind:<14}{screen.paint(', '.join(need.files) or need.reason)}"
    if not plan.needs:
        yield "    Its design calls for no test."


def markdown(audit: Audit, verbose: bool) -> str:
    lines = ["## slicedrift audit", "", closing_line(audit), ""]
    if not audit.analysis.complete:
        lines += ["**Some input could not be judged, so this list may be incomplete.**", ""]
    if findings := shown(audit.analysis.findings, verbose):
        lines += table(["Finding", "Slice", "Where", "What"], map(finding_cells, folded(findings)), ROOM // 2)
    if audit.files:
        lines += ["### Scores", "", *_score_tables(audit.files)]
    if audit.plan is not None:
        lines += ["### Test plan", "", *table(["Slice", "Has", "Missing"], map(_plan_cells, audit.plan), ROOM // 6)]
    return "\n".join(lines)


def _score_tables(files: list[FileScore]) -> Iterator[str]:
    """One for each list of criteria."""
    by_criteria = grouped(files, lambda file: [tuple(criterion.name for criterion in file.criteria)])
    for names, same in by_criteria.items():
        rows = map(_score_cells, sorted(same, key=lambda file: file.score))
        yield from table(["File", "Score", *map(str.capitalize, names), "Next"], rows, ROOM // 3 // len(by_criteria))


def _score_cells(file: FileScore) -> list[str]:
    points = (f"{criterion.points}/{criterion.out_of}" for criterion in file.criteria)
    steps = " <br> ".join(escaped(criterion.next) for criterion in file.criteria if criterion.next)
    return [code(file.file), f"{file.score}, {_standing(file)}", *points, steps]


def _plan_cells(slice_: SlicePlan) -> list[str]:
    missing = (escaped(f"{need.kind}: {shorten(need.reason, 100)}") for need in slice_.needs if not need.files)
    has = ", ".join(need.kind for need in slice_.needs if need.files)
    return [escaped(shorten(bare_title(slice_.title), 100)), has, " <br> ".join(missing)]
