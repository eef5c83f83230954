"""Finding elements in pages as a browser's test tools would: by CSS, by role, by label and by text."""

import re
from contextlib import suppress

from bs4 import Tag
from soupsieve import SelectorSyntaxError

from slicedrift.commands.story.pages import Page

# These pseudo-classes pick among the matches, or depend on what the user has done, so they are passed over.
_STATE_OR_POSITION = re.compile(
    r":(visible|hidden|first|last|checked|selected|disabled|enabled|focus|hover|invalid|valid)(?![\w-])|:(eq|nth)\(-?\d+\)"
)
_TEXT_FILTER = re.compile(r":(has-text|text|text-is|contains)\(")
_LEADING_HTML_OR_BODY = re.compile(r"^((html|body)(?![\w.#:\[-])[ >]*)+")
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


class UncheckableSelector(Exception):
    """A selector is made at run time, or is of a kind that is not read."""


def locates(selector: str, pages: list[Page]) -> bool:
    """For CSS, and for Playwright's forms such as `text=Pay`."""
    engine, _, rest = selector.partition("=")
    wanted = rest.strip("'\"")
    if engine == "text":
        return any(wanted.lower() in _text_of(page.soup).lower() for page in pages)
    if engine in ("data-testid", "data-test", "id"):
        return any(page.soup.find(True, attrs={engine: wanted}) for page in pages)
    return engine == "nth" or bool(select(selector.removeprefix("css="), pages))


def select(selector: str, pages: list[Page]) -> list[Tag]:
    """The elements that a CSS selector matches. One that is not valid matches none."""
    css = _STATE_OR_POSITION.sub(":is(*)", selector)
    css = _TEXT_FILTER.sub(":-soup-contains(", css).lstrip("> ")
    if css.startswith(("//", "xpath=", "..", "role=")):
        raise UncheckableSelector
    css = _LEADING_HTML_OR_BODY.sub("", css) or "*"  # a saved fragment has neither
    with suppress(SelectorSyntaxError, NotImplementedError):
        return [tag for page in pages for tag in page.soup.select(css)]
    return []


def with_role(role: str, pages: list[Page]) -> list[Tag]:
    role = re.sub(r"\W", "", role)
    selector = f"[role~='{role}']"
    if role in _ROLES:
        selector += f", {_ROLES[role]}"
    return select(selector, pages)


def shown_text(tag: Tag) -> str:
    """Its text, or else the attribute that a browser shows in its place."""
    return _text_of(tag) or str(tag.get("value") or tag.get("alt") or tag.get("title") or tag.get("placeholder") or "")


def accessible_names(tag: Tag) -> list[str]:
    """A browser puts spaces between cells and blocks, and reads an image as its `alt`."""
    spaced_text = " ".join(tag.get_text(" ").split())
    images = [str(image["alt"]) for image in tag.select("img[alt]")]
    return [shown_text(tag), spaced_text, *images, *labels_of(tag)]


def labels_of(tag: Tag) -> list[str]:
    document = list(tag.parents)[-1]
    label_ids = str(tag.get("aria-labelledby") or "").split()
    labels = [label for label_id in label_ids for label in document.find_all(id=label_id)]
    if tag.name in ("input", "select", "textarea", "button", "output"):
        labels += tag.find_parents("label")
        if tag.has_attr("id"):
            labels += document.find_all("label", attrs={"for": str(tag["id"])})
    texts = list(map(_text_of, labels))
    if tag.has_attr("aria-label"):
        texts.append(str(tag["aria-label"]))
    return texts


def _text_of(tag: Tag) -> str:
    return " ".join(tag.get_text().split())
