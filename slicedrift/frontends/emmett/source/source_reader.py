"""One source file to what it declares."""

import re

from slicedrift.core.declarations import Handler, SourceFile
from slicedrift.core.errors import BrokenFile
from slicedrift.core.names import name_key, names_in_code
from slicedrift.core.paths import base_name, parent
from slicedrift.core.steps import UNRESOLVED
from slicedrift.frontends.emmett.source.declared_deciders import deciders
from slicedrift.frontends.emmett.source.declared_types import TypeDeclarations
from slicedrift.frontends.emmett.source.module import SourceModule
from slicedrift.frontends.emmett.source.subscribers import subscribers
from slicedrift.frontends.emmett.source.unseen_names import EMMETT, is_known_package, names_from_packages
from slicedrift.frontends.emmett.source.upcasters import is_file_of_upcasters, upcasters
from slicedrift.languages.typescript.imports.config_files import is_relative
from slicedrift.languages.typescript.module_syntax import imported_names, specifier_of
from slicedrift.languages.typescript.source_files import SourceFiles

_HANDLER_WORDS = (b"decide", b"canHandle", b"eachMessage", b"eachBatch", b"pcast")
_DECLARES_A_TYPE = re.compile(rb"(?:type|interface)\s+\w+\s*(?:=|\{|<|extends)")
_TAG_OF_A_CLASS = re.compile(rb"""readonly\s+type\s*[:=]|type\s=\s["']""")
_PASSES_ON_A_PACKAGE = re.compile(rb"""export\s+(?:type\s+)?(?:\{[^{}]*\}|\*)\s*from\s*["'][^.]""")
_NAMED_MESSAGE = re.compile(rb"""(?:Event|Command)\s*<|<\s*(?:["']|typeof\s|\w+\.\w+\s*,)|\sin keyof\s""")
_TAG = re.compile(rb"""type["']?\s*:\s*(?:["']|typeof\s|\w+\.\w)""")
_TELLING_FILE_NAME = re.compile(r"event|command|message", re.IGNORECASE)
_UNION_OF_MESSAGES = re.compile(r"(?:Events?|Commands?|Messages?)$")


class EmmettSourceReader:
    """Reads source files one by one. They share the files that they import, but no result."""

    def __init__(self, sources: SourceFiles) -> None:
        self._sources = sources

    def read(self, path: str, is_of_a_slice: bool) -> SourceFile:
        text = self._sources.read(path)
        if not is_of_a_slice and not _may_declare_messages(path, text):
            return SourceFile(path)
        try:
            module = SourceModule(self._sources, path, text)
        except BrokenFile as error:
            return SourceFile(path, broken=error, words=frozenset(map(name_key, names_in_code(text.decode()))))
        declarations = TypeDeclarations(module)
        return SourceFile(
            path,
            types=declarations.types,
            handlers=self._with_sources_of_types(module, [*deciders(module), *subscribers(module)]),
            upcasters=tuple(upcasters(module)),
            follows_imports=not all(map(is_known_package, module.resolver.followed_imports)),
            unseen_names=frozenset((*declarations.unseen_names, *names_from_packages(module))),
        )

    def _with_sources_of_types(self, module: SourceModule, handlers: list[Handler]) -> tuple[Handler, ...]:
        """A message whose type comes from a package, or from a file that is not read, is declared all the same."""
        if not handlers:
            return ()
        names = {name for handler in handlers for name in handler.inputs + handler.outputs}
        specifiers = _imports_of_messages(module, names)
        folder = parent(module.path)
        found = {specifier: self._sources.resolve(folder, specifier) for specifier in specifiers}
        types_from = {path or UNRESOLVED for specifier, path in found.items() if path or not is_relative(specifier)}
        if not module.path.endswith(("ts", "tsx")):
            types_from.add(UNRESOLVED)
        return tuple(handler._replace(types_from=frozenset(types_from)) for handler in handlers)


def _may_declare_messages(path: str, text: bytes) -> bool:
    """A quick look, so that the rest of a large code base is not parsed."""
    if any(word in text for word in _HANDLER_WORDS) or is_file_of_upcasters(path):
        return True
    if b"class " in text and b"data" in text and _TAG_OF_A_CLASS.search(text):
        return True
    if _PASSES_ON_A_PACKAGE.search(text):
        return True
    if not _DECLARES_A_TYPE.search(text):
        return False
    if _TELLING_FILE_NAME.search(base_name(path)) or _NAMED_MESSAGE.search(text):
        return True
    return b"data" in text and bool(_TAG.search(text))


def _imports_of_messages(module: SourceModule, names: set[str]) -> set[str]:
    statements = (node for node in module.root.node.named_children if node.type == "import_statement")
    statements = (node for node in statements if node.child_by_field_name("source"))
    not_of_emmett = (node for node in statements if not specifier_of(node).startswith(EMMETT))
    imported = (name for node in not_of_emmett for name in imported_names(node).values())
    return {name.specifier for name in imported if name.name in names or _UNION_OF_MESSAGES.search(name.name)}
