"""Whether the project's TypeScript accepts some files, each with the `tsconfig.json` that applies to it."""

from typing import Any

from slicedrift.core.paths import folders_above, join, parent
from slicedrift.toolchain.codebase import Codebase
from slicedrift.toolchain.programs import CannotRun
from slicedrift.toolchain.tsc import Errors, Tsc


def type_errors(code: Codebase, paths: list[str], options: dict[str, Any] | None = None) -> Errors:
    """`options` take the place of the project's `compilerOptions`. Raises CannotRun."""
    errors: Errors = {}
    for folder, group in by_config_folder(code, paths, options).items():
        tsc = _installed_tsc(code)
        if folder is None:
            raise CannotRun("there is no tsconfig.json")
        errors |= tsc.errors(folder, group, options)
    return errors


def by_config_folder(
    code: Codebase, paths: list[str], options: dict[str, Any] | None = None
) -> dict[str | None, list[str]]:
    """The files that one run of the compiler can check together. Those under None have no `tsconfig.json`."""
    groups: dict[str | None, list[str]] = {}
    for path in paths:
        folder = parent(path) if options else _nearest_config_folder(code, path)
        groups.setdefault(folder, []).append(path)
    return groups


def _nearest_config_folder(code: Codebase, path: str) -> str | None:
    for folder in (*folders_above(path), ""):
        if code.project.files.is_file(join(folder, "tsconfig.json")):
            return folder
    return None


def _installed_tsc(code: Codebase) -> Tsc:
    script = code.installed("typescript/bin/tsc")
    if script is None:
        raise CannotRun("TypeScript is not installed")
    return Tsc(script, code.project.root, [path for path in code.paths if path.endswith(".d.ts")])
