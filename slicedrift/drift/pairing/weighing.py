"""Weighing one scenario against one spec."""

from collections import Counter
from typing import NamedTuple

from slicedrift.core.model import Behaviour
from slicedrift.core.steps import Scenario, Steps, Storyline
from slicedrift.drift.comparing.comparison import Agreement, Comparison, compare, with_error
from slicedrift.drift.comparing.error_texts import SliceErrors, names_the_same_error
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.pairing.sides import DesignSide, TestSide, closeness
from slicedrift.drift.pairing.vocabulary import Vocabulary


class SliceDesign(NamedTuple):
    """One slice's design, made ready for pairing."""

    words: Vocabulary
    keys: tuple[str, ...]
    """The name keys of the slice's titles."""
    specs: list[DesignSide]
    storylines: tuple[Storyline, ...]
    errors: SliceErrors


def prepared(words: Vocabulary, behaviour: Behaviour, keys: tuple[str, ...]) -> SliceDesign:
    specs = [DesignSide(spec, words, keys) for spec in behaviour.specs]
    in_rows = tuple(Storyline(spec.id, spec.title, spec.beats) for spec in behaviour.specs if spec.beats)
    return SliceDesign(words, keys, specs, behaviour.storylines + in_rows, SliceErrors(behaviour.specs, keys))


def compare_all(design: SliceDesign, scenario: Scenario, inputs: Steps, then: Steps, title: str) -> Comparison:
    """Values and error texts. `inputs`, `then` and `title` are those of a spec or a stretch of a storyline."""
    values = compare(design.words, scenario, inputs, then)
    return with_error(values, design.errors.compare(scenario.then, then, title), scenario.then, then)


def with_same_steps(design: SliceDesign, test: TestSide, side: DesignSide, pass_number: int) -> Pair | None:
    """None where the steps are not the same."""
    if test.signature is None or test.signature not in side.signatures:
        return None
    in_saved_order = test.signature != side.signature
    inputs = (side.spec.inputs_as_saved or ()) if in_saved_order else side.inputs
    if not design.words.confirms(test.scenario, inputs, side.then):
        return None
    values = compare_all(design, test.scenario, inputs, side.then, side.spec.title)
    result = Result.CHANGED if values.agreement is Agreement.CONTRADICT else Result.IN_SYNC
    return Pair(test.scenario, result, side.spec, pass_number, values, True, in_saved_order)


def with_other_steps(design: SliceDesign, test: TestSide, side: DesignSide, pass_number: int) -> Pair:
    if test.signature is None:
        return Pair(test.scenario, Result.UNVERIFIED, side.spec, pass_number)
    values = compare(design.words, test.scenario, side.inputs, side.then)
    return Pair(test.scenario, Result.CHANGED, side.spec, pass_number, values)


def has_evidence_beside_titles(design: SliceDesign, side: DesignSide, pair: Pair) -> bool:
    """Errors need more, because all validation rules look alike: no events, one command, an error."""
    agree = pair.comparison.agreement is Agreement.AGREE
    if side.is_error:
        return (agree and pair.comparison.equal > 0) or names_the_same_error(pair.scenario, side.then, design.keys)
    return agree or not side.title


def merit(design: SliceDesign, test: TestSide, side: DesignSide, pair: Pair) -> tuple[float, ...]:
    """Lower for the pair that goes first within a pass."""
    values = pair.comparison
    return (
        not pair.same_steps,
        -closeness(test, side),
        0 if pair.same_steps else -steps_in_common(design, test, side),
        values.agreement is Agreement.CONTRADICT,
        not names_the_same_error(test.scenario, side.then, design.keys),
        -values.equal,
        len(values.differences),
        pair.in_saved_order,
    )


def steps_in_common(design: SliceDesign, test: TestSide, side: DesignSide) -> int:
    our_inputs, our_kind, our_events = design.words.test_signature(test.scenario)
    their_inputs, their_kind, their_events = side.signature
    common = Counter((*our_inputs, our_kind, *our_events)) & Counter((*their_inputs, their_kind, *their_events))
    return common.total()
