"""What differs between the test frameworks: files, signatures, inspecting and running."""

import posixpath
import re
from abc import ABC, abstractmethod
from typing import Any

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.review.bats import inspect_bats
from slicedrift.codegen.review.inspection import Inspection
from slicedrift.codegen.review.javascript import idle_tests, inspect_javascript
from slicedrift.codegen.review.python import inspect_python
from slicedrift.codegen.signatures import javascript_signatures, python_signatures, shell_signatures
from slicedrift.codegen.style import detect_style
from slicedrift.codegen.target_files import marked_as_test
from slicedrift.core.paths import base_name, join, parent
from slicedrift.frontends.emmett.test_files import is_test_file
from slicedrift.toolchain.other_runners import run_bats, run_pytest
from slicedrift.toolchain.runners import run_file

_RUNNER_TITLES = {
    "node": "node:test and node:assert",
    "vitest": "Vitest",
    "jest": "Jest",
    "mocha": "Mocha and node:assert",
}


class TestFramework(ABC):
    """A test framework that a model writes tests for, with the project's files in its language."""

    title: str
    sign = "#"
    """Starts a comment."""
    naming = "Start each title with the criterion's id, as in `{id}: what should happen`."
    sources: list[str]
    tests: list[str]

    def __init__(self, code: Codebase) -> None:
        self.code = code

    @abstractmethod
    def test_path(self, name: str, source: str | None, sibling: str | None) -> str:
        """Where a new test file goes, given the source that it tests and a test file that is there already."""

    @abstractmethod
    def reference(self, source: str, test: str) -> str:
        """How a test file refers to a source file."""

    @abstractmethod
    def signatures(self, source: str) -> str:
        """What a model is shown of a source file."""

    @abstractmethod
    def inspect(self, path: str, text: str) -> Inspection:
        """Checks the text for a test file, without running it."""

    @abstractmethod
    def run(self, path: str) -> dict[str, Any]:
        """A test file's results, as Jest's JSON has them."""


def framework_named(name: str | None, code: Codebase) -> TestFramework:
    if name == "pytest":
        return Pytest(code)
    if name == "bats":
        return Bats(code)
    return JavaScript(code, name)


class JavaScript(TestFramework):
    """node:test, Vitest, Jest or Mocha, for TypeScript and JavaScript."""

    sign = "//"

    def __init__(self, code: Codebase, runner: str | None) -> None:
        super().__init__(code)
        self.sources = [path for path in code.paths if not re.search(r"\.(config|d)\.\w+$", path)]
        self.tests = list(filter(is_test_file, code.project.inventory.tests))
        self._style = detect_style(code, self.tests, self.sources)
        self.runner = runner or self._style.runner
        self.title = _RUNNER_TITLES[self.runner]

    def test_path(self, name: str, source: str | None, sibling: str | None) -> str:
        extension = posixpath.splitext(source or ".test.ts")[1]
        # Of the parts between the dots of the sibling's name, only the kind of test carries over.
        example = sibling and re.sub(r".*?((\.(unit|int|e2e))?\.\w+\.\w+)$", r"a\1", base_name(sibling))
        is_beside_code = sibling is None or any(parent(path) == parent(sibling) for path in self.sources)
        if source and is_beside_code:
            return marked_as_test(parent(source), name, extension, example)
        return marked_as_test(parent(sibling or "tests/"), name, extension, example)

    def reference(self, source: str, test: str) -> str:
        style = self._style
        if not source.endswith("ts") and not style.extension and not style.uses_require:
            style = style._replace(extension=".js")  # Node imports no JavaScript without it
        return style.specifier(f"./{source}", test)

    def signatures(self, source: str) -> str:
        return javascript_signatures(self.code.statements(source))

    def inspect(self, path: str, text: str) -> Inspection:
        return inspect_javascript(self.code, path, text, idle_tests, runner_has_globals=self.runner != "node")

    def run(self, path: str) -> dict[str, Any]:
        return run_file(self.code.npm, self.runner, path)


class Pytest(TestFramework):
    """pytest, for Python."""

    title = "pytest"
    naming = "Start each function's name with the criterion's id, as in `test_{key}_what_should_happen`."

    def __init__(self, code: Codebase) -> None:
        super().__init__(code)
        files = [path for path in code.all_files if path.endswith(".py")]
        self.tests = [path for path in files if re.match(r"test_|.*_test\.py", base_name(path))]
        others = (path for path in files if path not in self.tests)
        self.sources = [path for path in others if base_name(path) not in ("conftest.py", "setup.py")]

    def test_path(self, name: str, source: str | None, sibling: str | None) -> str:
        return join(parent(sibling or "tests/"), f"test_{name.replace('-', '_')}.py")

    def reference(self, source: str, test: str) -> str:
        return source.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    def signatures(self, source: str) -> str:
        return python_signatures(self.code.text(source))

    def inspect(self, path: str, text: str) -> Inspection:
        return inspect_python(self.code.project, path, text)

    def run(self, path: str) -> dict[str, Any]:
        return run_pytest(self.code.project.root, path)


class Bats(TestFramework):
    """bats, for shell scripts."""

    title = "bats"

    def __init__(self, code: Codebase) -> None:
        super().__init__(code)
        self.tests = [path for path in code.all_files if path.endswith(".bats")]
        self.sources = [path for path in code.all_files if path.endswith((".sh", ".bash"))]
        without_extension = (path for path in code.all_files if "." not in base_name(path))
        self.sources += [path for path in without_extension if code.text(path).startswith("#!")]

    def test_path(self, name: str, source: str | None, sibling: str | None) -> str:
        return join(parent(sibling or "test/"), f"{name}.bats")

    def reference(self, source: str, test: str) -> str:
        from_test = posixpath.relpath(f"/{source}", f"/{parent(test)}")
        return f"$BATS_TEST_DIRNAME/{from_test}"

    def signatures(self, source: str) -> str:
        return shell_signatures(self.code.text(source))

    def inspect(self, path: str, text: str) -> Inspection:
        return inspect_bats(self.code.project.root, path, text, self.sources)

    def run(self, path: str) -> dict[str, Any]:
        return run_bats(self.code.project.root, path)
