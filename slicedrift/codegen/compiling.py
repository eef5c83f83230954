"""Asking the project's own TypeScript compiler for the errors in some files."""

import json
import os
import re
from typing import Any

from slicedrift.core.paths import folders_above, join, parent
from slicedrift.toolchain.codebase import Codebase
from slicedrift.toolchain.programs import CannotRun, node_program, run, temporary_file

_COMPILER = "typescript/bin/tsc"
_NOT_INSTALLED = "TypeScript is not installed"
_ERROR = re.compile(r"^(?:(.+?)\((\d+),\d+\): )?error (TS\d+: .*)$", re.MULTILINE)
_ONLY_CHECK = {"noEmit": True, "composite": False, "incremental": False, "emitDeclarationOnly": False}

Errors = dict[str, list[tuple[int, str]]]
"""By file: the line and the message of each."""


def type_errors(code: Codebase, paths: list[str], options: dict[str, Any] | None = None) -> Errors:
    """`options` take the place of the project's `compilerOptions`. Raises CannotRun."""
    errors: Errors = {}
    for folder, group in by_config_folder(code, paths, options).items():
        if folder is None:
            raise CannotRun("there is no tsconfig.json" if code.installed(_COMPILER) else _NOT_INSTALLED)
        errors |= _errors_in(_compile(code, folder, group, options), group)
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


def _compile(code: Codebase, folder: str, paths: list[str], options: dict[str, Any] | None) -> str:
    """Through a temporary config that names just these files, as the project's own may leave them out."""
    config = code.project.root / folder / f"tsconfig.slicedrift-{os.getpid()}.json"
    try:
        with temporary_file(config, json.dumps(_config_for(code, paths, options)).encode()):
            return _run_compiler(code, ["--project", str(config)])
    except OSError as error:
        raise CannotRun(f"{config.name} cannot be written: {error.strerror}") from None


def _config_for(code: Codebase, paths: list[str], options: dict[str, Any] | None) -> dict[str, Any]:
    root = code.project.root
    declarations = [path for path in code.paths if path.endswith(".d.ts")]
    config = {
        "compilerOptions": {**_ONLY_CHECK, "rootDir": root.anchor, **(options or {})},
        "files": [str(root / path) for path in paths + declarations],
        "include": [],
    }
    if options:
        return config
    return {"extends": "./tsconfig.json", **config}


def _run_compiler(code: Codebase, arguments: list[str]) -> str:
    compiler = code.installed(_COMPILER)
    if compiler is None:
        raise CannotRun(_NOT_INSTALLED)
    return run([node_program(), compiler, "--pretty", "false", *arguments], code.project.root).output


def _errors_in(output: str, paths: list[str]) -> Errors:
    found = _ERROR.findall(output)
    if output.strip() and not found:
        raise CannotRun(f"tsc says {output.strip()[:300]}")
    errors: Errors = {path: [] for path in paths}
    for file, line, message in found:
        if not file or file.endswith(".json"):  # the fault is in the set-up, and no test was checked
            raise CannotRun(f"tsc says {message[:300]}")
        path = file.replace("\\", "/")
        if path in errors:
            errors[path].append((int(line), message))
    return errors
