"""What a reader of types notes about a type, beside its shape."""

from tree_sitter import Node

from slicedrift.languages.typescript.symbols import SourceNode
from slicedrift.languages.typescript.type_shapes import Type


class Remarks:
    """These note nothing, which is all that writing code for a type needs."""

    def on_type(self, type_: Type, written: SourceNode, parameters: dict[str, Type]) -> Type:
        """For one that cannot be followed in full. `parameters` are those that are bound where it is written."""
        return type_

    def on_member(self, type_: Type, member: Node, owner: Node) -> Type:
        """`member` declares it in `owner`, which is an object type or the object of a schema."""
        return type_
