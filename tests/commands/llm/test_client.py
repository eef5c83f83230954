"""The one client, against a scripted endpoint."""

import json
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from slicedrift import UsageError
from slicedrift.llm.client import LanguageModel, Reply, Stopped
from slicedrift.llm.drafting import Drafter
from slicedrift.llm.endpoint import endpoint_from
from slicedrift.llm.prompting import file_in
from slicedrift.project import ignores
from slicedrift.project.opening import Overrides
from slicedrift.toolchain import programs
from slicedrift.workspace import open_projects
from tests.support.servers import KEY, Answer, completion

PRICES = "input-price = 10\noutput-price = 50\nmax-tokens = 200\n"
AZURES_CALL = "/openai/deployments/mini/chat/completions?api-version=2024-10-21"


def client(project, settings=""):
    project.write("slicedrift.toml", f"[llm]\n{settings}")
    return LanguageModel(open_projects([project.root], Overrides())[0], "this")


def test_a_reply_is_cached_by_prompt_and_model_and_is_paid_for_once(project, model, monkeypatch):
    model.says("one", "two", "three")
    first = client(project, PRICES)
    assert [first.ask(prompt).text for prompt in ("a", "a", "b")] == ["one", "one", "two"]
    assert str(first.ledger) == (
        f"Model scripted at {model.url.removeprefix('http://')}: "
        "2 calls, 1 from the cache; 2,000 tokens in, 400 out; cost 0.0400."
    )
    assert client(project, PRICES + "run-budget = 0").ask("a").text == "one"
    monkeypatch.setenv("SLICEDRIFT_LLM_MODEL", "other")
    assert client(project).ask("a").text == "three"


def test_the_key_goes_to_the_endpoint_and_nowhere_else(project, model):
    model.says(f"Your key is {KEY}", Answer({"error": {"message": f"Wrong key {KEY}"}}, 401))
    asking = client(project)
    assert asking.ask("a").text == "Your key is [key]"
    with pytest.raises(Stopped, match=r"answers 401 .*Wrong key \[key\]"):
        asking.ask("b")
    assert [request.headers["authorization"] for request in model.requests] == [f"Bearer {KEY}"] * 2
    assert not any(KEY.encode() in content for content in project.other_files().values())
    assert KEY not in programs.run("env", project.root).output


@pytest.mark.parametrize(("variable", "path"), [("OPENAI_API_KEY", "/v1"), ("AZURE_OPENAI_AD_TOKEN", AZURES_CALL)])
def test_openais_key_does_not_go_where_only_the_settings_say(project, model, monkeypatch, variable, path):
    for name in ("BASE_URL", "API_KEY"):
        monkeypatch.delenv(f"SLICEDRIFT_LLM_{name}")
    monkeypatch.setenv(variable, KEY)
    model.says("one")
    client(project, f'base-url = "{model.url}{path}"').ask("a")
    assert KEY not in str(model.requests[0].headers)


def test_retry_after_is_honoured(project, model):
    model.says(Answer({}, 429, [("retry-after", "2")]), Answer({}, 503, [("retry-after", "0")]), "late")
    assert client(project).ask("a").text == "late"
    assert model.requests[1].time - model.requests[0].time >= 2


@pytest.mark.parametrize("status", [408, 409, 429, 503])
def test_without_retry_after_each_wait_is_twice_as_long(project, model, monkeypatch, status):
    waits = []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=waits.append))
    model.says(*[Answer({}, status)] * 3, "late")
    asking = client(project)
    assert (asking.ask("a").text, waits, asking.ledger.calls) == ("late", [0.5, 1, 2], 1)


