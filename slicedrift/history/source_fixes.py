"""Whether what an earlier finding about source was about is still in sight. If not, its end is no fix."""

from slicedrift.core.findings import Finding
from slicedrift.core.model import Slice
from slicedrift.core.names import name_key
from slicedrift.drift.source.compared import ComparedSource
from slicedrift.drift.source.source_findings import subject_of, subject_of_flow

_ABOUT_FIELDS = ("undesigned-field", "unimplemented-field", "declared-type")


def may_be_hidden(earlier: Finding, slice_: Slice | None, today: ComparedSource) -> bool:
    """`slice_` is the finding's slice as it is today, if it is still there."""
    broken = [file.path for file in today.code.broken_files]
    if earlier.slice_id is None:
        return bool(broken)
    if (earlier.file or "").endswith(tuple(broken)) or slice_ in today.partly_unread_slices:
        return True
    return slice_ is not None and not _is_still_compared(earlier, slice_, today)


def _is_still_compared(earlier: Finding, slice_: Slice, today: ComparedSource) -> bool:
    owner, _, key = earlier.subject.rpartition(" ")
    if earlier.rule in _ABOUT_FIELDS:
        elements = today.elements_by_slice.get(slice_, ())
        return any(one.is_compared and subject_of(one.own) == owner for one in elements)
    if earlier.rule in ("undesigned-flow", "unimplemented-flow"):
        return _flow_is_compared(owner, key, slice_, today)
    if earlier.rule == "undesigned-error":
        return _refusals_are_read(slice_, today)
    if earlier.rule == "undesigned-element":
        return _message_is_settled(key, slice_, today)
    return True


def _flow_is_compared(subject: str, key: str, slice_: Slice, today: ComparedSource) -> bool:
    """A message that one side lacks gets no flow finding while its element is missing, as after a rename."""
    flows = [flow for flow in today.flows_by_slice.get(slice_, ()) if subject_of_flow(flow) == subject]
    pairs = [pair for flow in flows for pair in flow.messages]
    on_both_sides = {pair.key for pair in pairs if pair.title and pair.name}
    is_passed_over = any(pair.rule is None and not (pair.title and pair.name) for pair in pairs)
    return bool(flows) and (key in on_both_sides or not is_passed_over)


def _refusals_are_read(slice_: Slice, today: ComparedSource) -> bool:
    deciders = today.deciders_of(slice_)
    return bool(deciders) and not any(decider.unread_refusals for decider in deciders)


def _message_is_settled(key: str, slice_: Slice, today: ComparedSource) -> bool:
    """It is on the board now, or gone from the code, or the slice's handlers are seen and none has it."""
    code = today.code
    names = {name for name in code.messages if name_key(name) == key and not code.is_in_the_model(name)}
    if not names:
        return True
    return slice_ in today.flows_by_slice and all(use.name not in names for use in code.uses)
