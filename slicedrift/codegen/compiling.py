"""Whether the project's TypeScript accepts the new tests."""

import json
import os
import re
from typing import Any

from slicedrift.codegen.planning import Plan
from slicedrift.core.paths import join, parent
from slicedrift.toolchain.codebase import Codebase
from slicedrift.toolchain.programs import CannotRun, node_program, run, temporary_file

_ERROR = re.compile(r"^(?:(.+?)\((\d+),\d+\): )?error (TS\d+: .*)$", re.MULTILINE)

Errors = dict[str, list[tuple[int, str]]]
"""By file: the line and the message of each."""


def compile_tests(plan: Plan) -> None:
    """Sets each draft's `compile_errors`, or adds a remark on why it could not."""
    errors: Errors = {}
    typed = [path for path in plan.files if plan.styles[path].is_typed]
    for paths in _by_config(plan.code, typed, None).values():
        try:
            errors |= type_errors(plan.code, paths)
        except CannotRun as reason:
            plan.remarks.append(f"The tests parse, but were not type-checked: {reason}.")
    for path, here in errors.items():
        drafts, text = [draft for draft in plan.drafts if draft.file == path], plan.files[path]
        lines, old = text.assembled()[0], set(text.old_lines)
        # An error in the imports or the set-up that were added counts against every test that runs.
        shared = [
            m for n, m in here if not any(n in d.lines for d in drafts) and lines[min(n, len(lines)) - 1] not in old
        ]
        for draft in drafts:
            draft.compile_errors = [] if draft.is_todo else shared + [m for n, m in here if n in draft.lines]


def type_errors(code: Codebase, paths: list[str], options: dict[str, Any] | None = None) -> Errors:
    """`options` take the place of the project's."""
    found: Errors = {}
    for folder, own in _by_config(code, paths, options).items():
        if folder is None:
            raise CannotRun("there is no tsconfig.json" if _compiler_of(code) else "TypeScript is not installed")
        found |= _errors_in(_compile(code, folder, own, options), own)
    return found


def _by_config(code: Codebase, paths: list[str], options: dict[str, Any] | None) -> dict[str | None, list[str]]:
    groups: dict[str | None, list[str]] = {}
    for path in paths:
        groups.setdefault(parent(path) if options else _nearest_config(code, path), []).append(path)
    return groups


def _compiler_of(code: Codebase) -> str | None:
    return code.installed("typescript/bin/tsc")


def _run_compiler(code: Codebase, arguments: list[str]) -> str:
    if (compiler := _compiler_of(code)) is None:
        raise CannotRun("TypeScript is not installed")
    return run([node_program(), compiler, "--pretty", "false", *arguments], code.project.root).output


def _nearest_config(code: Codebase, path: str) -> str | None:
    while path:
        path = parent(path)
        if code.project.files.is_file(join(path, "tsconfig.json")):
            return path
    return None


def _compile(code: Codebase, folder: str, paths: list[str], own: dict[str, Any] | None) -> str:
    """With the project's settings on just these files, which its own config may leave out."""
    root = code.project.root
    config = root / folder / f"tsconfig.slicedrift-{os.getpid()}.json"
    options = {
        "noEmit": True,
        "composite": False,
        "incremental": False,
        "emitDeclarationOnly": False,
        "rootDir": root.anchor,
    }
    files = [str(root / path) for path in [*paths, *(path for path in code.paths if path.endswith(".d.ts"))]]
    settings = {"compilerOptions": options | (own or {}), "files": files, "include": []}
    try:
        with temporary_file(
            config, json.dumps(settings if own else {"extends": "./tsconfig.json", **settings}).encode()
        ):
            return _run_compiler(code, ["--project", str(config)])
    except OSError as error:
        raise CannotRun(f"{config.name} cannot be written: {error.strerror}") from None


def _errors_in(output: str, paths: list[str]) -> Errors:
    errors = _ERROR.findall(output)
    general = [message for file, _, message in errors if not file or file.endswith(".json")]
    if general or (output.strip() and not errors):
        raise CannotRun(f"tsc says {(general or [output.strip()])[0][:300]}")
    return {path: [(int(n), text) for file, n, text in errors if file.replace("\\", "/") == path] for path in paths}
