"""A scenario and a spec, each made ready for pairing."""

import json

from slicedrift.core.names import name_key, title_key, title_words
from slicedrift.core.steps import Scenario, Spec, Steps, error_in
from slicedrift.core.words import Words, telling_title_words
from slicedrift.drift.comparing.value_equality import rough_key
from slicedrift.drift.pairing.vocabulary import Signature, Vocabulary


def content_of(steps: Steps) -> str:
    """Equal for equal steps and values, and the same in every release: generated ids are made from it."""
    return json.dumps([(step.name, step.rows or step.data, step.empty) for step in steps], sort_keys=True)


class _Side:
    __slots__ = ("_slice_keys", "_title", "inputs", "then", "title")

    def __init__(self, title: str, inputs: Steps, then: Steps, slice_keys: tuple[str, ...]) -> None:
        self._title = title
        self._slice_keys = slice_keys
        self.title = title_key(title, slice_keys)
        """Empty for a default title."""
        self.inputs = inputs
        self.then = then

    @property
    def words(self) -> list[str]:
        return title_words(self._title, self._slice_keys)

    @property
    def telling_words(self) -> Words:
        return telling_title_words(self._title, self._slice_keys)

    @property
    def is_error(self) -> bool:
        return error_in(self.then) is not None

    @property
    def error_texts(self) -> set[str]:
        return {name_key(text) for text in self.then[0].texts + self.then[0].error_classes} if self.is_error else set()

    def tokens(self) -> set[object]:
        """What a likely partner would have too."""
        values = {
            (position, name_key(name), rough_key(value))
            for position, step in enumerate(self.inputs + self.then)
            for name, value in step.data.items()
        }
        return {*values, *self.words, *self.error_texts, name_key(self.title)}


class TestSide(_Side):
    __slots__ = ("scenario", "signature")

    def __init__(self, scenario: Scenario, words: Vocabulary, slice_keys: tuple[str, ...]) -> None:
        super().__init__(scenario.title, scenario.given + scenario.when, scenario.then, slice_keys)
        self.scenario = scenario
        self.signature: Signature | None = None if scenario.problem else words.test_signature(scenario)

    @property
    def order(self) -> tuple[str, ...]:
        """Breaks ties in a way that does not depend on where the test stands."""
        return self.title, self.scenario.title, content_of(self.scenario.steps)


class DesignSide(_Side):
    __slots__ = ("signature", "signatures", "spec")

    def __init__(self, spec: Spec, words: Vocabulary, slice_keys: tuple[str, ...]) -> None:
        super().__init__(spec.title, spec.given + spec.when, spec.then, slice_keys)
        self.spec = spec
        self.signature = words.design_signature(self.inputs, spec.then)
        saved = spec.inputs_as_saved and words.design_signature(spec.inputs_as_saved, spec.then)
        self.signatures = (self.signature, saved) if saved and saved != self.signature else (self.signature,)
        """With that of its steps in the file's array order, where that is another."""

    @property
    def order(self) -> tuple[str, ...]:
        return self.title, self.spec.id, content_of(self.inputs + self.then)


def closeness(test: TestSide, design: DesignSide) -> float:
    """From 0 to 1: the share of their words that the titles have in common."""
    if test.title == design.title:
        return 1
    ours, theirs = set(test.words), set(design.words)
    return 0.99 * len(ours & theirs) / max(len(ours | theirs), 1)