@pytest.mark.parametrize(
    ("answer", "requests", "reason"),
    [
        (Answer({"error": {"code": "insufficient_quota"}}, 429), 1, "no quota"),
        (Answer({}, 429, [("retry-after", "3600")]), 1, "answers 429"),
        (Answer({}, 500, [("retry-after", "0")]), 4, "answers 500"),
        (Answer({"error": "no such model"}, 404), 1, "no such model"),
        (Answer("<html>"), 1, "no chat completion"),
        (completion("late")._replace(delay=3), 2, "no answer in 0.5 seconds"),
    ],
)
def test_what_stops_a_run(project, model, answer, requests, reason):
    model.says(answer)
    asking = client(project, "time-limit = 0.5" if answer.delay else "")
    for prompt in ("a", "b"):
        with pytest.raises(Stopped, match=reason):
            asking.ask(prompt)
    assert len(model.requests) == requests


def test_an_empty_reply_is_asked_again_and_never_cached(project, model):
    model.says(completion(None), " ", "at last")
    assert [client(project).ask("a").text.strip() for _ in range(2)] == ["", "at last"]


def test_a_cut_off_reply_is_asked_again_only_with_more_room(project, model):
    model.says(completion("half", "length"), "whole")
    replies = [client(project, f"max-tokens = {room}").ask("a") for room in (10, 10, 20)]
    assert replies == [Reply("half", True), Reply("half", True), Reply("whole", False)]


def test_the_newer_name_of_the_limit_is_used_where_it_is_asked_for(project, model):
    model.says(Answer({"error": {"message": "Use 'max_completion_tokens' instead."}}, 400), "one")
    client(project).ask("a")
    assert json.loads(model.requests[1].body)["max_completion_tokens"] == 4096


@pytest.mark.parametrize("budget", ["run-budget", "month-budget"])
def test_it_stops_before_a_budget_is_passed(project, model, budget):
    model.says("one")
    project.write(".slicedrift/llm/usage.jsonl", '{"time": "2020-01-01T00:00:00+00:00", "cost": 99}\n')
    asking = client(project, f"{PRICES}{budget} = 0.05")
    with pytest.raises(Stopped, match=f"the {budget} of 0.05 could be passed"):
        for letter in "abcd":
            asking.ask(letter * 950)
    assert len(model.requests) == 2
    later = client(project, f"{PRICES}{budget} = 0.05")
    assert (later.ledger.why_not("e" * 950) is None) == (budget == "run-budget")


def reasoned(usage):
    message = {"content": "yes", "reasoning_content": "hm " * 99}
    return Answer({"choices": [{"message": message}], "usage": usage})


def counts(completion_tokens, reasoning_tokens, total_tokens):
    details = {"reasoning_tokens": reasoning_tokens}
    return {
        "prompt_tokens": 10,
        "completion_tokens": completion_tokens,
        "total_tokens": total_tokens,
        "completion_tokens_details": details,
    }


@pytest.mark.parametrize(
    "usage",
    [
        pytest.param(counts(100, 70, 110), id="inside the completion"),
        pytest.param(counts(70, 30, 110), id="beside it"),
        pytest.param(counts(30, None, 110), id="only in the total"),
        pytest.param(counts(None, None, 110), id="nothing but the total"),
        pytest.param(counts(100, 70, None), id="inside, with no total"),
        pytest.param(counts(30, 70, 0), id="beside, with no total"),
        pytest.param(None, id="not counted"),
    ],
)
def test_reasoning_is_paid_for_once(project, model, usage):
    model.says(reasoned(usage))
    asking = client(project)
    assert (asking.ask("a").text, asking.ledger.tokens_out) == ("yes", 100)


def test_reasoning_beyond_the_limit_is_expected_of_the_next_call_too(project, model):
    model.says(reasoned(counts(100, 900, 1010)))
    asking = client(project, f"{PRICES}run-budget = 0.08")
    asking.ask("a")
    with pytest.raises(Stopped, match=r"0\.0501 is spent, and a call may cost 0\.0505"):
        asking.ask("b")


