"""Whether the project's TypeScript accepts some files, each with the `tsconfig.json` that applies to it."""

from typing import Any

from slicedrift.core.paths import folders_above, join, parent
from slicedrift.toolchain.npm_package import NpmPackage
from slicedrift.toolchain.programs import CannotRun
from slicedrift.toolchain.tsc import Errors, Tsc


def type_errors(npm: NpmPackage, paths: list[str], options: dict[str, Any] | None = None) -> Errors:
    """`options` take the place of the project's `compilerOptions`. Raises CannotRun."""
    errors: Errors = {}
    for folder, group in by_config_folder(npm, paths, options).items():
        tsc = _installed_tsc(npm)
        if folder is None:
            raise CannotRun("there is no tsconfig.json")
        errors |= tsc.errors(folder, group, options)
    return errors


def by_config_folder(
    npm: NpmPackage, paths: list[str], options: dict[str, Any] | None = None
) -> dict[str | None, list[str]]:
    """The files that one run of the compiler can check together. Those under None have no `tsconfig.json`."""
    groups: dict[str | None, list[str]] = {}
    for path in paths:
        folder = parent(path) if options else _nearest_config_folder(npm, path)
        groups.setdefault(folder, []).append(path)
    return groups


def _nearest_config_folder(npm: NpmPackage, path: str) -> str | None:
    for folder in (*folders_above(path), ""):
        if npm.project.files.is_file(join(folder, "tsconfig.json")):
            return folder
    return None


def _installed_tsc(npm: NpmPackage) -> Tsc:
    script = npm.installed("typescript/bin/tsc")
    if script is None:
        raise CannotRun("TypeScript is not installed")
    return Tsc(script, npm.project.root, npm.declaration_files)
