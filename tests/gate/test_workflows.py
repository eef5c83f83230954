"""The GitHub action and the workflows that users copy."""

import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import cinema_source
from tests.support.cinema import BOOK_TEST, deciders, refuses
from tests.tools.programs import CHECKOUT, program
from tests.tools.repo import Repo

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())


def test_actionlint_accepts_the_workflows_and_their_use_of_the_action(project):
    shutil.copy(CHECKOUT / "action.yml", project.root)
    for workflow in (CHECKOUT / "examples/github").iterdir():
        # As a local action, its inputs are checked too.
        project.write(f".github/workflows/{workflow.name}", workflow.read_text().replace("OWNER/slicedrift@main", "./"))
    assert Repo(project.root).run(program("actionlint")) == (0, "")


@pytest.fixture
def branch(project):
    project.model()
    project.write(BOOK_TEST, deciders(refuses("old")))
    repo = Repo(project.root)
    repo.git("tag", "base", repo.commit(days_ago=3))
    project.write(BOOK_TEST, deciders(refuses("old"), refuses("new")))
    repo.commit()
    return repo


def run_action(repo, temporary, **inputs):
    """Its script, as the runner would start it. This environment stands in for the one that it installs."""
    (temporary / "slicedrift").symlink_to(Path(sys.executable).parent.parent)
    step, summary = ACTION["runs"]["steps"][-1], temporary / "summary.md"
    values = {
        f"${{{{ inputs.{name} }}}}": inputs.get(name, about["default"]) for name, about in ACTION["inputs"].items()
    }
    environment = {name: values.get(value, "") for name, value in step["env"].items()} | {
        "RUNNER_TEMP": str(temporary),
        "GITHUB_STEP_SUMMARY": str(summary),
        "GITHUB_SERVER_URL": "https://example.com",
        "GITHUB_REPOSITORY": "cinema/cinema",
        "GITHUB_SHA": "abc",
    }
    return *repo.run("bash", "-eo", "pipefail", "-c", step["run"], **environment), summary.read_text()


def test_the_action_annotates_and_sums_up_what_a_branch_brought(branch, tmp_path):
    code, output, summary = run_action(branch, tmp_path, since="base")
    assert (code, output.count("::error file=")) == (1, 1)
    assert "'new'" in output and "'new'" in summary and "'old'" not in summary


def test_the_action_writes_the_report(branch, tmp_path):
    code, _, summary = run_action(branch, tmp_path, command="report")
    assert code == 0 and "## Trend" in summary
    assert (branch.root / "slicedrift-report/index.html").exists()


def test_the_gitlab_jobs_leave_their_artifacts(branch):
    jobs = yaml.safe_load((CHECKOUT / "examples/gitlab/gitlab-ci.yml").read_text())
    variables = {
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": "base",
        "CI_PROJECT_URL": "https://example.com",
        "CI_COMMIT_SHA": "a",
    }
    for name, expected in (("drift", 1), ("drift-report", 0)):
        artifacts = jobs[name]["artifacts"]
        code, output = branch.run("bash", "-ec", "\n".join(jobs[name]["script"]), **variables)
        assert code == expected, output
        for path in [*artifacts.get("paths", ()), *artifacts.get("reports", {}).values()]:
            assert (branch.root / path).exists()


def test_the_action_and_the_gitlab_job_stop_a_change_that_breaks_stored_events(project, tmp_path):
    cinema_source.build(project)
    repo = Repo(project.root)
    repo.git("tag", "base", repo.commit())
    cinema_source.edit(project, cinema_source.EVENTS, "price: number", "price: string")
    code, output, summary = run_action(repo, tmp_path, command="breaking", since="base")
    assert (code, output.count("::error file=src/events.ts")) == (1, 1) and "field-type-changed" in summary
    job = yaml.safe_load((CHECKOUT / "examples/gitlab/gitlab-ci.yml").read_text())["stored-events"]
    assert repo.run("bash", "-ec", "\n".join(job["script"]), CI_MERGE_REQUEST_DIFF_BASE_SHA="base")[0] == 1
