"""Whether the selectors of a Cypress or Playwright test match anything in the pages."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, product
from urllib.parse import urlsplit

from bs4 import Tag
from soupsieve import SelectorSyntaxError
from tree_sitter import Node

from slicedrift.codegen.review.inspection import Fault
from slicedrift.codegen.review.used_code import possible_values
from slicedrift.commands.story.pages import Page
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.evaluator.coercion import unescape
from slicedrift.languages.typescript.symbols import Code, Program
from slicedrift.languages.typescript.syntax import field, line_of, text_of
from slicedrift.toolchain.codebase import string_value

_MOST_CHOICES = 50
_CYPRESS = ("get", "find", "children", "closest", "parents", "siblings", "filter")
_ON_PAGE = re.compile(
    r"click|dblclick|fill|type|press|(un)?check|hover|focus|selectOption|textContent|inner(Text|HTML)|inputValue|is[A-Z]\w+|\$\$?(eval)?|waitForSelector"
)
_BY_ATTRIBUTE = {
    "TestId": "data-testid",
    "Placeholder": "placeholder",
    "PlaceholderText": "placeholder",
    "AltText": "alt",
    "Title": "title",
}
# They pick among the matches, or turn on what the user has done.
_PASSING = re.compile(
    r":(visible|hidden|first|last|checked|selected|disabled|enabled|focus|hover|invalid|valid)(?![\w-])|:(eq|nth)\(-?\d+\)"
)
_ROLES = {
    "button": "button, input:is([type=button], [type=submit], [type=reset], [type=image])",
    "link": "a[href]",
    "textbox": "textarea, input:is(:not([type]), [type=text], [type=email], [type=tel], [type=url], "
    "[type=password], [type=date], [type=time])",
    "searchbox": "input[type=search]",
    "spinbutton": "input[type=number]",
    "slider": "input[type=range]",
    "checkbox": "input[type=checkbox]",
    "radio": "input[type=radio]",
    "combobox": "select, input[list]",
    "heading": "h1, h2, h3, h4, h5, h6",
    "list": "ul, ol",
    "listitem": "li",
    "row": "tr",
    "cell": "td",
    "columnheader": "th",
    "navigation": "nav",
    "banner": "header",
    "contentinfo": "footer",
    "status": "output",
    "group": "fieldset, details",
    "region": "section",
    "paragraph": "p",
    **{name: name for name in ("table", "form", "dialog", "main", "img", "option", "article")},
}

Matcher = Callable[[str], bool]


class _Unknown(Exception):
    """A selector is made at run time, or is of a kind that is not read."""


def selector_faults(program: Program, root: Code, pages: list[Page], outcomes: list[str]) -> Iterator[Fault]:
    """`outcomes` are what the feature expects. A page shows such a text only later, so it is not invented."""
    for node in nodes.descendants(root.node):
        callee = field(node, "function") if node.type == "call_expression" else None
        if callee is None or callee.type != "member_expression" or not nodes.arguments_of(node):
            continue
        name, line = text_of(field(callee, "property")), line_of(field(callee, "property"))
        head, holder = program.spine(root.at(node)).words[0], text_of(field(callee, "object"))
        choices = [
            possible_values(program, one.node if isinstance(one := program.value(given), Code) else given.node)
            for given in root.at(node).arguments
        ]
        written = f"{name}({' '.join(text_of(field(node, 'arguments'))[1:-1].split())[:100]})"
        for values in map(list, islice(product(*choices), _MOST_CHOICES)):
            try:
                if name in ("visit", "goto") and not _is_given(_text(values[0]), pages):
                    yield Fault("page", f"it needs a page that was not given: {_text(values[0])}", line)
                elif _matches(name, head, holder, values, pages, outcomes) is False:
                    cause = "it is invented, or needs a page that was not given"
                    yield Fault("selector", f"{written} matches nothing in the pages: {cause}", line)
            except _Unknown:
                yield Fault("page", f"{written} cannot be checked against the pages", line)


def _is_given(address: str, pages: list[Page]) -> bool:
    """A file may be served at any address."""
    paths = {urlsplit(page.address).path.rstrip("/") for page in pages}
    return any(page.is_file for page in pages) or urlsplit(address).path.rstrip("/") in paths


def _matches(
    name: str, head: str, holder: str, values: list[Node], pages: list[Page], outcomes: list[str]
) -> bool | None:
    """None for a call that takes no selector."""
    first = values[0]
    if first.type in nodes.FUNCTIONS or first.type == "object":
        return None
    if by := re.fullmatch(r"(?:get|find|query)(?:All)?By(\w+)", name):
        return _matches_by(by[1], values, pages) or (by[1] == "Text" and any(map(_matcher(first), outcomes)))
    if name == "contains" and head == "cy":
        has_selector = len(values) > 1 and values[1].type != "object"
        matcher = _matcher(values[has_selector], is_cased=True)
        tags = _select(_text(first) if has_selector else "*", pages)
        return bool(tags) and any(map(matcher, [*map(_name_of, tags), *outcomes]))
    if (
        (head == "cy" and name in _CYPRESS)
        or name == "locator"
        or (holder.rpartition(".")[2] == "page" and _ON_PAGE.fullmatch(name))
    ):
        return (
            None
            if _text(first).startswith("@")
            else all(_locates(part.strip(), pages) for part in _text(first).split(" >> "))
        )
    return None


def _locates(selector: str, pages: list[Page]) -> bool:
    engine, _, rest = selector.partition("=")
    if engine == "text":
        return any(rest.strip("'\"").lower() in _words(page.soup).lower() for page in pages)
    if engine in ("data-testid", "data-test", "id"):
        return any(page.soup.find(True, attrs={engine: rest.strip("'\"")}) for page in pages)
    return engine == "nth" or bool(_select(selector.removeprefix("css="), pages))


def _select(selector: str, pages: list[Page]) -> list[Tag]:
    css = re.sub(r":(has-text|text|text-is|contains)\(", ":-soup-contains(", _PASSING.sub(":is(*)", selector)).lstrip(
        "> "
    )
    if css.startswith(("//", "xpath=", "..", "role=")):
        raise _Unknown
    css = re.sub(r"^((html|body)(?![\w.#:\[-])[ >]*)+", "", css) or "*"  # a saved fragment has neither
    with suppress(SelectorSyntaxError, NotImplementedError):
        return [tag for page in pages for tag in page.soup.select(css)]
    return []


def _matches_by(way: str, values: list[Node], pages: list[Page]) -> bool:
    options = {
        nodes.key_of(one): one.child_by_field_name("value") or one
        for given in values[1:2]
        for one in given.named_children
    }
    is_exact = way == "TestId" or ("exact" in options and text_of(options["exact"]) == "true")
    if way == "Role":
        role = re.sub(r"\W", "", _text(values[0]))
        tags = _select(", ".join(filter(None, [f"[role~='{role}']", _ROLES.get(role)])), pages)
        return any(
            "name" not in options
            or any(map(_matcher(options["name"], is_exact), [*_names_in_role(tag), *_labels(tag)]))
            for tag in tags
        )
    matcher, tags = _matcher(values[0], is_exact), _select("*", pages)
    if way in _BY_ATTRIBUTE:
        return any(matcher(str(tag[_BY_ATTRIBUTE[way]])) for tag in tags if tag.has_attr(_BY_ATTRIBUTE[way]))
    if way in ("Label", "LabelText"):
        return any(matcher(label) for tag in tags for label in _labels(tag))
    if way == "Text":
        return any(matcher(_name_of(tag)) for tag in tags)
    raise _Unknown


def _text(node: Node) -> str:
    if node.type == "template_string" and "${" not in text_of(node):
        return unescape(text_of(node)[1:-1])
    if (text := string_value(node)) is None:
        raise _Unknown
    return text


def _matcher(node: Node, is_exact: bool = False, is_cased: bool = False) -> Matcher:
    if node.type == "regex":
        # A reply's pattern is not run, as it could take for ever. Only its plain words are looked for.
        sides = re.sub(r"\\[a-zA-Z]|\[.*?\]|\{.*?\}|.\?", " ", text_of(field(node, "pattern"))).lower().split("|")
        return lambda text: any(all(word in text.lower() for word in re.findall(r"\w+", side)) for side in sides)
    wanted = " ".join((text_of(node) if node.type == "number" else _text(node)).split())
    return lambda text: wanted == text if is_exact else wanted in text if is_cased else wanted.lower() in text.lower()


def _words(tag: Tag) -> str:
    return " ".join(tag.get_text().split())


def _name_of(tag: Tag) -> str:
    return _words(tag) or str(tag.get("value") or tag.get("alt") or tag.get("title") or tag.get("placeholder") or "")


def _names_in_role(tag: Tag) -> list[str]:
    """A browser puts spaces between cells and blocks, and reads an image as its `alt`."""
    images = (str(image["alt"]) for image in tag.select("img[alt]"))
    return [_name_of(tag), " ".join(tag.get_text(" ").split()), *images]


def _labels(tag: Tag) -> list[str]:
    top = list(tag.parents)[-1]
    labels = [one for id_ in str(tag.get("aria-labelledby") or "").split() for one in top.find_all(id=id_)]
    if tag.name in ("input", "select", "textarea", "button", "output"):
        labels += tag.find_parents("label")
        labels += top.find_all("label", attrs={"for": str(tag["id"])}) if tag.has_attr("id") else []
    return [*map(_words, labels), *([str(tag["aria-label"])] if tag.has_attr("aria-label") else [])]
