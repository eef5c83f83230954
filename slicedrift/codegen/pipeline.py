"""A generated test with its score."""

from typing import NamedTuple

from slicedrift.codegen.confidence import Score
from slicedrift.codegen.draft import Draft


class Generated(NamedTuple):
    """A new test with its score, as the hand-off lists it."""

    draft: Draft
    score: Score
    path: str
    """Of its file, from the root of the run."""
