"""The scenarios that a storyline tells."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from slicedrift.core.grouping import grouped
from slicedrift.core.steps import Kind, Step, Steps, Storyline, as_one_read_model
from slicedrift.drift.pairing.vocabulary import Vocabulary


class Stretch(NamedTuple):
    """A storyline from its start up to one command or read model, as a given/when/then."""

    storyline: Storyline
    inputs: Steps
    """Given and when."""
    then: Steps


def stretches(storyline: Storyline, vocabulary: Vocabulary) -> Iterator[Stretch]:
    runs = [tuple(beats) for _, beats in groupby(storyline.beats, lambda beat: beat.kind)]
    events: Steps = ()
    for position, run in enumerate(runs):
        kind = run[0].kind
        if kind is Kind.EVENT:
            events += run
        elif kind is Kind.READMODEL and position > 0:
            for read_model in _read_models(run, vocabulary):
                yield Stretch(storyline, events, (read_model,))
        elif kind is Kind.COMMAND:
            for command in run[:-1]:
                yield Stretch(storyline, (*events, command), ())
            yield Stretch(storyline, (*events, run[-1]), _outcome_after(position, runs))


def _outcome_after(position: int, runs: list[Steps]) -> Steps:
    if position + 1 == len(runs):
        return ()
    next_run = runs[position + 1]
    if next_run[0].kind in (Kind.EVENT, Kind.ERROR):
        return next_run
    return ()


def _read_models(beats: Steps, vocabulary: Vocabulary) -> list[Step]:
    """Beats of one read model are its rows. Those of another slice's say nothing of this slice's values."""
    own = [beat for beat in beats if not vocabulary.is_of_another_slice(beat)]
    if not own:
        return [beats[0].without_rows()]
    by_name = grouped(own, lambda beat: [beat.name])
    return [as_one_read_model(tuple(rows)) for rows in by_name.values()]
