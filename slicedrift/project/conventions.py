"""What finding a project's files must know of the stacks that slicedrift reads."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from slicedrift.core.files import Files


class FileConventions(NamedTuple):
    """How all front ends together name and lay out their files. `frontends.protocol` explains each part."""

    build_folders: Mapping[str, tuple[str, ...]]
    """For each file that marks a root, such as `package.json`: the folders beside it that are left out."""
    is_test_file: Callable[[str], bool]
    has_test_name: Callable[[str], bool]
    is_helper: Callable[[Files, str], bool]

    def marks_a_root(self, file_names: list[str]) -> bool:
        return not self.build_folders.keys().isdisjoint(file_names)

    def build_folders_beside(self, file_names: list[str]) -> list[str]:
        return [folder for marker, folders in self.build_folders.items() if marker in file_names for folder in folders]