@pytest.mark.parametrize(
    ("given", "called", "azures_key"),
    [
        (AZURES_CALL, AZURES_CALL, KEY),
        ("/openai/deployments/mini/?api-version=2024-10-21", AZURES_CALL, KEY),
        ("/openai/v1/", "/openai/v1/chat/completions", None),
        ("/v1/chat/completions?team=a", "/v1/chat/completions?team=a", None),
    ],
)
def test_the_url_may_be_that_of_the_call_and_have_a_query(project, model, monkeypatch, given, called, azures_key):
    monkeypatch.setenv("SLICEDRIFT_LLM_BASE_URL", model.url + given)
    model.says("one")
    assert client(project).ask("a").text == "one"
    (request,) = model.requests
    assert (request.path, request.headers["api-key"]) == (called, azures_key)


@pytest.mark.parametrize(
    ("host", "path"), [("shop.openai.azure.com", "/openai/v1"), ("shop.westeurope.cloudapp.azure.com", "")]
)
def test_a_bare_host_of_azure_openai_means_its_v1_api(no_real_services, host, path):
    endpoint = endpoint_from({"base-url": f"https://{host}/", "model": "mini"}, "this")
    assert endpoint.api_root == f"https://{host}{path}"


def test_azures_key_does_not_follow_a_redirect(project, model, site, monkeypatch):
    monkeypatch.setenv("SLICEDRIFT_LLM_BASE_URL", model.url + AZURES_CALL)
    model.says(Answer({}, 307, [("location", site.url)]))
    with pytest.raises(Stopped, match="answers 307"):
        client(project).ask("a")
    assert site.requests == []


def test_git_is_asked_once_about_the_conventions_and_the_lessons(project, model, monkeypatch):
    for name in ("AGENTS.md", "slicedrift-lessons.md"):
        project.write(name, "Be brief.")
    project.git("init")
    (opened,) = open_projects([project.root], Overrides())
    monkeypatch.setattr(ignores, "git_entries", git_entries := Mock(wraps=ignores.git_entries))
    Drafter(opened, "this")
    assert git_entries.call_count == 1


def test_a_budget_needs_prices(project, model):
    with pytest.raises(UsageError, match="needs input-price and output-price"):
        client(project, "run-budget = 1")


@pytest.mark.parametrize(
    "reply",
    [
        "a\nb",
        "```ts\na\nb\n```",
        "Sure:\r\n```\r\na\r\nb\r\n```\r\nRun it:\n```sh\nx\n```",
        "~~~\na\nb",
        "1. The file:\n   ```ts\n   a\n   b\n   ```\nDone.",
        "<think>```\nlonger than that\n```</think>\na\nb",
    ],
)
def test_the_file_in_a_reply(reply):
    assert file_in(reply) == "a\nb\n"


@pytest.mark.parametrize(
    "command", [["story", "gherkin", "--title", "Rent"], ["story", "script", "a.feature", "--page", "a.html"]]
)
def test_without_an_endpoint_or_the_extra_it_says_how_to_set_them_up(project, command):
    code, output = project.run(*command, env={"OPENAI_API_KEY": KEY})
    assert code == 2 and "SLICEDRIFT_LLM_BASE_URL" in output and "pipx" not in output
    code, output = project.run(*command, prelude="import sys; sys.modules['openai'] = sys.modules['bs4'] = None")
    assert code == 2 and "pipx install '.[llm]'" in output


def test_analyze_imports_none_of_this(project):
    project.model()
    for arguments in (["analyze"], ["analyze", "--format", "json"]):
        command = [sys.executable, "-X", "importtime", "-m", "slicedrift", *arguments]
        imported = subprocess.run(command, cwd=project.root, capture_output=True, text=True).stderr
        assert "slicedrift.analysis" in imported
        assert [
            name
            for name in (
                "slicedrift.commands.",
                "slicedrift.llm.",
                "slicedrift.codegen.",
                "openai",
                "gherkin",
                "yaml",
                "bs4",
                "rstr",
            )
            if f" {name}" in imported
        ] == []
