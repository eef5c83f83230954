"""What differs between the test frameworks: files, signatures, inspecting and running."""

import ast
import os
import posixpath
import re
import tempfile
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError, parse

from slicedrift.codegen.placing import marked_as_test
from slicedrift.codegen.review.bats import inspect_bats
from slicedrift.codegen.review.inspection import Inspection
from slicedrift.codegen.review.javascript import idle_tests, inspect_javascript
from slicedrift.codegen.review.python import inspect_python, python_of
from slicedrift.codegen.style import detect_style
from slicedrift.core.paths import base_name, join, parent
from slicedrift.languages.typescript.nodes import descendants
from slicedrift.languages.typescript.syntax import text_of
from slicedrift.toolchain.codebase import Codebase
from slicedrift.toolchain.programs import CannotRun, run
from slicedrift.toolchain.runners import gist, run_file


class Framework(ABC):
    title: str
    sign = "#"
    """Starts a comment."""
    naming = "Start each title with the criterion's id, as in `{id}: what should happen`."

    def __init__(self, code: Codebase) -> None:
        self.code = code
        self.sources: list[str] = []
        self.tests: list[str] = []

    @abstractmethod
    def test_path(self, name: str, source: str | None, sibling: str | None) -> str: ...

    @abstractmethod
    def reference(self, source: str, test: str) -> str:
        """How a test reaches a source file."""

    @abstractmethod
    def signatures(self, source: str) -> str: ...

    @abstractmethod
    def inspect(self, path: str, text: str) -> Inspection: ...

    @abstractmethod
    def run(self, path: str) -> dict[str, Any]:
        """As Jest's JSON has a file's results."""


def framework_named(name: str | None, code: Codebase) -> Framework:
    return Pytest(code) if name == "pytest" else Bats(code) if name == "bats" else JavaScript(code, name)


class JavaScript(Framework):
    sign = "//"

    def __init__(self, code: Codebase, runner: str | None) -> None:
        super().__init__(code)
        self.sources = [path for path in code.paths if not re.search(r"\.(config|d)\.\w+$", path)]
        self.tests = code.project.inventory.tests
        self._style = detect_style(code, self.tests, self.sources)
        self.runner = runner or self._style.runner
        self.title = {"node": "node:test and node:assert", "vitest": "Vitest", "jest": "Jest"}[self.runner]

    def test_path(self, name: str, source: str | None, sibling: str | None) -> str:
        extension = posixpath.splitext(source or ".test.ts")[1]
        # Of the parts between its dots, only the kind of test carries over.
        example = sibling and re.sub(r".*?((\.(unit|int|e2e))?\.\w+\.\w+)$", r"a\1", base_name(sibling))
        is_beside_code = sibling is None or any(parent(path) == parent(sibling) for path in self.sources)
        folder = parent(source) if source and is_beside_code else parent(sibling or "tests/")
        return marked_as_test(folder, name, extension, example)

    def reference(self, source: str, test: str) -> str:
        needs_extension = not source.endswith("ts") and not self._style.extension and not self._style.uses_require
        return (self._style._replace(extension=".js") if needs_extension else self._style).specifier(
            f"./{source}", test
        )

    def signatures(self, source: str) -> str:
        """Without the bodies of functions, so that the tests follow the criteria and not the code."""
        shown = []
        for statement in self.code.statements(source):
            text, start = statement.text or b"", statement.start_byte
            if statement.type not in ("comment", "import_statement", "export_statement") and not re.match(
                rb"(type|interface|enum|function|async|class|const \w+ = .*=>|module\.exports|exports\.)", text
            ):
                continue
            bodies = [
                body
                for node in descendants(statement)
                if node.child_by_field_name("parameters") or node.type == "arrow_function"
                if (body := node.child_by_field_name("body"))
            ]
            outermost = [
                one
                for one in bodies
                if not any(other != one and other.start_byte <= one.start_byte < other.end_byte for other in bodies)
            ]
            for body in reversed(outermost):
                text = text[: body.start_byte - start] + "{ … }".encode() + text[body.end_byte - start :]
            shown.append(text.decode(errors="replace") if bodies else text_of(statement))
        return "\n".join(shown)

    def inspect(self, path: str, text: str) -> Inspection:
        return inspect_javascript(self.code, path, text, idle_tests)

    def run(self, path: str) -> dict[str, Any]:
        return run_file(self.code, self.runner, path)


