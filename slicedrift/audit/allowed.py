"""The comment `slicedrift-allow`, which turns rules off for a test or a suite."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.audit.cases import Case
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.syntax import text_of

_ALLOW = re.compile(r"slicedrift-allow:?[ \t]+([a-z-]+(?:[ \t]*,[ \t]*[a-z-]+)*)")


def allowed_rules(case: Case) -> set[str]:
    """What such comments name: in the test, above it, or above a suite around it."""
    comments = [comment for outer in (*case.around, case) for comment in _comments_above(outer.call.node)]
    if case.kind == "test" and "slicedrift-allow" in text_of(case.call.node):
        comments += [node for node in nodes.descendants(case.call.node) if node.type == "comment"]
    return {rule for comment in comments for rule in rules_named_in(text_of(comment))}


def rules_named_in(comment: str) -> list[str]:
    return [rule.strip() for rules in _ALLOW.findall(comment) for rule in rules.split(",")]


def _comments_above(call: Node) -> Iterator[Node]:
    statement = next((node for node in nodes.ancestors(call) if node.type.endswith("_statement")), call)
    before = statement.prev_named_sibling
    while before is not None and before.type == "comment":
        yield before
        before = before.prev_named_sibling
