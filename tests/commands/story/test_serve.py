"""`story serve` under waitress, with a scripted model, Jira and pages, all on loopback."""

import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPResponse
from threading import Event
from types import SimpleNamespace

import pytest

from tests.commands.story.test_gherkin import GOOD, OWN
from tests.commands.story.test_script import CYPRESS, FEATURE, PAGE, PLAYWRIGHT
from tests.support.scratch_project import ScratchProject
from tests.support.servers import KEY, Answer, Endpoint, Site, completion, serving
from tests.support.story_service import TOKEN, story_service
from tests.tools.processes import wait_until
from tests.tools.programs import CHECKOUT

JIRA_TOKEN = "made-up-jira-token"
STORY = {"title": "Book seats", "description": "A guest books seats for a screening."}
SAVED_PAGE = {"path": "/book", "html": PAGE}
PRICES = "[llm]\ninput-price = 0\noutput-price = 1000\nmax-tokens = 200\n"
"""Each scripted reply then costs 0.2, which is also the most that one could."""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One service for most tests. It lists two sites, and not the stranger."""
    parts = SimpleNamespace(model=Endpoint(), jira=Site(), site=Site(), second=Site(), stranger=Site())
    servers = list(vars(parts).values())
    with ExitStack() as stack:
        for server in servers:
            server.url, server.requests = stack.enter_context(serving(server.answer_to))
        project = ScratchProject(tmp_path_factory.mktemp("serve") / "café project")
        project.model()
        origins = json.dumps([parts.site.url, f"{parts.second.url}/shop"])
        project.write(
            "slicedrift.toml", f"[serve]\npage-origins = {origins}\nmax-request-bytes = 50_000\nmax-running = 2"
        )
        variables = {
            "SLICEDRIFT_LLM_BASE_URL": f"{parts.model.url}/v1",
            "SLICEDRIFT_LLM_MODEL": "scripted",
            "SLICEDRIFT_LLM_API_KEY": KEY,
            "OPENAI_CUSTOM_HEADERS": "X-Gateway: Bearer made-up-gateway-key",
            "JIRA_URL": parts.jira.url,
            "JIRA_EMAIL": "",
            "JIRA_API_TOKEN": JIRA_TOKEN,
            "no_proxy": "127.0.0.1",
        }
        service = stack.enter_context(story_service(project, [server.url for server in servers], **variables))
        yield SimpleNamespace(**vars(parts), servers=servers, project=project, service=service, ask=service.ask)


@pytest.fixture
def team(shared):
    """With no request seen, and no reply in the cache."""
    for server in shared.servers:
        server.requests.clear()
    for reply in shared.project.root.glob(".slicedrift/llm/replies/*"):
        reply.unlink()
    shared.model.says(GOOD)
    shared.site["/book"] = PAGE
    return shared


def own_files(project):
    return {path for path in project.root.rglob("*") if ".slicedrift" not in path.parts}


def script_of(*pages, **more):
    return {"feature": FEATURE, "pages": list(pages), **more}


def test_a_story_gives_the_feature_that_the_command_writes(team, model, project):
    before = own_files(team.project)
    status, answer, _ = team.ask("/gherkin", STORY)
    assert (status, answer["scenarios"], answer["doubts"]) == (200, 3, [])
    assert answer["usage"] == {"calls": 1, "cached": 0, "tokens_in": 1000, "tokens_out": 200}
    assert own_files(team.project) == before
    assert f"Model scripted at {team.model.url.removeprefix('http://')}: 1 call" in team.service.log

    project.model()
    model.says(GOOD)
    project.run("story", "gherkin", "--title", STORY["title"], "--description", STORY["description"])
    assert (project.root / "features/book-seats.feature").read_text().startswith(answer["feature"])
    assert model.prompts == team.model.prompts


def test_text_as_people_save_it_is_the_same_request(team):
    story = {"title": "Book seats", "description": f"A guest books seats.\n\n{OWN}"}
    clean = team.ask("/gherkin", story).body
    story["description"] = "\ufeff" + story["description"].replace("\n", "\r\n")
    saved = team.ask("/gherkin", json.dumps(story).encode("utf-16")).body
    assert (saved["feature"], saved["usage"]["calls"]) == (clean["feature"], 0)


def test_an_issue_and_pages_are_fetched_and_only_jira_gets_its_token(team):
    team.jira["/rest/api/2/issue/BOX-7"] = {"fields": {"summary": "Book seats", "description": "Only for members."}}
    team.site["/moved"] = Answer("", 302, [("location", f"{team.second.url}/shop/pay")])
    team.second["/shop/pay"] = "<h1>Pay here</h1>"
    team.model.says(CYPRESS)
    before = own_files(team.project)
    pages = {"url": f"{team.site.url}/book"}, {"url": f"{team.site.url}/moved"}
    status, answer, _ = team.ask("/script", script_of(*pages, story={"issue": "box-7"}))
    assert status == 200 and answer["script"].startswith(CYPRESS)
    assert [(test["title"], test["points"]) for test in answer["tests"]] == [("two seats", 100), ("no seats", 100)]
    assert answer["remarks"] == ["It was not type-checked: cypress is not installed."]
    (prompt,) = team.model.prompts
    assert "Only for members." in prompt and "Pay here" in prompt and "s3cret" not in prompt
    logins = [request.headers["authorization"] for server in team.servers for request in server.requests]
    assert logins == [f"Bearer {KEY}", f"Bearer {JIRA_TOKEN}", None, None, None]
    assert own_files(team.project) == before


def test_a_saved_page_is_checked_like_a_fetched_one(team):
    team.model.says(CYPRESS.replace("#seats", "#places", 1).replace("cy.visit('/book');", "cy.visit('//[');"))
    first, second = team.ask("/script", script_of(SAVED_PAGE)).body["tests"]
    assert first["confidence"] == "low" and "get('#places') matches nothing" in first["faults"][1]
    assert second["faults"] == ["it is marked low: it needs a page that was not given: //["]


@pytest.mark.parametrize("path", ["/gherkin", "/script", "/openapi.json", "/other"])
@pytest.mark.parametrize(
    ("login", "cause"),
    [(None, "send the header"), (f"Basic {TOKEN}", "send the header"), ("Bearer", "is wrong"), (f"Bearer {TOKEN[:-1]}", "is wrong"), (f"Bearer {TOKEN}é", "is wrong")],
)  # fmt: skip
def test_no_token_and_a_wrong_one_are_refused(team, path, login, cause):
    status, answer, headers = team.ask(path, STORY, Authorization=login)
    assert (status, answer["error"], team.model.requests) == (401, "Unauthorized", [])
    assert cause in answer["cause"] and headers["www-authenticate"].startswith("Bearer")


def test_a_large_body_is_refused(team):
    body = json.dumps(STORY).encode()
    assert team.ask("/gherkin", body.ljust(50_000)).status == 200
    for larger in (body.ljust(50_001), body.ljust(400_000), iter([body, b" " * 50_000])):
        status, answer, _ = team.ask("/gherkin", larger)
        assert (status, answer["cause"]) == (413, "the body is larger than max-request-bytes, which is 50,000")


@pytest.mark.parametrize(
    ("header", "status", "cause"),
    [("Content-Length: 500000", 413, "exceeds"), ("Content-Length: some", 400, "Content-Length"), ("Transfer-Encoding: zip", 501, "Transfer-Encoding")],
)  # fmt: skip
def test_the_refusals_of_waitress_are_json_too(team, header, status, cause):
    with socket.create_connection(("127.0.0.1", team.service.port), timeout=60) as connection:
        connection.sendall(f"POST /gherkin HTTP/1.1\r\n{header}\r\n\r\n".encode())
        response = HTTPResponse(connection)
        response.begin()
        assert (response.status, response.headers["content-type"]) == (status, "application/json")
        assert cause in json.loads(response.read())["cause"]


@pytest.mark.parametrize(
    "url",
    ["{stranger}/book", "{site}/away", "{second}/admin", "{second}/shop/../admin", "{site}@{stranger_host}/book", "/book", "{file}", "file://{file}"],
)  # fmt: skip
def test_an_unlisted_origin_and_a_file_are_refused(team, url):
    team.stranger["/book"] = PAGE
    team.site["/away"] = Answer("", 302, [("location", f"{team.stranger.url}/book")])
    urls = {name: getattr(team, name).url for name in ("site", "second", "stranger")}
    file = team.project.write("book.html", PAGE)
    url = url.format(**urls, stranger_host=team.stranger.url.removeprefix("http://"), file=file)
    status, answer, _ = team.ask("/script", script_of({"url": url}))
    assert status == 403 and f"not under {team.site.url} or" in answer["cause"]
    assert team.stranger.requests == team.second.requests == team.model.requests == []


@pytest.mark.parametrize(
    "line",
    [
        "import { secret } from '../secret';",
        "export * from '../secret';",
        "import secret = require('../secret');",
        "const secret = import(`../secret`);",
        "type Secret = typeof import('../secret');",
        "let secret: import('../secret').Secret[];",
        "let secret = new Set<import('../secret').Secret<1>>();",
        "imp@ts-ignoreort '../secret';",
        "/// <reference path='../secret.ts' />",
    ],
)
def test_a_feature_cannot_have_the_model_name_a_file(team, line):
    team.project.write("secret.ts", "export const secret = 'made-up';")
    team.model.says(f"{line}\n{CYPRESS}")
    status, answer, _ = team.ask("/script", script_of(SAVED_PAGE))
    assert status == 502 and "it may import nothing but cypress" in answer["cause"]


def test_a_script_may_speak_of_imports_and_name_its_framework(team):
    team.model.says(
        f"/// <reference types=\"cypress\" />\n// import (CSV)\nconst PATHS = {{ import: '/import/new' }};\n{CYPRESS}"
    )
    assert team.ask("/script", script_of(SAVED_PAGE)).status == 200


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/gherkin", "{", 400, "not valid JSON"),
        ("/gherkin", "[" * 9000, 400, "the body cannot be read"),
        ("/gherkin", {"description": "Seats"}, 400, "'title' is a required property"),
        ("/gherkin", {"title": "x" * 999}, 400, "is too long"),
        ("/gherkin", {"issue": "package.json"}, 400, "does not match"),
        ("/gherkin", {"issue": "BOX-7", "jira-url": "x"}, 400, "'jira-url' was unexpected"),
        ("/gherkin", {"issue": "BOX-404"}, 422, "it answers 404"),
        ("/gherkin", {"issue": "BOX-401"}, 502, "it answers 401"),
        ("/gherkin", {"title": "x", "description": "```\nFeature: x\nScenario: y\nGiven z\nno step\n```"}, 422, "cannot be kept"),
        ("/script", script_of(SAVED_PAGE, framework="other"), 400, "$.framework"),
        ("/script", script_of({"html": "<p>"}), 400, "'path' is a required property"),
        ("/script", script_of("/book"), 400, "$.pages[0]: '/book' is not of type 'object'"),
        ("/script", script_of(SAVED_PAGE, feature="Seats \ud800"), 422, "feature:1: it is not valid Gherkin"),
        ("/script", script_of({"path": "/", "html": "<div>" * 501}), 422, "more than 500 levels"),
        ("/other", {}, 404, "not found"),
        ("/openapi.json", {}, 405, "not allowed"),
    ],
    ids=lambda value: str(value)[:20],
)  # fmt: skip
def test_a_bad_request_is_told_its_cause(team, path, body, status, cause):
    team.jira["/rest/api/2/issue/BOX-401"] = Answer({}, 401)
    answer = team.ask(path, body)
    assert cause in answer.body["cause"] and (answer.status, team.model.requests) == (status, [])


def test_a_body_must_be_declared_as_json(team):
    assert team.ask("/gherkin", STORY, **{"Content-Type": "text/plain"}).status == 415


def test_the_openapi_file_is_served(team):
    shipped = json.loads((CHECKOUT / "schemas/story-service.openapi.json").read_bytes())
    assert team.ask("/openapi.json", method="GET").body == shipped


def test_a_failure_of_the_model_holds_no_key_and_stops_only_its_request(team):
    keys = [KEY, JIRA_TOKEN, TOKEN, "made-up-gateway-key"]
    team.model.says(Answer(f"wrong: {' '.join(keys)} in {team.project.root}/x", 401), "Some thoughts.")
    status, answer, _ = team.ask("/gherkin", STORY)
    assert status == 503 and answer["cause"].endswith("wrong: [key] [key] [key] [key] in ./x")
    assert [key for key in keys if key in team.service.log] == []
    status, answer, _ = team.ask("/gherkin", STORY)
    assert status == 502 and "Rejected" in answer["cause"]


def test_one_request_too_many_is_refused_while_the_others_run(team):
    may_answer = Event()
    team.model.says(lambda _: may_answer.wait(100) and GOOD)
    with ThreadPoolExecutor() as pool:
        running = [pool.submit(team.ask, "/gherkin", {"title": title}) for title in ("Book", "Pay")]
        wait_until(lambda: len(team.model.requests) == 2)
        status, answer, headers = team.ask("/gherkin", STORY)
        may_answer.set()
    assert (status, headers["retry-after"]) == (429, "10") and "2 requests at once" in answer["cause"]
    assert [request.result().status for request in running] == [200, 200]
    assert team.ask("/gherkin", STORY).status == 200


def test_scripts_that_are_asked_for_at_once_are_each_type_checked(shop, model):
    wrong = f"import * as api from '@playwright/test';\n{PLAYWRIGHT}const count: number = api;\n"
    model.says(lambda prompt: wrong if "Go wrong" in prompt else PLAYWRIGHT)
    bodies = [script_of(SAVED_PAGE, framework="playwright", story={"title": title}) for title in ("Go", "Go wrong")]
    before = own_files(shop)
    with story_service(shop, [model.url]) as service, ThreadPoolExecutor() as pool:
        good, bad = pool.map(lambda body: service.ask("/script", body).body, bodies)
    assert ([test["points"] for test in good["tests"]], good["remarks"]) == ([100, 100], [])
    assert "it does not compile" in bad["tests"][0]["faults"][0] and "typeof import(" in bad["script"]
    assert 'import("/' not in json.dumps(bad).replace("\\", "")
    assert own_files(shop) == before and not list(shop.root.glob(".slicedrift/*.ts"))


def test_the_run_budget_is_for_each_request_and_the_months_is_for_all_together(project, model):
    project.write("slicedrift.toml", f"{PRICES}run-budget = 0.3\nmonth-budget = 0.5")
    model.says(completion(GOOD)._replace(delay=0.3))
    stories = [STORY | {"title": f"Book seats {number}"} for number in range(4)]
    with story_service(project, [model.url]) as service, ThreadPoolExecutor() as pool:
        answers = sorted(pool.map(lambda story: service.ask("/gherkin", story), stories), key=lambda one: one.status)
        assert ([answer.status for answer in answers], len(model.requests)) == ([200, 200, 503, 503], 2)
        assert "the month-budget of 0.5 could be passed" in answers[-1].body["cause"]

        project.write(".slicedrift/llm/usage.jsonl", "damaged")
        status, answer, _ = service.ask("/gherkin", STORY)
        assert status == 500 and answer["cause"].startswith("./.slicedrift/llm/usage.jsonl:1 is damaged")


def test_with_no_settings_it_fetches_nothing_and_a_bug_is_only_logged(project, model, site):
    bug = "from slicedrift.commands.story import feature_file; feature_file.vocabulary_for = lambda *_: {}['inner']"
    with story_service(project, [model.url, site.url], prelude=bug) as service:
        status, answer, _ = service.ask("/script", script_of({"url": site.url}))
        assert (status, site.requests) == (403, []) and "lists no page-origins" in answer["cause"]
        assert "has no JIRA_URL" in service.ask("/gherkin", {"issue": "BOX-7"}).body["cause"]
        status, answer, _ = service.ask("/gherkin", STORY)
        assert (status, answer["cause"]) == (500, "unexpected KeyError: the service's log has the traceback")
        assert "KeyError: 'inner'" in service.log
        service.process.send_signal(signal.SIGINT)
        assert service.process.wait(60) == 130


@pytest.mark.parametrize(
    ("variables", "settings", "said"),
    [
        ({"SLICEDRIFT_SERVE_TOKEN": ""}, "", "set SLICEDRIFT_SERVE_TOKEN"),
        ({"SLICEDRIFT_SERVE_TOKEN": "short"}, "", "at least 16"),
        ({"SLICEDRIFT_LLM_MODEL": ""}, "", "needs a language model"),
        ({"JIRA_API_TOKEN": JIRA_TOKEN}, "[story]\njira-url = '{url}'", "only slicedrift.toml names the address"),
        ({}, "[serve]\npage-origins = ['*']", "must start with http"),
        ({}, "[serve]\nmax-running = 0", "1 or more"),
        ({}, "", "cannot listen on port"),
    ],
)
def test_it_does_not_start_when_set_up_wrongly(project, model, variables, settings, said):
    project.write("slicedrift.toml", settings.format(url=model.url))
    taken_port = model.url.rpartition(":")[2]
    code, output = project.run(
        "story", "serve", "--port", taken_port, env={"SLICEDRIFT_SERVE_TOKEN": TOKEN} | variables
    )
    assert code == 2 and said in output


def test_an_empty_host_is_not_taken_for_every_address(project):
    assert project.run("story", "serve", "--host", "") == (2, "slicedrift: --host must not be empty\n")


def test_without_the_extra_it_says_how_to_install_it(project):
    code, output = project.run("story", "serve", prelude="import sys; sys.modules.update(flask=None, waitress=None)")
    assert code == 2 and "pipx install '.[serve]'" in output
