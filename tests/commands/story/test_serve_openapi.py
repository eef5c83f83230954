"""schemathesis against `story serve`, with all of its checks."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.commands.story.test_gherkin import GOOD
from tests.commands.story.test_script import CYPRESS, FEATURE, PAGE
from tests.support.servers import Answer, serving
from tests.support.story_service import TOKEN, story_service

# No schema can say that a text is Gherkin, or that a page exists. So 422 is a right answer to a body that fits it.
# So is 413 to any body over the limit.
CONFIG = """
[[operations]]
include-path = "/script"
checks.positive_data_acceptance.expected-statuses = [200, 403, 413, 422]
checks.negative_data_rejection.expected-statuses = [400, 401, 405, 413, 415]
"""
ISSUE = {"fields": {"summary": "Book seats", "description": "A guest books seats."}}


def test_schemathesis_finds_nothing(project, model, site, tmp_path):
    site["/book"] = PAGE
    model.says(lambda prompt: CYPRESS if "## The page at" in prompt else GOOD)
    project.write("slicedrift.toml", f"[serve]\npage-origins = ['{site.url}']")
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    with (
        serving(lambda _: Answer(ISSUE)) as (jira_url, jira_requests),
        serving(lambda _: Answer(PAGE)) as (unlisted_url, unlisted_requests),
        story_service(project, [model.url, site.url, jira_url, unlisted_url], JIRA_URL=jira_url) as service,
    ):
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{service.url}/openapi.json"]
        options = ["--checks=all", "--seed=1", "--max-examples=40", "--no-color", "--suppress-health-check=too_slow"]
        variables = {
            "SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("schemathesis_hooks.py")),
            "LISTED_URL": site.url,
            "UNLISTED_URL": unlisted_url,
            "VALID_FEATURE": FEATURE,
        }
        done = subprocess.run(
            [*command, *options, "--request-timeout=120", f"--header=Authorization: Bearer {TOKEN}"],
            cwd=tmp_path,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=500,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    answers = set(re.findall(r"POST (/\w+ \d+)", service.log))
    assert {"/gherkin 200", "/gherkin 400", "/gherkin 401", "/script 200", "/script 403", "/script 422"} <= answers
    assert jira_requests and site.requests and unlisted_requests == []
