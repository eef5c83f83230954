"""Whether a browser test carries out its scenario's steps, with the scenario's values."""

import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.audit import cases
from slicedrift.codegen.review.inspection import Fault
from slicedrift.codegen.review.spelled_values import spells
from slicedrift.codegen.review.used_code import assertions, code_of, reached
from slicedrift.commands.story.features import GherkinScenario, GherkinStep, StepRole
from slicedrift.core.names import name_key
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import NameResolver
from slicedrift.languages.typescript.syntax import field, line_of, text_of

_BROWSER_CHECK = re.compile(r"\.(should|and|contains|waitFor(URL|Selector)?)\(")
_UNAWAITED = re.compile(
    r"(?m)^\s*expect\(page\b.*\)(\.not)?"
    r"\.to(Have|ContainText|Be(Visible|Hidden|Enabled|Disabled|Checked))"
)
_LOCATOR_EXISTS = re.compile(r"\s*(await )?expect\(page\.(locator|getBy\w+)\([^()]*\)\)\.toBe(Truthy|Defined)\(\);?\s*")
_LOGGING = re.compile(r"\b(cy|console)\.log\(.*")
_TRUE_OF_ANY_PAGE = re.compile(
    r"""\s*(cy\.get|await expect\(page\.locator)\(['"](body|html)['"]\)+"""
    r"""\.(should\(['"](exist|be\.visible)['"]|toBe(Visible|Attached)\()\);?\s*"""
)
_PLACEHOLDER = re.compile(r"<[^<>]*>")
_QUOTED = re.compile(r'"([^"]*)"')
_NUMBER = re.compile(r"(?<![\w.,:/-])\d+(?:\.\d+)?(?![\w:/-]|[.,]\d)")


def says(text: str, wanted: str) -> bool:
    """Whether the text holds the wanted words. An outline's placeholders may be filled in."""
    rest = name_key(text)
    for part in filter(None, map(name_key, _PLACEHOLDER.split(wanted))):
        _, found, rest = rest.partition(part)
        if not found:
            return False
    return True


def step_faults(
    resolver: NameResolver, scenario: GherkinScenario, hooks_and_test: list[cases.Case], page_text: str
) -> Iterator[Fault]:
    """Each step has to be a comment or a `test.step`, in order, with code."""
    test_line = hooks_and_test[-1].line
    calls = [case.call.node for case in hooks_and_test]
    all_code = code_of(reached(resolver, calls))
    if not re.search(r"\.(visit|goto)\(", all_code):
        yield Fault("step", "it opens no page", test_line)

    steps = scenario.background + scenario.steps
    labels = _labels_for(steps, calls)
    for step, label in zip(steps, labels, strict=True):
        if label is None:
            yield Fault("step", f"the step '{step.sentence}' is missing", test_line)
    yield from _flawed_steps(resolver, steps, labels, page_text)
    for row in _unused_examples(scenario, all_code):
        yield Fault("step", f"the example | {' | '.join(row)} | is not in it", test_line)


def _labels_for(steps: tuple[GherkinStep, ...], calls: list[Node]) -> list[Node | None]:
    """For each step, the first comment or `test.step` that names it after that of the step before."""
    remaining = [node for call in calls for node in nodes.descendants(call) if _label_text(node)]
    labels: list[Node | None] = []
    for step in steps:
        label = next((node for node in remaining if says(_label_text(node), step.text)), None)
        labels.append(label)
        if label is not None:
            remaining = remaining[remaining.index(label) + 1 :]
    return labels


def _label_text(node: Node) -> str:
    if node.type == "comment":
        return text_of(node)
    if node.type == "call_expression" and text_of(field(node, "function")) == "test.step":
        return "".join(map(text_of, nodes.arguments_of(node)[:1]))
    return ""


def _flawed_steps(
    resolver: NameResolver, steps: tuple[GherkinStep, ...], labels: list[Node | None], page_text: str
) -> Iterator[Fault]:
    for step, label in zip(steps, labels, strict=True):
        if label is None:
            continue
        statements = _statements_of(label, labels)
        if _is_marked_missing(statements):
            continue  # that is reported as it stands
        if flaw := _flaw(resolver, step, statements, page_text):
            yield Fault("step", f"the step '{step.sentence}' {flaw}", line_of(label))


