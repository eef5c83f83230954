"""How the project writes its tests, and TypeScript text in that style."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from slicedrift.core.paths import parent
from slicedrift.reports.wording import printable
from slicedrift.toolchain.codebase import Codebase

RUNNER_MODULES = {"node": "node:test", "vitest": "vitest", "jest": "@jest/globals"}
_IMPORT = re.compile(r"""(?:from\s+|require\()(['"])(.+?)\1\)?(;?)""")
_INDENT = re.compile(r"^([ \t]*)\S.*[{(\[]\n(?=\1([ \t]+)\S)", re.MULTILINE)
_WIDTH = 100


class Import(NamedTuple):
    name: str
    module: str
    """A package, or a file of the project as `./` and its path from the root."""
    form: str = "named"
    """`named`, `type` or `default`."""


class Style(NamedTuple):
    runner: str
    has_globals: bool
    """`describe` and `it` need no import."""
    quote: str
    indent: str
    semicolon: str
    extension: str
    """What a relative import ends in."""
    is_typed: bool
    uses_require: bool
    lead: str = ""
    """`void `, where the project puts that before `it` and `describe`."""

    def string(self, text: str) -> str:
        body = json.dumps(text, ensure_ascii=False)[1:-1].replace('\\"', '"').replace(self.quote, f"\\{self.quote}")
        safe = re.sub("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]", lambda m: f"\\u{ord(m[0]):04x}", body)
        return f"{self.quote}{safe}{self.quote}"

    def key(self, name: str) -> str:
        if name == "__proto__":  # written plainly, it would set the prototype
            return f"[{self.string(name)}]"
        return name if re.fullmatch(r"[A-Za-z_$][\w$]*", name, re.ASCII) else self.string(name)

    def access(self, name: str) -> str:
        return f".{name}" if self.key(name) == name else f"[{self.string(name)}]"

    def object(self, members: dict[str, str]) -> str:
        pairs = [name if value == name else f"{self.key(name)}: {value}" for name, value in members.items()]
        return self._bracketed("{", pairs, "}", " ")

    def array(self, items: list[str]) -> str:
        return self._bracketed("[", items, "]", "")

    def _bracketed(self, opening: str, items: list[str], closing: str, padding: str) -> str:
        line = ", ".join(items)
        if len(line) <= _WIDTH - 24 and "\n" not in line:
            return f"{opening}{padding}{line}{padding}{closing}" if items else opening + closing
        return f"{opening}\n{self.indented(''.join(f'{item},{chr(10)}' for item in items))}{closing}"

    def indented(self, text: str, by: str | None = None) -> str:
        return re.sub(r"^(?=.)", self.indent if by is None else by, text, flags=re.MULTILINE)

    def block(self, opening: str, body: str, closing: str) -> str:
        return f"{opening}\n{self.indented(body)}\n{closing}"

    def specifier(self, module: str, importer: str) -> str:
        if not module.startswith("./"):
            return module
        path, own = posixpath.splitext(posixpath.relpath(f"/{module[2:]}", f"/{parent(importer)}"))
        extension = (
            own if self.extension == ".ts" else own.replace("t", "j") if self.extension or own[1:2] in "mc" else ""
        )
        path = path if extension or path == "../index" else path.removesuffix("/index")
        return f"{'' if path.startswith('..') else './'}{path}{extension}"

    def imports(self, wanted: Iterable[Import], importer: str) -> str:
        modules: dict[tuple[str, bool], list[str]] = {}
        order = sorted(
            set(wanted), key=lambda i: (i.module[:2] == "./", i.module[:5] != "node:", i.module, i.name.lower())
        )
        for name, module, form in order:
            modules.setdefault((module, form == "default"), []).append(f"type {name}" if form == "type" else name)
        lines = []
        for (module, is_default), names in modules.items():
            source = self.string(self.specifier(module, importer))
            clause = names[0] if is_default else self._bracketed("{", names, "}", " ")
            line = f"const {clause} = require({source})" if self.uses_require else f"import {clause} from {source}"
            lines.append(f"{line}{self.semicolon}\n")
        return "".join(lines)


def comment(text: str) -> str:
    return f"// {printable(text)}".replace("*/", "* /")


def detect_style(code: Codebase, tests: list[str], sources: list[str]) -> Style:
    """`tests` and `sources` are the files to learn from, the nearest first."""
    paths = [*tests, *sources][:30]
    texts = [text for path in paths if (text := code.text(path))]
    imports = next((found for text in texts if (found := _IMPORT.findall(text))), [("'", "", ";")])
    relative = [name for text in texts for _, name, _ in _IMPORT.findall(text) if name.startswith(".")]
    needs_extension = re.search(
        r'"module(Resolution)?"\s*:\s*"node(16|18|20|next)"', code.text("tsconfig.json"), re.IGNORECASE
    )
    usual = ".js" if needs_extension else ""
    extension = next((posixpath.splitext(name)[1] for name in relative if not name.endswith(".json")), usual)
    indents = Counter(step for text in texts for _, step in _INDENT.findall(text))
    runner, has_globals = _runner(code, [code.text(path) for path in tests[:30]])
    return Style(
        runner,
        has_globals,
        Counter(quote for quote, _, _ in imports).most_common(1)[0][0],
        max(indents, key=indents.__getitem__, default="  "),
        Counter(end for _, _, end in imports).most_common(1)[0][0],
        ".ts" if extension.endswith("ts") and len(extension) <= 4 else ".js" if extension.endswith("js") else "",
        not paths or paths[0].endswith(("ts", "tsx")),
        bool(texts) and "require(" in texts[0] and not re.search(r"^import ", texts[0], re.MULTILINE),
        "void " if texts and re.search(r"^\s*void (it|test)\(", texts[0], re.MULTILINE) else "",
    )


def _runner(code: Codebase, tests: list[str]) -> tuple[str, bool]:
    named = ("vitest", "jest")
    by_script = next(
        (name for name in named if name in code.test_script), "node" if "--test" in code.test_script else None
    )
    configured = by_script or next((name for name in named if name in code.dependencies), "node")
    for text in tests:
        modules = {name for _, name, _ in _IMPORT.findall(text)}
        if runner := next((runner for runner, module in RUNNER_MODULES.items() if module in modules), None):
            return runner, False
        if configured != "node":
            return configured, True
    return configured, configured == "jest" and "@types/jest" in code.dependencies
