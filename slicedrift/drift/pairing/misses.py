"""Why a scenario found no spec."""

from slicedrift.core.steps import Scenario, Spec
from slicedrift.drift.comparing.comparison import Agreement
from slicedrift.drift.pairing.pair import Pair
from slicedrift.drift.pairing.sides import DesignSide, TestSide, closeness
from slicedrift.drift.pairing.weighing import SliceDesign, steps_in_common, with_same_steps


def nearest_miss(design: SliceDesign, scenario: Scenario, untested: list[Spec]) -> tuple[Spec, str] | None:
    """The spec most like the scenario, and what kept them apart."""
    if not design.specs:
        return None
    test = TestSide(scenario, design.words, design.keys)
    free = {spec.id for spec in untested}

    def nearness(side: DesignSide) -> tuple[float, ...]:
        has_same_steps = test.signature in side.signatures
        is_open = has_same_steps and side.spec.id in free
        return has_same_steps, is_open, closeness(test, side), steps_in_common(design, test, side)

    side = max(design.specs, key=nearness)
    pair = with_same_steps(design, test, side, 3)
    if scenario.problem:
        return side.spec, "an unreadable test pairs only by pin or title"
    if side.spec.id not in free and (pair or test.title == side.title):
        return side.spec, "another test is paired with it"
    return side.spec, _reason(pair)


def _reason(pair: Pair | None) -> str:
    if pair is None:
        return "it has other steps and another title"
    if pair.comparison.agreement is Agreement.AGREE:
        return "it has the same steps, but no title, error text or value shows that it is the same rule"
    return f"it has the same steps, but another title, and the values {pair.comparison.agreement.value}"
