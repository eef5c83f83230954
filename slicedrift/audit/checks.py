"""What a call means to a test: an Emmett chain, an assertion, or one that is only built."""

import re
from enum import Enum
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.frontends.emmett.libraries import ASSERT_MODULES
from slicedrift.frontends.emmett.testing_tools import EMMETT
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import CALL, CallPath, NameResolver, SourceNode, function_in
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of

_SPECIFICATION = re.compile(r"(Decider|Workflow|Api|ApiE2E)Specification|\w+ProjectionSpec")
_BUILDERS = ("expectPongoDocuments", "expectInMemoryDocuments", "expectInlineReadModel", "expectSQL")
_BUILDER = re.compile(r"documents?[A-Z]\w*|assertSQLQueryResultMatches")
_CHECKING = re.compile(
    r"(assert|expect|verify|should|ensure|check|must)(?![a-z])|fail$|then[A-Z]|(get|find)(All)?By[A-Z]"
    r"|waitFor(?!Timeout)|when[A-Z]|cy$|page$|done$|reject$"  # these wait, and so fail by their timeout
)
_CHECKS_OF_EXPECT = ("assertions", "hasAssertions", "fail", "unreachable", "assert", "element")
"""The members of `expect` that check something. The others, such as `expect.any`, only describe a value."""
_MATCHER = re.compile(r"to[A-Z]|not$|resolves$|rejects$")
VAGUE_MATCHERS = ("toBeTruthy", "toBeFalsy", "toBeDefined", "toContain")
_PRESENCE = frozenset({"assert", "ok", "assertOk", "assertDefined", "assertIsNotNull"})
_TRUTH = _PRESENCE | {"assertTrue", "toBeTruthy"}
_EXPECT_THROWS = frozenset({"toThrow", "toThrowError"})
_ASSERT_THROWS = frozenset({"throws", "rejects", "assertThrows", "assertThrowsAsync", "assertRejects"})
_THROWS = _EXPECT_THROWS | _ASSERT_THROWS | {"throw"}
_ASYNC = frozenset({"rejects", "resolves", "doesNotReject", "assertThrowsAsync", "assertRejects"})
_TRUE_OF_ANY_ERROR = re.compile(r"true|!!\w+|\w+ instanceof Error|\w+ !==? (undefined|null)")
_EQUALS = re.compile(r"toBe|to(Strict)?Equal|(assert|strict|deep|deepStrict|assertDeep)?[eE]qual")


class WrittenChain(NamedTuple):
    """A `given(…).when(…).then…(…)` as it stands in the code, finished or not."""

    specification: str
    """Emmett's name for it. Empty where its `given` cannot be traced."""
    options: SourceNode | None
    end: str | None
    """`then`, `thenThrows` or `thenNothingHappened`, if one is called."""
    call: SourceNode

    @property
    def is_view(self) -> bool:
        return self.specification.endswith("ProjectionSpec")

    @property
    def is_decider(self) -> bool:
        return self.specification == "DeciderSpecification"

    @property
    def is_api(self) -> bool:
        return self.specification.startswith("Api")

    def decide(self, resolver: NameResolver) -> SourceNode | None:
        if self.options and self.is_decider:
            return function_in(resolver.member(self.options, "decide"))
        return None

    def is_async(self, resolver: NameResolver) -> bool:
        decide = self.decide(resolver)
        if decide is None:
            return self.is_view or self.is_api
        result = decide.node.child_by_field_name("return_type")
        return has_token(decide.node, "async") or bool(result and re.match(r":\s*Promise<", text_of(result)))


class Strength(Enum):
    """How much a check says."""

    SPECIFIC = "specific"
    VAGUE = "vague"
    CONSTANT = "constant"
    """Such as `expect(true).toBe(true)`."""
    UNFINISHED = "unfinished"
    """`expect(x)` with no matcher."""
    BUILT = "built"
    """One of Emmett's document checks, which does nothing until it is called."""


