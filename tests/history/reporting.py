"""`report.json` of a scratch project, made in this process."""

from datetime import UTC, datetime

from slicedrift.analysis import judge
from slicedrift.core.schemas import schema_error
from slicedrift.drift.results import Analysis
from slicedrift.project.opening import Overrides
from slicedrift.reports.nightly.nightly_report import nightly_report
from slicedrift.reports.nightly.report_json import report_as_json
from slicedrift.workspace import open_workspaces


def reported(project, days=30):
    workspaces = open_workspaces([project.root], Overrides())
    today = Analysis([judge(workspace, with_source=True) for workspace in workspaces])
    data = report_as_json(nightly_report(today, workspaces, Overrides(), days, datetime.now(UTC)))
    assert schema_error("report", data) is None
    return data


def origins(data):
    """By the test's title, else the rule: the age, whether that is exact, and the commit's subject."""
    found = ((finding["test"] or finding["rule"], finding["origin"]) for finding in data["findings"])
    return {name: (one["age_days"], one["exact"], one["commit"] and one["commit"]["subject"]) for name, one in found}


def last_day(data):
    """The kinds of change that there are, each with its tests' titles, else its rules."""
    changes = data["last_day"].items()
    return {kind: [one["test"] or one["rule"] for one in findings] for kind, findings in changes if findings}
