"""Scenarios and specs, with the keys that pairing compares them by."""

from functools import cached_property

from slicedrift.core.names import name_key, title_key, title_words
from slicedrift.core.steps import Scenario, Spec, error_in
from slicedrift.core.words import Words, telling_title_words
from slicedrift.drift.comparing.value_equality import rough_key
from slicedrift.drift.pairing.step_content import content_of
from slicedrift.drift.pairing.vocabulary import Signature, Vocabulary


class PairingCandidate:
    """A scenario or a spec that is looking for a partner."""

    def __init__(self, source: Scenario | Spec, title: str, slice_keys: tuple[str, ...]) -> None:
        self._title = title
        self._slice_keys = slice_keys
        self.title_key = title_key(title, slice_keys)
        """Empty for a default title."""
        self.inputs = source.given + source.when
        self.then = source.then

    @cached_property
    def title_words(self) -> Words:
        return frozenset(title_words(self._title, self._slice_keys))

    @cached_property
    def telling_words(self) -> Words:
        return telling_title_words(self._title, self._slice_keys)

    @cached_property
    def features(self) -> set[object]:
        """The values, title words and error texts that a likely partner would have too."""
        features: set[object] = {*self.title_words, name_key(self.title_key)}
        for position, step in enumerate(self.inputs + self.then):
            features.update((position, name_key(name), rough_key(value)) for name, value in step.data.items())
        if error := error_in(self.then):
            features.update(map(name_key, error.texts + error.error_classes))
        return features


class TestCandidate(PairingCandidate):
    """A scenario that is looking for its spec."""

    def __init__(self, scenario: Scenario, title: str, vocabulary: Vocabulary, slice_keys: tuple[str, ...]) -> None:
        """`title` is the one of its titles that it pairs by."""
        super().__init__(scenario, title, slice_keys)
        self.scenario = scenario
        self.signature: Signature | None = None
        """None where its steps could not be read in full."""
        if not scenario.problem and not scenario.is_plain:
            self.signature = vocabulary.test_signature(scenario)

    @cached_property
    def tie_breaker(self) -> tuple[str, ...]:
        """A sort key that does not depend on where the test stands."""
        return self.title_key, self.scenario.title, content_of(self.scenario.steps)


class SpecCandidate(PairingCandidate):
    """A spec that is looking for its scenario."""

    def __init__(self, spec: Spec, vocabulary: Vocabulary, slice_keys: tuple[str, ...]) -> None:
        super().__init__(spec, spec.title, slice_keys)
        self.spec = spec
        self.signature = vocabulary.design_signature(self.inputs, spec.then)
        self.signatures = [self.signature]
        """With that of its steps in the file's array order, where that is another."""
        if spec.inputs_as_saved:
            as_saved = vocabulary.design_signature(spec.inputs_as_saved, spec.then)
            if as_saved != self.signature:
                self.signatures.append(as_saved)

    @cached_property
    def tie_breaker(self) -> tuple[str, ...]:
        """A sort key that does not depend on where the spec stands."""
        return self.title_key, self.spec.id, content_of(self.inputs + self.then)


Tests = list[TestCandidate]
Specs = list[SpecCandidate]
