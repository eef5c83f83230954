"""The pages that a browser test is about, without their scripts and styles."""

import os
import re
from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Comment, ParserRejectedMarkup, Tag

from slicedrift.commands.story.web import fetch
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MEGABYTE
from slicedrift.llm.endpoint import is_web_address
from slicedrift.project.disk_files import DiskFiles

_LONGEST = 60_000
"""In characters, of what a model is shown of one page."""
_DEEPEST = 500
_NOISE = "script, style, noscript, link, meta, svg > :not(title)"
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_TEST_ID = re.compile(r"data-(test-?id|test|cy|qa|e2e|automation-?id)")
_ADDRESSES = ("href", "src", "srcset", "action", "formaction", "poster", "cite", "ping", "data", "xlink:href")
_QUERY_OR_LOGIN = re.compile(r"\?.*|#.*=.*|(?<=//)[^/@]*@", re.DOTALL)


class Page(NamedTuple):
    """One page, both as selectors are checked against it and as a model is shown it."""

    address: str
    """What a test visits. For a file it is a guess."""
    is_file: bool
    soup: BeautifulSoup
    """With the real values of its attributes."""
    html: str
    """What the model is shown: without the values that may be secret."""
    is_shown_in_part: bool


def read_page(given: str, base: str | None) -> Page:
    """`given` is a URL, a file, or a path below the base URL."""
    is_below_base = base and given.startswith("/") and not os.path.isfile(given)
    if "://" in given or is_below_base:
        return from_web(given, base)
    return from_file(Path(given))


def from_file(file: Path) -> Page:
    try:
        content = DiskFiles(file.parent).read(file.name, 5 * MEGABYTE)
    except BrokenFile as error:
        raise UsageError(f"{file}: {error.cause}") from None
    address = f"/{file.name}"
    return _page(address, _parse(address, content, charset=None), is_file=True)


def from_html(html: str, address: str) -> Page:
    """A page that was saved from a browser. The work on it grows with the square of its depth, so that has a limit."""
    soup = _parse(address, html.encode(), "utf-8")
    depths = {id(soup): 0}
    for tag in soup.find_all(True):
        depths[id(tag)] = depths[id(tag.parent)] + 1
    if max(depths.values()) > _DEEPEST:
        raise UsageError(f"the page {address} has more than {_DEEPEST} levels of nesting")
    return _page(address, soup, is_file=False)


def from_web(given: str, base: str | None) -> Page:
    """`given` is a URL, or a path below the base URL. With no base URL, redirects stay on the URL's own host."""
    url = given
    if base and given.startswith("/"):
        url = base.rstrip("/") + given
    if not is_web_address(url):
        raise UsageError(f"{given} is no http(s) address of a page")
    parts = urlsplit(url)
    if not base:
        return from_url(url, [f"{parts.scheme}://{parts.netloc}"])
    return from_url(url, [base])._replace(address=parts._replace(scheme="", netloc="").geturl() or "/")


def from_url(url: str, bases: Sequence[str]) -> Page:
    """The URL and its redirects must each be under one of the base URLs."""
    response = fetch(url, bases, {"Accept": "text/html"})
    if response.status != 200 or "html" not in response.content_type:
        raise UsageError(f"{url} answers {response.status} with {response.content_type}, and not with a page")
    return _page(url, _parse(url, response.content, response.charset), is_file=False)


def _parse(address: str, content: bytes, charset: str | None) -> BeautifulSoup:
    try:
        return BeautifulSoup(content, "html.parser", from_encoding=charset)
    except ParserRejectedMarkup:
        raise UsageError(f"the page {address} cannot be read as HTML") from None


def _page(address: str, soup: BeautifulSoup, is_file: bool) -> Page:
    _remove_noise(soup)
    _add_table_bodies(soup)
    _empty_hidden_fields(soup)
    _remove_code_attributes(soup)
    html = _html_without_secrets(soup)
    return Page(address, is_file, soup, html[:_LONGEST], is_shown_in_part=len(html) > _LONGEST)


def _remove_noise(soup: BeautifulSoup) -> None:
    comments = soup.find_all(string=lambda text: isinstance(text, Comment))
    for node in [*soup.select(_NOISE), *comments]:
        node.extract()


def _add_table_bodies(soup: BeautifulSoup) -> None:
    """A browser adds the `tbody` that a page leaves out."""
    for table in soup.find_all("table"):
        if rows := table.find_all("tr", recursive=False):
            body = rows[0].wrap(soup.new_tag("tbody"))
            body.extend(rows[1:])


def _empty_hidden_fields(soup: BeautifulSoup) -> None:
    """Their value is often a token."""
    for field in filter(_is_hidden, soup.find_all(("input", "textarea"))):
        field.attrs.pop("value", None)
        field.clear()


def _remove_code_attributes(soup: BeautifulSoup) -> None:
    for tag in soup.find_all(True):
        for name, value in list(tag.attrs.items()):
            holds_code = str(value).lstrip().lower().startswith(("data:", "javascript:"))
            if holds_code or name in ("style", "srcdoc") or name.startswith("on"):
                del tag[name]


def _is_hidden(field: Tag) -> bool:
    if str(field.get("type")).strip().lower() in ("hidden", "password"):
        return True
    return any(tag.has_attr("hidden") or _UNSEEN_STYLE.search(str(tag.get("style"))) for tag in (field, *field.parents))


def _html_without_secrets(soup: BeautifulSoup) -> str:
    shown = copy(soup)
    for tag in shown.find_all(True):
        tag.attrs.update({name: _without_secrets(name, value) for name, value in tag.attrs.items()})
    return "\n".join(filter(None, map(str.strip, str(shown).split("\n"))))


def _without_secrets(name: str, value: Any) -> Any:
    """Frameworks keep tokens and users' records in `data-` attributes, and links keep them in their queries."""
    if name.startswith("data-") and not _TEST_ID.fullmatch(name):
        return ""
    is_address = name in _ADDRESSES or name.startswith("hx-")
    if is_address and isinstance(value, str):
        return _QUERY_OR_LOGIN.sub("", value)
    return value
