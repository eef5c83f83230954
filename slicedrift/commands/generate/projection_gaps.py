"""Where Emmett's test treats a SQL projection otherwise than its event store does.

The test hands over all events at once, and in Emmett 0.42 also those that `canHandle` does not list.
"""

import re
from collections.abc import Iterator

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.decider_exports import Export
from slicedrift.core.names import name_key
from slicedrift.core.steps import Spec
from slicedrift.languages.typescript.syntax import lines_of, text_of

_COMPARED_TYPE = re.compile(r"""(?:\bcase|\btype ===?) ['"](\w+)['"]""")
_AWAITS_A_QUERY = re.compile(r"\bawait (?!\w+\.destroy\()")


def forgotten_events(code: Codebase, projection: Export, spec: Spec) -> list[str]:
    """The given events that the projection's source has a case for, and that its `canHandle` lacks."""
    unlisted = _unlisted_events(code, projection, spec)
    compared = dict.fromkeys(_COMPARED_TYPE.findall(_source_of(projection)))
    return [name for name in compared if name_key(name) in unlisted]


def reasons_to_fail_only_in_a_test(code: Codebase, projection: Export, spec: Spec) -> Iterator[str]:
    source = _source_of(projection)
    if len(spec.given) > 1 and "RawSQLProjection" in source and _AWAITS_A_QUERY.search(source):
        yield "the projection looks up rows, and Emmett stores none until it has had all the events"
    unlisted = _unlisted_events(code, projection, spec)
    is_called = any(name_key(event.name) not in unlisted for event in spec.given)
    if unlisted and is_called and not re.search(r"\btype\b", source):
        yield "the projection does not look at an event's type, and Emmett's test may give it those of other types"


def _source_of(projection: Export) -> str:
    return text_of(projection.node) if projection.node else ""


def _unlisted_events(code: Codebase, projection: Export, spec: Spec) -> set[str]:
    """By name key. Empty where `canHandle` cannot be read whole."""
    if projection.node is None:
        return set()
    lines = lines_of(projection.node)
    handler = next((one for one in code.handlers(projection.file) if one.line in lines), None)
    if handler is None or handler.unread_inputs or not handler.inputs:
        return set()
    return {name_key(event.name) for event in spec.given} - set(map(name_key, handler.inputs))
