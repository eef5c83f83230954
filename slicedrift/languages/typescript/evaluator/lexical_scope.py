"""Where the names of a block, a function or a module are kept."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.js_values import MISSING, Js

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.modules import Module


class LexicalScope:
    """The names that one block, call or module declares, with their values."""

    __slots__ = ("is_function", "module", "names", "parent", "text")

    def __init__(self, parent: LexicalScope | None, module: Module, is_function: bool = False) -> None:
        self.names: dict[str, Js] = {}
        self.parent = parent
        self.module = module
        self.text = module.text
        self.is_function = is_function
        """Whether a `var` belongs here. It is also set for a module and a namespace."""

    def inner(self) -> LexicalScope:
        """The scope of a block inside this one."""
        return LexicalScope(self, self.module)

    def declaring(self, name: str) -> LexicalScope:
        """The nearest scope that has the name, or else the outermost."""
        scope = self
        while name not in scope.names and scope.parent is not None:
            scope = scope.parent
        return scope

    def lookup(self, name: str) -> Js:
        """The name's value, or MISSING."""
        return self.declaring(name).names.get(name, MISSING)

    def of_function(self) -> LexicalScope:
        """The scope that a `var` in this one belongs to."""
        scope = self
        while not scope.is_function and scope.parent is not None:
            scope = scope.parent
        return scope
