"""`story gherkin`: from the design, from text, and from a scripted Jira."""

import base64
import shutil

import pytest
from gherkin.parser import Parser

from slicedrift.commands.story.features import parse_feature
from tests.support import cinema
from tests.support.servers import Answer
from tests.tools.programs import CHECKOUT

STORY = (
    "--title",
    "Book seats",
    "--description",
    "A guest books seats for a screening.\nScenario planning comes later.",
)
GOOD = """Feature: Whatever
  @main
  Scenario: two seats
    Given a screening planned
    When a guest asks to book seats
    Then the seats are booked
  @error
  Scenario: sold out
    Given a screening is sold out
    When a guest books
    Then no seats are given
  @edge
  Scenario: the last seat
    Given a screening with one seat
    When a guest books it
    Then it is sold out
"""
OWN = "Scenario: our own\n  Given a screening\n  When I book 2 seats\n  Then I pay 18"


def names(project, file):
    return [one.name for one in parse_feature((project.root / "features" / file).read_text()).scenarios]


def test_each_spec_of_the_example_is_one_scenario(project):
    shutil.copytree(CHECKOUT / ".slices-example", project.root / ".slices")
    code, output = project.run("story", "gherkin", "--from-design")
    assert code == 0 and output.endswith(f"Wrote {project.check().counts.specs} scenarios in 7 files.\n")
    assert len(names(project, "restaurant-management/plan-vacation.feature")) == 3


def test_the_designs_text_stays_text(project):
    text = 'a | b \\ c\nScenario: "x"\n"""'
    project.write(
        f"{cinema.BOOK}/slice.json",
        cinema.book_design(cinema.refusal("s\n1", f"spec: {text}", seats=text, text=text), title="slice: ../../Book"),
    )
    assert project.run("story", "gherkin", "--from-design", "--output", "out")[0] == 0
    (child,) = Parser().parse((project.root / "out/box-office/book.feature").read_text())["feature"]["children"]
    given, when, then = child["scenario"]["steps"]
    assert (given["text"], when["text"]) == ("nothing has happened", 'the command "Book Seats"')
    assert when["dataTable"]["rows"][1]["cells"][0]["value"] == text and then["text"].startswith("it is refused with")


def test_a_file_is_written_over_only_while_nobody_has_edited_it(project):
    for title in ("old", "new"):
        project.model(cinema.book_design(cinema.booking("s1", title)))
        assert project.run("story", "gherkin", "--from-design")[0] == 0
    file = project.root / "features/box-office/book-seats.feature"
    file.write_text(file.read_text().replace("new", "mine"))
    assert project.run("story", "gherkin", "--from-design")[0] == 2 and "mine" in file.read_text()
    assert project.run("story", "gherkin", "--from-design", "--force")[0] == 0 and "mine" not in file.read_text()


def test_a_story_is_written_in_the_models_vocabulary_after_one_repair(project, model):
    project.model()
    model.says("Feature: x\nScenario: y\nGiven z\nthat is all", f"```gherkin\n{GOOD}```")
    code, output = project.run("story", "gherkin", *STORY)
    assert code == 0 and "low confidence" not in output, output
    assert (
        "command Book Seats: screeningId, seats" in model.prompts[0]
        and "Line 4: it is not valid Gherkin" in model.prompts[1]
    )
    assert names(project, "book-seats.feature") == ["two seats", "sold out", "the last seat"]


def test_a_poor_reply_is_marked_and_a_useless_one_rejected(project, model):
    project.write("story.md", "---\nowner: us\n---\n# Book seats\n\nA guest books seats for a screening.")
    model.says("Feature: Login\nScenario: login\nGiven a user\nWhen the user logs in")
    assert project.run("story", "gherkin", "story.md")[1].count("low confidence") == 5
    assert (
        "# CONFIDENCE: low - no scenario is tagged @error" in (project.root / "features/book-seats.feature").read_text()
    )
    model.says("Here are some thoughts.")
    assert (
        project.run("story", "gherkin", "--title", "Other")[0] == 1
        and not (project.root / "features/other.feature").exists()
    )


def adf(kind, *content):
    return {
        "type": kind,
        "content": [{"type": "text", "text": one} if isinstance(one, str) else one for one in content],
    }


BREAK = {"type": "hardBreak"}
DESCRIPTIONS = {
    "adf code": adf("doc", adf("paragraph", "A guest books seats."), adf("codeBlock", OWN)),
    "adf text": adf("doc", adf("heading", "Scenario: our own"), adf("paragraph", "Given", " a screening", BREAK, "When I book 2 seats"), adf("bulletList", adf("listItem", adf("paragraph", "Then I pay 18")))),
    "wiki code": f"h2. Why\r\nA guest books [seats|https://example.com].\r\n{{code:gherkin}}\r\nFeature: Ours\r\n{OWN}\r\n{{code}}",
    "wiki text": "When in doubt, ask.\n\nh3. Scenario: our own\n* *Given* a screening\n* *When* I book 2 seats\n* *Then* I pay 18\n\nThanks.",
}  # fmt: skip


@pytest.fixture
def jira(site, monkeypatch):
    monkeypatch.setenv("JIRA_URL", f"{site.url}/jira/")
    monkeypatch.setenv("JIRA_API_TOKEN", "token")
    return site


@pytest.mark.parametrize("form", DESCRIPTIONS)
def test_an_issues_own_gherkin_is_kept_and_needs_no_model(project, jira, monkeypatch, form):
    is_cloud = form.startswith("adf")
    monkeypatch.setenv("JIRA_EMAIL", "a@example.com" * is_cloud)
    jira[f"/jira/rest/api/{2 + is_cloud}/issue/BOX-7"] = {
        "fields": {"summary": "Book seats", "description": DESCRIPTIONS[form]}
    }
    assert project.run("story", "gherkin", "BOX-7")[0] == 0
    (scenario,) = parse_feature((project.root / "features/box-7.feature").read_text()).scenarios
    assert [scenario.name, *(step.text for step in scenario.steps)] == [
        "our own",
        "a screening",
        "I book 2 seats",
        "I pay 18",
    ]
    (request,) = jira.requests
    assert request.headers["authorization"] == (
        f"Basic {base64.b64encode(b'a@example.com:token').decode()}" if is_cloud else "Bearer token"
    )


def test_a_model_adds_to_an_issues_gherkin_and_changes_none(project, jira, model):
    jira["/jira/rest/api/2/issue/BOX-7"] = {
        "fields": {"summary": "Book seats", "description": DESCRIPTIONS["wiki code"]}
    }
    model.says(GOOD.replace("two seats", "Our own"))
    project.run("story", "gherkin", "BOX-7")
    assert names(project, "box-7.feature") == ["our own", "sold out", "the last seat"]
    assert OWN in (project.root / "features/box-7.feature").read_text()


def test_an_issue_with_no_description_is_marked(project, jira, model):
    jira["/jira/rest/api/3/issue/BOX-7"] = {"fields": {"summary": "Book seats", "description": None}}
    model.says(GOOD)
    code, output = project.run("story", "gherkin", "BOX-7")
    assert code == 0 and "low confidence: the story has no description" in output


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (Answer({}, 401), "it answers 401"),
        (Answer("<html>"), "login page"),
        (Answer("", 302, [("location", "/elsewhere")]), "login page"),
    ],
)
def test_a_refusal_of_jiras_is_named(project, jira, answer, said):
    jira["/jira/rest/api/2/issue/BOX-7"] = answer
    code, output = project.run("story", "gherkin", "BOX-7")
    assert code == 2 and said in output and all(request.path.startswith("/jira/") for request in jira.requests)
