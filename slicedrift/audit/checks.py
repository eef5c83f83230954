"""What a call means to a test: an Emmett chain, an assertion, or one that is only built."""

import re
from enum import Enum
from typing import NamedTuple

from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import CALL, EMMETT, Code, Program, Spine, function_in
from slicedrift.languages.typescript.syntax import has_token, parts, text_of

_ASSERT_MODULES = ("assert", "assert/strict", "node:assert", "node:assert/strict")
_SPECIFICATION = re.compile(r"(Decider|Workflow|Api|ApiE2E)Specification|\w+ProjectionSpec")
_BUILDERS = ("expectPongoDocuments", "expectInMemoryDocuments", "expectInlineReadModel", "expectSQL")
_BUILDER = re.compile(r"documents?[A-Z]\w*|assertSQLQueryResultMatches")
_CHECKING = re.compile(
    r"(assert|expect|verify|should|ensure|check|must)(?![a-z])|fail$|then[A-Z]|(get|find)(All)?By[A-Z]"
)
_WAITING = re.compile(r"waitFor(?!Timeout)|when[A-Z]|cy$|page$|done$|reject$")
VAGUE_MATCHERS = ("toBeTruthy", "toBeFalsy", "toBeDefined", "toContain")
_PRESENCE = frozenset({"assert", "ok", "assertOk", "assertDefined", "assertIsNotNull"})
_EXPECT_THROWS = frozenset({"toThrow", "toThrowError"})
_ASSERT_THROWS = frozenset({"throws", "rejects", "assertThrows", "assertThrowsAsync", "assertRejects"})
_ASYNC = frozenset({"rejects", "resolves", "doesNotReject", "assertThrowsAsync", "assertRejects"})
_EQUALS = re.compile(r"toBe|to(Strict)?Equal|(assert|strict|deep|deepStrict|assertDeep)?[eE]qual")


class Chain(NamedTuple):
    specification: str
    """Emmett's name for it. Empty where its `given` cannot be traced."""
    options: Code | None
    end: str | None
    """`then`, `thenThrows` or `thenNothingHappened`, if one is called."""
    call: Code

    @property
    def is_view(self) -> bool:
        return self.specification.endswith("ProjectionSpec")

    @property
    def is_decider(self) -> bool:
        return self.specification == "DeciderSpecification"

    def decide(self, program: Program) -> Code | None:
        return function_in(program.member(self.options, "decide")) if self.options and self.is_decider else None

    def is_async(self, program: Program) -> bool:
        if decide := self.decide(program):
            result = decide.node.child_by_field_name("return_type")
            return has_token(decide.node, "async") or bool(result and re.match(r":\s*Promise<", text_of(result)))
        return self.is_view or self.specification.startswith("Api")


class Strength(Enum):
    SPECIFIC = "specific"
    VAGUE = "vague"
    CONSTANT = "constant"
    """Such as `expect(true).toBe(true)`."""
    UNFINISHED = "unfinished"
    """`expect(x)` with no matcher."""
    BUILT = "built"
    """One of Emmett's document checks, which does nothing until it is called."""


class Check(NamedTuple):
    code: Code
    spine: Spine
    strength: Strength

    @property
    def name(self) -> str:
        return next((word for word in reversed(self.spine.words) if word != CALL), "assert")

    @property
    def is_async(self) -> bool:
        return self.spine.words[0] in ("expect", "assert", self.name) and not _ASYNC.isdisjoint(self.spine.words)

    @property
    def expects_error(self) -> bool:
        words = self.spine.words
        return "not" not in words and not (_EXPECT_THROWS | _ASSERT_THROWS | {"throw"}).isdisjoint(words)

    @property
    def error_checks(self) -> list[Code] | None:
        """What it says of the error. None where it is no plain check for a throw."""
        if self.expects_error and self.name in _EXPECT_THROWS:
            return self.code.arguments
        is_used = nodes.holder(self.code.node).type == "await_expression"
        user = nodes.holder(nodes.holder(self.code.node) if is_used else self.code.node)
        if self.name in _ASSERT_THROWS and user.type in ("expression_statement", "arrow_function", "return_statement"):
            # To node:assert, a string is the message of the assertion, not of the error.
            is_node = self.spine.package in _ASSERT_MODULES
            return [one for one in self.code.arguments[1:] if not (is_node and one.node.type == "string")]
        return None


def chain_of(code: Code, spine: Spine) -> Chain | None:
    words = spine.words
    if not _SPECIFICATION.fullmatch(words[0]) or words[1:4] != ("for", CALL, CALL):
        is_end = words[-5:-2] == (CALL, "when", CALL) and words[-2].startswith("then") and words[-1] == CALL
        return Chain("", None, words[-2], code) if is_end else None
    options = next(iter(spine.calls[0].arguments), None)
    if words[4:6] == ("when", CALL) and words[7:8] == (CALL,):
        return Chain(words[0], options, words[6], spine.calls[3])
    return Chain(words[0], options, None, code)


def is_built(spine: Spine) -> bool:
    """Whether this makes one of Emmett's document checks, and does not call it."""
    first = spine.words[0] if spine.words else ""
    is_builder = first in _BUILDERS or (spine.package.startswith(EMMETT) and _BUILDER.fullmatch(first))
    return bool(is_builder) and spine.words[-2:] != (CALL, CALL)


def check_of(code: Code, spine: Spine) -> Check | None:
    if spine.package in _ASSERT_MODULES:
        spine = spine._replace(words=("assert", *spine.words))
    words = spine.words
    if is_built(spine):
        return Check(code, spine, Strength.BUILT)
    if not any(_CHECKING.match(word) or _WAITING.match(word) for word in words):
        return None
    if words[0] == "expect" and words[1:2] != (CALL,) and words[1:2] not in (("soft",), ("poll",)):
        is_check = words[1] in ("assertions", "hasAssertions", "fail", "unreachable", "assert", "element")
        return Check(code, spine, Strength.SPECIFIC) if is_check else None  # or `expect.any(…)`
    check = Check(code, spine, Strength.SPECIFIC)
    return check._replace(strength=_strength(check))


def _strength(check: Check) -> Strength:
    words, name = check.spine.words, check.name
    is_emmetts = check.spine.package.startswith(EMMETT) and words[0] in ("assertThat", "assertThatArray")
    if (words[0] == "expect" or is_emmetts) and words[1] == CALL:
        # Chai asserts on reading a property, such as `.to.be.true`.
        is_uncalled = words[-1] != CALL and (is_emmetts or re.match(r"to[A-Z]|not$|resolves$|rejects$", name))
        if len(words) == 2 or is_uncalled:
            return Strength.UNFINISHED
    given = [nodes.unwrapped(one.node) for call in check.spine.calls for one in call.arguments]
    texts = [text_of(node) for node in given]
    if given and "not" not in words and all(node.type in nodes.LITERALS for node in given):
        is_true = name in _PRESENCE | {"assertTrue", "toBeTruthy"} and texts[0] == "true"
        if is_true or (_EQUALS.fullmatch(name) and texts[:1] == texts[1:2]):
            return Strength.CONSTANT
    if not given or (name not in VAGUE_MATCHERS and name not in _PRESENCE):
        return Strength.SPECIFIC
    if name == "toContain":
        return Strength.VAGUE
    subject = given[0]
    while subject.type == "await_expression":
        subject = parts(subject)[0]
    # A comparison or a predicate says exactly what it wants.
    is_condition = subject.type in ("binary_expression", "unary_expression", "call_expression")
    is_exact = "not" in words if name == "toBeDefined" else is_condition
    return Strength.SPECIFIC if is_exact else Strength.VAGUE
