"""What a pytest file takes from the project, and which of its imports lead nowhere."""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from slicedrift.codegen.review.inspection import Fault
from slicedrift.core.encoding import read_as_text
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES
from slicedrift.core.paths import folders_above, join, parent
from slicedrift.project.opening import Project
from slicedrift.toolchain.programs import CannotRun, python_program, run

_IS_INSTALLED = "import importlib.util, sys; sys.exit(importlib.util.find_spec(sys.argv[1]) is None)"


class _PythonImport(NamedTuple):
    """One name of an import statement."""

    module: str
    name: str
    """What is taken from the module. For `import a.b`, the module itself."""
    local_name: str
    line: int

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]


def names_from_project(project: Project, path: str, tree: ast.Module) -> set[str]:
    """The names through which a test may get the project's code: its imports, and the fixtures of a conftest.py."""
    names = {found.local_name for found in _imports_in(tree) if _module_path(project, path, found.module)}
    for folder in (*folders_above(path), ""):
        conftest = _readable_text(project, join(folder, "conftest.py"))
        names.update(re.findall(r"(?m)^(?:async )?def (\w+)", conftest or ""))
    return names


def import_faults(project: Project, path: str, tree: ast.Module) -> Iterator[Fault]:
    for found in _imports_in(tree):
        if module_path := _module_path(project, path, found.module):
            is_submodule = _module_path(project, path, f"{found.module}.{found.name}")
            if not is_submodule and _lacks_name(project, module_path, found):
                yield Fault("import", f"{found.module} has no {found.name}", found.line)
        elif found.package != "pytest" and not _is_third_party(project, path, found.package):
            yield Fault("import", f"the import of {found.module} does not resolve", found.line)


def _imports_in(tree: ast.Module) -> Iterator[_PythonImport]:
    """Without those of the standard library."""
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom))
    for statement in statements:
        for alias in statement.names:
            module = getattr(statement, "module", None) or alias.name
            local_name = alias.asname or alias.name.partition(".")[0]
            found = _PythonImport(module, alias.name, local_name, statement.lineno)
            if found.package not in sys.stdlib_module_names:
                yield found


def _module_path(project: Project, importer: str, module: str) -> str | None:
    """The project's file or folder of that module."""
    for folder in ("", "src", parent(importer)):
        place = join(folder, module.replace(".", "/"))
        for path in (f"{place}.py", f"{place}/__init__.py", place):
            if (project.root / path).exists():
                return path
    return None


def _lacks_name(project: Project, module_path: str, wanted: _PythonImport) -> bool:
    if wanted.name in ("*", wanted.module):
        return False
    text = _readable_text(project, module_path)
    return text is not None and not re.search(rf"\b{wanted.name}\b|import \*", text)


def _readable_text(project: Project, path: str) -> str | None:
    try:
        return read_as_text(project.files.read(path, MAX_SOURCE_BYTES))
    except BrokenFile:
        return None


def _is_third_party(project: Project, importer: str, package: str) -> bool:
    return not _module_path(project, importer, package) and _is_installed(project.root, package)


def _is_installed(root: Path, package: str) -> bool:
    """Finding a top-level package does not import it."""
    try:
        return run([python_program(root), "-c", _IS_INSTALLED, package], root).code == 0
    except CannotRun:
        return False
