"""Whether the project's TypeScript accepts the new tests."""

import json
import os
import re
from contextlib import suppress

from slicedrift.authoring.generate.planning import Plan
from slicedrift.authoring.generate.programs import CannotRun, node
from slicedrift.core.files import join, parent

_ERROR = re.compile(r"^(?:(.+?)\((\d+),\d+\): )?error (TS\d+: .*)$", re.MULTILINE)


def compile_tests(plan: Plan) -> None:
    """Sets each draft's `compile_errors`, or adds a remark on why it could not."""
    compiler = plan.code.installed("typescript/bin/tsc")
    by_config: dict[str | None, list[str]] = {}
    for path in (path for path in plan.files if plan.styles[path].is_typed):
        by_config.setdefault(_nearest_config(plan, path) if compiler else None, []).append(path)
    for folder, paths in by_config.items():
        try:
            if compiler is None or folder is None:
                raise CannotRun("TypeScript is not installed" if compiler is None else "there is no tsconfig.json")
            _note_errors(plan, paths, _compile(plan, compiler, folder, paths))
        except (CannotRun, OSError) as reason:
            plan.remarks.append(f"The tests parse, but were not type-checked: {reason}.")


def _nearest_config(plan: Plan, path: str) -> str | None:
    while path:
        path = parent(path)
        if plan.code.project.files.is_file(join(path, "tsconfig.json")):
            return path
    return None


def _compile(plan: Plan, compiler: str, folder: str, paths: list[str]) -> str:
    """With the project's settings on just these files, which its own config may leave out."""
    root = plan.code.project.root
    config = root / folder / f"tsconfig.slicedrift-{os.getpid()}.json"
    options = {
        "noEmit": True,
        "composite": False,
        "incremental": False,
        "emitDeclarationOnly": False,
        "rootDir": root.anchor,
    }
    files = [str(root / path) for path in [*paths, *(path for path in plan.code.paths if path.endswith(".d.ts"))]]
    try:
        config.write_text(
            json.dumps({"extends": "./tsconfig.json", "compilerOptions": options, "files": files, "include": []})
        )
        return node(root, [compiler, "--pretty", "false", "--project", str(config)])
    finally:
        with suppress(OSError):
            config.unlink()


def _note_errors(plan: Plan, paths: list[str], output: str) -> None:
    errors = _ERROR.findall(output)
    general = [message for file, _, message in errors if not file or file.endswith(".json")]
    if general or (output.strip() and not errors):
        raise CannotRun(f"tsc says {(general or [output.strip()])[0][:300]}")
    for path in paths:
        drafts, text = [draft for draft in plan.drafts if draft.file == path], plan.files[path]
        lines, old = text.assembled()[0], set(text.old_lines)
        here = [(int(line), message) for file, line, message in errors if file.replace("\\", "/") == path]
        # An error in the imports or the set-up that were added counts against every test that runs.
        shared = [
            m for n, m in here if not any(n in d.lines for d in drafts) and lines[min(n, len(lines)) - 1] not in old
        ]
        for draft in drafts:
            draft.compile_errors = [] if draft.is_todo else shared + [m for n, m in here if n in draft.lines]
