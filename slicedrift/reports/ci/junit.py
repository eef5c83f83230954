"""JUnit XML: a suite for each slice, with a case for each finding and each scenario that is in sync."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from slicedrift.core.findings import Finding, Severity
from slicedrift.core.names import bare_title
from slicedrift.core.rules import UNJUDGED
from slicedrift.drift.pairing.pair import Result
from slicedrift.drift.results import Analysis, rebased
from slicedrift.reports.ci.repository_paths import from_top
from slicedrift.reports.wording import outline_of, place, printable, shown

_OUTCOMES = {"failures": "failure", "errors": "error", "skipped": "skipped"}


class JUnitDocument:
    """A JUnit document that is being built, case by case."""

    def __init__(self, analysis: Analysis) -> None:
        self.root = Element("testsuites", name="slicedrift")
        self._path = from_top(analysis)
        self._suites: dict[str, Element] = {}
        self._seen: Counter[tuple[str, str]] = Counter()

    def case(self, suite: str, name: str, file: str | None, line: int | None) -> Element:
        suite, name = printable(suite), printable(name)
        if suite not in self._suites:
            self._suites[suite] = SubElement(self.root, "testsuite", name=suite)
        self._seen[suite, name] += 1
        if (times := self._seen[suite, name]) > 1:  # GitLab drops a case whose name it has seen
            return self.case(suite, f"{name} #{times}", file, line)
        attributes = {}
        if file:
            attributes["file"] = printable(self._path(file))
        if line:
            attributes["line"] = str(line)
        return SubElement(self._suites[suite], "testcase", attributes, classname=suite, name=name)

    def xml(self) -> str:
        for holder in (self.root, *self._suites.values()):
            holder.set("tests", str(len(holder.findall(".//testcase"))))
            for attribute, tag in _OUTCOMES.items():
                holder.set(attribute, str(len(holder.findall(f".//{tag}"))))
        indent(self.root)
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(self.root, encoding="unicode")}\n'


def junit(analysis: Analysis, verbose: bool, fail_on: Severity | None) -> str:
    report = JUnitDocument(analysis)
    suites = {}
    for result in analysis.slices:
        suite = " / ".join(filter(None, (result.context, bare_title(result.title))))
        suites[result.project, result.id] = suite
        for pair in result.verdict.pairs:
            if pair.result is Result.IN_SYNC:
                scenario = pair.scenario
                report.case(suite, scenario.title, rebased(result.project, scenario.file), scenario.line)
    for finding in shown(analysis.findings, verbose):
        suite = suites.get((finding.project, finding.slice_id or ""), "Other files")
        what = finding.test or (finding.design.title if finding.design else finding.file)
        add_outcome(report.case(suite, f"{finding.rule}: {what}", finding.file, finding.line), finding, fail_on)
    return report.xml()


def add_outcome(case: Element, finding: Finding, fail_on: Severity | None) -> None:
    outcome = SubElement(case, _outcome_tag(finding, fail_on), type=finding.rule, message=printable(finding.problem))
    lines = filter(None, [place(finding), finding.problem, outline_of(finding), finding.advice])
    outcome.text = "\n".join(map(printable, lines))


def _outcome_tag(finding: Finding, fail_on: Severity | None) -> str:
    if finding.rule in UNJUDGED:
        return "error"
    if fail_on is not None and finding.severity.reaches(fail_on):
        return "failure"
    return "skipped"