class Check(NamedTuple):
    """An assertion, or another call that fails the test unless something holds."""

    code: SourceNode
    call_path: CallPath
    strength: Strength

    @property
    def name(self) -> str:
        return _last_name(self.call_path)

    @property
    def is_async(self) -> bool:
        return self.call_path.words[0] in ("expect", "assert", self.name) and not _ASYNC.isdisjoint(
            self.call_path.words
        )

    @property
    def expects_error(self) -> bool:
        return "not" not in self.call_path.words and not _THROWS.isdisjoint(self.call_path.words)

    @property
    def error_checks(self) -> list[SourceNode] | None:
        """What it says of the error. None where it is no plain check for a throw."""
        if self.expects_error and self.name in _EXPECT_THROWS:
            return self.code.arguments
        if self.name not in _ASSERT_THROWS or _is_result_used(self.code.node):
            return None
        said = self.code.arguments[1:]
        if self.call_path.package in ASSERT_MODULES:
            # To node:assert, a string is the message of the assertion, not of the error.
            return [argument for argument in said if argument.node.type != "string"]
        return said

    def catches_its_own_failure(self, resolver: NameResolver) -> bool:
        """Emmett's `assertRejects` throws inside its own `try`. Only a check of the error tells that throw apart."""
        if self.name != "assertRejects" or not self.call_path.package.startswith(EMMETT):
            return False
        arguments = self.code.arguments
        if len(arguments) < 2:
            return all(argument.node.type != "spread_element" for argument in arguments)
        error_check = function_in(resolver.value(arguments[1]))
        if error_check is None:
            return arguments[1].node.type == "undefined"
        body = text_of(field(error_check.node, "body"))
        return bool(_TRUE_OF_ANY_ERROR.fullmatch(body))


def _is_result_used(call: Node) -> bool:
    user = nodes.holder(call)
    if user.type == "await_expression":
        user = nodes.holder(user)
    return user.type not in ("expression_statement", "arrow_function", "return_statement")


def _last_name(call_path: CallPath) -> str:
    return next((word for word in reversed(call_path.words) if word != CALL), "assert")


def chain_of(code: SourceNode, call_path: CallPath) -> WrittenChain | None:
    words = call_path.words
    if words[1:4] == ("for", CALL, CALL) and _SPECIFICATION.fullmatch(words[0]):
        options = next(iter(call_path.calls[0].arguments), None)
        if words[4:6] == ("when", CALL) and words[7:8] == (CALL,):
            return WrittenChain(words[0], options, words[6], call_path.calls[3])
        return WrittenChain(words[0], options, None, code)
    if words[-5:-2] == (CALL, "when", CALL) and words[-2].startswith("then") and words[-1] == CALL:
        return WrittenChain("", None, words[-2], code)
    return None


def is_built(call_path: CallPath) -> bool:
    """Whether this makes one of Emmett's document checks, and does not call it."""
    if not call_path.words or call_path.words[-2:] == (CALL, CALL):
        return False
    first = call_path.words[0]
    return first in _BUILDERS or (call_path.package.startswith(EMMETT) and bool(_BUILDER.fullmatch(first)))


def check_of(code: SourceNode, call_path: CallPath) -> Check | None:
    if call_path.package in ASSERT_MODULES:
        call_path = call_path._replace(words=("assert", *call_path.words))
    words = call_path.words
    if is_built(call_path):
        return Check(code, call_path, Strength.BUILT)
    if not any(map(_CHECKING.match, words)):
        return None
    if words[0] != "expect" or words[1] in (CALL, "soft", "poll"):
        return Check(code, call_path, _strength(call_path))
    if words[1] in _CHECKS_OF_EXPECT:
        return Check(code, call_path, Strength.SPECIFIC)
    return None


def _strength(call_path: CallPath) -> Strength:
    if _lacks_a_matcher(call_path):
        return Strength.UNFINISHED
    given = [nodes.unwrapped(argument.node) for call in call_path.calls for argument in call.arguments]
    if given and _is_always_true(call_path, given):
        return Strength.CONSTANT
    if given and _is_vague(call_path, given[0]):
        return Strength.VAGUE
    return Strength.SPECIFIC


def _lacks_a_matcher(call_path: CallPath) -> bool:
    words = call_path.words
    is_from_emmett = call_path.package.startswith(EMMETT) and words[0] in ("assertThat", "assertThatArray")
    if not (words[0] == "expect" or is_from_emmett) or words[1] != CALL:
        return False
    if words[-1] == CALL:
        return len(words) == 2
    # Chai asserts on reading a property, such as `.to.be.true`.
    return is_from_emmett or bool(_MATCHER.match(words[-1]))


def _is_always_true(call_path: CallPath, given: list[Node]) -> bool:
    if "not" in call_path.words or any(node.type not in nodes.LITERALS for node in given):
        return False
    name = _last_name(call_path)
    texts = [text_of(node) for node in given]
    if name in _TRUTH:
        return texts[0] == "true"
    return bool(_EQUALS.fullmatch(name)) and texts[:1] == texts[1:2]


def _is_vague(call_path: CallPath, subject: Node) -> bool:
    name = _last_name(call_path)
    if name == "toContain":
        return True
    if name == "toBeDefined":
        return "not" not in call_path.words
    if name not in VAGUE_MATCHERS and name not in _PRESENCE:
        return False
    while subject.type == "await_expression":
        subject = parts(subject)[0]
    # A comparison or a predicate says exactly what it wants.
    return subject.type not in ("binary_expression", "unary_expression", "call_expression")