def _statements_of(label: Node, labels: list[Node | None]) -> list[Node]:
    """Those below a comment up to the next step's, or those in a `test.step`."""
    if label.type != "comment":
        return _body_of_test_step(label)
    statements = []
    following = label.next_named_sibling
    while following is not None and following not in filter(None, labels):
        statements.append(following)
        following = following.next_named_sibling
    return statements


def _body_of_test_step(call: Node) -> list[Node]:
    arguments = nodes.arguments_of(call)
    if len(arguments) < 2:
        return []
    body = arguments[1].child_by_field_name("body") or arguments[1]
    if body.type == "statement_block":
        return body.named_children
    return [body]


def _is_marked_missing(statements: list[Node]) -> bool:
    descendants = (node for statement in statements for node in nodes.descendants(statement))
    return any(node.type == "comment" and "MISSING" in text_of(node) for node in descendants)


def _flaw(resolver: NameResolver, step: GherkinStep, statements: list[Node], page_text: str) -> str | None:
    """What is wrong with a step's code, as the end of a sentence."""
    own_code = code_of(statements).strip()
    if not own_code:
        return "has no code"
    with_helpers = reached(resolver, statements)
    code = code_of(with_helpers)
    if step.role is StepRole.WHEN and not re.search(r"\w\(|=", _LOGGING.sub("", code)):
        return "does nothing"
    if step.role is StepRole.THEN and (flaw := _why_it_cannot_fail(resolver, statements, with_helpers)):
        return flaw
    if _UNAWAITED.search(code):
        return "has an assertion that is not awaited"
    if step.role is StepRole.THEN and _LOCATOR_EXISTS.fullmatch(own_code):
        return "asserts only that there is a locator"
    return _unused_value(step, code, page_text)


def _why_it_cannot_fail(resolver: NameResolver, statements: list[Node], with_helpers: list[Node]) -> str | None:
    if _TRUE_OF_ANY_PAGE.fullmatch(code_of(statements).strip()):
        return "asserts only what holds on any page"
    if not _BROWSER_CHECK.search(code_of(with_helpers)) and not any(assertions(resolver, with_helpers)):
        return "has no assertion that could fail"
    if all(_is_optional(statement) for statement in statements if statement.type != "comment"):
        return "is checked only under a condition"
    return None


def _is_optional(statement: Node) -> bool:
    """An `if` that asks the page, and has no `else`. One that asks an outline's example is as it should be."""
    is_lone_if = statement.type == "if_statement" and not statement.child_by_field_name("alternative")
    return is_lone_if and "await " in text_of(field(statement, "condition"))


def _unused_value(step: GherkinStep, code: str, page_text: str) -> str | None:
    values = _values_to_use(step, page_text)
    if values and not any(spells(code, value) for value in values):
        return f"does not use its value {values[0]}"
    return None


def _values_to_use(step: GherkinStep, page_text: str) -> list[str]:
    """A text of the page may name a control, which a test can find in other ways. 0 and 1 are seldom spelled."""
    if step.role is StepRole.GIVEN:
        return []
    text = _PLACEHOLDER.sub("", step.text)
    values = [quoted for quoted in _QUOTED.findall(text) if not spells(page_text, quoted)]
    if step.role is StepRole.THEN:
        values += [number for number in _NUMBER.findall(_QUOTED.sub("", text)) if float(number) > 1]
    return values


def _unused_examples(scenario: GherkinScenario, code: str) -> Iterator[tuple[str, ...]]:
    """A row is recognised by the cells that no other row has in the same column."""
    occurrences = Counter(column_and_cell for row in scenario.examples for column_and_cell in enumerate(row))
    for row in scenario.examples:
        own_cells = [cell for column, cell in enumerate(row) if occurrences[column, cell] == 1]
        if own_cells and not any(spells(code, cell) for cell in own_cells):
            yield row
