"""The types of a project's commands, events and rows."""

import re
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.codegen.codebase import Codebase
from slicedrift.core.names import NameIndex
from slicedrift.frontends.emmett.source.typed_messages import message_types_in, type_reader
from slicedrift.languages.typescript.definitions import External
from slicedrift.languages.typescript.imports.config_files import is_relative
from slicedrift.languages.typescript.nodes import declarers_in
from slicedrift.languages.typescript.symbols import SourceNode
from slicedrift.languages.typescript.syntax import field, text_of
from slicedrift.languages.typescript.type_shapes import Type
from slicedrift.languages.typescript.types import TYPE_DECLARATIONS

_DECLARES_A_TYPE = re.compile(r"\b(type|interface|enum)\s+\w+")


class Message(NamedTuple):
    """The type of one of Emmett's commands or events."""

    type: str
    data: Type
    metadata: Type | None
    name: str
    """Of the TypeScript type. Empty for one that is only written inside a union."""
    file: str

    def has_shape_of(self, other: "Message") -> bool:
        return (self.type, self.data, self.metadata) == (other.type, other.data, other.metadata)


class ProjectTypes:
    """The types that a project's source files declare."""

    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._reader = type_reader(code.resolver, self._declaration_named)
        self._messages_by_user: dict[str, list[Message]] = {}

    def of(self, annotation: Node, path: str) -> Type:
        return self._reader.read(SourceNode(annotation, path))

    def in_file(self, path: str) -> dict[str, Type]:
        """The types that a file declares, by name."""
        declarations = self._declarations.items()
        return {name: self._reader.declared_by(by_file[path]) for name, by_file in declarations if path in by_file}

    def message(self, title: str, near: list[str]) -> Message | None:
        """The command or event with that title. Of several, the one that the earliest of the `near` files uses."""
        candidates = self._messages.find(title)
        if len(candidates) > 1:
            candidates = self._used_first(candidates, near) or candidates
        return min(candidates, key=lambda message: (not message.name, message.file not in near), default=None)

    def _used_first(self, candidates: list[Message], paths: list[str]) -> list[Message]:
        for path in paths:
            used = self._messages_used_in(path)
            if found := [message for message in candidates if any(map(message.has_shape_of, used))]:
                return found
        return []

    def _messages_used_in(self, path: str) -> list[Message]:
        """Those that a file declares or imports, alone or in a union."""
        if path not in self._messages_by_user:
            names = self._code.resolver.type_names(path) if self._code.statements(path) else []
            types = map(self._reader.read_name, names)
            self._messages_by_user[path] = [message for type_ in types for message in messages_in(type_, "", path)]
        return self._messages_by_user[path]

    @cached_property
    def _messages(self) -> NameIndex[Message]:
        index: NameIndex[Message] = NameIndex()
        for name, by_file in self._declarations.items():
            for path, declaration in by_file.items():
                type_ = self._reader.declared_by(declaration)
                own_name = "" if type_.options else name
                for message in messages_in(type_, own_name, path):
                    index.add(message.type, message)
        return index

    @cached_property
    def _declarations(self) -> dict[str, dict[str, SourceNode]]:
        """By name, then by file."""
        found: dict[str, dict[str, SourceNode]] = {}
        for path in self._code.paths:
            for node in self._type_declarations_in(path):
                found.setdefault(text_of(field(node, "name")), {})[path] = SourceNode(node, path)
        return found

    def _type_declarations_in(self, path: str) -> list[Node]:
        if not _DECLARES_A_TYPE.search(self._code.text(path)):
            return []
        declarers = (node for statement in self._code.statements(path) for node in declarers_in(statement))
        return [node for node in declarers if node.type in TYPE_DECLARATIONS]

    def _declaration_named(self, name: str, imported: External | None) -> SourceNode | None:
        """For a type that no import leads to: a global one, or one from a `.d.ts` file or behind an unknown alias."""
        if imported and not is_relative(imported.package) and self._code.npm.has_package(imported.package):
            return None
        return next(iter(self._declarations.get(name, {}).values()), None)


def messages_in(type_: Type, name: str, path: str) -> list[Message]:
    """The commands and events among a type and the types of its union."""
    return [Message(one.type, one.data, one.metadata, name, path) for one in message_types_in(type_)]
