"""Fetching over HTTP, and never beyond a base URL."""

import posixpath
import time
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urljoin, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from slicedrift.core.errors import UsageError
from slicedrift.core.files import MEGABYTE
from slicedrift.llm.endpoint import is_web_address

_SECONDS = 30
_MOST_BYTES = 5 * MEGABYTE
_MOST_REDIRECTS = 5


class Response(NamedTuple):
    status: int
    content: bytes
    content_type: str
    charset: str | None


class LeadsOutside(UsageError):
    pass


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        return None


def is_under(url: str, base: str) -> bool:
    """However the server undoes escapes, backslashes and dots."""
    if not is_web_address(url) or not url.isprintable():
        return False
    ours, theirs = urlsplit(base), urlsplit(url)
    origins = {(one.scheme, one.hostname, one.port or {"http": 80, "https": 443}[one.scheme]) for one in (ours, theirs)}
    path = unquote(unquote(unquote(theirs.path))).replace("\\", "/")
    climbs = any(part.partition(";")[0].strip() == ".." for part in path.split("/"))
    return (
        len(origins) == 1
        and not climbs
        and f"{posixpath.normpath(path or '/')}/".startswith(unquote(ours.path).rstrip("/") + "/")
    )


def fetch(url: str, base: str, headers: Mapping[str, str]) -> Response:
    first, deadline = url, time.monotonic() + _SECONDS
    for _ in range(_MOST_REDIRECTS + 1):
        if not is_under(url, base):
            raise LeadsOutside(
                f"{first} {'is not' if url == first else f'redirects to {url}, which is not'} under {base}"
            )
        request = Request(quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers=dict(headers))
        try:
            try:
                response = build_opener(_NoRedirects).open(request, timeout=_SECONDS)
            except HTTPError as refusal:
                response = refusal
            with response:
                if 300 <= response.status < 400 and (location := response.headers.get("location")):
                    url = urljoin(url, location)
                    continue
                content = b""
                while part := response.read1(65_536):
                    content += part
                    if len(content) > _MOST_BYTES or time.monotonic() > deadline:
                        raise UsageError(f"{first} is larger than 5 MB, or takes more than {_SECONDS} seconds")
                return Response(
                    response.status,
                    content,
                    response.headers.get_content_type(),
                    response.headers.get_content_charset(),
                )
        except (OSError, HTTPException, ValueError) as error:
            raise UsageError(f"{first} cannot be fetched: {getattr(error, 'reason', None) or error}") from None
    raise UsageError(f"{first} redirects more than {_MOST_REDIRECTS} times")