class Pytest(Framework):
    title = "pytest"
    naming = "Start each function's name with the criterion's id, as in `test_{key}_what_should_happen`."

    def __init__(self, code: Codebase) -> None:
        super().__init__(code)
        files = [path for path in code.all_files if path.endswith(".py")]
        self.tests = [path for path in files if re.match(r"test_|.*_test\.py", base_name(path))]
        self.sources = [
            path for path in files if path not in self.tests and base_name(path) not in ("conftest.py", "setup.py")
        ]

    def test_path(self, name: str, source: str | None, sibling: str | None) -> str:
        return join(parent(sibling or "tests/"), f"test_{name.replace('-', '_')}.py")

    def reference(self, source: str, test: str) -> str:
        return source.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    def signatures(self, source: str) -> str:
        try:
            tree = ast.parse(self.code.text(source))
        except (SyntaxError, ValueError, RecursionError):
            return ""
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                node.body = [*node.body[: bool(ast.get_docstring(node))], ast.Expr(ast.Constant(...))]
        tree.body = [
            node for node in tree.body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        ]
        return ast.unparse(tree)

    def inspect(self, path: str, text: str) -> Inspection:
        return inspect_python(self.code.project.root, path, text)

    def run(self, path: str) -> dict[str, Any]:
        root = self.code.project.root
        with tempfile.TemporaryDirectory() as folder:
            report, search_path = (
                Path(folder) / "report.xml",
                os.pathsep.join(filter(None, [str(root / "src"), os.environ.get("PYTHONPATH")])),
            )
            output = run(
                [python_of(root), "-m", "pytest", "-q", f"--junitxml={report}", path], root, PYTHONPATH=search_path
            ).output
            with suppress(OSError, ParseError):
                cases = parse(report).iter("testcase")
                return {"message": output, "assertionResults": [_pytest_result(case) for case in cases]}
        raise CannotRun(gist(output))


def _pytest_result(case: Any) -> dict[str, Any]:
    said = [one for one in case if one.tag in ("failure", "error", "skipped")]
    status = "passed" if not said else "failed" if said[0].tag == "failure" else "skipped"
    return {
        "title": case.get("name").partition("[")[0],
        "status": status,
        "failureMessages": [one.get("message") or "" for one in said],
    }


class Bats(Framework):
    title = "bats"

    def __init__(self, code: Codebase) -> None:
        super().__init__(code)
        self.tests = [path for path in code.all_files if path.endswith(".bats")]
        bare = (path for path in code.all_files if "." not in base_name(path))
        self.sources = [path for path in code.all_files if path.endswith((".sh", ".bash"))]
        self.sources += [path for path in bare if code.text(path).startswith("#!")]

    def test_path(self, name: str, source: str | None, sibling: str | None) -> str:
        return join(parent(sibling or "test/"), f"{name}.bats")

    def reference(self, source: str, test: str) -> str:
        return f"$BATS_TEST_DIRNAME/{posixpath.relpath(f'/{source}', f'/{parent(test)}')}"

    def signatures(self, source: str) -> str:
        """A script has none but its comments, its functions and its usage."""
        return "\n".join(
            re.findall(
                r"^(?:#.*|(?:function +)?[\w:-]+ *\(\).*|.*\b[Uu]sage\b.*)$", self.code.text(source), re.MULTILINE
            )
        )

    def inspect(self, path: str, text: str) -> Inspection:
        return inspect_bats(self.code.project.root, path, text, self.sources)

    def run(self, path: str) -> dict[str, Any]:
        output = run(["bats", "--tap", path], self.code.project.root).output
        found = re.findall(r"^(not )?ok \d+ (.*?)( # skip.*)?$((?:\n#.*)*)", output, re.MULTILINE)
        results = [
            {
                "title": title,
                "status": "skipped" if skip else "failed" if bad else "passed",
                "failureMessages": [said.replace("\n# ", "\n")],
            }
            for bad, title, skip, said in found
        ]
        return {"message": output, "assertionResults": results}
