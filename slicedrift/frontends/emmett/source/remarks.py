"""What comparing a type needs beside its shape: its ignored fields, and a digest of what cannot be followed."""

from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.core.jsonio import digest
from slicedrift.frontends.comment_directives import read_directives
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.code_digests import type_digest
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode
from slicedrift.languages.typescript.syntax import text_of
from slicedrift.languages.typescript.type_remarks import Remarks
from slicedrift.languages.typescript.type_shapes import Type


class SourceRemarks(Remarks):
    """Each remark stays with its type, through aliases, imports and `Pick`."""

    def __init__(self, resolver: NameResolver) -> None:
        self._resolver = resolver
        self._digests: dict[Node, str] = {}

    def on_type(self, type_: Type, written: SourceNode, parameters: dict[str, Type]) -> Type:
        if type_.unread:
            return type_
        if written.node not in self._digests:
            self._digests[written.node] = type_digest(self._resolver, written)
        used = [parameters[name] for name in parameters if name.encode() in nodes.tokens(written.node)]
        return type_._replace(unread=digest(self._digests[written.node], repr(used)))

    def on_member(self, type_: Type, member: Node, owner: Node) -> Type:
        is_ignored = b"slicedrift-ignore" in (owner.text or b"") and any(map(_says_ignore, _comments_on(member)))
        return type_ if type_.is_ignored == is_ignored else type_._replace(is_ignored=is_ignored)


def _says_ignore(comment: Node) -> bool:
    return "ignore" in dict(read_directives(text_of(comment)))


def _comments_on(member: Node) -> Iterator[Node]:
    """Those above it, and the one that ends its line."""
    before = member.prev_named_sibling
    while before is not None and before.type == "comment" and not _ends_a_members_line(before):
        yield before
        before = before.prev_named_sibling
    after = member.next_named_sibling
    if after is not None and after.type == "comment" and _ends_a_members_line(after):
        yield after


def _ends_a_members_line(comment: Node) -> bool:
    before, after = comment.prev_named_sibling, comment.next_named_sibling
    row = comment.start_point.row
    return before is not None and before.end_point.row == row and (after is None or after.start_point.row > row)
