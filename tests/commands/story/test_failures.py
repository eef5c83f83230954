"""What `story` says when its input is bad, or when it fails half-way."""

import pytest

FEATURE = "Feature: Book seats\nScenario: one\nGiven a hall\nWhen I book seats\nThen I have seats\n"


@pytest.mark.parametrize(
    ("description", "said"),
    [
        ("Story: none".encode("utf-16"), "has no issue key"),
        ("Story: none".encode("utf-8-sig"), "has no issue key"),
        ("Café".encode("latin-1"), "standard input: it is not valid UTF-8"),
    ],
)
def test_standard_input_is_decoded_as_a_file_is(project, description, said):
    with project.write("description.md", description).open("rb") as stdin:
        code, output = project.run("story", "pull-request", "-", stdin=stdin)
    assert code == 2 and said in output


def test_the_feature_and_its_cost_are_reported_where_the_test_cannot_be_written(project, site, model):
    site["/book"] = "<h1>Book seats</h1>"
    site["/rest/api/2/issue/BOX-7"] = {"fields": {"summary": "Book seats", "description": "A guest books seats."}}
    model.says(FEATURE)
    project.write("description.md", "Story: BOX-7\nPages: /book")
    project.write("cypress/e2e/box-7.cy.ts", "// mine")
    variables = {"JIRA_URL": site.url, "SLICEDRIFT_PAGES_URL": site.url}
    code, output = project.run("story", "pull-request", "description.md", env=variables)
    assert code == 2 and "edited by hand" in output
    assert "Wrote features/box-7.feature: 1 scenario." in output and "2 calls, 0 from the cache" in output


def test_an_issue_is_read_without_the_extra(project, site):
    site["/rest/api/2/issue/BOX-7"] = {"fields": {"summary": "Book seats", "description": FEATURE}}
    no_extra = "import sys; sys.modules.update(openai=None, tenacity=None, bs4=None, soupsieve=None)"
    code, output = project.run("story", "gherkin", "BOX-7", prelude=no_extra, env={"JIRA_URL": site.url})
    assert code == 0 and "No model is set up" in output
