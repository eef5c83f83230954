"""One module's `import` and `export` statements, read into plain values."""

from typing import NamedTuple

from tree_sitter import Node

from slicedrift.languages.typescript.imports.packages import without_registry
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of

WHOLE_MODULE = "*"
"""In place of a name, as in `import * as all`."""

_VARIABLES = ("lexical_declaration", "variable_declaration")
_ONLY_TYPES = ("type_alias_declaration", "interface_declaration")
_ONLY_VALUES = (*_VARIABLES, "function_declaration", "generator_function_declaration", "function_signature")
_WITHOUT_EFFECT = ("comment", "hash_bang_line", "empty_statement", "function_signature")


class ImportedName(NamedTuple):
    """A name that is taken from another module."""

    specifier: str
    name: str
    """What that module exports it as, or WHOLE_MODULE."""
    label: str
    """What a message calls it. For a default import, that is the name that the importer chose."""


class ModuleExports:
    """What one module exports by ES syntax. Each name leads to a local name, or to the import that it passes on."""

    def __init__(self) -> None:
        self.values: dict[str, str | ImportedName] = {}
        self.types: dict[str, str | ImportedName] = {}
        """A class is among both, and so is a name in `export { … }`, whose kind the syntax does not tell."""
        self.stars: list[str] = []
        """The specifier of each `export * from`."""
        self.has_effects = False
        """Whether its top level does more than declare, import and export."""

    @property
    def has_values(self) -> bool:
        """If not, any values that it has are CommonJS exports."""
        return bool(self.values or self.stars)

    @property
    def is_complete(self) -> bool:
        """False where it may export more than is listed here, as CommonJS and a broken file do."""
        return self.has_values or (bool(self.types) and not self.has_effects)


def read_exports(root: Node) -> ModuleExports:
    exports = ModuleExports()
    imports = []
    listed: dict[str, str] = {}
    for statement in root.named_children:
        kind = statement.type
        if kind == "import_statement":
            imports.append(statement)
        elif kind == "export_statement":
            listed |= _add_export(exports, statement)
        elif kind not in _WITHOUT_EFFECT and not kind.endswith("_declaration"):
            exports.has_effects = True
    if listed:
        imported = {local: name for statement in imports for local, name in imported_names(statement).items()}
        for public, local in listed.items():
            exports.values[public] = exports.types[public] = imported.get(local, local)
    return exports


def _add_export(exports: ModuleExports, statement: Node) -> dict[str, str]:
    """Returns the local names that `export { … }` lists, by their public ones. An import may declare them."""
    if declaration := statement.child_by_field_name("declaration"):
        _add_declaration(exports, declaration, is_default=has_token(statement, "default"))
    elif statement.child_by_field_name("value"):
        exports.values["default"] = exports.types["default"] = "default"
    elif statement.child_by_field_name("source"):
        _add_reexport(exports, statement)
    elif clause := _export_clause(statement):
        return {public: local for local, public in _names_in_braces(clause)}
    else:
        exports.has_effects = True  # `export = value`
    return {}


def _add_declaration(exports: ModuleExports, declaration: Node, is_default: bool) -> None:
    if declaration.type == "ambient_declaration":  # after `declare`
        declaration = parts(declaration)[0]
    for name in _declared_names(declaration):
        public = "default" if is_default else name
        if declaration.type not in _ONLY_TYPES:
            exports.values[public] = name
        if declaration.type not in _ONLY_VALUES:
            exports.types[public] = name


def _add_reexport(exports: ModuleExports, statement: Node) -> None:
    specifier = specifier_of(statement)
    first = parts(statement)[0]
    if first.type == "export_clause":
        for name, public in _names_in_braces(first):
            exports.values[public] = exports.types[public] = ImportedName(specifier, name, name)
    elif first.type == "namespace_export":
        public = text_of(parts(first)[0])
        exports.values[public] = exports.types[public] = ImportedName(specifier, WHOLE_MODULE, public)
    else:
        exports.stars.append(specifier)


def _export_clause(statement: Node) -> Node | None:
    return next((part for part in parts(statement) if part.type == "export_clause"), None)


def _declared_names(declaration: Node) -> list[str]:
    declarers = parts(declaration) if declaration.type in _VARIABLES else [declaration]
    patterns = [name for declarer in declarers if (name := declarer.child_by_field_name("name"))]
    names = []
    for pattern in patterns:  # the list grows by the parts of each destructuring
        if not pattern.named_child_count:
            names.append(text_of(pattern))
        elif inner := pattern.child_by_field_name("left") or pattern.child_by_field_name("value"):
            patterns.append(inner)
        else:
            patterns += parts(pattern)
    return names


def imported_names(statement: Node) -> dict[str, ImportedName]:
    """What an `import … from` statement declares, by local name."""
    clause = parts(statement)[0]
    if clause.type != "import_clause":
        return {}
    specifier = specifier_of(statement)
    names = {}
    for part in parts(clause):
        if part.type == "identifier":
            local = text_of(part)
            names[local] = ImportedName(specifier, "default", local)
        elif part.type == "namespace_import":
            local = text_of(parts(part)[0])
            names[local] = ImportedName(specifier, WHOLE_MODULE, local)
        else:
            for name, local in _names_in_braces(part):
                names[local] = ImportedName(specifier, name, name)
    return names


def specifier_of(statement: Node) -> str:
    """The module that an import or a re-export names."""
    return without_registry(text_of(field(statement, "source"))[1:-1])


def _names_in_braces(clause: Node) -> list[tuple[str, str]]:
    """Each name, with what it is called after `as`."""
    pairs = []
    for specifier in parts(clause):
        name = field(specifier, "name")
        alias = specifier.child_by_field_name("alias") or name
        pairs.append((text_of(name).strip("'\""), text_of(alias).strip("'\"")))
    return pairs
