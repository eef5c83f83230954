"""Imports and exports. A file is evaluated only when one of its values is needed."""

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
    Unknown,
    argument,
    forced,
)
from slicedrift.languages.typescript.evaluator.lexical_scope import LexicalScope
from slicedrift.languages.typescript.evaluator.statements import FUNCTIONS, declare_function, run_block
from slicedrift.languages.typescript.exports import MAX_IMPORT_DEPTH
from slicedrift.languages.typescript.imports.config_files import is_relative
from slicedrift.languages.typescript.imports.packages import without_registry
from slicedrift.languages.typescript.module_syntax import WHOLE_MODULE, ImportedName, imported_names, specifier_of
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.syntax import SourceText, parts, source_text, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_COMMONJS_EXPORTS = "module.exports"
"""In place of a name: all that a CommonJS module exports."""

Replacement = Callable[[str, Callable[[], Js]], Js]
"""Answers for a module's exports. It gets a name, and a way to the real value."""


class Module:
    """One file that has been evaluated, with its top-level names."""

    def __init__(self, path: str, modules: Modules, text: str | SourceText = "") -> None:
        self.path = path
        self.text = text
        self.scope = LexicalScope(None, self, is_function=True)
        self.failure: Unknown | None = None
        """What stands for each of its exports, if it is broken or was cut short."""
        self.cut_short: str | None = None
        self.require: Native = Native(
            "require", lambda run, this, arguments: modules.required(path, argument(arguments, 0))
        )
        self.commonjs: dict[str, Js] = {"exports": {}}
        self.scope.names.update(require=self.require, module=self.commonjs, exports=self.commonjs["exports"])


