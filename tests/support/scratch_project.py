"""A project in a temporary folder, and slicedrift run on it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import slicedrift
from tests.support import cinema

CODE_SLICE = "code-slice.json"
# A shell's background job ignores Ctrl-C, and so would all that it starts.
_HEAR_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"


class ScratchProject:
    def __init__(self, root):
        self.root = Path(root).resolve()
        self.write("package.json", {})

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2)
        file.write_bytes(content.encode(errors="surrogatepass") if isinstance(content, str) else content)
        return file

    def model(self, *designs):
        """The cinema's slices and their index. A design that is passed takes the place of the one with its id."""
        empty = cinema.plan_design(), cinema.book_design(), cinema.programme_design()
        entries = []
        for design in {design["id"]: design for design in (*empty, *designs)}.values():
            folder = design["title"].removeprefix("slice:").replace(" ", "").lower()
            self.write(f".slices/{design['context']}/{folder}/slice.json", design)
            entries.append(
                {"id": design["id"], "slice": design["title"], "context": design["context"], "folder": folder}
            )
        self.write(".slices/index.json", {"slices": entries})

    def analyze(self, *paths, **options):
        return self._run(slicedrift.analyze, paths, options)

    def check(self, *paths, **options):
        return self._run(slicedrift.check, paths, options)

    def _run(self, command, paths, options):
        result = command([self.root / path for path in paths or [""]], **options)
        assert [finding.traceback for finding in result.findings if finding.traceback] == []
        return result

    def written(self):
        """Every `code-slice.json`, by its folder."""
        files = sorted(self.root.rglob(CODE_SLICE))
        return {file.parent.relative_to(self.root).as_posix(): file.read_bytes() for file in files if file.is_file()}

    def other_files(self):
        files = (file for file in self.root.rglob("*") if file.is_file() and file.name != CODE_SLICE)
        return {file: file.read_bytes() for file in files}

    def entries(self, folder=cinema.BOOK):
        """Analyse everything, and give what is then written for one slice."""
        self.analyze()
        return json.loads(self.written().get(folder, '{"specifications": []}'))["specifications"]

    def drift(self, *paths, **options):
        """Analyse, and give the titles that are then written, by folder."""
        self.analyze(*paths, **options)
        written = self.written().items()
        return {folder: [one["title"] for one in json.loads(raw)["specifications"]] for folder, raw in written}

    def findings(self, rule):
        return [finding for finding in self.check().findings if finding.rule == rule]

    def rules(self):
        return {finding.rule for finding in self.check().findings}

    def start(self, *arguments, prelude="", env=None, **options):
        """The command line in a process of its own. `prelude` is Python that runs first, to set up a fault."""
        code = f"{_HEAR_CTRL_C}\n{prelude}\nfrom slicedrift.cli import main\nmain()"
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(
            [sys.executable, "-c", code, *arguments], cwd=self.root, env=os.environ | (env or {}), **options
        )

    def run(self, *arguments, **options):
        """The exit code, and all that was printed."""
        with self.start(*arguments, stderr=subprocess.STDOUT, **options) as process:
            try:
                output = process.communicate(timeout=120)[0]
            finally:
                process.kill()
        return process.returncode, output.decode(errors="replace")

    def git(self, *arguments):
        clean = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *arguments], cwd=self.root, env=clean, check=True, capture_output=True)
