"""The long-lived Node process that runs the real deciders."""

import json
import re
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from slicedrift.commands.cover.deciders import Decider
from slicedrift.core.paths import parent
from slicedrift.toolchain.codebase import Codebase, string_value
from slicedrift.toolchain.programs import CannotRun, node_program, started
from slicedrift.toolchain.runners import gist, node_options

_MARK = b"slicedrift:"
_LOAD_SECONDS = 30
_SILENT_SECONDS = 5
"""A search gives a sign of life twice a second."""
# Optimised code does not count its calls, which would spoil the coverage of a single one.
_V8_OPTIONS = ("--no-opt", "--no-maglev", "--max-old-space-size=1024")
_MAIN = Path(__file__).with_name("search") / "main.mjs"


class Lost(CannotRun):
    """The process has ended, or had to be."""

    def __init__(self, reason: str, trying: dict[str, Any] | None) -> None:
        super().__init__(reason)
        self.trying = trying
        """The async call that it was in, if it said so."""


class Searcher:
    def __init__(self, code: Codebase, deciders: list[Decider]) -> None:
        self._code = code
        self.names = {decider: f"decider{number}" for number, decider in enumerate(deciders)}
        self._stack = ExitStack()
        self._process: subprocess.Popen[bytes] | None = None
        self._loaded: set[Decider] = set()
        self._problems: dict[Decider, str] = {}

    def close(self) -> None:
        self._stack.close()
        self._process, self._loaded = None, set()

    def load(self, deciders: list[Decider]) -> dict[Decider, str]:
        """Why each that cannot be loaded cannot. One that ends the process costs a new start."""
        while decider := next((d for d in deciders if d not in self._loaded and d not in self._problems), None):
            try:
                self._start()
                entry = self._folder / f"{self.names[decider]}.mts"
                entry.write_text(self._entry(decider), encoding="utf-8")
                files = [str(self._code.project.root / path) for path in decider.files]
                self.ask("load", _LOAD_SECONDS, name=self.names[decider], entry=str(entry), files=files)
                self._loaded.add(decider)
            except CannotRun as reason:
                shown = str(reason).replace(f"{self._code.project.root}/", "")
                self._problems[decider] = re.sub(r" imported from \S*decider\d+\.mts", "", shown)
        return self._problems

    def _entry(self, decider: Decider) -> str:
        lines = ["const exported = (all) => (all.default?.__esModule ? all.default : { ...all.default, ...all });"]
        for name, module, form in sorted(one for one in decider.imports if one.form != "type"):
            source = (self._code.project.root / module).as_uri() if module.startswith("./") else module
            # For a static import of CommonJS, tsx runs a copy that has neither the file's name nor a source map.
            taken = f"default: {name}" if form == "default" else name.replace(" as ", ": ")
            lines.append(f"const {{ {taken} }} = exported(await import({json.dumps(source)}));")
        members = ", ".join(f"{role}: {value}" for role, value in decider.members.items())
        return "\n".join([*lines, f"export default {{ {members} }};"])

    def _start(self) -> None:
        if self._process is not None:
            return
        self._folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
        self._noise = self._stack.enter_context((self._folder / "stderr").open("w+b"))
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        options = [option for option in node_options(self._code) if not option.endswith("-types")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._noise}
        command = [node_program(), *_V8_OPTIONS, *options, str(_MAIN)]
        self._process = self._stack.enter_context(started(command, self._code.project.root, None, **pipes))
        Thread(target=_listen, args=(self._process.stdout, self._lines), daemon=True).start()
        if "tsx" not in " ".join(options):
            self.ask("hooks", _LOAD_SECONDS, resolutions=self._resolutions())

    def _resolutions(self) -> dict[str, dict[str, str]]:
        code, root = self._code, self._code.project.root
        found: dict[str, dict[str, str]] = {}
        for path in (pending := [path for decider in self.names for path in decider.files]):
            if str(root / path) not in found:
                names = filter(None, (string_value(one.child_by_field_name("source")) for one in code.statements(path)))
                files = {name: file for name in names if (file := code.sources.resolve(parent(path), name))}
                found[str(root / path)] = {name: str(root / file) for name, file in files.items()}
                pending += files.values()
        return found

    def ask(self, request: str, time_limit: float, **body: Any) -> dict[str, Any]:
        assert self._process and self._process.stdin
        deadline, trying = time.monotonic() + time_limit, None
        with suppress(OSError):  # it has ended, which shows below
            self._process.stdin.write(json.dumps({"request": request, **body}).encode() + b"\n")
            self._process.stdin.flush()
        while True:
            left = max(deadline - time.monotonic(), 0)
            try:
                line = self._lines.get(timeout=min(left, _SILENT_SECONDS) if request == "search" else left)
            except Empty:
                self.close()
                raise Lost("Node gave no answer in time", trying if left > _SILENT_SECONDS else None) from None
            if not line:
                self._noise.seek(0)
                said = gist(self._noise.read().decode(errors="replace"))
                self.close()
                raise Lost(f"Node ended: {said}" if said else "Node ended", None)
            answer: dict[str, Any] = json.loads(line)
            if "problem" in answer:
                raise CannotRun(gist(answer["problem"]))
            if "trying" not in answer:
                return answer
            trying = answer["trying"]


def _listen(output: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    with output:
        for line in output:
            if line.startswith(_MARK):
                lines.put(line.removeprefix(_MARK))
    lines.put(b"")
