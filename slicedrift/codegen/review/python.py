"""Inspecting a pytest file."""

import ast
import re
import warnings
from collections.abc import Iterator

from slicedrift.codegen.review.inspection import Fault, InspectedTest, Inspection, own_doubts, with_leading_comments
from slicedrift.codegen.review.python_imports import import_faults, names_from_project
from slicedrift.project.opening import Project

PythonFunction = ast.FunctionDef | ast.AsyncFunctionDef


def inspect_python(project: Project, path: str, text: str) -> Inspection:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            # Some errors, such as a `return` outside a function, show only in compiling.
            compile(text.encode(), "draft.py", "exec", dont_inherit=True)
        except SyntaxError as error:
            return Inspection(text, [], [Fault("syntax", error.msg, error.lineno)])
        except (ValueError, RecursionError, MemoryError) as error:
            return Inspection(text, [], [Fault("syntax", str(error))])
        tree = ast.parse(text.encode())
        undefined_names = _undefined_names(tree)

    project_names = names_from_project(project, path, tree)
    faults = [*import_faults(project, path, tree), *own_doubts(text), *undefined_names]
    cases = []
    for test in _tests_in(tree):
        suite = _class_around(test, tree)
        used = _with_what_it_uses(test, tree, suite)
        cases.append(InspectedTest(test.name, _lines_of(test, text), _code_of(used), suite=getattr(suite, "name", "")))
        faults += [Fault("weak", weakness, test.lineno) for weakness in _weaknesses(used, project_names)]
    return Inspection(text, cases, faults)


def _undefined_names(tree: ast.Module) -> list[Fault]:
    # pyflakes comes with the `llm` extra.
    from pyflakes.checker import Checker  # type: ignore[import-untyped]
    from pyflakes.messages import UndefinedName  # type: ignore[import-untyped]

    undefined = [found for found in Checker(tree, withDoctest=False).messages if isinstance(found, UndefinedName)]
    undefined.sort(key=lambda found: (found.lineno, found.col))
    return [Fault("weak", f"{found.message_args[0]} is not defined", found.lineno) for found in undefined]


def _tests_in(tree: ast.Module) -> list[PythonFunction]:
    tests = [node for node in ast.walk(tree) if isinstance(node, PythonFunction) and node.name.startswith("test")]
    return sorted(tests, key=lambda test: test.lineno)


def _lines_of(test: PythonFunction, text: str) -> range:
    first = min(node.lineno for node in (test, *test.decorator_list))
    return with_leading_comments(text.split("\n"), first, test.end_lineno or first)


def _class_around(test: PythonFunction, tree: ast.Module) -> ast.ClassDef | None:
    return next((node for node in ast.walk(tree) if isinstance(node, ast.ClassDef) and test in node.body), None)


def _with_what_it_uses(test: PythonFunction, tree: ast.Module, suite: ast.ClassDef | None) -> list[ast.stmt]:
    """The test, with its set-up, fixtures, helpers and constants."""
    around = tree.body + suite.body if suite else tree.body
    declared = {name: statement for statement in around for name in _names_declared_by(statement)}
    used = [test, *filter(_runs_for_every_test, around)]
    for statement in used:
        names = sorted(_names_in([statement]) & declared.keys())
        used += [declared[name] for name in names if declared[name] not in used]
    return used


def _names_declared_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        return _assigned_names(_all_nodes([statement]))
    if isinstance(statement, PythonFunction | ast.ClassDef):
        return [statement.name]
    return []


def _runs_for_every_test(statement: ast.stmt) -> bool:
    if not isinstance(statement, PythonFunction | ast.ClassDef):
        return False
    is_autouse = any("autouse=True" in ast.unparse(decorator) for decorator in statement.decorator_list)
    return is_autouse or statement.name.lower().startswith("setup")


def _all_nodes(statements: list[ast.stmt]) -> list[ast.AST]:
    return [node for statement in statements for node in ast.walk(statement)]


def _assigned_names(nodes: list[ast.AST]) -> list[str]:
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _names_in(statements: list[ast.stmt]) -> set[str]:
    """Of variables, parameters and attributes."""
    names = set()
    for node in _all_nodes(statements):
        match node:
            case ast.Name(id=name) | ast.arg(arg=name) | ast.keyword(arg=str(name)) | ast.Attribute(attr=name):
                names.add(name)
    return names


def _code_of(statements: list[ast.stmt]) -> str:
    """Without comments, docstrings and the names of functions."""
    code = re.sub(r"\bdef \w+", "def", "\n".join(map(ast.unparse, statements)))
    return re.sub(r'(?ms)^\s*""".*?"""$', "", code)


def _weaknesses(used: list[ast.stmt], project_names: set[str]) -> Iterator[str]:
    names = _names_in(used)
    checks_by_a_call = any(name in ("raises", "warns", "fail") or name.startswith("assert") for name in names)
    if not checks_by_a_call:
        conditions = _conditions_that_could_fail(_all_nodes(used))
        if not conditions:
            yield "it asserts nothing that could fail"
        elif all(map(_checks_only_presence, conditions)):
            yield "it only checks that something is there"
    if project_names.isdisjoint(names) and "*" not in project_names:
        yield "it uses none of the project's code"
    if not names.isdisjoint(("skip", "xfail")):
        yield "it is skipped"


def _checks_only_presence(condition: ast.expr) -> bool:
    return isinstance(condition, ast.Name) or ast.unparse(condition).endswith(" is not None")


def _conditions_that_could_fail(nodes: list[ast.AST]) -> list[ast.expr]:
    constants = _constants_among(nodes)
    swallowed = set()
    for node in nodes:
        if isinstance(node, ast.Try) and any(map(_swallows_failures, node.handlers)):
            swallowed.update(_all_nodes(node.body))
    conditions = (node.test for node in nodes if isinstance(node, ast.Assert) and node not in swallowed)
    return [condition for condition in conditions if _could_fail(condition, constants)]


def _constants_among(nodes: list[ast.AST]) -> set[str]:
    """The variables that are assigned once, with a literal."""
    assigned = _assigned_names(nodes)
    of_literals = (node for node in nodes if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant))
    names = (ast.unparse(assignment.targets[0]) for assignment in of_literals)
    return {name for name in names if assigned.count(name) == 1}


def _swallows_failures(handler: ast.ExceptHandler) -> bool:
    catches = not handler.type or re.search(r"\b(AssertionError|(Base)?Exception)\b", ast.unparse(handler.type))
    return bool(catches) and not re.search(r"\b(raise|fail|assert)\b", ast.unparse(handler))


def _could_fail(condition: ast.expr, constants: set[str]) -> bool:
    if isinstance(condition, ast.BoolOp):
        operands = [_could_fail(operand, constants) for operand in condition.values]
        return all(operands) if isinstance(condition.op, ast.Or) else any(operands)
    if isinstance(condition, ast.Tuple):
        return False
    if isinstance(condition, ast.Compare) and ast.dump(condition.left) == ast.dump(condition.comparators[0]):
        return False
    return any(isinstance(node, ast.Name) and node.id not in constants for node in ast.walk(condition))
