"""What the scores look for in a test, besides the rules: shared state, edge values, its name, time and chance."""

import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.audit.examination import Examination, Examined
from slicedrift.core.names import is_identifier, title_words
from slicedrift.core.values import Value
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import CALL, Code, Program
from slicedrift.languages.typescript.syntax import field, parts, text_of

_CHANGES = ("assignment_expression", "augmented_assignment_expression", "update_expression")
_MUTATORS = frozenset({"push", "pop", "shift", "unshift", "splice", "set", "add", "delete", "clear"})
_EDGE_WORDS = re.compile(
    r"\b(edge|boundar(y|ies)|limits?|empty|zero|negative|m(in|ax)(imum)?|exactly|too|overflow|blank|null|undefined)\b",
    re.IGNORECASE,
)
_EDGE_CODE = re.compile(r"""0n?|-\s*[\d.]+n?|''|""|null|NaN|-?Infinity|Number\.(MAX|MIN)_\w+""")
_FILLERS = frozenset(
    {"a", "the", "it", "is", "as", "be", "should", "test", "tests", "case", "scenario", "spec", "example", "todo"}
    | {"work", "works", "ok", "fine", "correctly", "properly", "expected", "pass", "passes", "placeholder", "basic"}
    | {"foo", "bar", "something", "stuff"}
)
_SLEEPS = frozenset({"setTimeout", "sleep", "delay", "waitForTimeout"})
_FAKE_TIME = re.compile(r"useFakeTimers|setSystemTime|timers\.enable|clock\.install")
_UNSTEADY = re.compile(r"new Date(\(\s*\))?|(Date|performance)\.now\(\)|Math\.random\(\)|randomInt\(.*|faker\..*")
_MOST_NODES = 3000


def sharing_state(program: Program, file: Examination) -> list[Examined]:
    """The tests whose result may depend on those before them."""
    resets = [hook for hook in file.cases if hook.kind in ("beforeEach", "afterEach") and hook.body]
    changed = [set(_changed(program, test.case.body.node)) if test.case.body else set[object]() for test in file.tests]
    for number, test in enumerate(file.tests):
        hooks = [hook.body.node for hook in resets if hook.body and hook.serves(test.case)]
        changed[number] -= {variable for hook in hooks for variable in _changed(program, hook)}
    shared = set().union(*changed)
    used = [_used(program, test) & shared if shared else set() for test in file.tests]
    for number, test in enumerate(file.tests):
        keeps_rows = any(chain.is_view and "InMemory" not in chain.specification for chain in test.reach.chains)
        if keeps_rows and not any(hook.serves(test.case) for hook in resets):
            used[number] |= _fixed_ids(test)
    users = Counter(thing for things in used for thing in things)
    return [test for test, things in zip(file.tests, used, strict=True) if any(users[thing] > 1 for thing in things)]


def _changed(program: Program, function: Node) -> Iterator[object]:
    """The variables from outside that a function changes."""
    for node in nodes.descendants(function):
        is_mutation = node.type == "member_expression" and text_of(field(node, "property")) in _MUTATORS
        if node.type in _CHANGES or is_mutation:
            target = parts(node)[0]
            while target.type in ("member_expression", "subscript_expression"):
                target = field(target, "object")
            declared = program.declaration(target) if target.type == "identifier" else None
            if declared and declared[1].type == "variable_declarator" and not nodes.contains(function, declared[1]):
                value = declared[1].child_by_field_name("value")
                # `delete` and `set` are also what an HTTP client calls its requests.
                if not is_mutation or (value and re.match(r"\[|\{|new (Map|Set)\b", text_of(value))):
                    yield declared[1]


def _used(program: Program, test: Examined) -> set[object]:
    names = (node for node in nodes.descendants(test.case.call.node) if node.type in nodes.NAMES)
    return {declared[1] for node in names if (declared := program.declaration(node))}


def _fixed_ids(test: Examined) -> set[object]:
    """A step's first identifier is taken for the key of its row."""
    steps = (step for scenario in test.scenarios for step in scenario.given + scenario.when)
    ids = ([value for name, value in step.data.items() if is_identifier(name)] for step in steps)
    return {tuple(values) for values in ids if values and all(isinstance(value, str | int) for value in values)}


def tries_an_edge(test: Examined) -> bool:
    titles = [test.case.title, *(scenario.title for scenario in test.scenarios)]
    if any(map(_EDGE_WORDS.search, titles)):
        return True
    if steps := [step for scenario in test.scenarios for step in scenario.given + scenario.when]:
        return any(_is_edge(value) for step in steps for value in step.data.values())
    inputs = (
        node
        for call in nodes.descendants(test.case.call.node)
        if call.type == "call_expression" and not re.match(r"expect|assert", text_of(call))
        for argument in nodes.arguments_of(call)
        if argument.type not in nodes.FUNCTIONS
        for node in nodes.descendants(argument)
        if nodes.holder(node).type != "subscript_expression"
    )
    return any(_EDGE_CODE.fullmatch(text_of(node)) for node in inputs)


def _is_edge(value: Value) -> bool:
    if isinstance(value, dict | list):
        return not value or any(map(_is_edge, value.values() if isinstance(value, dict) else value))
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value <= 0 or value >= 2**31 - 1
    return value is None or value == ""


def states_behaviour(test: Examined, slice_keys: tuple[str, ...]) -> bool:
    titles = [scenario.title for scenario in test.scenarios] or [test.case.title]
    return all(
        any(word not in _FILLERS and not re.fullmatch(r"(test|case)?\d*|.", word) for word in words)
        for words in (title_words(title, slice_keys) for title in titles)
    )


def unsteady(program: Program, file: Examination) -> list[Examined]:
    """The tests that sleep, or assert on the clock or on chance. A random UUID is only a name, and does not count."""
    has_real_time = not _FAKE_TIME.search(text_of(file.root.node))

    def is_unsteady(test: Examined) -> bool:
        if has_real_time and any(_sleeps(code, spine.words) for code, spine in test.reach.calls):
            return True
        asserted = [one for chain in test.reach.chains if chain.end for one in chain.call.arguments]
        asserted += [one for check in test.reach.checks for call in check.spine.calls for one in call.arguments]
        sources = _unsteady_sources(program, [one for one in asserted if one.node.type not in nodes.FUNCTIONS])
        return any(has_real_time or not re.search("Date|now", source) for source in sources)

    return [test for test in file.tests if is_unsteady(test)]


def _sleeps(call: Code, words: tuple[str, ...]) -> bool:
    if len(words) < 2 or words[-1] != CALL or words[-2] not in _SLEEPS or words[0] in ("jest", "test"):
        return False
    # A timer that rejects is a deadline.
    return not any(one.node.text == b"0" or "reject" in text_of(one.node) for one in call.arguments)


def _unsteady_sources(program: Program, pending: list[Code]) -> Iterator[str]:
    seen: set[Node] = set()
    while pending and len(seen) < _MOST_NODES:
        code = pending.pop()
        if code.node in seen or code.node.type in nodes.FUNCTIONS:
            continue
        seen.add(code.node)
        if code.node.type in ("new_expression", "call_expression") and _UNSTEADY.fullmatch(text_of(code.node)):
            yield text_of(code.node)
        value = program.value(code)
        if isinstance(value, Code):
            pending += [value] if value.node != code.node else [code.at(node) for node in parts(code.node)]
