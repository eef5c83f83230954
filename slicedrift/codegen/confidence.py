"""How far a generated test can be trusted."""

import re
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.audit.checks import VAGUE_MATCHERS
from slicedrift.codegen.draft import Draft
from slicedrift.core.errors import BrokenFile
from slicedrift.core.names import plain_title
from slicedrift.languages.typescript.nodes import descendants
from slicedrift.languages.typescript.syntax import field, parse, text_of

TIERS = {"high": 80, "medium": 50, "low": 0}
"""Each with the fewest points that reach it."""
_SAYS_NOTHING = re.compile(r"(it )?(works|should( work)?|placeholder|todo|test ?\d*|\d*)")


class Score(NamedTuple):
    """A test's confidence: 100 points, less those that each of its faults costs."""

    deductions: list[tuple[int, str]]
    """The points and the reason of each."""

    @property
    def points(self) -> int:
        return max(100 - sum(points for points, _ in self.deductions), 0)

    @property
    def tier(self) -> str:
        return next(tier for tier, least in TIERS.items() if self.points >= least)


def score(draft: Draft, slice_keys: tuple[str, ...] = ()) -> Score:
    """`slice_keys` are the names of the test's slice, which alone do not make a title say something."""
    errors = draft.compile_errors
    try:
        matchers = vague_matchers(parse(draft.text.encode(), "test.ts"))
    except BrokenFile as error:
        matchers = []
        errors = [error.cause]

    deductions = []
    if errors:
        deductions.append((50, f"it does not compile: {errors[0]}"))
    if draft.doubts:
        deductions.append((40, f"it is marked low: {'; '.join(draft.doubts)}"))
    deductions += [(30, f"the import of {module} does not resolve") for module in draft.unresolved]
    deductions += [(20, f"{matcher} is a vague matcher") for matcher in matchers]
    deductions += draft.deductions
    if _SAYS_NOTHING.fullmatch(plain_title(draft.title, slice_keys)):
        deductions.append((15, "its name says nothing"))
    return Score(deductions)


def vague_matchers(test: Node) -> list[str]:
    callees = (field(node, "function") for node in descendants(test) if node.type == "call_expression")
    methods = {text_of(field(callee, "property")) for callee in callees if callee.type == "member_expression"}
    return [matcher for matcher in VAGUE_MATCHERS if matcher in methods]


class ScoredTest(NamedTuple):
    """A new test with its score, as the hand-off lists it."""

    draft: Draft
    score: Score
    path: str
    """Of its file, from the root of the run."""
