"""Whether a browser test carries out its scenario's steps, with the scenario's values."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.audit import cases
from slicedrift.codegen.review.inspection import Fault
from slicedrift.codegen.review.spelled_values import spells
from slicedrift.codegen.review.used_code import assertions, code_of, reached
from slicedrift.commands.story.features import Scenario, Step
from slicedrift.core.names import name_key
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import Program
from slicedrift.languages.typescript.syntax import field, line_of, text_of

_BROWSER_CHECK = re.compile(r"\.(should|and|contains|waitFor(URL|Selector)?)\(")
_UNAWAITED = re.compile(
    r"(?m)^\s*expect\(page\b.*\)(\.not)?"
    r"\.to(Have|ContainText|Be(Visible|Hidden|Enabled|Disabled|Checked))"
)
_OF_A_LOCATOR = re.compile(r"\s*(await )?expect\(page\.(locator|getBy\w+)\([^()]*\)\)\.toBe(Truthy|Defined)\(\);?\s*")
_IDLE = re.compile(r"\b(cy|console)\.log\(.*")
_ANY_PAGE = re.compile(
    r"""\s*(cy\.get|await expect\(page\.locator)\(['"](body|html)['"]\)+"""
    r"""\.(should\(['"](exist|be\.visible)['"]|toBe(Visible|Attached)\()\);?\s*"""
)


def says(text: str, wanted: str) -> bool:
    """An outline's placeholders may be filled in."""
    rest = name_key(text)
    for part in filter(None, map(name_key, re.split(r"<[^<>]*>", wanted))):
        _, found, rest = rest.partition(part)
        if not found:
            return False
    return True


def step_faults(program: Program, scenario: Scenario, places: list[cases.Case], page_text: str) -> Iterator[Fault]:
    """Each step has to be a comment or a `test.step`, in order, with code. The last place is the test."""
    line, whole = places[-1].line, code_of(reached(program, (place.call.node for place in places)))
    if not re.search(r"\.(visit|goto)\(", whole):
        yield Fault("step", "it opens no page", line)
    labels = [(node, text) for place in places for node in nodes.descendants(place.call.node) if (text := _label(node))]
    found: list[tuple[Step, Node]] = []
    for step in scenario.background + scenario.steps:
        at = next((i for i, (_, text) in enumerate(labels) if says(text, step.text)), None)
        if at is None:
            yield Fault("step", f"the step '{step.keyword} {step.text}' is missing", line)
        else:
            found.append((step, labels[at][0]))
            labels = labels[at + 1 :]
    for step, node in found:
        below = _below(node, [mark for _, mark in found])
        if any("MISSING" in text_of(one) for part in below for one in nodes.descendants(part) if one.type == "comment"):
            continue  # that is reported as it stands
        if lack := _lack(program, step, below, page_text):
            yield Fault("step", f"the step '{step.keyword} {step.text}' {lack}", line_of(node))
    for row in scenario.examples:
        own = [
            cell
            for at, cell in enumerate(row)
            if sum(other[at : at + 1] == (cell,) for other in scenario.examples) == 1
        ]
        if own and not any(spells(whole, cell) for cell in own):
            yield Fault("step", f"the example | {' | '.join(row)} | is not in it", line)


def _label(node: Node) -> str:
    if node.type == "call_expression" and text_of(field(node, "function")) == "test.step":
        return "".join(map(text_of, nodes.arguments_of(node)[:1]))
    return text_of(node) if node.type == "comment" else ""


def _below(label: Node, labels: list[Node]) -> list[Node]:
    if label.type != "comment":
        bodies = (one.child_by_field_name("body") or one for one in nodes.arguments_of(label)[1:2])
        return [one for body in bodies for one in (body.named_children if body.type == "statement_block" else [body])]
    below, following = [], label.next_named_sibling
    while following is not None and following not in labels:
        below.append(following)
        following = following.next_named_sibling
    return below


def _is_optional(statement: Node) -> bool:
    """An `if` that asks the page, and has no `else`. One that asks an outline's example is as it should be."""
    is_lone_if = statement.type == "if_statement" and not statement.child_by_field_name("alternative")
    return is_lone_if and "await " in text_of(field(statement, "condition"))


def _lack(program: Program, step: Step, below: list[Node], page_text: str) -> str | None:
    if not (own := code_of(below).strip()):
        return "has no code"
    code = code_of(nodes := reached(program, below))
    if step.role == "Action" and not re.search(r"\w\(|=", _IDLE.sub("", code)):
        return "does nothing"
    if step.role == "Outcome" and _ANY_PAGE.fullmatch(own):
        return "asserts only what holds on any page"
    if step.role == "Outcome" and not _BROWSER_CHECK.search(code) and not any(assertions(program, nodes)):
        return "has no assertion that could fail"
    if step.role == "Outcome" and all(_is_optional(one) for one in below if one.type != "comment"):
        return "is checked only under a condition"
    if _UNAWAITED.search(code):
        return "has an assertion that is not awaited"
    if step.role == "Outcome" and _OF_A_LOCATOR.fullmatch(own):
        return "asserts only that there is a locator"
    # A text of the page may name a control, which a test can find in other ways. 0 and 1 are seldom spelled.
    text = re.sub(r"<[^<>]*>", "", step.text)
    values = [one for one in re.findall(r'"([^"]*)"', text) if not spells(page_text, one)]
    if step.role == "Outcome":
        numbers = re.findall(r"(?<![\w.,:/-])\d+(?:\.\d+)?(?![\w:/-]|[.,]\d)", re.sub(r'"[^"]*"', "", text))
        values += [one for one in numbers if float(one) > 1]
    if step.role != "Context" and values and not any(spells(code, one) for one in values):
        return f"does not use its value {values[0]}"
    return None
