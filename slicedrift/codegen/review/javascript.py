"""Inspecting TypeScript and JavaScript: the compiler, the imports, and the rules of `audit`."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tree_sitter import Node

from slicedrift.audit import cases as audit_cases
from slicedrift.audit.examination import Examination, examine, line_in_test
from slicedrift.audit.test_actions import ActionFinder
from slicedrift.audit.test_rules import RuleContext
from slicedrift.audit.versions import PackageVersions
from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.compiling import type_errors
from slicedrift.codegen.confidence import vague_matchers
from slicedrift.codegen.review.inspection import Fault, InspectedTest, Inspection, own_doubts, with_leading_comments
from slicedrift.codegen.review.used_code import assertions, code_of, reached
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.paths import base_name, join, parent
from slicedrift.frontends.emmett.testing_tools import resolver_for_tests
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import NameResolver
from slicedrift.languages.typescript.syntax import field, line_of, parse, text_of
from slicedrift.toolchain.programs import CannotRun, node_program, run, temporary_file
from slicedrift.toolchain.runners import gist

# With these, a reply could silence its own inspection.
_SILENCERS = re.compile(r"@ts-(nocheck|ignore|expect-error)|slicedrift-(allow|ignore)")
_RUNNER_GLOBALS = re.compile(r"describe|it|test|expect|(before|after)(All|Each)?|jest|vi|cy|Cypress")
_GLOBALS = re.compile(
    r"require|fetch|structuredClone"
    r"|(set|clear)(Timeout|Interval|Immediate)|parse(Int|Float)|is(NaN|Finite)|(en|de)codeURI(Component)?"
    r"|console|process|crypto|globalThis|undefined|module|__dirname|NaN|Infinity"
    r"|Array|BigInt|Boolean|Buffer|Date|JSON|Map|Math|Number|Object|Promise|RegExp|Set|String|Symbol|URL|Intl"
    r"|(Type|Range|Syntax)?Error"
)
_BUILT_IN_MODULES = re.compile(r"node:.*|(assert|crypto|fs|os|path|url|util|events|stream|http|timers)(/\w+)?")
_EXPORT = re.compile(r"^export\s", re.MULTILINE)
_DEFAULT_EXPORT = re.compile(r"export\s+default\b|export\s*=|\bdefault\s*[,}]|\bas\s+default\b")
_CALLEE_FIELDS = {"call_expression": "function", "new_expression": "constructor"}

MoreChecks = Callable[[NameResolver, Examination], Iterable[Fault]]


def inspect_javascript(
    code: Codebase,
    path: str,
    text: str,
    more: MoreChecks,
    compiler_options: dict[str, Any] | None = None,
    runner_has_globals: bool = True,
) -> Inspection:
    """`compiler_options` take the place of the project's."""
    text = _SILENCERS.sub("", text)
    try:
        parse(text.encode(), path)
    except BrokenFile as error:
        return Inspection(text, [], [Fault("syntax", error.cause, error.line)])
    with _temporary_copy(code.project.root, path, text) as copy:
        code = Codebase(code.project)  # the caller's may hold an earlier copy
        resolver = resolver_for_tests(code.sources)
        file = _audited(code, resolver, copy)
        cases = [_inspected(resolver, file, test, text) for test in _tests_in(file)]
        faults = [*_import_faults(code, file.root.node, path), *more(resolver, file), *own_doubts(text)]
        faults += _weaknesses(file)
        unchecked = ""
        try:
            if cases:
                faults += _compiler_faults(code, copy, compiler_options)
        except CannotRun as reason:
            unchecked = str(reason)
        if unchecked or not path.endswith("ts"):
            faults += _undefined_names(resolver, file.root.node, runner_has_globals)
    faults = [fault._replace(text=fault.text.replace(copy, path)) for fault in faults]
    return Inspection(text, cases, faults, unchecked)


@contextmanager
def _temporary_copy(root: Path, path: str, text: str) -> Iterator[str]:
    """Beside its real place, so that its imports lead where they will. No runner takes it for a test."""
    extension = os.path.splitext(base_name(path))[1]
    copy = join(parent(path), f"slicedrift-{os.getpid()}{extension}")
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


def _audited(code: Codebase, resolver: NameResolver, path: str) -> Examination:
    """With every rule on, and with no design to say that an event has no fields."""
    emmett = PackageVersions(code.project.root).emmett(path)
    setting = RuleContext(resolver, ActionFinder(resolver), emmett, "vitest" in code.text(path), lambda _: True)
    return examine(setting, path, (), set())


def _tests_in(file: Examination) -> list[audit_cases.Case]:
    return [case for case in file.cases if case.kind == "test"]


def _with_hooks(file: Examination, test: audit_cases.Case) -> list[Node]:
    hooks = (case for case in file.cases if case.kind not in ("test", "suite") and case.serves(test))
    return [test.call.node, *(hook.call.node for hook in hooks)]


