"""What the source has for a step: the third column beside the design and the test."""

from collections.abc import Iterable

from slicedrift.core.declarations import Refusal
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Slice
from slicedrift.core.names import name_key
from slicedrift.core.steps import Step
from slicedrift.drift.source.compared import ComparedSource
from slicedrift.drift.source.undesigned_errors import designed_texts
from slicedrift.reports.source_sides import SourceBlock, blocks_of_element


class StepSources:
    """Finds the declared type of a step's element, or the refusal that an error step means."""

    def __init__(self, source: ComparedSource) -> None:
        self.source = source
        self._elements = grouped(source.elements, lambda element: [(element.own.kind, element.own.key)])
        self._refusals: dict[Slice, dict[str, Refusal]] = {}

    def of_message(self, step: Step, slice_: Slice) -> SourceBlock | None:
        """Where several slices have the element, this slice's own comes first."""
        key = self.source.board.key_for(step.kind, step.name)
        elements = self._elements.get((step.kind, key or ""), [])
        own = [element for element in elements if element.own.slice == slice_]
        return next((blocks_of_element(element)[0] for element in own or elements), None)

    def of_error(self, texts: Iterable[str], slice_: Slice) -> SourceBlock | None:
        """`texts` are those of the test's error and of the design's, and the spec's title."""
        if slice_ not in self._refusals:
            self._refusals[slice_] = self._refusals_by_text(slice_)
        for text in texts:
            if refusal := self._refusals[slice_].get(name_key(text)):
                return SourceBlock(f"throws {refusal.texts[0]}", refusal.file, refusal.line, "", [])
        return None

    def _refusals_by_text(self, slice_: Slice) -> dict[str, Refusal]:
        refusals = [refusal for decider in self.source.deciders_of(slice_) for refusal in decider.refusals]
        by_design = {name_key(text): one for one, text in designed_texts(self.source, slice_, refusals).items()}
        return by_design | {name_key(text): refusal for refusal in refusals for text in refusal.texts}