class Modules:
    """The modules of one evaluation: the entry file, and those that its values lead to."""

    def __init__(self, run: Interpreter, sources: SourceFiles) -> None:
        self._run = run
        self._sources = sources
        self.files_read: set[str] = set()
        """With UNRESOLVED among them if an import led to no file."""
        self.files_behind_barrels: set[frozenset[str]] = set()
        """One set for each barrel that was searched. All evaluations share it."""
        self.unread_for_effects: list[str] = []
        """What the entry file imports only for what it does, and cannot be read."""
        self._loaded: dict[str, Module] = {}
        self._being_found: list[tuple[str, str, str]] = []
        self._found_behind: dict[tuple[str, str], str] = {}
        """By barrel and name: the `export *` that had it."""
        self._replacements: dict[str, Replacement] = {}

    def scopes(self) -> list[LexicalScope]:
        return [module.scope for module in self._loaded.values()]

    def replace(self, importer: Module, specifier: str, replacement: Replacement) -> None:
        """Let `replacement` answer for a file from here on."""
        if path := self._resolve(importer.path, specifier):
            self._replacements[path] = replacement

    def _resolve(self, importer: str, specifier: str) -> str | None:
        return self._sources.resolve(parent(importer), specifier)

    # Evaluating a file

    def evaluate(self, path: str, root: Node) -> Module:
        is_entry = not self._loaded
        module = self._loaded[path] = Module(path, self, source_text(root))
        statements = root.named_children
        self._hoist(module, statements)
        action = partial(self._run_module, module, statements, is_entry)
        # A module runs once for certain, even if the first use of it is in doubt.
        journal = self._run.journal
        self._run.journal = None
        try:
            module.cut_short = self._run.as_root(action, root.end_byte, is_call=False, may_throw=not is_entry)
        finally:
            self._run.journal = journal
        if module.cut_short:
            module.failure = Unknown(f"{path} is imported, and {module.cut_short}", failed=True)
        return module

    def _hoist(self, module: Module, statements: list[Node]) -> None:
        """Imports and exported functions can be used above the line that declares them."""
        for statement in statements:
            kind = statement.type
            if kind == "import_statement":
                self._declare_imports(module, statement)
            elif kind == "export_statement":
                declaration = statement.child_by_field_name("declaration")
                if declaration and declaration.type in FUNCTIONS:
                    declare_function(declaration, module.scope)

    def _declare_imports(self, module: Module, statement: Node) -> None:
        names = module.scope.names
        clause = parts(statement)[0]
        if clause.type == "import_require_clause":
            local = text_of(parts(clause)[0])
            names[local] = Lazy(local, partial(self.required, module.path, specifier_of(clause)))
        for local, imported in imported_names(statement).items():
            if imported.name == WHOLE_MODULE:
                names[local] = self._namespace(module.path, imported.specifier)
            else:
                names[local] = Lazy(imported.label, partial(self._import, module.path, imported))

    def _run_module(self, module: Module, statements: list[Node], is_entry: bool) -> None:
        if is_entry:
            for statement in statements:
                if statement.type == "import_statement" and parts(statement)[0].type == "string":
                    self._import_for_its_effects(module.path, specifier_of(statement))
        run_block(self._run, statements, module.scope)

    def _import_for_its_effects(self, importer: str, specifier: str) -> None:
        path = self._resolve(importer, specifier)
        if path is None:
            self.unread_for_effects.append(specifier)
        elif not self._run.host.is_read_by_itself(path):
            self._load(path)

    def _load(self, path: str) -> Module:
        if path not in self._loaded:
            self.files_read.add(path)
            try:
                self.evaluate(path, self._sources.tree(path))
            except BrokenFile as error:
                module = self._loaded[path] = Module(path, self)
                place = f"{path}:{error.line}" if error.line else path
                module.failure = Unknown(f"{place} is imported, and {error.cause}", failed=True)
        return self._loaded[path]

    # Finding the value of an import

    def required(self, importer: str, specifier: Js) -> Js:
        """What `require` and `import()` give."""
        if not isinstance(specifier, str):
            return Unknown("a module is chosen at run time")
        specifier = without_registry(specifier)
        path = self._resolve(importer, specifier)
        value: Js = MISSING
        if path is None:
            value = self._run.host.imported(specifier, "default", False)
        elif path.endswith((".json", "js")) and path not in self._replacements:
            value = self._import(importer, ImportedName(specifier, _COMMONJS_EXPORTS, specifier))
            if self._sources.exports.of(path).has_values:
                value = MISSING
        if value is MISSING:
            return self._namespace(importer, specifier)
        return value

    def _namespace(self, importer: str, specifier: str) -> Dynamic:
        return Dynamic(lambda name: self._import(importer, ImportedName(specifier, name, name)))

    def _import(self, importer: str, imported: ImportedName) -> Js:
        value = self._find(importer, imported.specifier, imported.name)
        if value is MISSING:
            return unseen_import(imported.label, imported.specifier)
        if _is_failure(value) and not value.path:
            return value.then(imported.label)
        return value

    def _find(self, importer: str, specifier: str, name: str) -> Js:
        search = (importer, specifier, name)
        if search in self._being_found:
            return MISSING
        if len(self._being_found) >= MAX_IMPORT_DEPTH:
            return Unknown(f"imports lead through more than {MAX_IMPORT_DEPTH} files", failed=True)
        self._run.spend(1)
        host = self._run.host
        if not is_relative(specifier):
            stand_in = host.imported(specifier, name, True)
            if stand_in is not MISSING:
                return stand_in
        path = self._resolve(importer, specifier)
        if path is None:
            self.files_read.add(UNRESOLVED)
            return host.imported(specifier, name, False)
        self._being_found.append(search)
        try:
            return self._from_file(path, name)
        finally:
            self._being_found.pop()

    def _from_file(self, path: str, name: str) -> Js:
        host = self._run.host
        if host.may_provide(name):
            stand_in = host.imported(self._sources.package_of(path), name, True)
            if stand_in is not MISSING:
                return stand_in
        if path in self._replacements:
            return self._replacements[path](name, partial(self._exported, path, name))
        return self._exported(path, name)

    def _exported(self, path: str, name: str) -> Js:
        """It goes one file at a time, since the host or a replacement may answer for any file on the way."""
        exports = self._sources.exports.of(path)
        export = exports.values.get(name)
        self.files_read.add(path)
        only_passes_on = exports.has_values and not exports.has_effects and not isinstance(export, str)
        if not only_passes_on:
            module = self._load(path)
            if module.failure:
                return module.failure
            if isinstance(export, str):
                return forced(module.scope.names.get(export, MISSING))
            if not exports.has_values:
                return self._commonjs_export(module, name)
        if isinstance(export, ImportedName):
            return self._passed_on(path, export)
        return self._behind_stars(path, name)

    def _passed_on(self, path: str, export: ImportedName) -> Js:
        if export.name == WHOLE_MODULE:
            return self._namespace(path, export.specifier)
        return self._import(path, export)

    def _behind_stars(self, path: str, name: str) -> Js:
        barrel = self._sources.exports.barrel(path)
        self.files_behind_barrels.add(barrel.files)
        known = self._found_behind.get((path, name))
        specifiers = [known] if known else barrel.specifiers_for(name)
        failure: Js = MISSING
        for specifier in specifiers:
            value = self._find(path, specifier, name)
            if _is_failure(value):
                failure = value  # a broken neighbour in a barrel need not be the one that has the name
            elif value is not MISSING:
                self._found_behind[path, name] = specifier
                return value
        return failure

    def _commonjs_export(self, module: Module, name: str) -> Js:
        exports = module.commonjs.get("exports")
        members = exports.properties if isinstance(exports, Function) else exports
        if isinstance(members, dict) and name in members:
            return forced(members[name])
        if name in ("default", _COMMONJS_EXPORTS):
            return exports
        if isinstance(exports, Dynamic | Unknown):
            return self._run.member(exports, name)
        return MISSING


def unseen_import(name: str, specifier: str) -> Unknown:
    where = "was not found" if is_relative(specifier) else "is not part of the project"
    return Unknown(f"`{name}` is imported from '{specifier}', and {where}", path=(name,), source=IMPORTED)


def _is_failure(value: Js) -> bool:
    return isinstance(value, Unknown) and value.failed
