"""Imports and exports. A file is read only when one of its values is needed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tree_sitter import Node

from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import parent
from slicedrift.core.steps import UNRESOLVED
from slicedrift.languages.typescript.evaluator.js_values import (
    IMPORTED,
    MISSING,
    Dynamic,
    Function,
    Js,
    Lazy,
    Native,
    Scope,
    Unknown,
    argument,
    forced,
)
from slicedrift.languages.typescript.evaluator.statements import FUNCTIONS, declare_function, run_block
from slicedrift.languages.typescript.imports.config_files import is_relative
from slicedrift.languages.typescript.imports.packages import without_registry
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.syntax import SourceText, field, has_token, parts, source_text, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

MAX_IMPORT_DEPTH = 50
_VARIABLES = ("lexical_declaration", "variable_declaration")


class Module:
    def __init__(self, path: str, modules: Modules, text: str | SourceText = "") -> None:
        self.path = path
        self.text = text
        self.scope = Scope(None, self, True)
        self.exports: dict[str, str | Lazy] = {}
        """Each export's local name, or where else it comes from."""
        self.stars: list[str] = []
        self.star_with: dict[str, str] = {}
        """Which of them a name was found in."""
        self.failure: Unknown | None = None
        self.cut_short: str | None = None
        self.require: Native = Native(
            "require", lambda run, this, arguments: modules.required(self, argument(arguments, 0))
        )
        self.commonjs: dict[str, Js] = {"exports": {}}
        self.scope.names.update(require=self.require, module=self.commonjs, exports=self.commonjs["exports"])


