"""One slice's design, made ready for pairing."""

from functools import cached_property

from slicedrift.core.grouping import grouped
from slicedrift.core.model import Behaviour, Model, Slice
from slicedrift.core.steps import Scenario, Storyline
from slicedrift.drift.comparing.error_texts import SliceErrors
from slicedrift.drift.pairing.candidates import SpecCandidate, TestCandidate
from slicedrift.drift.pairing.further_titles import SpecTitles
from slicedrift.drift.pairing.storylines import Stretch, stretches
from slicedrift.drift.pairing.vocabulary import Signature, Vocabulary


class SliceDesign:
    """The specs and storylines of one slice, with the indexes that its scenarios are looked up in."""

    def __init__(self, model: Model, slice_: Slice, behaviour: Behaviour) -> None:
        self.slice = slice_
        self.slice_keys = slice_.keys
        self.vocabulary = Vocabulary(model, slice_, behaviour)
        self.specs = [SpecCandidate(spec, self.vocabulary, self.slice_keys) for spec in behaviour.specs]
        self.errors = SliceErrors(behaviour.specs, self.slice_keys)
        specs_in_rows = [Storyline(spec.id, spec.title, spec.beats) for spec in behaviour.specs if spec.beats]
        self.storylines = [*behaviour.storylines, *specs_in_rows]
        """A view's spec in several rows is a short storyline too."""

    @cached_property
    def stretches_by_signature(self) -> dict[Signature, list[Stretch]]:
        vocabulary = self.vocabulary
        told = [stretch for storyline in self.storylines for stretch in stretches(storyline, vocabulary)]
        return grouped(told, lambda stretch: [vocabulary.design_signature(stretch.inputs, stretch.then)])

    @cached_property
    def _titles(self) -> SpecTitles:
        return SpecTitles(self.specs, self.slice_keys)

    def candidate(self, scenario: Scenario) -> TestCandidate:
        has_more_titles = scenario.further_titles or scenario.names
        title = self._titles.title_for(scenario) if has_more_titles else scenario.title
        return TestCandidate(scenario, title, self.vocabulary, self.slice_keys)
