"""What a `slice.json` says apart from its specs: its names and its elements."""

from typing import Any, NamedTuple

from slicedrift.core.elements import Element, Link, Processor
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
    processors: tuple[Processor, ...] = ()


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
    elements = [_element(raw, kind, fields) for section, kind in _SECTIONS.items() for raw in objects(design, section)]
    processors = [_processor(raw) for raw in objects(design, "processors")]
    links = [link for element in elements for link in element.links]
    links += [link for processor in processors for link in processor.links]
    links += [link for screen in objects(design, "screens") for link in _links(screen)]
    return Outline(
        id=text(design, "id").strip(),
        title=text(design, "title"),
        context=text(design, "context"),
        status=text(design, "status"),
        is_stub=design.keys().isdisjoint(("specifications", *_SECTIONS)),
        elements=tuple(elements),
        dependencies=tuple([Element(link.id, link.title, link.kind, is_reference=True) for link in links if link.kind]),
        processors=tuple(processors),
    )


def _element(raw: Raw, kind: Kind, fields: FieldReader) -> Element:
    return Element(
        text(raw, "id") or None,
        text(raw, "title"),
        kind,
        fields.of_element(raw),
        _aggregate(raw),
        is_external=raw.get("context") == "EXTERNAL",
        links=_links(raw),
    )


def _processor(raw: Raw) -> Processor:
    return Processor(_lenient_text(raw, "id") or None, _lenient_text(raw, "title"), _links(raw))


def _lenient_text(raw: Raw, key: str) -> str:
    """For what only the source rules look at. A wrong shape there is no reason to refuse the design."""
    return text(raw, key) if isinstance(raw.get(key), str | int) and not isinstance(raw[key], bool) else ""


def _aggregate(raw: Raw) -> str | None:
    aggregate = raw.get("aggregate")
    if isinstance(aggregate, str) and aggregate.strip().lower() not in ("", "default"):
        return aggregate
    return None


def _links(raw: Raw) -> tuple[Link, ...]:
    """Those to elements and automations. Screens are left out."""
    links = []
    for dependency in objects(raw, "dependencies"):
        element_type = text(dependency, "elementType")
        is_inbound = str(dependency.get("type")).upper() == "INBOUND"
        if kind := kind_named(element_type):
            links.append(Link(is_inbound, text(dependency, "id") or None, text(dependency, "title"), kind))
        elif element_type.upper() in ("AUTOMATION", "PROCESSOR"):
            links.append(Link(is_inbound, _lenient_text(dependency, "id") or None, "", None))
    return tuple(links)
