"""The tests of a file whose result may depend on those before them."""

import re
from collections import Counter

from tree_sitter import Node

from slicedrift.audit.cases import Case
from slicedrift.audit.examination import Examination, Examined
from slicedrift.core.names import is_identifier
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import NameResolver
from slicedrift.languages.typescript.syntax import field, parts, text_of

_CHANGES = frozenset({"assignment_expression", "augmented_assignment_expression", "update_expression"})
_MUTATORS = frozenset({"push", "pop", "shift", "unshift", "splice", "set", "add", "delete", "clear"})
_NEW_VARIABLE = re.compile(r"\b(const|let|var) [\w$]+(:[^=;\n]*)? ?=")
_SIGN_OF_A_CHANGE = re.compile(rf"=(?<![=!]=)(?![=>])|\+\+|--|\.\s*({'|'.join(_MUTATORS)})\b")
_COLLECTION = re.compile(r"\[|\{|new (Map|Set)\b")


def sharing_state(resolver: NameResolver, file: Examination) -> set[Case]:
    """Those that use the same variable, which one of them changes, or the same row of a database."""
    resets = [hook for hook in file.cases if hook.kind in ("beforeEach", "afterEach") and hook.body]
    changed = _changed_and_not_reset(resolver, file.tests, resets)
    used = {test.case: _state_used(resolver, test, changed, resets) for test in file.tests}
    users = Counter(state for states in used.values() for state in states)
    return {test for test, states in used.items() if any(users[state] > 1 for state in states)}


def _changed_and_not_reset(resolver: NameResolver, tests: list[Examined], resets: list[Case]) -> set[Node]:
    reset_by = {hook: _changed(resolver, hook.body.node) for hook in resets if hook.body}
    changed: set[Node] = set()
    for test in tests:
        if code := test.case.own_code:
            reset = [variables for hook, variables in reset_by.items() if hook.serves(test.case)]
            changed |= _changed(resolver, code).difference(*reset)
    return changed


def _changed(resolver: NameResolver, code: Node) -> set[Node]:
    """The variables from outside that some code changes, each as its declarator."""
    if not _SIGN_OF_A_CHANGE.search(_NEW_VARIABLE.sub("", text_of(code))):
        return set()  # as for most tests, and the text says so much faster than the tree
    variables = {_variable_changed_by(resolver, node) for node in nodes.descendants(code)}
    return {variable for variable in variables if variable and not nodes.contains(code, variable)}


def _variable_changed_by(resolver: NameResolver, node: Node) -> Node | None:
    if node.type in _CHANGES:
        return _variable_at_start(resolver, node)
    if node.type == "member_expression" and text_of(field(node, "property")) in _MUTATORS:
        variable = _variable_at_start(resolver, node)
        # `delete` and `set` are also what an HTTP client calls its requests.
        if variable and _holds_a_collection(variable):
            return variable
    return None


def _variable_at_start(resolver: NameResolver, expression: Node) -> Node | None:
    target = parts(expression)[0]
    while target.type in ("member_expression", "subscript_expression"):
        target = field(target, "object")
    if target.type != "identifier" or not (declaration := resolver.declaration(target)):
        return None
    _, declarer = declaration
    return declarer if declarer.type == "variable_declarator" else None


def _holds_a_collection(variable: Node) -> bool:
    value = variable.child_by_field_name("value")
    return value is not None and bool(_COLLECTION.match(text_of(value)))


def _state_used(resolver: NameResolver, test: Examined, changed: set[Node], resets: list[Case]) -> set[object]:
    used: set[object] = set()
    if changed:
        used |= changed & _variables_named(resolver, test.case.call.node)
    keeps_rows = any(chain.is_view and "InMemory" not in chain.specification for chain in test.actions.chains)
    if keeps_rows and not any(hook.serves(test.case) for hook in resets):
        used |= _fixed_ids(test)
    return used


def _variables_named(resolver: NameResolver, code: Node) -> set[Node]:
    declarations = (resolver.declaration(node) for node in nodes.descendants(code) if node.type in nodes.NAMES)
    return {declarer for _, declarer in filter(None, declarations)}


def _fixed_ids(test: Examined) -> set[object]:
    """The identifiers of a step are taken for the key of its row."""
    keys: set[object] = set()
    for step in test.input_steps:
        key = tuple(value for name, value in step.data.items() if is_identifier(name))
        if key and all(isinstance(value, str | int) for value in key):
            keys.add(key)
    return keys
