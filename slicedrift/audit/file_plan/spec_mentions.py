"""What a test of a spec or a bug report repeats from it: its title, its scenarios, its routes or its ticket."""

import re

from slicedrift.audit.file_plan.guessing import is_design
from slicedrift.audit.file_plan.text_files import TextFile
from slicedrift.core.names import bare_title

_TITLE = re.compile(r"^(?:#[ \t]+(?:Feature:)?|[ \t]*Feature:)[ \t]*(\S.*)", re.MULTILINE)
_GHERKIN_TITLE = re.compile(r"^[ \t]*Feature:[ \t]*(\S.*)", re.MULTILINE)
_SCENARIO = re.compile(r"^[# \t]*(?:Scenario(?: Outline)?|Example):[ \t]*(\S.*)", re.MULTILINE)
_FEWEST_TELLING_WORDS = 4
_ROUTE = re.compile(r"""^[ \t]{1,8}["']?(/[^\s"']+)["']?:[ \t]*$""", re.MULTILINE)
_PARAMETER = re.compile(r"\{[^{}/]*\}")
_ANY_VALUE = r"""(?:[^/\s"'`]{1,100}|["'] ?\+[^/\n]{1,100})"""
_RPC = re.compile(r"^service (\w+)", re.MULTILINE)
_TICKET = re.compile(r"\b([A-Z]{2,10})-(\d{1,9})\b")
_NUMBER = re.compile(r"(?i)(?:#|\b(?:bug|issue|gh)[ _-]?)(\d{1,9})(?!\d)|\A(\d{1,9})(?:\.\w+$|[_-][a-z])")


def titles_of(file: TextFile, kind: str) -> list[str]:
    """What a feature calls itself."""
    if kind != "feature":
        return []
    if is_design(file):
        return [bare_title(str(file.json_object().get("title") or ""))]
    return [title.strip() for title in _first_title(file)]


def mentions_of(file: TextFile, kind: str) -> list[re.Pattern[str]]:
    if kind == "api":
        patterns = [
            *map(_route_pattern, _routes(file)),
            *(rf"\b{name}(Client|Stub|Grpc)" for name in _RPC.findall(file.text)),
        ]
    elif kind == "bug":
        patterns = _tickets(file)
    elif kind == "feature":
        suites = [rf"""describe\(["'`]{_phrase(title)}["'`]""" for title in titles_of(file, kind) if title]
        scenarios = [title for title in _SCENARIO.findall(file.text) if len(title.split()) >= _FEWEST_TELLING_WORDS]
        patterns = [*suites, *map(_phrase, scenarios), *_tickets(file)]
    else:
        patterns = []
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


def _first_title(file: TextFile) -> list[str]:
    """In Gherkin, `#` starts a comment."""
    pattern = _GHERKIN_TITLE if file.suffix == ".feature" else _TITLE
    return pattern.findall(file.text)[:1]


def _phrase(title: str) -> str:
    """As a test's title or its function's name would have it."""
    return r"[\W_]{0,3}".join(re.findall(r"[^\W_]+", title)) or re.escape(title)


def _routes(file: TextFile) -> list[str]:
    """Those with a word in them: `/` and `/{id}` would fit any test."""
    paths = file.json_object().get("paths")
    routes = list(paths) if isinstance(paths, dict) else _ROUTE.findall(file.text)
    return [route for route in routes if route.startswith("/") and _PARAMETER.sub("", route).strip("/")]


def _route_pattern(route: str) -> str:
    """At the end of a URL in quotes. The start of an import's path, as in `./orders`, is no such URL."""
    start = r"""(?:["'`}]|://[\w.:-]{1,100})(?:/api)?(?:/v\d)?"""
    return start + _ANY_VALUE.join(map(re.escape, _PARAMETER.split(route))) + r"""(?![\w/-])"""


def _tickets(file: TextFile) -> list[str]:
    """The ids in its name and its title. Those further down are of other tickets."""
    patterns = []
    for text in (file.name, *_first_title(file)):
        patterns += [rf"(?<![a-z]){project}[ _-]?{number}(?!\d)" for project, number in _TICKET.findall(text)]
        numbers = ["".join(groups) for groups in _NUMBER.findall(text)]
        patterns += [rf"(?:(?<=[\s(])#|(?<![a-z])(?:bug|issue|gh)s?[ _/#-]{{0,2}}){number}(?!\d)" for number in numbers]
    return patterns
