"""The scenarios that a storyline tells."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from slicedrift.core.steps import Kind, Steps, Storyline, as_one_read_model
from slicedrift.drift.pairing.vocabulary import Vocabulary


class Stretch(NamedTuple):
    storyline: Storyline
    inputs: Steps
    """Given and when."""
    then: Steps


def stretches(storyline: Storyline, words: Vocabulary) -> Iterator[Stretch]:
    runs = [(kind, tuple(beats)) for kind, beats in groupby(storyline.beats, lambda beat: beat.kind)]
    events: Steps = ()
    for position, (kind, beats) in enumerate(runs):
        if kind is Kind.EVENT:
            events += beats
        elif kind is Kind.READMODEL and position:
            yield from (Stretch(storyline, events, (view,)) for view in _read_models(beats, words))
        elif kind is Kind.COMMAND:
            next_kind, next_beats = runs[position + 1] if position + 1 < len(runs) else (None, ())
            yield from (Stretch(storyline, (*events, command), ()) for command in beats[:-1])
            yield Stretch(storyline, (*events, beats[-1]), next_beats if next_kind in (Kind.EVENT, Kind.ERROR) else ())


def _read_models(beats: Steps, words: Vocabulary) -> Steps:
    """Beats of one read model are its rows. Those of another slice's say nothing of this slice's values."""
    own = tuple(beat for beat in beats if not words.is_of_another_slice(beat))
    if not own:
        return (beats[0].without_rows(),)
    names = dict.fromkeys(beat.name for beat in own)
    return tuple(as_one_read_model(tuple(beat for beat in own if beat.name == name)) for name in names)
