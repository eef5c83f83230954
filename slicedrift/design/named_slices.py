"""The slices that `--slice` names."""

from collections.abc import Iterable, Sequence

from slicedrift.core.model import Slice
from slicedrift.core.names import NameIndex


def slices_named(slices: Sequence[Slice], name: str) -> list[Slice]:
    """By id, or else by title. Slices of several contexts may have one title."""
    by_title = NameIndex((title, slice_) for slice_ in slices for title in slice_.titles)
    return [slice_ for slice_ in slices if slice_.id == name] or by_title.find(name)


def with_asked_for(slices: Iterable[Slice], names: Sequence[str]) -> list[Slice]:
    slices = list(slices)
    ids = {slice_.id for name in names for slice_ in slices_named(slices, name)}
    return [slice_._replace(is_asked_for=True) if slice_.id in ids else slice_ for slice_ in slices]
