"""What a `slice.json` says apart from its specs: its names and its elements."""

from functools import lru_cache
from typing import Any, NamedTuple

from slicedrift.core.elements import Element, Field
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind
from slicedrift.design.shapes import Raw, flag, is_compared, is_list, kind_named, objects, text, wrong_shape

_FIELD_KEYS = ("name", "type", "cardinality", "optional", "generated", "technicalAttribute", "idAttribute")
_NO_KEYS: frozenset[str] = frozenset()
_SECTIONS = {"commands": Kind.COMMAND, "events": Kind.EVENT, "readmodels": Kind.READMODEL}


class Outline(NamedTuple):
    id: str
    title: str
    context: str
    status: str
    is_stub: bool
    elements: tuple[Element, ...]
    dependencies: tuple[Element, ...]


def as_design(document: Any) -> Raw:
    if not isinstance(document, dict):
        raise wrong_shape("a design", "an object", document)
    if "readModels" in document:
        document.setdefault("readmodels", document["readModels"])
    return document


def read_outline(document: Any) -> Outline:
    design = as_design(document)
    objects(design, "specifications")  # a wrong shape here should show before anyone asks for the specs
    elements: list[Element] = []
    dependencies: list[Element] = []
    for section, kind in _SECTIONS.items():
        for raw in objects(design, section):
            elements.append(_element(raw, kind))
            dependencies += _dependencies(raw)
    for section in ("processors", "screens"):
        for raw in objects(design, section):
            dependencies += _dependencies(raw)
    return Outline(
        text(design, "id").strip(),
        text(design, "title"),
        text(design, "context"),
        text(design, "status"),
        not any(key in design for key in ("specifications", *_SECTIONS)),
        tuple(elements),
        tuple(dependencies),
    )


def _element(raw: Raw, kind: Kind) -> Element:
    fields = {}
    unchecked = _NO_KEYS
    for raw_field in objects(raw, "fields"):
        try:
            key, field = _known_field(*map(raw_field.get, _FIELD_KEYS))
        except TypeError:  # a list or an object cannot be remembered
            key, field = _field(raw_field)
        if field.name:
            fields[key] = field
            if not field.compared:
                unchecked |= {key}
    aggregate = raw.get("aggregate")
    named = isinstance(aggregate, str) and aggregate.strip().lower() not in ("", "default")
    id_, title = text(raw, "id") or None, text(raw, "title")
    return Element(id_, title, kind, fields, aggregate if named else None, False, unchecked)


def _field(raw: Raw) -> tuple[str, Field]:
    name = text(raw, "name")
    required = not (flag(raw, "optional") or flag(raw, "generated") or flag(raw, "technicalAttribute"))
    return name_key(name), Field(name, text(raw, "type"), is_list(raw), required, is_compared(raw))


@lru_cache(maxsize=4096, typed=True)
def _known_field(*values: object) -> tuple[str, Field]:
    """The same few fields recur all over a model, and even a one-file run reads every element."""
    return _field(dict(zip(_FIELD_KEYS, values, strict=True)))


def _dependencies(raw: Raw) -> list[Element]:
    return [
        Element(text(dependency, "id") or None, text(dependency, "title"), kind, {}, is_reference=True)
        for dependency in objects(raw, "dependencies")
        if (kind := kind_named(text(dependency, "elementType")))
    ]
