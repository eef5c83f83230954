"""Which elements differ between two versions of a model, and which verdicts that can change."""

from collections.abc import Iterable, Set

from slicedrift.core.elements import Element
from slicedrift.core.model import Model
from slicedrift.core.names import short_key
from slicedrift.drift.verdict import Verdict


def changed_elements(old: Model, new: Model) -> set[str]:
    """The ids and short keys of the elements of each slice whose elements or context differ."""
    old_slices = _context_and_elements(old)
    new_slices = _context_and_elements(new)
    changed: set[str] = set()
    for slices, others in ((old_slices, new_slices), (new_slices, old_slices)):
        for slice_id, (context, elements) in slices.items():
            if others.get(slice_id) != (context, elements):
                changed |= _ids_and_keys(elements)
    return changed


def depends_on_elements(verdict: Verdict, ids_and_keys: Set[str]) -> bool:
    if verdict.names_unknown_elements:
        return True  # its findings suggest the nearest name among all elements
    if not ids_and_keys.isdisjoint(verdict.mentions):
        return True
    return not ids_and_keys.isdisjoint(_ids_and_keys(verdict.slice.dependencies))


def _context_and_elements(model: Model) -> dict[str, tuple[str, tuple[Element, ...]]]:
    return {slice_.id: (slice_.context, slice_.elements + slice_.dependencies) for slice_ in model.slices}


def _ids_and_keys(elements: Iterable[Element]) -> set[str]:
    return {name for element in elements for name in (element.id, short_key(element.title)) if name}
