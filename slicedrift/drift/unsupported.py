"""Tests in a language that is not read."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from slicedrift.core.files import base_name
from slicedrift.core.findings import Finding
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Slice
from slicedrift.core.test_paths import unsupported_language
from slicedrift.core.text import count
from slicedrift.drift.placement import Placer
from slicedrift.project.inventory import Inventory


class Unsupported(NamedTuple):
    slices_by_file: dict[str, tuple[Slice, ...]]
    slices: frozenset[Slice]

    def findings(self, selected: Set[Slice] | None) -> Iterator[Finding]:
        """One for each language. `selected` is None for a whole project."""
        paths = [path for path, slices in self.slices_by_file.items() if selected is None or selected & set(slices)]
        for language, same in grouped(paths, lambda path: [unsupported_language(base_name(path)) or ""]).items():
            yield Finding(
                "unsupported-tests",
                f"The project has {count(len(same), 'test file')} in {language}, which is not read.",
                "Compare those tests with the design yourself: their slices get no `untested-spec`.",
                file=same[0],
                subject=language,
            )


def unsupported_tests(inventory: Inventory, placer: Placer) -> Unsupported:
    """Beside tests that are read, only those that name a slice count: the rest may test a build script."""
    placed = {path: placer.may_take(placer.by_path(path).slices, path) for path in inventory.unsupported_tests}
    counted = {path: slices for path, slices in placed.items() if slices or not inventory.tests}
    return Unsupported(counted, frozenset(slice_ for slices in counted.values() for slice_ in slices))