def _inspected(resolver: NameResolver, file: Examination, test: audit_cases.Case, text: str) -> InspectedTest:
    used = reached(resolver, _with_hooks(file, test))
    lines = with_leading_comments(text.split("\n"), test.line, test.call.node.end_point.row + 1)
    used_lines = frozenset(row + 1 for node in used for row in range(node.start_point.row, node.end_point.row + 1))
    suite = test.around[-1].title if test.around else ""
    return InspectedTest(test.title, lines, code_of(used), used_lines, suite)


def _weaknesses(file: Examination) -> Iterator[Fault]:
    for case, flaw in file.flaws:
        yield Fault("weak", flaw.problem.rstrip("."), line_in_test(case, flaw.at))
    for test in _tests_in(file):
        if test.skipped or test.body is None:
            yield Fault("weak", "it is skipped", test.line)
    for test in _tests_in(file):
        for name in vague_matchers(test.call.node):
            yield Fault("vague", f"{name} is a vague matcher", test.line)


def _compiler_faults(code: Codebase, path: str, options: dict[str, Any] | None) -> list[Fault]:
    if path.endswith("ts"):
        return [Fault("compile", message, line) for line, message in type_errors(code.npm, [path], options)[path]]
    status, output = run([node_program(), "--check", path], code.project.root)
    if not status:
        return []
    from_the_error = output[output.find("SyntaxError") :]
    return [Fault("syntax", gist(from_the_error.partition("\n")[0]))]


def imports_in(root: Node) -> Iterator[tuple[str, Node]]:
    """Each specifier, with the statement or the call that names it."""
    for node in nodes.descendants(root):
        source = node.child_by_field_name("source")
        if node.type == "call_expression" and text_of(field(node, "function")) in ("require", "import"):
            source = next(iter(nodes.arguments_of(node)), None)
        specifier = nodes.string_value(source)
        if specifier is not None:
            yield specifier, node


def _import_faults(code: Codebase, root: Node, path: str) -> Iterator[Fault]:
    for specifier, node in imports_in(root):
        if file := code.sources.resolve(parent(path), specifier):
            for name in _names_not_in(code.text(file), node):
                yield Fault("import", f"{specifier} does not export {name}", line_of(node))
        elif not _is_a_package(code, specifier):
            yield Fault("import", f"the import of {specifier} does not resolve", line_of(node))


def _is_a_package(code: Codebase, specifier: str) -> bool:
    is_a_path = specifier[:1] in "./"
    return bool(_BUILT_IN_MODULES.fullmatch(specifier)) or (not is_a_path and code.npm.has_package(specifier))


def _names_not_in(module_text: str, statement: Node) -> Iterator[str]:
    """The names that an import takes from a module which cannot have them, not even as CommonJS."""
    for node in nodes.descendants(statement):
        takes_the_default = node.type == "import_clause" and node.children[0].type == "identifier"
        if takes_the_default and _EXPORT.search(module_text) and not _DEFAULT_EXPORT.search(module_text):
            yield "a default"
        if node.type == "import_specifier":
            name = text_of(field(node, "name"))
            if not re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])|export\s*\*", module_text):
                yield name


def _undefined_names(resolver: NameResolver, root: Node, runner_has_globals: bool) -> Iterator[Fault]:
    """What a compiler would have found, among the names that are called or whose members are used."""
    for node in nodes.descendants(root):
        name = node.child_by_field_name(_CALLEE_FIELDS.get(node.type, "object"))
        if name is None or name.type != "identifier":
            continue
        if runner_has_globals and _RUNNER_GLOBALS.fullmatch(text_of(name)):
            continue
        if not _GLOBALS.fullmatch(text_of(name)) and not resolver.declaration(name):
            yield Fault("weak", f"{text_of(name)} is not defined", line_of(name))


def idle_tests(resolver: NameResolver, file: Examination) -> Iterator[Fault]:
    """The tests that check nothing, or use none of the project's code, through whichever helpers and hooks."""
    folder = parent(file.root.path)
    imports = imports_in(file.root.node)
    project_imports = [node for specifier, node in imports if resolver.sources.resolve(folder, specifier)]
    for test in _tests_in(file):
        if _cannot_fail(resolver, test):
            yield Fault("weak", "it asserts nothing that could fail", test.line)
        used = _with_declarations(resolver, _with_hooks(file, test))
        if not any(_overlap(node, statement) for node in used for statement in project_imports):
            yield Fault("weak", "it uses none of the project's code", test.line)


def _cannot_fail(resolver: NameResolver, test: audit_cases.Case) -> bool:
    """Whether it has assertions, of which none could fail, and no chain."""
    used = reached(resolver, [test.call.node])
    could_fail = list(assertions(resolver, used))
    return bool(could_fail) and not any(could_fail) and not re.search(r"\.then[A-Z(]", code_of(used))


def _with_declarations(resolver: NameResolver, start: list[Node]) -> list[Node]:
    """These nodes, and the whole declaration of each name in them, and so on."""
    found = list(start)
    for piece in found:
        for node in nodes.descendants(piece):
            binding = node.type in nodes.NAMES and resolver.declaration(node)
            if binding and binding.declarer not in found:
                found.append(binding.declarer)
    return found


def _overlap(first: Node, second: Node) -> bool:
    return nodes.contains(first, second) or nodes.contains(second, first)
