import json
import re
from html.parser import HTMLParser

import jsonschema
import pytest
from junitparser import Error, Failure, JUnitXml, Skipped
from markdown_it import MarkdownIt

from slicedrift import Severity
from slicedrift.core.schemas import schema_error
from slicedrift.reports.formats import FORMATS, render
from tests.reports import hostile
from tests.support.cinema import BOOK, BOOK_TEST, PLAN_TEST, book_design, deciders, refusal, refuses
from tests.support.scratch_project import ScratchProject
from tests.tools.programs import node_modules
from tests.tools.repo import Repo


def rendered(project, name):
    return render(name, project.check(), False, Severity.ERROR).decode()  # strict UTF-8


@pytest.fixture
def drifting(tmp_path):
    """It lies below the top of its repository. Two of its tests share a title, and one file is broken."""
    Repo(tmp_path)
    project = ScratchProject(tmp_path / "my app")
    project.model(book_design(refusal("s1", "in sync"), refusal("s2", "no test")))
    project.write(BOOK_TEST, deciders(refuses("in sync"), refuses("twin", seats=1), refuses("twin", seats=3)))
    project.write(PLAN_TEST, "it(")
    return project


def test_json_follows_its_schema_and_names_files_from_the_root(drifting):
    data = json.loads(rendered(drifting, "json"))
    assert schema_error("findings", data) is None
    assert [finding["file"] for finding in data["findings"]] == [f"{BOOK}/slice.json", BOOK_TEST, BOOK_TEST, PLAN_TEST]
    assert (data["summary"]["complete"], data["summary"]["in_sync"], data["summary"]["errors"]) == (False, 1, 3)


def test_sarif_passes_microsofts_schema(drifting, project):
    schema = json.loads((node_modules() / "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json").read_bytes())
    for one in (hostile.fill(project), drifting):
        log = json.loads(rendered(one, "sarif"))
        jsonschema.validate(log, schema)
    (run,) = log["runs"]
    rules, first = run["tool"]["driver"]["rules"], run["results"][0]
    assert all(rule[key]["text"] for rule in rules for key in ("shortDescription", "fullDescription", "help"))
    assert all(rules[result["ruleIndex"]]["id"] == result["ruleId"] for result in run["results"])
    assert first["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == f"my%20app/{BOOK_TEST}"
    assert run["invocations"] == [{"executionSuccessful": False}]


def test_junit_is_read_back_with_distinct_names(drifting):
    report = JUnitXml.fromstring(rendered(drifting, "junit").encode())
    cases = {case.name: [type(result) for result in case.result] for suite in report for case in suite}
    assert cases == {
        "in sync": [],
        "undesigned-test: twin": [Failure],
        "undesigned-test: twin #2": [Failure],
        "untested-spec: no test": [Skipped],
        f"broken-file: {PLAN_TEST}": [Error],
    }
    assert (report.tests, report.failures, report.errors) == (5, 2, 1)


def test_gitlab_fingerprints_are_distinct(drifting):
    issues = json.loads(rendered(drifting, "gitlab"))
    assert len({issue["fingerprint"] for issue in issues}) == len(issues) == 4
    assert issues[0]["location"] == {"path": f"my app/{BOOK_TEST}", "lines": {"begin": 7}}


def test_annotations_come_gravest_first(drifting):
    lines = rendered(drifting, "github").splitlines()
    assert [line.split(" ")[0] for line in lines[:-1]] == ["::error"] * 3 + ["::warning"]
    assert lines[0].startswith(
        f"::error file=my app/{BOOK_TEST},line=7,title=undesigned-test in Book Seats::The design"
    )


def test_markdown_fits_a_comment_and_counts_what_it_leaves_out(project):
    project.model()
    project.write(BOOK_TEST, deciders(*(refuses(f"rule {number}") for number in range(600))))
    text = rendered(project, "markdown")
    assert len(text) < 65_536
    assert text.count("`undesigned-test`") + int(re.search(r"And (\d+) more", text)[1]) == 600


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_lets_a_control_character_or_a_workflow_command_through(project, name):
    hostile.fill(project)
    _, output = project.run("check", "--format", name)
    assert "alert(1)" in output and not re.search(r"[\x00-\x09\x0b-\x1f]", output)
    commands = [line for line in output.splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == (3 if name == "github" else 0)


def test_annotations_keep_percent_signs_and_separators_as_text(project):
    *lines, _ = rendered(hostile.fill(project), "github").splitlines()
    for line in lines:
        properties, message = line[2:].split("::", 1)
        assert [part.split("=")[0] for part in properties.split(" ", 1)[1].split(",")] == ["file", "line", "title"]
        assert message.count("%0A") == 2 and "%250A::error::x" in line.replace("%3A", ":")


def test_json_and_junit_give_the_text_back(project):
    hostile.fill(project)
    assert hostile.TEXT in [finding["test"] for finding in json.loads(rendered(project, "json"))["findings"]]
    names = [case.name for suite in JUnitXml.fromstring(rendered(project, "junit").encode()) for case in suite]
    assert any(
        name.startswith("undesigned-test: <script>alert(1)</script> a|b") and "\\ud800" in name for name in names
    )


class Page(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_markdown_renders_the_text_as_text(project):
    hostile.fill(project)
    assert project.run("report")[0] == 0
    for markdown in (rendered(project, "markdown"), (project.root / "slicedrift-report/report.md").read_text()):
        page = Page(markdown)
        assert not {"script", "a", "img", "em"} & set(page.tags)
        assert page.tags.count("td") == 3 * 4
        assert "<script>alert(1)</script> a|b" in page.text and "@all" not in page.text


def test_github_can_tell_findings_on_one_line_apart_and_knows_them_after_a_move(project):
    def fingerprints(top):
        project.write(BOOK_TEST, deciders(refuses("a").rstrip(), refuses("b", seats=3), top=top))
        (run,) = json.loads(rendered(project, "sarif"))["runs"]
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]]

    project.model()
    assert len(set(fingerprints(""))) == 2
    assert fingerprints("") == fingerprints("\n\n")
