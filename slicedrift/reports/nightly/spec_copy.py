"""The JSON that the page offers for a drifting test: once it is in the design, the drift ends."""

from typing import NamedTuple

from slicedrift.core.jsonio import dump_json
from slicedrift.drift.code_slice.entries import Json
from slicedrift.drift.pairing.pair import Pair


class SpecCopy(NamedTuple):
    """A spec as text, and where it goes."""

    json: str
    advice: str


def spec_copy(pair: Pair, entry: Json) -> SpecCopy:
    """`entry` is the test's in `code-slice.json`. One that replaces a spec keeps its id and title, which pins name."""
    spec = pair.spec
    if spec is None:
        return SpecCopy(dump_json(entry).decode(), "If the test is right, add this spec to the design.")
    replacement = entry | {"id": spec.id, "title": spec.title, "linkedId": spec.id}
    advice = f"If the test is right, replace the spec '{spec.title}' with this one. It has the same id."
    return SpecCopy(dump_json(replacement).decode(), advice)
