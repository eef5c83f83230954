"""Running TypeScript's compiler on some files, for their errors only."""

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from slicedrift.toolchain.programs import CannotRun, node_program, run, temporary_file

_ERROR = re.compile(r"^(?:(.+?)\((\d+),\d+\): )?error (TS\d+: .*)$", re.MULTILINE)
_ONLY_CHECK = {"noEmit": True, "composite": False, "incremental": False, "emitDeclarationOnly": False}

Errors = dict[str, list[tuple[int, str]]]
"""By file: the line and the message of each."""


class Tsc(NamedTuple):
    """The TypeScript compiler that a project has installed."""

    script: str
    root: Path
    """The project's. All other paths start there."""
    declaration_files: list[str]
    """These are part of every run, as they may declare globals."""

    def errors(self, folder: str, paths: list[str], options: dict[str, Any] | None) -> Errors:
        """With the `tsconfig.json` in `folder`, or else with these `compilerOptions`. Raises CannotRun.

        A temporary config names just these files, as the project's own may leave them out.
        """
        config = self.root / folder / f"tsconfig.slicedrift-{os.getpid()}.json"
        command = [node_program(), self.script, "--pretty", "false", "--project", str(config)]
        try:
            with temporary_file(config, json.dumps(self._config(paths, options)).encode()):
                output = run(command, self.root).output
        except OSError as error:
            raise CannotRun(f"{config.name} cannot be written: {error.strerror}") from None
        return _errors_in(output, paths)

    def _config(self, paths: list[str], options: dict[str, Any] | None) -> dict[str, Any]:
        config = {
            "compilerOptions": {**_ONLY_CHECK, "rootDir": self.root.anchor, **(options or {})},
            "files": [str(self.root / path) for path in paths + self.declaration_files],
            "include": [],
        }
        if options:
            return config
        return {"extends": "./tsconfig.json", **config}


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
