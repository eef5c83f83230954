"""What finding a project's files must know of the stacks that slicedrift reads."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from slicedrift.core.files import Files


class FileConventions(NamedTuple):
    """How all front ends together name and lay out their files. `frontends.protocol` explains each part."""

    build_folders: Mapping[str, tuple[str, ...]]
    """For each file that marks a root, such as `package.json`: the folders beside it that are left out."""
    module_markers: frozenset[str]
    """Those of them that, below another of these, mark only a module of its project."""
    is_test_file: Callable[[str], bool]
    has_test_name: Callable[[str], bool]
    is_helper: Callable[[Files, str], bool]

    def marks_a_root(self, file_names: list[str], file_names_of_the_root: list[str]) -> bool:
        """For a folder below the root."""
        markers = self.build_folders.keys() & file_names
        has_modules = not self.module_markers.isdisjoint(file_names_of_the_root)
        return bool(markers - self.module_markers if has_modules else markers)

    def build_folders_beside(self, file_names: list[str]) -> list[str]:
        return [folder for marker, folders in self.build_folders.items() if marker in file_names for folder in folders]
