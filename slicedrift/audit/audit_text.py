"""An audit for people: on a terminal, and in Markdown."""

from collections.abc import Iterator

from slicedrift.audit.audit_result import Audit
from slicedrift.audit.scores import CERTIFIED, POINTS, FileScore
from slicedrift.audit.test_plan import SlicePlan
from slicedrift.core.findings import Finding
from slicedrift.core.names import bare_title
from slicedrift.core.text import count, shorten
from slicedrift.reports.markdown import ROOM, code, escaped, finding_cells, table
from slicedrift.reports.terminal import Terminal
from slicedrift.reports.wording import place, shown, tally


def closing_line(audit: Audit) -> str:
    certified = sum(file.certified for file in audit.files)
    scope = f"{count(len(audit.tests), 'test')}, {certified:,} of {count(len(audit.files), 'file')} certified"
    return f"{scope}: {tally(audit.analysis.findings)}."


def _standing(file: FileScore) -> str:
    if file.tests_that_cannot_fail and file.score >= CERTIFIED:
        return f"not certified: {count(file.tests_that_cannot_fail, 'test')} with a check that cannot fail"
    return "certified" if file.certified else "not certified"


def for_terminal(audit: Audit, screen: Terminal, verbose: bool) -> Iterator[str]:
    findings: dict[str, list[Finding]] = {}
    wanted = shown(audit.analysis.findings, verbose)
    for finding in wanted:
        findings.setdefault(finding.file or "", []).append(finding)
    scores = {file.file: file for file in audit.files}
    for path in sorted(scores.keys() | findings.keys()):
        file = scores.get(path)
        standing = file and screen.paint(
            f"{file.score}/100, {_standing(file)}", "good" if file.certified else "warning"
        )
        yield screen.paint(path or "The project", "bold") + (f"  {standing}" if standing else "")
        for finding in findings.get(path, ()):
            severity, rule = screen.paint(finding.severity, finding.severity), screen.paint(finding.rule, "bold")
            yield f"  {severity} {rule}  {screen.paint(place(finding))}"
            yield from screen.paragraph(finding.problem, "    ")
            yield from screen.paragraph(finding.advice, "    ", lead="Next: ")
        if file:
            yield from _criteria(file, screen, verbose)
        yield ""
    if audit.plan is not None:
        yield from _plan(audit.plan, screen)
    hint = " --verbose shows notes." if len(wanted) < len(audit.analysis.findings) else ""
    analysis = audit.analysis
    style = "error" if analysis.fails() else "warning" if analysis.fails("warning") else "good"
    yield screen.paint(closing_line(audit), style) + hint


def _criteria(file: FileScore, screen: Terminal, verbose: bool) -> Iterator[str]:
    for name, points, out_of, next_step in file.criteria:
        lead = f"{name:<12}{points:>2}/{out_of}"
        if next_step:
            yield from screen.paragraph(next_step, "  ", lead=f"{lead}  ")
        elif verbose:
            yield f"  {screen.paint(lead, 'dim')}"
    if not verbose:
        full = ", ".join(f"{one.name} {one.points}" for one in file.criteria if one.next is None)
        yield from screen.paragraph(full, "  ", "dim", lead="full marks: ")


def _plan(plan: list[SlicePlan], screen: Terminal) -> Iterator[str]:
    yield screen.paint("Test plan", "bold")
    for slice_ in plan:
        context = f"  {screen.paint(slice_.context, 'dim')}" if slice_.context else ""
        yield f"  {screen.paint(bare_title(slice_.title), 'bold')}{context}"
        for kind, reason, files in slice_.needs:
            state = screen.paint("has    ", "good") if files else screen.paint("missing", "warning")
            yield f"    {state} {kind:<14}{screen.paint(', '.join(files) or reason)}"
        if not slice_.needs:
            yield "    Its design calls for no test."
    needs = [need for slice_ in plan for need in slice_.needs]
    if plan:
        yield f"  {sum(bool(need.files) for need in needs):,} of {count(len(needs), 'kind')} of test in place."
    else:
        yield "  There is no designed slice to plan for."
    yield ""


def markdown(audit: Audit, verbose: bool) -> str:
    lines = ["## slicedrift audit", "", closing_line(audit), ""]
    if not audit.analysis.complete:
        lines += ["**Some input could not be judged, so this list may be incomplete.**", ""]
    if findings := shown(audit.analysis.findings, verbose):
        lines += table(["Finding", "Slice", "Where", "What"], map(finding_cells, findings), ROOM // 2)
    if audit.files:
        rows = map(_score_cells, sorted(audit.files, key=lambda file: file.score))
        lines += ["### Scores", "", *table(["File", "Score", *map(str.capitalize, POINTS), "Next"], rows, ROOM // 3)]
    if audit.plan is not None:
        lines += ["### Test plan", "", *table(["Slice", "Has", "Missing"], map(_plan_cells, audit.plan), ROOM // 6)]
    return "\n".join(lines)


def _score_cells(file: FileScore) -> list[str]:
    points = (f"{criterion.points}/{criterion.out_of}" for criterion in file.criteria)
    steps = " <br> ".join(escaped(criterion.next) for criterion in file.criteria if criterion.next)
    return [code(file.file), f"{file.score}, {_standing(file)}", *points, steps]


def _plan_cells(slice_: SlicePlan) -> list[str]:
    missing = (escaped(f"{need.kind}: {shorten(need.reason, 100)}") for need in slice_.needs if not need.files)
    has = ", ".join(need.kind for need in slice_.needs if need.files)
    return [escaped(shorten(bare_title(slice_.title), 100)), has, " <br> ".join(missing)]
