"""Which element of the model a name in one slice's tests refers to."""

from collections.abc import Mapping

from slicedrift.core.elements import Element
from slicedrift.core.model import Model, Slice
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind


def find_element(
    model: Model, slice_: Slice, kind: Kind, name: str, former_titles: Mapping[str, Element]
) -> Element | None:
    """The slice's own element, else another of that name, else one that had the name, else one with another ending.

    `former_titles` are by name key.
    """
    key = name_key(name)
    for element in slice_.elements:
        if element.kind is kind and name_key(element.title) == key:
            return element
    if exact := _nearest(model, slice_, kind, model.elements.exact(name) + model.dependencies.exact(name)):
        return exact
    renamed = former_titles.get(key)
    if renamed and renamed.kind is kind:
        return renamed
    return _nearest(model, slice_, kind, model.elements.related(name) + model.dependencies.related(name))


def _nearest(model: Model, slice_: Slice, kind: Kind, namesakes: list[tuple[Element, Slice]]) -> Element | None:
    """The slice's own comes first, then one that it depends on, then a whole element, then one of its context."""
    of_kind = [(element, owner) for element, owner in namesakes if element.kind is kind]
    if not of_kind:
        return None
    dependency_ids = {dependency.id for dependency in slice_.dependencies} - {None}

    def distance(namesake: tuple[Element, Slice]) -> tuple[bool, ...]:
        element, owner = namesake
        is_own = owner is slice_ and not element.is_reference
        return not is_own, element.id not in dependency_ids, element.is_reference, owner.context != slice_.context

    nearest, _ = min(of_kind, key=distance)
    if nearest.is_reference:
        return model.elements_by_id.get(nearest.id, nearest)
    return nearest