class Modules:
    def __init__(self, run: Interpreter, sources: SourceFiles) -> None:
        self._run = run
        self._sources = sources
        self._loaded: dict[str, Module] = {}
        self.sought: set[str] = set()
        """The files that were read, and UNRESOLVED if an import led to none."""
        self.unread_for_effects: list[str] = []
        """What the test file imports only for what it does, and cannot be read."""
        self._resolving: list[tuple[str, str, str]] = []
        self._mocks: dict[str, Callable[[str, Callable[[], Js]], Js]] = {}

    def scopes(self) -> list[Scope]:
        return [module.scope for module in self._loaded.values()]

    def mock(self, module: Module, source: str, export: Callable[[str, Callable[[], Js]], Js]) -> None:
        """Let `export` answer for a file from now on. It gets a name, and a way to the real value."""
        if path := self._sources.resolve(parent(module.path), source):
            self._mocks[path] = export

    def evaluate(self, path: str, root: Node) -> Module:
        is_first = not self._loaded
        module = self._loaded[path] = Module(path, self, source_text(root))
        statements = root.named_children
        for node in statements:
            if node.type == "import_statement":
                self._declare_import(module, node)
            elif node.type == "export_statement":
                self._declare_export(module, node)
        action = partial(self._run_module, module, statements, is_first)
        # A module runs once for certain, even if the first use of it is in doubt.
        journal, self._run.journal = self._run.journal, None
        try:
            if reason := self._run.as_root(action, root.end_byte, is_call=False, may_throw=not is_first):
                module.failure = Unknown(f"{path} is imported, and {reason}", failed=True)
                module.cut_short = reason
        finally:
            self._run.journal = journal
        return module

    def _run_module(self, module: Module, statements: list[Node], is_first: bool) -> None:
        for node in statements if is_first else ():
            if node.type == "import_statement" and parts(node)[0].type == "string":
                self._import_for_its_effects(module, _source(node))
        run_block(self._run, statements, module.scope)

    def _import_for_its_effects(self, module: Module, source: str) -> None:
        """`import './cases'` may declare tests."""
        path = self._sources.resolve(parent(module.path), source)
        if path is None:
            self.unread_for_effects.append(source)
        elif not self._run.host.is_read_by_itself(path):
            self._load(path)

    def _load(self, path: str) -> Module:
        if path not in self._loaded:
            self.sought.add(path)
            try:
                self.evaluate(path, self._sources.tree(path))
            except BrokenFile as error:
                module = self._loaded[path] = Module(path, self)
                place = f"{path}:{error.line}" if error.line else path
                module.failure = Unknown(f"{place} is imported, and {error.cause}", failed=True)
        return self._loaded[path]

    def _lazy(self, module: Module, source: str, name: str, shown: str) -> Lazy:
        return Lazy(shown, partial(self._import, module, source, name, shown))

    def _declare_import(self, module: Module, node: Node) -> None:
        names = module.scope.names
        for clause in parts(node):
            if clause.type == "import_require_clause":
                local = text_of(parts(clause)[0])
                names[local] = Lazy(local, partial(self.required, module, _source(clause)))
            for part in parts(clause) if clause.type == "import_clause" else ():
                if part.type == "identifier":
                    names[text_of(part)] = self._lazy(module, _source(node), "default", text_of(part))
                elif part.type == "namespace_import":
                    names[text_of(parts(part)[0])] = self._namespace(module, _source(node))
                else:
                    source = _source(node)
                    for name, local in _specifiers(part):
                        names[local] = self._lazy(module, source, name, name)

    def _declare_export(self, module: Module, node: Node) -> None:
        source = _source(node) if node.child_by_field_name("source") else None
        if declaration := node.child_by_field_name("declaration"):
            if declaration.type in FUNCTIONS:
                declare_function(declaration, module.scope)
            for name in _declared(declaration):
                module.exports["default" if has_token(node, "default") else name] = name
        elif node.child_by_field_name("value"):
            module.exports["default"] = "default"
        elif clause := next((part for part in parts(node) if part.type == "export_clause"), None):
            for name, public in _specifiers(clause):
                module.exports[public] = name if source is None else self._lazy(module, source, name, name)
        elif source is not None and parts(node)[0].type == "namespace_export":
            name = text_of(parts(parts(node)[0])[0])
            module.exports[name] = Lazy(name, partial(self._namespace, module, source))
        elif source is not None:
            module.stars.append(source)

    def _namespace(self, module: Module, source: str) -> Dynamic:
        return Dynamic(lambda name: self._import(module, source, name, name))

    def required(self, module: Module, source: Js) -> Js:
        """What `require` and `import()` give."""
        if not isinstance(source, str):
            return Unknown("a module is chosen at run time")
        source = without_registry(source)
        path = self._sources.resolve(parent(module.path), source)
        if path is None:
            value = self._run.host.imported(source, "default", False)
        elif path.endswith((".json", "js")) and path not in self._mocks:
            value = self._import(module, source, "module.exports", source)
            loaded = self._loaded.get(path)
            value = MISSING if loaded and (loaded.exports or loaded.stars) else value
        else:
            value = MISSING
        return self._namespace(module, source) if value is MISSING else value

    def _import(self, module: Module, source: str, name: str, shown: str) -> Js:
        value = self._find(module, source, name)
        if value is MISSING:
            return unseen_import(shown, source)
        if isinstance(value, Unknown) and value.failed and not value.path:
            return value.then(shown)
        return value

    def _find(self, module: Module, source: str, name: str) -> Js:
        key = (module.path, source, name)
        if key in self._resolving:
            return MISSING
        if len(self._resolving) >= MAX_IMPORT_DEPTH:
            return Unknown(f"imports lead through more than {MAX_IMPORT_DEPTH} files", failed=True)
        self._run.spend(1)
        host = self._run.host
        if not is_relative(source) and (value := host.imported(source, name, True)) is not MISSING:
            return value
        path = self._sources.resolve(parent(module.path), source)
        if path is None:
            self.sought.add(UNRESOLVED)
            return host.imported(source, name, False)
        if (
            host.may_provide(name)
            and (value := host.imported(self._sources.package_of(path), name, True)) is not MISSING
        ):
            return value
        self._resolving.append(key)
        try:
            if path in self._mocks:
                return self._mocks[path](name, lambda: self._exported(self._load(path), name))
            return self._exported(self._load(path), name)
        finally:
            self._resolving.pop()

    def _exported(self, module: Module, name: str) -> Js:
        if module.failure:
            return module.failure
        if origin := module.exports.get(name):
            return forced(module.scope.names.get(origin, MISSING) if isinstance(origin, str) else origin)
        failure: Js = MISSING
        for source in [module.star_with[name]] if name in module.star_with else module.stars:
            value = self._find(module, source, name)
            if isinstance(value, Unknown) and value.failed:
                failure = value  # a broken neighbour in a barrel need not be the one that has the name
            elif value is not MISSING:
                module.star_with[name] = source
                return value
        if module.exports or module.stars:
            return failure
        exports = module.commonjs.get("exports")
        members = exports.properties if isinstance(exports, Function) else exports
        if isinstance(members, dict) and name in members:
            return forced(members[name])
        if name in ("default", "module.exports"):
            return exports
        return self._run.member(exports, name) if isinstance(exports, Dynamic | Unknown) else MISSING


def unseen_import(name: str, source: str) -> Unknown:
    where = "was not found" if is_relative(source) else "is not part of the project"
    return Unknown(f"`{name}` is imported from '{source}', and {where}", path=(name,), source=IMPORTED)


def _source(node: Node) -> str:
    return without_registry(text_of(field(node, "source"))[1:-1])


def _specifiers(clause: Node) -> list[tuple[str, str]]:
    """Each name in braces, with what it is called after `as`."""
    pairs = []
    for specifier in parts(clause):
        name, alias = text_of(field(specifier, "name")).strip("'\""), specifier.child_by_field_name("alias")
        pairs.append((name, text_of(alias).strip("'\"") if alias else name))
    return pairs


def _declared(declaration: Node) -> list[str]:
    if declaration.type in ("type_alias_declaration", "interface_declaration"):
        return []
    holders = parts(declaration) if declaration.type in _VARIABLES else [declaration]
    pending = [name for holder in holders if (name := holder.child_by_field_name("name"))]
    names = []
    for node in pending:
        if node.named_child_count:
            inner = node.child_by_field_name("left") or node.child_by_field_name("value")
            pending += [inner] if inner else parts(node)
        else:
            names.append(text_of(node))
    return names
