"""What a `slice.json` says apart from its specs: its names and its elements."""

from typing import Any, NamedTuple

from slicedrift.core.elements import Element
from slicedrift.core.steps import Kind
from slicedrift.design.fields import FieldReader
from slicedrift.design.lenient_json import Raw, kind_named, objects, text, wrong_shape

_SECTIONS = {"commands": Kind.COMMAND, "events": Kind.EVENT, "readmodels": Kind.READMODEL}


class Outline(NamedTuple):
    """A design without its specs and storylines."""

    id: str
    title: str
    context: str
    status: str
    is_stub: bool
    """It has no key for specs or elements."""
    elements: tuple[Element, ...]
    dependencies: tuple[Element, ...]


NO_OUTLINE = Outline("", "", "", "", is_stub=True, elements=(), dependencies=())


def as_design(document: Any) -> Raw:
    if not isinstance(document, dict):
        raise wrong_shape("a design", "an object", document)
    if "readModels" in document:
        document.setdefault("readmodels", document["readModels"])
    return document


def read_outline(document: Any, fields: FieldReader) -> Outline:
    design = as_design(document)
    objects(design, "specifications")  # a wrong shape here should show before anyone asks for the specs
    elements: list[Element] = []
    dependencies: list[Element] = []
    for section, kind in _SECTIONS.items():
        for raw in objects(design, section):
            elements.append(_element(raw, kind, fields))
            dependencies += _dependencies(raw)
    for section in ("processors", "screens"):
        for raw in objects(design, section):
            dependencies += _dependencies(raw)
    return Outline(
        id=text(design, "id").strip(),
        title=text(design, "title"),
        context=text(design, "context"),
        status=text(design, "status"),
        is_stub=design.keys().isdisjoint(("specifications", *_SECTIONS)),
        elements=tuple(elements),
        dependencies=tuple(dependencies),
    )


def _element(raw: Raw, kind: Kind, fields: FieldReader) -> Element:
    saved_fields = fields.of_element(raw)
    return Element(text(raw, "id") or None, text(raw, "title"), kind, saved_fields, _aggregate(raw))


def _aggregate(raw: Raw) -> str | None:
    aggregate = raw.get("aggregate")
    if isinstance(aggregate, str) and aggregate.strip().lower() not in ("", "default"):
        return aggregate
    return None


def _dependencies(raw: Raw) -> list[Element]:
    references = []
    for dependency in objects(raw, "dependencies"):
        if kind := kind_named(text(dependency, "elementType")):
            id_ = text(dependency, "id") or None
            references.append(Element(id_, text(dependency, "title"), kind, is_reference=True))
    return references
