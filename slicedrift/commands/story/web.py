"""Fetching over HTTP, and never beyond some base URLs."""

import posixpath
import ssl
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2

from slicedrift.core.errors import UsageError
from slicedrift.core.files import MEGABYTE
from slicedrift.llm.endpoint import is_web_address

_SECONDS = 30
_MOST_BYTES = 5 * MEGABYTE
_MOST_REDIRECTS = 5
_USUAL_PORTS = {"http": 80, "https": 443}
_UNESCAPED = "%/:=&?~#+!$,;'@()*[]"


class Fetched(NamedTuple):
    """A server's answer, after its redirects."""

    status: int
    content: bytes
    content_type: str
    charset: str | None


class LeadsOutside(UsageError):
    """An address, or one that it redirects to, is under none of the base URLs."""


class NotFetched(UsageError):
    """A server gave no answer that can be used. The address may well be right."""


def fetch(url: str, bases: Sequence[str], headers: Mapping[str, str]) -> Fetched:
    """Raises LeadsOutside before any request that would leave `bases`, and NotFetched where the fetch fails."""
    if not any(is_under(url, base) for base in bases):
        raise LeadsOutside(f"{url} is not under {' or '.join(bases)}")
    try:
        return _follow_redirects(url, bases, headers)
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, ImportError) as error:
        # A SOCKS proxy needs a package that may be missing, which is the ImportError.
        raise NotFetched(f"{url} cannot be fetched: {error}") from None


def is_under(url: str, base: str) -> bool:
    """True only if that holds however the server undoes escapes, backslashes and dots."""
    if not is_web_address(url) or not url.isprintable() or _origin(url) != _origin(base):
        return False
    path = unquote(unquote(unquote(urlsplit(url).path))).replace("\\", "/")
    if any(segment.partition(";")[0].strip() == ".." for segment in path.split("/")):
        return False
    base_path = unquote(urlsplit(base).path).rstrip("/")
    return f"{posixpath.normpath(path or '/')}/".startswith(f"{base_path}/")


def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.hostname}:{parts.port or _USUAL_PORTS[parts.scheme]}"


def _follow_redirects(first_url: str, bases: Sequence[str], headers: Mapping[str, str]) -> Fetched:
    """The library would follow them too, but it reads the body of each with no limit."""
    deadline = time.monotonic() + _SECONDS
    url = first_url
    for _ in range(_MOST_REDIRECTS + 1):
        if not any(is_under(url, base) for base in bases):
            raise LeadsOutside(f"{first_url} redirects to {url}, which is not under {' or '.join(bases)}")
        with _get(url, headers) as response:
            locations = response.headers.get_list("location")
            if not (response.is_redirect and any(locations)):
                content = _read_within_limits(response.iter_raw(), deadline, first_url)
                return Fetched(response.status_code, content, _content_type(response), response.charset_encoding)
        url = urljoin(url, locations[0])
    raise NotFetched(f"{first_url} redirects more than {_MOST_REDIRECTS} times")


def _get(url: str, headers: Mapping[str, str]) -> AbstractContextManager[httpx2.Response]:
    parts = urlsplit(url)
    escaped = parts._replace(path=quote(parts.path, _UNESCAPED), query=quote(parts.query, _UNESCAPED))
    return httpx2.stream(
        "GET",
        escaped.geturl(),
        headers={**headers, "Accept-Encoding": "identity"},  # so the limit of size is one of the real content
        timeout=_SECONDS,
        follow_redirects=False,
        trust_env=False,
        proxy=_proxy_for(url),
        verify=ssl.create_default_context(),
    )


def _proxy_for(url: str) -> str | None:
    """As Python chooses it. The library would also obey `ALL_PROXY`, and pass over the system's list of exceptions."""
    parts = urlsplit(url)
    proxy = getproxies().get(parts.scheme)
    if not proxy or proxy_bypass(parts.netloc):
        return None
    if "://" in proxy:
        return proxy
    return f"http://{proxy}"


def _read_within_limits(chunks: Iterable[bytes], deadline: float, url: str) -> bytes:
    content = bytearray()
    for chunk in chunks:
        content += chunk
        if len(content) > _MOST_BYTES or time.monotonic() > deadline:
            raise NotFetched(f"{url} is larger than 5 MB, or takes more than {_SECONDS} seconds")
    return bytes(content)


def _content_type(response: httpx2.Response) -> str:
    header: str = response.headers.get("content-type", "")
    return header.partition(";")[0].strip().lower() or "text/plain"
