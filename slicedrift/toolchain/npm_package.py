"""What a project's `package.json` says, and what is installed for it."""

from functools import cached_property
from typing import Any

from slicedrift.languages.typescript.imports.config_files import read_config
from slicedrift.languages.typescript.imports.packages import split_specifier
from slicedrift.project.opening import Project
from slicedrift.toolchain.tool_output import without_tool_output

_DEPENDENCY_TABLES = ("dependencies", "devDependencies", "peerDependencies")


class NpmPackage:
    """The npm package at a project's root."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """Empty where there is no valid `package.json`."""
        return read_config(self.project.files, "package.json")

    @cached_property
    def dependencies(self) -> set[str]:
        return {name for key in _DEPENDENCY_TABLES for name in self._table(key)}

    @property
    def test_script(self) -> str:
        return str(self._table("scripts").get("test", ""))

    @property
    def declaration_files(self) -> list[str]:
        """The `.d.ts` files. The compiler needs a generated one too, though git ignores it."""
        paths = sorted(path for path in self.project.inventory.walked_files if path.endswith(".d.ts"))
        return without_tool_output(self.project.files, paths)

    def installed(self, name: str) -> str | None:
        """The path of something under the nearest `node_modules` that has it."""
        root = self.project.root
        paths = (folder / "node_modules" / name for folder in (root, *root.parents))
        return next((str(path) for path in paths if path.exists()), None)

    def has_package(self, specifier: str) -> bool:
        """Whether the package that an import names is a dependency, or is installed."""
        name, _ = split_specifier(specifier)
        return name in self.dependencies or bool(self.installed(name))

    def _table(self, key: str) -> dict[str, Any]:
        table = self.manifest.get(key)
        return table if isinstance(table, dict) else {}
