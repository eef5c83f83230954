"""The test of an automation's command, for a spec that leaves out that command or what it leads to."""

from slicedrift.core.model import Slice
from slicedrift.core.steps import Kind, Spec, Step, Steps

NOT_THE_SPECS_STEPS = "it tests the automation's command, and its spec has other steps"


def as_test_of_its_command(spec: Spec, slice_: Slice) -> Spec | None:
    """The trigger becomes the last given event. None for any other spec, and where the slice has several commands."""
    if not spec.then or not all(step.kind is Kind.EVENT for step in spec.when):
        return None
    sent = tuple(step for step in spec.then if step.kind is Kind.COMMAND)
    outcome = tuple(step for step in spec.then if step.kind is not Kind.COMMAND)
    command = sent or _own_steps(slice_, Kind.COMMAND)
    if len(command) != 1 or not (sent or slice_.processors):
        return None
    if not outcome and len(slice_.own(Kind.EVENT)) != 1:
        return None
    return spec._replace(given=spec.given + spec.when, when=command, then=outcome or _own_steps(slice_, Kind.EVENT))


def _own_steps(slice_: Slice, kind: Kind) -> Steps:
    return tuple(Step(kind, element.title, {}, element.id) for element in slice_.own(kind))
