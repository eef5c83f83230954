"""The tests that sleep, or assert on the clock or on chance. A random UUID is only a name, and does not count."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.audit.cases import Case
from slicedrift.audit.examination import Examination
from slicedrift.audit.test_actions import Actions
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import CALL, NameResolver, SourceNode
from slicedrift.languages.typescript.syntax import parts, text_of

_SLEEPS = frozenset({"setTimeout", "sleep", "delay", "waitForTimeout"})
_FAKE_TIME = ("useFakeTimers", "setSystemTime", "timers.enable", "clock.install")
_UNSTEADY = re.compile(r"new Date(\(\s*\))?|(Date|performance)\.now\(\)|Math\.random\(\)|randomInt\(.*|faker\..*")
_CLOCK = re.compile("Date|now")
_MOST_NODES = 3000
_NOT_LOOKED_INTO = nodes.FUNCTIONS | nodes.LITERALS | {"property_identifier"}
_WRITTEN_OUT = frozenset({"object", "array", "pair", "arguments"})
"""These stand for nothing but themselves."""


def unsteady(resolver: NameResolver, file: Examination) -> set[Case]:
    text = text_of(file.root.node)
    has_real_time = not any(sign in text for sign in _FAKE_TIME)
    return {test.case for test in file.tests if _is_unsteady(resolver, test.actions, has_real_time)}


def _is_unsteady(resolver: NameResolver, actions: Actions, has_real_time: bool) -> bool:
    sources = _unsteady_sources(resolver, _asserted(actions))
    if not has_real_time:
        return any(not _CLOCK.search(source) for source in sources)
    return any(_sleeps(call.code, call.call_path.words) for call in actions.calls) or any(sources)


def _asserted(actions: Actions) -> list[SourceNode]:
    calls = [chain.call for chain in actions.chains if chain.end]
    calls += [call for check in actions.checks for call in check.call_path.calls]
    return [argument for call in calls for argument in call.arguments]


def _sleeps(call: SourceNode, words: tuple[str, ...]) -> bool:
    if len(words) < 2 or words[-1] != CALL or words[-2] not in _SLEEPS or words[0] in ("jest", "test"):
        return False
    # A timer that rejects is a deadline.
    return not any(argument.node.text == b"0" or "reject" in text_of(argument.node) for argument in call.arguments)


def _unsteady_sources(resolver: NameResolver, pending: list[SourceNode]) -> Iterator[str]:
    """The readings of the clock and the random values that go into these expressions."""
    seen: set[Node] = set()
    while pending and len(seen) < _MOST_NODES:
        code = pending.pop()
        node = code.node
        if node.type in _NOT_LOOKED_INTO or node in seen:
            continue
        seen.add(node)
        if node.type in ("new_expression", "call_expression") and _UNSTEADY.fullmatch(text_of(node)):
            yield text_of(node)
        pending += _made_from(resolver, code)


def _made_from(resolver: NameResolver, code: SourceNode) -> list[SourceNode]:
    value = code if code.node.type in _WRITTEN_OUT else resolver.value(code)
    if not isinstance(value, SourceNode):
        return []
    if value.node != code.node:
        return [value]
    return [code.at(part) for part in parts(code.node) if part.type not in _NOT_LOOKED_INTO]
