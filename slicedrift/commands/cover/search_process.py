"""The long-lived Node process that runs the real deciders. Its code is in `search/`."""

import json
import os
import re
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from slicedrift.codegen.codebase import Codebase
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.source_constants import phrases_in
from slicedrift.core.paths import parent
from slicedrift.languages.typescript.nodes import string_value
from slicedrift.toolchain.programs import CannotRun, node_program, started
from slicedrift.toolchain.runners import gist, node_options

_MARK = b"slicedrift:"
_LOAD_SECONDS = 30
_SILENT_SECONDS = 5
"""A search gives a sign of life twice a second. After this long without one, a decider is blocking the process."""
# Optimised code does not count its calls, which would spoil the coverage of a single one.
_V8_OPTIONS = ("--no-opt", "--no-maglev", "--max-old-space-size=1024")
_MAIN = Path(__file__).with_name("search") / "main.mjs"


class ProcessLost(CannotRun):
    """The Node process has ended, or had to be ended."""

    def __init__(self, reason: str, trying: dict[str, Any] | None = None) -> None:
        super().__init__(reason)
        self.trying = trying
        """The `given` and `when` of the async call that it was in, if it said so."""


class SearchProcess:
    """The Node process. It starts when a decider is first loaded, and again after it was lost."""

    def __init__(self, code: Codebase, deciders: list[Decider]) -> None:
        self._code = code
        self._root = code.project.root
        self.names = {decider: f"decider{number}" for number, decider in enumerate(deciders)}
        self._stack = ExitStack()
        self._process: subprocess.Popen[bytes] | None = None
        self._loaded: set[Decider] = set()
        self._problems: dict[Decider, str] = {}

    def close(self) -> None:
        self._stack.close()
        self._process = None
        self._loaded = set()

    def load(self, deciders: list[Decider]) -> dict[Decider, str]:
        """Gives the reason for each that cannot be loaded. One that ends the process has the others loaded again."""
        while waiting := self._not_yet_loaded(deciders):
            try:
                self._load_one(waiting[0])
            except CannotRun as reason:
                problem = str(reason).replace(f"{self._root}{os.sep}", "")
                self._problems[waiting[0]] = re.sub(r" imported from \S*decider\d+\.mts", "", problem)
        return self._problems

    def ask(self, request: str, body: dict[str, Any], time_limit: float) -> dict[str, Any]:
        """Raises CannotRun with the problem that Node names, or ProcessLost."""
        assert self._process and self._process.stdin
        deadline = time.monotonic() + time_limit
        with suppress(OSError):  # it has ended, which shows when its answer is read
            self._process.stdin.write(json.dumps({"request": request, **body}).encode() + b"\n")
            self._process.stdin.flush()
        longest_silence = _SILENT_SECONDS if request == "search" else time_limit
        answer: dict[str, Any] = {"trying": None}
        while "trying" in answer:  # a sign of life
            answer = self._next_message(deadline, longest_silence, answer["trying"])
        if "problem" in answer:
            raise CannotRun(gist(answer["problem"]))
        return answer

    def _next_message(self, deadline: float, longest_silence: float, trying: dict[str, Any] | None) -> dict[str, Any]:
        seconds_left = max(deadline - time.monotonic(), 0)
        try:
            line = self._lines.get(timeout=min(seconds_left, longest_silence))
        except Empty:
            self.close()
            if seconds_left <= _SILENT_SECONDS:  # the time was up, so the last call is not to blame
                trying = None
            raise ProcessLost("Node gave no answer in time", trying) from None
        if line:
            return dict(json.loads(line))
        self._stderr.seek(0)
        complaint = gist(self._stderr.read().decode(errors="replace"))
        self.close()
        if complaint:
            raise ProcessLost(f"Node ended: {complaint}")
        raise ProcessLost("Node ended")

    def _not_yet_loaded(self, deciders: list[Decider]) -> list[Decider]:
        return [decider for decider in deciders if decider not in self._loaded and decider not in self._problems]

    def _load_one(self, decider: Decider) -> None:
        if self._process is None:
            self._start()
        name = self.names[decider]
        entry = self._folder / f"{name}.mts"
        entry.write_text(_entry_module(self._root, decider), encoding="utf-8")
        files = [str(self._root / path) for path in decider.files]
        phrases = phrases_in(self._code, decider.files)
        self.ask("load", {"name": name, "entry": str(entry), "files": files, "phrases": phrases}, _LOAD_SECONDS)
        self._loaded.add(decider)

    def _start(self) -> None:
        self._folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
        self._stderr = self._stack.enter_context((self._folder / "stderr").open("w+b"))
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        options = [option for option in node_options(self._code.npm) if not option.endswith("-types")]
        command = [node_program(), *_V8_OPTIONS, *options, str(_MAIN)]
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._stderr}
        self._process = self._stack.enter_context(started(command, self._root, None, **streams))
        Thread(target=_listen, args=(self._process.stdout, self._lines), daemon=True).start()
        if "tsx" not in " ".join(options):
            self.ask("hooks", {"resolutions": self._resolutions()}, _LOAD_SECONDS)

    def _resolutions(self) -> dict[str, dict[str, str]]:
        """By file, where each of its imports leads. Node alone finds no file without its extension."""
        found: dict[str, dict[str, str]] = {}
        pending = [path for decider in self.names for path in decider.files]
        for path in pending:
            importer = str(self._root / path)
            if importer not in found:
                imported = _imported_by(self._code, path)
                found[importer] = {specifier: str(self._root / file) for specifier, file in imported.items()}
                pending += imported.values()
        return found


def _imported_by(code: Codebase, path: str) -> dict[str, str]:
    """The project's files, by the specifiers that import them."""
    files = {}
    for statement in code.statements(path):
        specifier = string_value(statement.child_by_field_name("source"))
        if specifier and (file := code.sources.resolve(parent(path), specifier)):
            files[specifier] = file
    return files


def _entry_module(root: Path, decider: Decider) -> str:
    """TypeScript whose default export is the decider."""
    lines = ["const exported = (all) => (all.default?.__esModule ? all.default : { ...all.default, ...all });"]
    for needed in sorted(decider.imports):
        if needed.form == "type":
            continue
        source = needed.module
        if source.startswith("./"):
            source = (root / source).as_uri()
        binding = f"default: {needed.name}" if needed.form == "default" else needed.name.replace(" as ", ": ")
        # For a static import of CommonJS, tsx runs a copy that has neither the file's name nor a source map.
        lines.append(f"const {{ {binding} }} = exported(await import({json.dumps(source)}));")
    members = ", ".join(f"{role}: {value}" for role, value in decider.members.items())
    lines.append(f"export default {{ {members} }};")
    return "\n".join(lines)


def _listen(output: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    """Passes on the lines that the search printed, and an empty one at the end."""
    with output:
        for line in output:
            if line.startswith(_MARK):
                lines.put(line.removeprefix(_MARK))
    lines.put(b"")
