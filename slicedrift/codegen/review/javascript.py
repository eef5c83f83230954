"""Inspecting TypeScript and JavaScript: the compiler, the imports, and the rules of `audit`."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tree_sitter import Node

from slicedrift.audit.cases import Case as Declared
from slicedrift.audit.examination import Examination, examine, line_in_test
from slicedrift.audit.test_actions import Walker
from slicedrift.audit.test_rules import Setting
from slicedrift.audit.versions import Packages
from slicedrift.codegen.compiling import type_errors
from slicedrift.codegen.confidence import vague_matchers
from slicedrift.codegen.review.inspection import Case, Fault, Inspection, own_doubts, with_leading_comments
from slicedrift.codegen.review.used_code import assertions, code_of, reached, with_hooks
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.paths import base_name, join, parent
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import Program
from slicedrift.languages.typescript.syntax import field, line_of, parse, text_of
from slicedrift.toolchain.codebase import Codebase, string_value
from slicedrift.toolchain.programs import CannotRun, node_program, run, temporary_file
from slicedrift.toolchain.runners import gist

# With these, a reply could silence its own inspection.
_SILENCERS = re.compile(r"@ts-(nocheck|ignore|expect-error)|slicedrift-(allow|ignore)")
_GLOBALS = re.compile(
    r"describe|it|test|expect|(before|after)(All|Each)?|jest|vi|cy|Cypress|require|fetch|structuredClone|(set|clear)(Timeout|Interval|Immediate)"
    r"|parse(Int|Float)|is(NaN|Finite)|(en|de)codeURI(Component)?|console|process|crypto|globalThis|undefined|module|__dirname|NaN|Infinity"
    r"|Array|BigInt|Boolean|Buffer|Date|JSON|Map|Math|Number|Object|Promise|RegExp|Set|String|Symbol|URL|Intl|(Type|Range|Syntax)?Error"
)
_BUILT_IN = re.compile(r"node:.*|(assert|crypto|fs|os|path|url|util|events|stream|http|timers)(/\w+)?")

MoreChecks = Callable[[Program, Examination], Iterable[Fault]]


def inspect_javascript(
    code: Codebase, path: str, text: str, more: MoreChecks, compiler_options: dict[str, Any] | None = None
) -> Inspection:
    """`compiler_options` take the place of the project's."""
    text = _SILENCERS.sub("", text)
    try:
        parse(text.encode(), path)
    except BrokenFile as error:
        return Inspection(text, [], [Fault("syntax", error.cause, error.line)])
    with _throwaway(code.project.root, path, text) as copy:
        now = Codebase(code.project)
        program = Program(now.sources)
        emmett = Packages(code.project.root).emmett(copy)
        file = examine(Setting(program, Walker(program), emmett, "vitest" in text, lambda _: True), copy, (), set())
        tests, lines = [case for case in file.cases if case.kind == "test"], text.split("\n")
        cases = [_case(program, file, one, lines) for one in tests]
        faults = [*_import_faults(now, file.root.node, path), *more(program, file), *own_doubts(text)]
        faults += [Fault("weak", flaw.problem.rstrip("."), line_in_test(case, flaw.at)) for case, flaw in file.flaws]
        faults += [Fault("weak", "it is skipped", one.line) for one in tests if one.skipped or one.body is None]
        faults += [
            Fault("vague", f"{name} is a vague matcher", one.line)
            for one in tests
            for name in vague_matchers(one.call.node)
        ]
        unchecked = ""
        try:
            faults += _compiler_faults(now, copy, compiler_options) if cases else []
        except CannotRun as reason:
            unchecked = str(reason)
        if unchecked or not path.endswith("ts"):
            faults += _undefined_names(program, file.root.node)
    return Inspection(text, cases, [one._replace(text=one.text.replace(copy, path)) for one in faults], unchecked)


