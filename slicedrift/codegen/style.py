"""How the project writes its tests, and TypeScript text in that style."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from slicedrift.codegen.codebase import Codebase
from slicedrift.core.names import has_spec_prefix
from slicedrift.core.paths import parent
from slicedrift.drift.judgement import Judgement
from slicedrift.reports.wording import printable

RUNNER_MODULES = {"node": "node:test", "vitest": "vitest", "jest": "@jest/globals", "mocha": "mocha"}
_INSTALLED_RUNNERS = ("vitest", "jest", "mocha")
_IMPORT = re.compile(r"""(?:from\s+|require\()(?P<quote>['"])(?P<module>.+?)(?P=quote)\)?(?P<semicolon>;?)""")
_INDENT = re.compile(r"^([ \t]*)\S.*[{(\[]\n(?=\1(?P<step>[ \t]+)\S)", re.MULTILINE)
_NODE_RESOLUTION = re.compile(r'"module(Resolution)?"\s*:\s*"node(16|18|20|next)"', re.IGNORECASE)
_UNSAFE_IN_A_STRING = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_ON_ONE_LINE = 76
_MOST_FILES_TO_LEARN_FROM = 30


class Import(NamedTuple):
    """A name that a test needs, and where it comes from."""

    name: str
    """As an import statement has it, so it may be `a as b`."""
    module: str
    """A package, or a file of the project as `./` and its path from the root. Empty for the test runner."""
    form: str = "named"
    """`named`, `type` or `default`."""

    @property
    def local_name(self) -> str:
        return self.name.split()[-1]


class CodeStyle(NamedTuple):
    """The project's way of writing tests. Its methods write TypeScript that way."""

    runner: str
    has_globals: bool
    """`describe` and `it` need no import."""
    quote: str
    indent: str
    semicolon: str
    extension: str
    """What a relative import ends in: `.ts`, `.js` or nothing."""
    is_typed: bool
    uses_require: bool
    lead: str = ""
    """`void `, where the project puts that before `it` and `describe`."""

    @property
    def has_expect(self) -> bool:
        """The runner brings its own assertions."""
        return self.runner in ("vitest", "jest")

    @property
    def before_all(self) -> str:
        """The hook that runs once before a suite's tests."""
        return "beforeAll" if self.has_expect else "before"

    def todo(self, it: str, title: str) -> str:
        if self.runner == "mocha":  # there, a test without a body is pending
            return f"{it}({title})"
        return f"{it}.todo({title})"

    def string(self, text: str) -> str:
        body = json.dumps(text, ensure_ascii=False)[1:-1]
        body = body.replace('\\"', '"').replace(self.quote, f"\\{self.quote}")
        body = _UNSAFE_IN_A_STRING.sub(lambda found: f"\\u{ord(found[0]):04x}", body)
        return f"{self.quote}{body}{self.quote}"

    def key(self, name: str) -> str:
        if name == "__proto__":  # written plainly, it would set the prototype
            return f"[{self.string(name)}]"
        if re.fullmatch(r"[A-Za-z_$][\w$]*", name, re.ASCII):
            return name
        return self.string(name)

    def access(self, name: str) -> str:
        """What follows an object to read one of its members."""
        if self.key(name) == name:
            return f".{name}"
        return f"[{self.string(name)}]"

    def object(self, members: dict[str, str]) -> str:
        return self._bracketed("{", [self._member(name, value) for name, value in members.items()], "}", padding=" ")

    def array(self, items: list[str]) -> str:
        return self._bracketed("[", items, "]", padding="")

    def indented(self, text: str, by: str | None = None) -> str:
        indent = self.indent if by is None else by
        return re.sub(r"^(?=.)", indent, text, flags=re.MULTILINE)

    def block(self, opening: str, body: str, closing: str) -> str:
        return f"{opening}\n{self.indented(body)}\n{closing}"

    def specifier(self, module: str, importer: str) -> str:
        """How the file `importer` names the module of an `Import`."""
        if not module.startswith("./"):
            return module
        path, own_extension = posixpath.splitext(posixpath.relpath(f"/{module[2:]}", f"/{parent(importer)}"))
        extension = self._imported_extension(own_extension)
        if not extension and path != "../index":
            path = path.removesuffix("/index")
        if not path.startswith(".."):
            path = f"./{path}"
        return path + extension

    def imports(self, wanted: Iterable[Import], importer: str) -> str:
        """The import statements: Node's modules first, then packages, then the project's files."""
        statements: dict[tuple[str, str], list[str]] = {}
        for name, module, form in sorted(set(wanted), key=_import_order):
            if form == "type" and not self.uses_require:
                name, form = f"type {name}", "named"
            statements.setdefault((module, form), []).append(name)
        return "".join(
            f"{self._import_statement(names, form, self.specifier(module, importer))}{self.semicolon}\n"
            for (module, form), names in statements.items()
        )

    def _import_statement(self, names: list[str], form: str, specifier: str) -> str:
        clause = names[0] if form == "default" else self._bracketed("{", names, "}", padding=" ")
        module = self.string(specifier)
        if form == "type":  # `require` cannot give a type
            return f"import type {clause} from {module}"
        if self.uses_require:
            return f"const {clause.removeprefix('* as ').replace(' as ', ': ')} = require({module})"
        return f"import {clause} from {module}"

    def _imported_extension(self, own_extension: str) -> str:
        if self.extension == ".ts":
            return own_extension
        if self.extension or own_extension.startswith((".m", ".c")):  # `.mts` and `.cts` are never found without one
            return own_extension.replace("t", "j")
        return ""

    def _member(self, name: str, value: str) -> str:
        if value == name:
            return name
        return f"{self.key(name)}: {value}"

    def _bracketed(self, opening: str, items: list[str], closing: str, padding: str) -> str:
        if not items:
            return opening + closing
        line = ", ".join(items)
        if len(line) <= _LONGEST_ON_ONE_LINE and "\n" not in line:
            return f"{opening}{padding}{line}{padding}{closing}"
        return self.block(opening, "\n".join(f"{item}," for item in items), closing)


def _import_order(wanted: Import) -> tuple[bool, bool, str, str]:
    return wanted.module.startswith("./"), not wanted.module.startswith("node:"), wanted.module, wanted.name.lower()


def comment(text: str) -> str:
    return f"// {printable(text)}".replace("*/", "* /")


def detect_style(code: Codebase, tests: list[str], sources: list[str]) -> CodeStyle:
    """`tests` and `sources` are the files to learn from, the nearest first."""
    paths = [*tests, *sources][:_MOST_FILES_TO_LEARN_FROM]
    texts = list(filter(None, map(code.text, paths)))
    nearest_text = next(iter(texts), "")
    runner, has_globals = _runner(code, tests[:_MOST_FILES_TO_LEARN_FROM])
    indents = Counter(found["step"] for text in texts for found in _INDENT.finditer(text))
    uses_void = re.search(r"^\s*void (it|test)\(", nearest_text, re.MULTILINE)
    return CodeStyle(
        runner=runner,
        has_globals=has_globals,
        quote=_usual_in_imports(texts, "quote", default="'"),
        indent=max(indents, key=indents.__getitem__, default="  "),
        semicolon=_usual_in_imports(texts, "semicolon", default=";"),
        extension=_import_extension(code, texts),
        is_typed=not paths or paths[0].endswith(("ts", "tsx")),
        uses_require="require(" in nearest_text and not re.search(r"^import (?!type )", nearest_text, re.MULTILINE),
        lead="void " if uses_void else "",
    )


def _imported_modules(text: str) -> list[str]:
    return [found["module"] for found in _IMPORT.finditer(text)]


def _usual_in_imports(texts: list[str], part: str, default: str) -> str:
    """The commonest form of one part of an import, in the nearest file that has imports."""
    for text in texts:
        if forms := Counter(found[part] for found in _IMPORT.finditer(text)):
            return forms.most_common(1)[0][0]
    return default


def _import_extension(code: Codebase, texts: list[str]) -> str:
    """That of the first relative import, else the one that the compiler's settings ask for."""
    for text in texts:
        for module in _imported_modules(text):
            if module.startswith(".") and not module.endswith(".json"):
                return _kind_of_extension(posixpath.splitext(module)[1])
    if _NODE_RESOLUTION.search(code.text("tsconfig.json")):
        return ".js"
    return ""


def _kind_of_extension(extension: str) -> str:
    if extension.endswith("ts") and len(extension) <= len(".mts"):  # `./cart.events` has none
        return ".ts"
    if extension.endswith("js"):
        return ".js"
    return ""


def _runner(code: Codebase, tests: list[str]) -> tuple[str, bool]:
    """The runner's name, and whether its functions are globals."""
    configured = _configured_runner(code)
    for path in tests:
        modules = _imported_modules(code.text(path))
        for runner, module in RUNNER_MODULES.items():
            if module in modules:
                return runner, False
        if configured != "node":
            return configured, True
    return configured, configured != "node" and f"@types/{configured}" in code.npm.dependencies


def _configured_runner(code: Codebase) -> str:
    for runner in _INSTALLED_RUNNERS:
        if runner in code.npm.test_script:
            return runner
    if "--test" in code.npm.test_script:
        return "node"
    return next((runner for runner in _INSTALLED_RUNNERS if runner in code.npm.dependencies), "node")


def uses_prefix(judgement: Judgement) -> bool:
    """Whether a new title starts with `spec:`: the settings ask for it, or at least half of the scenarios do so."""
    scenarios = [scenario for file in judgement.test_files.values() for scenario in file.scenarios]
    titles = [scenario.title for scenario in scenarios if not scenario.is_plain]
    return judgement.project.settings.require_prefix or 2 * sum(map(has_spec_prefix, titles)) >= len(titles)
