"""Fetching pages and issues, from servers on loopback."""

import os

import pytest

from slicedrift import UsageError
from slicedrift.commands.story import pages, web
from slicedrift.commands.story.web import LeadsOutside, fetch, is_under
from tests.support.servers import Answer, serving

TOKEN = {"Authorization": "Bearer token"}


@pytest.fixture(autouse=True)
def no_proxies(no_real_services, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def other():
    """A second server, as a stranger or as a proxy."""
    with serving(lambda request: Answer("from the other")) as url_and_requests:
        yield url_and_requests


def redirect(location, *headers):
    return Answer("", 302, [("location", location), *headers])


@pytest.mark.parametrize("url", ["http://a.test/app", "http://A.test:80/app/cart?next=../x", "http://a.test/app/x/"])
def test_under_the_base(url):
    assert is_under(url, "http://a.test/app/")


@pytest.mark.parametrize(
    "url",
    ["http://a.test/apple", "http://a.test/app/../admin", "http://a.test/app/%252e%252e/x", "http://a.test/app/..;/x", "http://a.test/app\\..\\x", "https://a.test/app", "http://a.test:81/app", "http://a.test.b.test/app", "http://a.test@b.test/app", "file:///app"],
)  # fmt: skip
def test_not_under_the_base(url):
    assert not is_under(url, "http://a.test/app/")


def test_redirects_under_the_base_keep_the_token_and_take_no_cookie(site):
    site["/app/old"] = redirect("new?a=b c", ("set-cookie", "session=1"))
    site["/app/new"] = "here"
    assert fetch(f"{site.url}/app/old", [f"{site.url}/app"], TOKEN) == (200, b"here", "text/html", "utf-8")
    last = site.requests[-1]
    assert (last.path, last.headers["authorization"], last.headers["cookie"]) == (
        "/app/new?a=b%20c",
        "Bearer token",
        None,
    )


@pytest.mark.parametrize(
    "location", ["/admin", "../admin", "/app/%2e%2e/admin", "http://{other}/app/x", "//{other}/app/x", "about:blank"]
)
def test_a_redirect_out_of_the_base_is_not_followed(site, other, location):
    other_url, other_requests = other
    site["/app/old"] = redirect(location.format(other=other_url.removeprefix("http://")))
    with pytest.raises(LeadsOutside, match=r"redirects to .*, which is not under"):
        fetch(f"{site.url}/app/old", [f"{site.url}/app"], TOKEN)
    assert (len(site.requests), other_requests) == (1, [])


def test_an_address_outside_of_the_base_is_not_asked(site, other):
    other_url, other_requests = other
    with pytest.raises(LeadsOutside, match="is not under"):
        fetch(other_url, [site.url], TOKEN)
    assert other_requests == []


def test_redirects_have_a_limit(site):
    site["/loop"] = redirect("/loop")
    with pytest.raises(UsageError, match="redirects more than 5 times"):
        fetch(f"{site.url}/loop", [site.url], {})
    assert len(site.requests) == 6


def test_the_size_has_a_limit(site):
    site["/most"] = "x" * 5_000_000
    site["/more"] = "x" * 5_000_001
    assert len(fetch(f"{site.url}/most", [site.url], {}).content) == 5_000_000
    assert site.requests[0].headers["accept-encoding"] == "identity"
    with pytest.raises(UsageError, match="larger than 5 MB"):
        fetch(f"{site.url}/more", [site.url], {})


def test_silence_has_a_limit(site, monkeypatch):
    monkeypatch.setattr(web, "_SECONDS", 0.1)
    site["/late"] = Answer("late", delay=5)
    with pytest.raises(UsageError, match="cannot be fetched: timed out"):
        fetch(f"{site.url}/late", [site.url], {})


def test_the_time_of_all_redirects_counts(site, monkeypatch):
    monkeypatch.setattr(web, "_SECONDS", 0.5)
    for number in range(5):
        site[f"/{number}"] = redirect(f"/{number + 1}")._replace(delay=0.11)
    site["/5"] = "late"
    with pytest.raises(UsageError, match=r"takes more than|timed out"):
        fetch(f"{site.url}/0", [site.url], {})


@pytest.mark.parametrize(
    ("variables", "content"),
    [
        ({"http_proxy": "http://{proxy}"}, b"from the other"),
        ({"HTTP_PROXY": "{proxy}"}, b"from the other"),
        ({"http_proxy": "http://{proxy}", "no_proxy": "127.0.0.1"}, b"direct"),
        ({"https_proxy": "http://{proxy}"}, b"direct"),
        ({"all_proxy": "socks5://{proxy}"}, b"direct"),
    ],
)
def test_the_proxy_is_the_one_that_python_would_choose(site, other, monkeypatch, variables, content):
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(proxy=other[0].removeprefix("http://")))
    site["/"] = "direct"
    assert fetch(f"{site.url}/", [site.url], {}).content == content


def test_a_page_is_made_ready_for_the_model_once(site):
    site["/long"] = f"<p>{'word ' * 20_000}</p>"
    page = pages.from_web("/long", site.url)
    assert page.html is page.html
    assert (page.address, len(page.html), page.is_shown_in_part) == ("/long", 60_000, True)
