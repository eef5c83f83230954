"""The pages that a browser test is about, without their scripts and styles."""

import re
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Comment, Tag

from slicedrift.commands.story.web import fetch
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MEGABYTE
from slicedrift.llm.endpoint import is_web_address
from slicedrift.project.disk_files import DiskFiles

LONGEST = 60_000
"""In characters, of what a model is shown of one page."""
_NOISE = "script, style, noscript, link, meta, svg > :not(title)"
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_TEST_ID = re.compile(r"data-(test-?id|test|cy|qa|e2e|automation-?id)")
_ADDRESSES = ("href", "src", "srcset", "action", "formaction", "poster", "cite", "ping", "data", "xlink:href")
_QUERY_OR_LOGIN = re.compile(r"\?.*|#.*=.*|(?<=//)[^/@]*@", re.DOTALL)


class Page(NamedTuple):
    address: str
    """What a test visits. For a file it is a guess."""
    soup: BeautifulSoup
    is_file: bool

    @property
    def whole_html(self) -> str:
        """As a model is shown it. Selectors are checked against the real attributes."""
        shown = copy(self.soup)
        for tag in shown.find_all(True):
            tag.attrs.update({name: _without_secrets(name, value) for name, value in tag.attrs.items()})
        return re.sub(r"\s*\n\s*", "\n", str(shown)).strip()

    @property
    def html(self) -> str:
        return self.whole_html[:LONGEST]


def from_file(file: Path) -> Page:
    try:
        return Page(f"/{file.name}", _stripped(DiskFiles(file.parent).read(file.name, 5 * MEGABYTE), None), True)
    except BrokenFile as error:
        raise UsageError(f"{file}: {error.cause}") from None


def from_web(given: str, base: str | None) -> Page:
    """`given` is a URL, or a path below the base URL. With no base URL, redirects stay on the URL's own host."""
    url = f"{base.rstrip('/')}{given}" if base and given.startswith("/") else given
    if not is_web_address(url):
        raise UsageError(f"{given} is no http(s) address of a page")
    parts = urlsplit(url)
    response = fetch(url, base or f"{parts.scheme}://{parts.netloc}", {"Accept": "text/html"})
    if response.status != 200 or "html" not in response.content_type:
        raise UsageError(f"{url} answers {response.status} with {response.content_type}, and not with a page")
    return Page(
        parts._replace(scheme="", netloc="").geturl() or "/" if base else url,
        _stripped(response.content, response.charset),
        False,
    )


def _stripped(content: bytes, charset: str | None) -> BeautifulSoup:
    soup = BeautifulSoup(content, "html.parser", from_encoding=charset)
    for node in [*soup.select(_NOISE), *soup.find_all(string=lambda text: isinstance(text, Comment))]:
        node.extract()
    for table in soup.find_all("table"):  # a browser adds the tbody that a page leaves out
        if rows := table.find_all("tr", recursive=False):
            rows[0].wrap(soup.new_tag("tbody")).extend(rows[1:])
    for field in filter(_is_hidden, soup.find_all(("input", "textarea"))):  # its value is often a token
        field.attrs.pop("value", None)
        field.clear()
    for tag in soup.find_all(True):
        for name, value in list(tag.attrs.items()):
            is_code = (
                name in ("style", "srcdoc")
                or name.startswith("on")
                or str(value).lstrip().lower().startswith(("data:", "javascript:"))
            )
            if is_code:
                del tag[name]
    return soup


def _is_hidden(field: Tag) -> bool:
    if str(field.get("type")).strip().lower() in ("hidden", "password"):
        return True
    return any(tag.has_attr("hidden") or _UNSEEN_STYLE.search(str(tag.get("style"))) for tag in (field, *field.parents))


def _without_secrets(name: str, value: Any) -> Any:
    """Frameworks keep tokens and users' records in `data-` attributes, and links keep them in their queries."""
    if name.startswith("data-") and not _TEST_ID.fullmatch(name):
        return ""
    is_address = name in _ADDRESSES or name.startswith("hx-")
    return _QUERY_OR_LOGIN.sub("", value) if is_address and isinstance(value, str) else value
