"""Whether the selectors of a Cypress or Playwright test match anything in the pages."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import NamedTuple
from urllib.parse import urlsplit

from tree_sitter import Node

from slicedrift.codegen.review.inspection import Fault
from slicedrift.codegen.review.used_code import possible_values
from slicedrift.commands.story.page_search import (
    UncheckableSelector,
    accessible_names,
    labels_of,
    locates,
    select,
    shown_text,
    with_role,
)
from slicedrift.commands.story.pages import Page
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.evaluator.coercion import unescape
from slicedrift.languages.typescript.nodes import string_value
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode
from slicedrift.languages.typescript.syntax import field, line_of, text_of

_MOST_CHOICES = 50
_CYPRESS_QUERIES = ("get", "find", "children", "closest", "parents", "siblings", "filter")
_PLAYWRIGHT_PAGE_METHOD = re.compile(
    r"click|dblclick|fill|type|press|(un)?check|hover|focus|selectOption|textContent|inner(Text|HTML)"
    r"|inputValue|is[A-Z]\w+|\$\$?(eval)?|waitForSelector"
)
_QUERY_BY = re.compile(r"(?:get|find|query)(?:All)?By(\w+)")
_BY_ATTRIBUTE = {
    "TestId": "data-testid",
    "Placeholder": "placeholder",
    "PlaceholderText": "placeholder",
    "AltText": "alt",
    "Title": "title",
}
_NOT_PLAIN_IN_A_REGEX = re.compile(r"\\[a-zA-Z]|\[.*?\]|\{.*?\}|.\?")

TextTest = Callable[[str], bool]


class _MethodCall(NamedTuple):
    """A method call in a test, with one choice of the values that its arguments may have."""

    name: str
    chain_start: str
    """The first name of its chain, such as `cy`."""
    receiver: str
    """The code before its dot."""
    arguments: tuple[Node, ...]

    @property
    def takes_a_selector(self) -> bool:
        if self.name == "locator" or (self.chain_start == "cy" and self.name in _CYPRESS_QUERIES):
            return True
        is_on_page = self.receiver.rpartition(".")[2] == "page"
        return is_on_page and bool(_PLAYWRIGHT_PAGE_METHOD.fullmatch(self.name))


def selector_faults(
    resolver: NameResolver, root: SourceNode, pages: list[Page], expected_texts: list[str]
) -> Iterator[Fault]:
    """A page shows a text that the feature expects only later, so such a text is not invented."""
    for node in filter(_is_method_call_with_arguments, nodes.descendants(root.node)):
        method = field(field(node, "function"), "property")
        line = line_of(method)
        arguments = " ".join(text_of(field(node, "arguments"))[1:-1].split())
        written = f"{text_of(method)}({arguments[:100]})"
        for call in _possible_calls(resolver, root.at(node)):
            try:
                if call.name in ("visit", "goto"):
                    address = _literal(call.arguments[0])
                    if not _is_given(address, pages):
                        yield Fault("page", f"it needs a page that was not given: {address}", line)
                elif _finds_nothing(call, pages, expected_texts):
                    cause = "it is invented, or needs a page that was not given"
                    yield Fault("selector", f"{written} matches nothing in the pages: {cause}", line)
            except UncheckableSelector:
                yield Fault("page", f"{written} cannot be checked against the pages", line)


def _is_method_call_with_arguments(node: Node) -> bool:
    if node.type != "call_expression":
        return False
    return field(node, "function").type == "member_expression" and bool(nodes.arguments_of(node))


def _possible_calls(resolver: NameResolver, call: SourceNode) -> Iterator[_MethodCall]:
    """A call in a helper or a loop is made with several values."""
    callee = field(call.node, "function")
    name = text_of(field(callee, "property"))
    chain_start = resolver.call_path(call).words[0]
    receiver = text_of(field(callee, "object"))
    choices = [_values_of(resolver, argument) for argument in call.arguments]
    for arguments in islice(product(*choices), _MOST_CHOICES):
        yield _MethodCall(name, chain_start, receiver, arguments)


def _values_of(resolver: NameResolver, argument: SourceNode) -> list[Node]:
    value = resolver.value(argument)
    if isinstance(value, SourceNode):
        return possible_values(resolver, value.node)
    return possible_values(resolver, argument.node)


def _is_given(address: str, pages: list[Page]) -> bool:
    """A file may be served at any address."""
    paths = {urlsplit(page.address).path.rstrip("/") for page in pages}
    try:
        return any(page.is_file for page in pages) or urlsplit(address).path.rstrip("/") in paths
    except ValueError:  # it is no address
        return False


def _finds_nothing(call: _MethodCall, pages: list[Page], expected_texts: list[str]) -> bool:
    """False also for a call that looks for nothing. Raises UncheckableSelector."""
    first = call.arguments[0]
    if first.type in nodes.FUNCTIONS or first.type == "object":
        return False
    if query := _QUERY_BY.fullmatch(call.name):
        is_expected = query[1] == "Text" and any(map(_text_test(first), expected_texts))
        return not (is_expected or _finds_by(query[1], call.arguments, pages))
    if call.name == "contains" and call.chain_start == "cy":
        return not _contains(call.arguments, pages, expected_texts)
    return call.takes_a_selector and not _selects(_literal(first), pages)


def _selects(selector: str, pages: list[Page]) -> bool:
    if selector.startswith("@"):  # an alias of Cypress, which was checked where it was made
        return True
    return all(locates(part.strip(), pages) for part in selector.split(" >> "))


def _contains(arguments: tuple[Node, ...], pages: list[Page], expected_texts: list[str]) -> bool:
    """For `cy.contains(text)` and `cy.contains(selector, text)`."""
    selector = "*"
    text = arguments[0]
    if len(arguments) > 1 and arguments[1].type != "object":
        selector = _literal(arguments[0])
        text = arguments[1]
    fits = _text_test(text, is_cased=True)
    tags = select(selector, pages)
    return bool(tags) and any(map(fits, [*map(shown_text, tags), *expected_texts]))


def _finds_by(way: str, arguments: tuple[Node, ...], pages: list[Page]) -> bool:
    """For `getByRole`, `findByText` and their like. `way` is what follows the `By`."""
    options = _options_in(arguments)
    is_exact = way == "TestId" or ("exact" in options and text_of(options["exact"]) == "true")
    if way != "Role":
        return any(map(_text_test(arguments[0], is_exact), _texts_searched_by(way, pages)))
    tags = with_role(_literal(arguments[0]), pages)
    if not tags or "name" not in options:
        return bool(tags)
    fits = _text_test(options["name"], is_exact)
    return any(fits(name) for tag in tags for name in accessible_names(tag))


def _options_in(arguments: tuple[Node, ...]) -> dict[str | None, Node]:
    if len(arguments) < 2:
        return {}
    return {nodes.key_of(pair): pair.child_by_field_name("value") or pair for pair in arguments[1].named_children}


def _texts_searched_by(way: str, pages: list[Page]) -> Iterator[str]:
    tags = select("*", pages)
    if attribute := _BY_ATTRIBUTE.get(way):
        return (str(tag[attribute]) for tag in tags if tag.has_attr(attribute))
    if way in ("Label", "LabelText"):
        return (label for tag in tags for label in labels_of(tag))
    if way == "Text":
        return map(shown_text, tags)
    raise UncheckableSelector


def _literal(node: Node) -> str:
    if node.type == "template_string" and "${" not in text_of(node):
        return unescape(text_of(node)[1:-1])
    text = string_value(node)
    if text is None:
        raise UncheckableSelector
    return text


def _text_test(node: Node, is_exact: bool = False, is_cased: bool = False) -> TextTest:
    """Whether a text fits the string, number or regular expression that a test looks for."""
    if node.type == "regex":
        return _regex_test(text_of(field(node, "pattern")))
    written = text_of(node) if node.type == "number" else _literal(node)
    wanted = " ".join(written.split())
    if is_exact:
        return lambda text: wanted == text
    if is_cased:
        return lambda text: wanted in text
    return lambda text: wanted.lower() in text.lower()


def _regex_test(pattern: str) -> TextTest:
    """A reply's pattern is not run, as it could take for ever. Only its plain words are looked for."""
    alternatives = _NOT_PLAIN_IN_A_REGEX.sub(" ", pattern).lower().split("|")
    word_lists = [re.findall(r"\w+", alternative) for alternative in alternatives]
    return lambda text: any(all(word in text.lower() for word in words) for words in word_lists)