def _case(program: Program, file: Examination, test: Declared, lines: list[str]) -> Case:
    found = reached(program, with_hooks(file, test))
    return Case(
        test.title,
        with_leading_comments(lines, test.line, test.call.node.end_point.row + 1),
        code_of(found),
        frozenset(row + 1 for node in found for row in range(node.start_point.row, node.end_point.row + 1)),
        test.around[-1].title if test.around else "",
    )


@contextmanager
def _throwaway(root: Path, path: str, text: str) -> Iterator[str]:
    """Beside its real place, so that its imports lead where they will. No runner takes it for a test."""
    copy = join(parent(path), f"slicedrift-{os.getpid()}{os.path.splitext(base_name(path))[1]}")
    new_folders = [folder for folder in (root / copy).parents if not folder.exists()]
    try:
        (root / copy).parent.mkdir(parents=True, exist_ok=True)
        with temporary_file(root / copy, text.encode()):
            yield copy
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            for folder in new_folders:
                folder.rmdir()


def _compiler_faults(code: Codebase, path: str, options: dict[str, Any] | None) -> list[Fault]:
    if path.endswith("ts"):
        return [Fault("compile", message, line) for line, message in type_errors(code, [path], options)[path]]
    status, output = run([node_program(), "--check", path], code.project.root)
    return [Fault("syntax", gist(output[output.find("SyntaxError") :].partition("\n")[0]))] if status else []


def specifiers(root: Node) -> Iterator[tuple[str, Node]]:
    for node in nodes.descendants(root):
        is_call = node.type == "call_expression" and text_of(field(node, "function")) in ("require", "import")
        source = next(iter(nodes.arguments_of(node)), None) if is_call else node.child_by_field_name("source")
        if (name := string_value(source)) is not None:
            yield name, node


def _import_faults(code: Codebase, root: Node, path: str) -> Iterator[Fault]:
    for name, node in specifiers(root):
        file = code.sources.resolve(parent(path), name)
        if file is None and not _BUILT_IN.fullmatch(name) and (name[:1] in "./" or not code.has_package(name)):
            yield Fault("import", f"the import of {name} does not resolve", line_of(node))
        for one in (one for one in nodes.descendants(node) if one.type == "import_specifier") if file else ():
            wanted, text = text_of(field(one, "name")), code.text(file or "")
            if not re.search(rf"(?<![\w$]){re.escape(wanted)}(?![\w$])|export\s*\*", text):
                yield Fault("import", f"{name} does not export {wanted}", line_of(node))


def _undefined_names(program: Program, root: Node) -> Iterator[Fault]:
    """What a compiler would have found."""
    for node in nodes.descendants(root):
        head = node.child_by_field_name(
            {"call_expression": "function", "new_expression": "constructor"}.get(node.type, "object")
        )
        if (
            head
            and head.type == "identifier"
            and not _GLOBALS.fullmatch(text_of(head))
            and not program.declaration(head)
        ):
            yield Fault("weak", f"{text_of(head)} is not defined", line_of(head))


def idle_tests(program: Program, file: Examination) -> Iterator[Fault]:
    """Those that reach none of the project's code, through whichever helpers and hooks, or check nothing of it."""
    root = file.root
    own = [node for name, node in specifiers(root.node) if program.sources.resolve(parent(root.path), name)]
    for test in (case for case in file.cases if case.kind == "test"):
        could_fail = list(assertions(program, found := reached(program, [test.call.node])))
        if could_fail and not any(could_fail) and not re.search(r"\.then[A-Z(]", code_of(found)):
            yield Fault("weak", "it asserts nothing that could fail", test.line)
        pending = with_hooks(file, test)
        for node in pending:
            names = (program.declaration(one) for one in nodes.descendants(node) if one.type in nodes.NAMES)
            pending += [
                declared for declared in dict.fromkeys(found[1] for found in names if found) if declared not in pending
            ]
        if not any(nodes.contains(one, node) or nodes.contains(node, one) for one in own for node in pending):
            yield Fault("weak", "it uses none of the project's code", test.line)
