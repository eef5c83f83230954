"""Where Emmett's test treats a SQL projection otherwise than its event store does.

The test hands over all events at once, and in Emmett 0.42 also those that `canHandle` does not list.
"""

import re
from collections.abc import Iterator

from slicedrift.core.names import name_key
from slicedrift.core.steps import Spec

_CAN_HANDLE = re.compile(r"""canHandle:\s*\[([\w\s'",]*)\]""")
_COMPARED_TYPE = re.compile(r"""(?:\bcase|\btype ===?) ['"](\w+)['"]""")
_AWAITS_A_QUERY = re.compile(r"\bawait (?!\w+\.destroy\()")


def forgotten_events(projection: str, spec: Spec) -> list[str]:
    """The given events that the projection's source has a case for, and that its `canHandle` lacks."""
    unlisted = _unlisted_events(projection, spec)
    return [name for name in dict.fromkeys(_COMPARED_TYPE.findall(projection)) if name_key(name) in unlisted]


def reasons_to_fail_only_in_a_test(projection: str, spec: Spec) -> Iterator[str]:
    if len(spec.given) > 1 and "RawSQLProjection" in projection and _AWAITS_A_QUERY.search(projection):
        yield "the projection looks up rows, and Emmett stores none until it has had all the events"
    unlisted = _unlisted_events(projection, spec)
    is_called = any(name_key(event.name) not in unlisted for event in spec.given)
    if unlisted and is_called and not re.search(r"\btype\b", projection):
        yield "the projection does not look at an event's type, and Emmett's test may give it those of other types"


def _unlisted_events(projection: str, spec: Spec) -> set[str]:
    """By name key. None where `canHandle` is not a list of texts."""
    can_handle = _CAN_HANDLE.search(projection)
    listed = re.findall(r"""['"](\w+)['"]""", can_handle[1]) if can_handle else []
    if not listed:
        return set()
    return {name_key(event.name) for event in spec.given} - set(map(name_key, listed))
