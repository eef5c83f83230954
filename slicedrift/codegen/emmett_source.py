"""Emmett's given/when/then chains as TypeScript."""

import re

from tree_sitter import Node

from slicedrift.codegen.style import CodeStyle
from slicedrift.languages.typescript.syntax import parts, text_of

EMMETT = "@event-driven-io/emmett"


def chain(style: CodeStyle, start: str, when: str, ending: str) -> str:
    """Always awaited: whether a decider is async cannot be seen from here, and a lost promise checks nothing."""
    calls = f".when({when})\n.{ending}"
    return f"await {start}\n{style.indented(calls)}{style.semicolon}"


def type_arguments(style: CodeStyle, decide: str, evolve: str, decides: Node | None, evolves: Node | None) -> str:
    """For `DeciderSpecification.for`, from the names and the nodes of both functions. Empty where none are needed.

    Left to itself, TypeScript takes the events to be only those that `decide` returns.
    """
    event_type = _event_type(evolves)
    if event_type is None:
        return ""
    returned = decides and decides.child_by_field_name("return_type")
    if returned and event_type in re.findall(r"\w+", text_of(returned)):
        return ""
    command = f"Parameters<typeof {decide}>[0]"
    event = f"Parameters<typeof {evolve}>[1]"
    state = f"Parameters<typeof {evolve}>[0]"
    return style.block("<", f"{command},\n{event},\n{state}", ">")


def _event_type(evolve: Node | None) -> str | None:
    """The type of its second parameter, as it is written."""
    parameters = evolve and evolve.child_by_field_name("parameters")
    if not parameters or len(parts(parameters)) < 2:
        return None
    annotation = parts(parameters)[1].child_by_field_name("type")
    if annotation is None:
        return None
    return text_of(annotation).lstrip(": ")
