"""Jira Cloud: each kind of node in a description, and tokens with scopes."""

import base64

import pytest

from slicedrift import UsageError
from slicedrift.commands.story.features import parse_feature
from slicedrift.commands.story.jira import from_jira
from slicedrift.commands.story.jira_markup import as_markdown
from slicedrift.commands.story.stories import Story, own_gherkin
from tests.support.servers import Answer

CLOUD_ID = "11223344-a1b2-3b33-c444-def123456789"


def node(kind, *content, **attributes):
    children = [{"type": "text", "text": one} if isinstance(one, str) else one for one in content]
    return {"type": kind, "content": children, "attrs": attributes}


def struck(text):
    return {"type": "text", "text": text, "marks": [{"type": "strike"}]}


@pytest.mark.parametrize(
    ("given", "markdown"),
    [
        (node("date", timestamp="1776211200000"), "2026-04-15"),
        (node("date", timestamp="1582152559"), "2020-02-19"),
        (node("date", timestamp="86400000"), "1970-01-02"),
        (node("date", timestamp="-315619200000"), "1960-01-01"),
        (node("date", timestamp="soon"), "soon"),
        (node("date", timestamp="9" * 30), "9" * 30),
        (node("status", text="PAID", color="green"), "PAID"),
        (node("mention", id="1", text="@Ann"), "@Ann"),
        (node("emoji", shortName=":warning:"), ":warning:"),
        (node("emoji", shortName=":warning:", text="⚠"), "⚠"),
        (node("inlineCard", data={"@type": "Document", "name": "Prices"}), "Prices"),
        (node("blockCard", url="/prices"), "/prices\n"),
        (node("mediaSingle", node("media", id="1", alt="cart.png"), node("caption", "The cart")), "cart.png\nThe cart\n"),
        (node("placeholder", text="Type the criteria here"), ""),
        (node("expand", node("paragraph", "None."), title="Refunds"), "\n## Refunds\nNone.\n"),
        (node("panel", node("paragraph", "Mind."), panelType="info"), "Mind.\n"),
        (node("taskList", node("taskItem", "a"), node("blockTaskItem", node("paragraph", "b"))), "- a\n- b\n"),
        (node("tableRow", node("tableCell", node("paragraph", "a|b"))), "| a\\|b |\n"),
        (node("codeBlock", "a\n```\nb"), "````\na\n```\nb\n````\n"),
        (node("paragraph", "at most ", struck("4"), " 6"), "at most ~~4~~ 6\n"),
    ],
)  # fmt: skip
def test_a_node_keeps_what_it_says(given, markdown):
    assert as_markdown(node("doc", given)) == markdown


def test_a_step_keeps_its_date_and_one_that_is_struck_out_is_no_step():
    steps = [
        node("paragraph", "When I book for ", node("date", timestamp="1776211200000")),
        node("paragraph", struck("Then I pay 20")),
        node("paragraph", "Then I pay 18"),
    ]
    description = as_markdown(node("doc", node("expand", *steps, title="Scenario: early")))
    (scenario,) = parse_feature(own_gherkin(Story("Book", description))).scenarios
    assert [scenario.name, *(step.text for step in scenario.steps)] == ["early", "I book for 2026-04-15", "I pay 18"]


@pytest.mark.parametrize(
    ("email", "version", "login"),
    [("a@example.com", 3, f"Basic {base64.b64encode(b'a@example.com:scoped').decode()}"), ("", 2, "Bearer scoped")],
)
def test_a_token_with_scopes_is_used_at_the_gateway(site, monkeypatch, email, version, login):
    monkeypatch.setenv("JIRA_API_TOKEN", "scoped")
    monkeypatch.setenv("JIRA_EMAIL", email)
    gateway = f"/ex/jira/{CLOUD_ID}"
    site[f"{gateway}/rest/api/{version}/issue/BOX-7"] = {"fields": {"summary": "Book seats"}}
    assert from_jira("BOX-7", site.url + gateway).title == "Book seats"
    assert [request.headers["authorization"] for request in site.requests] == [login]
    with pytest.raises(UsageError, match="needs the scope read:jira-work"):
        from_jira("BOX-8", site.url + gateway)


@pytest.mark.parametrize(
    ("status", "tenant", "ending"),
    [
        (404, {"cloudId": CLOUD_ID}, f"set JIRA_URL to https://api.atlassian.com/ex/jira/{CLOUD_ID}"),
        (401, {"cloudId": CLOUD_ID}, CLOUD_ID),
        (500, {"cloudId": CLOUD_ID}, "JIRA_EMAIL"),
        (404, {"cloudId": "../other"}, "JIRA_EMAIL"),
        (404, Answer("<html>", 404), "JIRA_EMAIL"),
    ],
)
def test_a_cloud_site_that_refuses_a_token_gives_the_address_for_scopes(site, monkeypatch, status, tenant, ending):
    monkeypatch.setenv("JIRA_API_TOKEN", "scoped")
    site["/rest/api/2/issue/BOX-7"] = Answer({}, status)
    site["/_edge/tenant_info"] = tenant
    with pytest.raises(UsageError) as refusal:
        from_jira("BOX-7", site.url)
    assert str(refusal.value).endswith(ending)
    assert not any(request.headers["authorization"] for request in site.requests if "_edge" in request.path)
