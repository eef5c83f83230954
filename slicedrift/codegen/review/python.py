"""Inspecting a pytest file."""

import ast
import builtins
import py_compile
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from symtable import SymbolTable, symtable

from slicedrift.codegen.review.inspection import Case, Fault, Inspection, own_doubts, with_leading_comments
from slicedrift.toolchain.programs import CannotRun, run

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
    tests = [node for node in ast.walk(tree) if isinstance(node, Function) and node.name.startswith("test")]
    own = _shared_fixtures(root, path)
    faults = [*_import_faults(root, path, tree, own), *own_doubts(text), *_undefined_names(names, tree)]
    cases = []
    for test in sorted(tests, key=lambda node: node.lineno):
        first = min(node.lineno for node in (test, *test.decorator_list))
        lines = with_leading_comments(text.split("\n"), first, test.end_lineno or first)
        nodes = _reached(test, tree)
        cases.append(Case(test.name, lines, _code_of(nodes), suite=getattr(_holder(test, tree), "name", "")))
        faults += _weaknesses(test, nodes, own)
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
                    and not re.search(rf"\b{alias.name}\b|import \*", file.read_text(errors="replace"))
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


def _shared_fixtures(root: Path, path: str) -> set[str]:
    """Those of a conftest.py, through which a test may get the project's code."""
    files = (root / folder / "conftest.py" for folder in Path(path).parents)
    texts = (file.read_text(errors="replace") for file in files if file.is_file())
    return {name for text in texts for name in re.findall(r"(?m)^(?:async )?def (\w+)", text)}


def _holder(test: Function, tree: ast.Module) -> ast.Module | ast.ClassDef:
    return next((one for one in ast.walk(tree) if isinstance(one, ast.ClassDef) and test in one.body), tree)


def _names(nodes: list[ast.stmt]) -> set[str]:
    return {
        getattr(one, "id", None) or getattr(one, "arg", None) or getattr(one, "attr", "")
        for node in nodes
        for one in ast.walk(node)
    }


def _reached(test: Function, tree: ast.Module) -> list[ast.stmt]:
    """The test, with its set-up, fixtures, helpers and constants."""
    nodes: list[ast.stmt] = [test]
    declared: dict[str, ast.stmt] = {}
    for one in (*tree.body, *_holder(test, tree).body):
        if isinstance(one, ast.Assign | ast.AnnAssign):
            stored = (n for n in ast.walk(one) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
            declared |= {name.id: one for name in stored}
        elif isinstance(one, Function | ast.ClassDef):
            declared[one.name] = one
            is_automatic = one.name.lower().startswith("setup") or any(
                "autouse=True" in ast.unparse(mark) for mark in one.decorator_list
            )
            nodes += [one] * is_automatic
    for node in nodes:
        nodes += [declared[name] for name in sorted(_names([node]) & declared.keys()) if declared[name] not in nodes]
    return nodes


def _code_of(nodes: list[ast.stmt]) -> str:
    """Without comments, docstrings and the names of functions."""
    code = re.sub(r"\bdef \w+", "def", "\n".join(map(ast.unparse, nodes)))
    return re.sub(r'(?ms)^\s*""".*?"""$', "", code)


def _could_fail(condition: ast.expr, constants: set[str]) -> bool:
    if isinstance(condition, ast.BoolOp):
        parts = [_could_fail(one, constants) for one in condition.values]
        return all(parts) if isinstance(condition.op, ast.Or) else any(parts)
    if isinstance(condition, ast.Compare) and ast.dump(condition.left) == ast.dump(condition.comparators[0]):
        return False
    names = {one.id for one in ast.walk(condition) if isinstance(one, ast.Name)}
    return not isinstance(condition, ast.Tuple) and bool(names - constants)


def _conditions(nodes: list[ast.stmt]) -> list[ast.expr]:
    """Those of the assertions that could fail the test."""
    every = [one for node in nodes for one in ast.walk(node)]
    stored = [one.id for one in every if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)]
    constants = {
        name
        for one in every
        if isinstance(one, ast.Assign) and isinstance(one.value, ast.Constant)
        if stored.count(name := ast.unparse(one.targets[0])) == 1
    }
    swallowed = {
        inner
        for one in every
        if isinstance(one, ast.Try) and any(map(_swallows, one.handlers))
        for statement in one.body
        for inner in ast.walk(statement)
    }
    asserted = (one.test for one in every if isinstance(one, ast.Assert) and one not in swallowed)
    return [one for one in asserted if _could_fail(one, constants)]


def _swallows(handler: ast.ExceptHandler) -> bool:
    catches = not handler.type or re.search(r"\b(AssertionError|(Base)?Exception)\b", ast.unparse(handler.type))
    return bool(catches) and not re.search(r"\b(raise|fail|assert)\b", ast.unparse(handler))


def _weaknesses(test: Function, nodes: list[ast.stmt], own: set[str]) -> Iterator[Fault]:
    names, real = _names(nodes), _conditions(nodes)
    has_other_checks = any(name in ("raises", "warns", "fail") or name.startswith("assert") for name in names)
    if not real and not has_other_checks:
        yield Fault("weak", "it asserts nothing that could fail", test.lineno)
    elif not has_other_checks and all(
        isinstance(one, ast.Name) or ast.unparse(one).endswith(" is not None") for one in real
    ):
        yield Fault("weak", "it only checks that something is there", test.lineno)
    if own.isdisjoint(names) and "*" not in own:
        yield Fault("weak", "it uses none of the project's code", test.lineno)
    if not names.isdisjoint(("skip", "xfail")):
        yield Fault("weak", "it is skipped", test.lineno)
