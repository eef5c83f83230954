"""Inspecting a pytest file."""

import ast
import builtins
import py_compile
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from symtable import SymbolTable, symtable

from slicedrift.authoring.programs import CannotRun, run
from slicedrift.authoring.review.inspection import Case, Fault, Inspection, own_doubts, with_leading_comments

Function = ast.FunctionDef | ast.AsyncFunctionDef
_IS_INSTALLED = "import importlib.util, sys; sys.exit(importlib.util.find_spec(sys.argv[1]) is None)"


def python_of(root: Path) -> str:
    """The project's own, where it has one."""
    own = (root / folder / program for folder in (".venv", "venv") for program in ("bin/python", "Scripts/python.exe"))
    return next((str(path) for path in own if path.exists()), None) or shutil.which("python3") or sys.executable


def inspect_python(root: Path, path: str, text: str) -> Inspection:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        (file := Path(folder) / "draft.py").write_bytes(text.encode())
        try:
            py_compile.compile(str(file), str(file.with_suffix(".pyc")), doraise=True)
            tree, names = ast.parse(text), symtable(text, path, "exec")
        except py_compile.PyCompileError as error:
            cause = error.exc_value
            return Inspection(
                text, [], [Fault("syntax", str(getattr(cause, "msg", cause)), getattr(cause, "lineno", None))]
            )
    functions = {node.name: node for node in ast.walk(tree) if isinstance(node, Function)}
    tests = [node for node in ast.walk(tree) if isinstance(node, Function) and node.name.startswith("test")]
    own: set[str] = set()
    faults = [*_import_faults(root, path, tree, own), *own_doubts(text), *_undefined_names(names, tree)]
    cases = []
    for test in sorted(tests, key=lambda node: node.lineno):
        first = min(node.lineno for node in (test, *test.decorator_list))
        cases.append(Case(test.name, with_leading_comments(text.split("\n"), first, test.end_lineno or first)))
        faults += _weaknesses(test, functions, own)
    return Inspection(text, cases, faults)


def _module_file(root: Path, path: str, module: str) -> Path | None:
    places = (base.joinpath(*module.split(".")) for base in (root, root / "src", (root / path).parent))
    return next(
        (one for place in places for one in (Path(f"{place}.py"), place / "__init__.py", place) if one.exists()), None
    )


def _import_faults(root: Path, path: str, tree: ast.Module, own: set[str]) -> Iterator[Fault]:
    """`own` gets the names that come from the project."""
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            assert isinstance(node, ast.Import | ast.ImportFrom)
            module = node.module or alias.name if isinstance(node, ast.ImportFrom) else alias.name
            top, file = module.partition(".")[0], _module_file(root, path, module)
            if file and top not in sys.stdlib_module_names:
                own.add(alias.asname or alias.name.partition(".")[0])
                is_named = isinstance(node, ast.ImportFrom) and alias.name not in ("*", module) and file.is_file()
                if (
                    is_named
                    and alias.name not in file.read_text(errors="replace")
                    and not _module_file(root, path, f"{module}.{alias.name}")
                ):
                    yield Fault("import", f"{module} has no {alias.name}", node.lineno)
            elif top not in (*sys.stdlib_module_names, "pytest") and (
                _module_file(root, path, top) or not _is_installed(root, top)
            ):
                yield Fault("import", f"the import of {module} does not resolve", node.lineno)


def _is_installed(root: Path, package: str) -> bool:
    """Finding a top-level package does not import it."""
    try:
        return run([python_of(root), "-c", _IS_INSTALLED, package], root).code == 0
    except CannotRun:
        return False


def _undefined_names(module: SymbolTable, tree: ast.Module) -> Iterator[Fault]:
    if any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree)):
        return
    known = {one.get_name() for one in module.get_symbols() if one.is_assigned() or one.is_imported()} | vars(
        builtins
    ).keys()
    tables, unknown = [module], set()
    for table in tables:
        tables += table.get_children()
        unknown |= {one.get_name() for one in table.get_symbols() if one.is_global()} - known - {"__file__"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in unknown:
            yield Fault("weak", f"{node.id} is not defined", node.lineno)


def _weaknesses(test: Function, functions: dict[str, Function], own: set[str]) -> Iterator[Fault]:
    reached, names = [test], set[str]()
    for function in reached:  # its helpers and fixtures
        names |= {
            getattr(node, "id", None) or getattr(node, "arg", None) or getattr(node, "attr", "")
            for node in ast.walk(function)
        }
        reached += [functions[name] for name in sorted(names) if name in functions and functions[name] not in reached]
    conditions = [node.test for function in reached for node in ast.walk(function) if isinstance(node, ast.Assert)]
    real = [one for one in conditions if any(isinstance(node, ast.Name) for node in ast.walk(one))]
    has_other_checks = any(name == "raises" or name.startswith("assert") for name in names)
    if not real and not has_other_checks:
        yield Fault("weak", "it asserts nothing that could fail", test.lineno)
    elif not has_other_checks and all(
        isinstance(one, ast.Name) or ast.unparse(one).endswith(" is not None") for one in real
    ):
        yield Fault("vague", "it only checks that something is there", test.lineno)
    if own.isdisjoint(names) and "*" not in own:
        yield Fault("weak", "it uses none of the project's code", test.lineno)
    if not names.isdisjoint(("skip", "xfail")):
        yield Fault("weak", "it is skipped", test.lineno)
