"""The names that one slice knows: which element a step means, and when two steps are the same."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from slicedrift.core.elements import Element
from slicedrift.core.model import Behaviour, Model, Slice, State
from slicedrift.core.names import NameIndex, as_title, bare_title, name_key, stem
from slicedrift.core.steps import Kind, Scenario, Step, Steps, Style
from slicedrift.drift.pairing.element_lookup import find_element

_PROJECTION_ENDING = re.compile(r"(_?(projection|read_?model)){1,2}$", re.IGNORECASE)
_OTHER_KIND = {Kind.COMMAND: Kind.EVENT, Kind.EVENT: Kind.COMMAND}
_SAME_BY_KIND = frozenset((Kind.ERROR, Kind.READMODEL))
"""Two such steps are the same whatever their names."""


class Signature(NamedTuple):
    """The steps of a scenario or a spec as name keys, which are equal where the steps are the same.

    Through renamed elements, a few other steps may have the same signature. `Vocabulary.has_same_steps` tells.
    """

    inputs: tuple[str, ...]
    """Given and when, in their order."""
    outcome: Kind | None
    """An error or a read model. None for events."""
    events: tuple[str, ...]
    """Those of the outcome, sorted."""


class Vocabulary:
    """Translates between the names in one slice's tests and those in its design.

    A step of the design is known by its own title and by that of its element. They differ where the element was
    renamed on the board, and are synonyms then.
    """

    def __init__(self, model: Model, slice_: Slice, behaviour: Behaviour) -> None:
        self._model = model
        self._slice = slice_
        self._elements: dict[tuple[Kind, str], Element | None] = {}
        self._test_keys: dict[tuple[Kind, str], str] = {}
        self._design_keys: dict[tuple[str, str | None], list[str]] = {}
        """By a design step's name and element id: the keys that it is known by, that of its element first."""
        self._synonyms: dict[str, str] = {}
        """Each key leads to a synonym that sorts before it."""
        self._former_titles: dict[str, Element] = {}
        for spec in behaviour.specs:
            self._learn(spec.given + spec.when + spec.then)
        for storyline in behaviour.storylines:
            self._learn(storyline.beats)
        self._known_keys = {key for keys in self._design_keys.values() for key in keys}

    def _learn(self, design_steps: Steps) -> None:
        for step in design_steps:
            if (step.name, step.element_id) not in self._design_keys and step.kind is not Kind.ERROR:
                self._design_keys[step.name, step.element_id] = self._learn_keys(step)

    def _learn_keys(self, step: Step) -> list[str]:
        own_key = name_key(step.name)
        element = self._model.elements_by_id.get(step.element_id)
        if element is None or name_key(element.title) in ("", own_key):
            return [own_key]
        element_key = name_key(element.title)
        if not own_key:
            return [element_key]
        self._former_titles.setdefault(own_key, element)
        first, second = sorted(map(self._first_synonym, (own_key, element_key)))
        if first != second:
            self._synonyms[second] = first
        return [element_key, own_key]

    def _first_synonym(self, key: str) -> str:
        while key in self._synonyms:
            key = self._synonyms[key]
        return key

    # Which element a step means

    def element(self, step: Step) -> Element | None:
        """What a test's step refers to."""
        key = step.kind, step.name
        if key not in self._elements:
            self._elements[key] = self._find(step.kind, step.name)
        return self._elements[key]

    def design_element(self, step: Step) -> Element | None:
        """What a step of the design refers to."""
        return self._model.elements_by_id.get(step.element_id) or self.element(step)

    def title(self, step: Step) -> str:
        """The design's spelling where the element is known, else the code's name split into words."""
        if element := self.element(step):
            return element.title
        if step.kind is Kind.ERROR:
            return step.name
        return as_title(step.name)

    def aliases_of(self, title: str) -> list[str]:
        return self._model.aliases_of(title)

    def is_of_another_slice(self, read_model: Step) -> bool:
        own_keys = {name_key(element.title) for element in self._slice.own(Kind.READMODEL)}
        element = self.design_element(read_model)
        return bool(own_keys) and element is not None and name_key(element.title) not in own_keys

    def _find(self, kind: Kind, name: str) -> Element | None:
        if kind is Kind.ERROR:
            return None
        return find_element(self._model, self._slice, kind, name, self._former_titles)

    # Completing a scenario

    def link(self, scenario: Scenario) -> Scenario:
        """The scenario with what only the model knows: whether a message is a command, and its read model's name."""
        if scenario.style is Style.VIEW:
            return self._with_named_read_model(scenario)
        when = tuple(map(self._with_true_kind, scenario.when))
        then = scenario.then
        if scenario.style is Style.WORKFLOW:
            then = tuple(map(self._with_true_kind, then))
        if when == scenario.when and then == scenario.then:
            return scenario
        return scenario._replace(when=when, then=then)

    def _with_true_kind(self, step: Step) -> Step:
        if self.element(step) or step.kind not in _OTHER_KIND:
            return step
        if self._find(_OTHER_KIND[step.kind], step.name):
            return step._replace(kind=_OTHER_KIND[step.kind])
        return step

    def _with_named_read_model(self, scenario: Scenario) -> Scenario:
        if not scenario.then or scenario.then[0].kind is not Kind.READMODEL:
            return scenario
        is_designed_without_one = self._slice.state is State.DESIGNED and not self._slice.own(Kind.READMODEL)
        if is_designed_without_one and scenario.may_be_of_no_known_style and not scenario.projection:
            # Axon's `expect` looks at any component, such as the mailer of an automation.
            return scenario._replace(then=(), problem="it asserts on a state, and its slice has no read model")
        read_model = scenario.then[0]._replace(name=self._read_model_title(scenario.projection or ""))
        return scenario._replace(then=(self._with_true_rows(read_model),))

    def _with_true_rows(self, read_model: Step) -> Step:
        """An empty `view.courses` is an empty result, unless the read model has a field called `courses`."""
        counted = read_model.counted_as_field
        element = self.element(read_model) if counted else None
        if counted and element and any(map(element.field, counted)):
            return read_model.with_rows(tuple(counted | row for row in read_model.rows or [{}]), is_counted=False)
        return read_model

    def _read_model_title(self, projection: str) -> str:
        own = self._slice.own(Kind.READMODEL)
        if len(own) > 1:
            own = _named_after(projection, own) or own
        if own:
            return own[0].title
        if projection and (element := self._find(Kind.READMODEL, projection)):
            return element.title
        name = _PROJECTION_ENDING.sub("", projection)
        if name_key(name):
            return name[:1].upper() + name[1:]
        return bare_title(self._slice.title)

    # When steps are the same

    def is_same(self, test: Step, design: Step) -> bool:
        if test.kind in _SAME_BY_KIND or design.kind in _SAME_BY_KIND:
            return test.kind is design.kind
        return self.test_key(test) in self._design_keys[design.name, design.element_id]

    def test_key(self, step: Step) -> str:
        """The key by which the design knows a test's step, or else that of its own name."""
        key = step.kind, step.name
        if key not in self._test_keys:
            self._test_keys[key] = self._find_test_key(step)
        return self._test_keys[key]

    def _find_test_key(self, step: Step) -> str:
        key = name_key(step.name)
        if key in self._known_keys:
            return key
        if element := self.element(step):
            element_key = name_key(element.title)
            if element_key == key or element_key in self._known_keys:
                return element_key
        return self._known_keys_by_stem.get(stem(key), key)

    @cached_property
    def _known_keys_by_stem(self) -> dict[str, str]:
        return {stem(key): key for key in sorted(self._known_keys, reverse=True)}

    def _design_key(self, step: Step) -> str:
        keys = self._design_keys.get((step.name, step.element_id))
        return keys[0] if keys else ""

    def test_signature(self, scenario: Scenario) -> Signature:
        return self._signature(scenario.given + scenario.when, scenario.then, self.test_key)

    def design_signature(self, inputs: Steps, then: Steps) -> Signature:
        return self._signature(inputs, then, self._design_key)

    def _signature(self, inputs: Steps, then: Steps, key_of: Callable[[Step], str]) -> Signature:
        input_keys = self._in_one_spelling(map(key_of, inputs))
        if then and then[0].kind in _SAME_BY_KIND:
            return Signature(input_keys, then[0].kind, ())
        event_keys = self._in_one_spelling(map(key_of, then))
        return Signature(input_keys, None, tuple(sorted(event_keys)))

    def _in_one_spelling(self, keys: Iterable[str]) -> tuple[str, ...]:
        if self._synonyms:
            return tuple(map(self._first_synonym, keys))
        return tuple(keys)

    def has_same_steps(self, scenario: Scenario, inputs: Steps, then: Steps) -> bool:
        """Whether a scenario really has these steps of the design, given that their signatures are equal."""
        if then and then[0].kind is Kind.READMODEL and self._tests_another_read_model(scenario, then[0]):
            return False
        if not self._synonyms:
            return True
        has_same_inputs = all(map(self.is_same, scenario.given + scenario.when, inputs))
        return has_same_inputs and self._is_same_outcome(scenario.then, then)

    def _is_same_outcome(self, tested: Steps, designed: Steps) -> bool:
        all_are_designed = all(any(self.is_same(test, design) for design in designed) for test in tested)
        all_are_tested = all(any(self.is_same(test, design) for test in tested) for design in designed)
        return all_are_designed and all_are_tested

    def _tests_another_read_model(self, scenario: Scenario, design: Step) -> bool:
        own = self._slice.own(Kind.READMODEL)
        if len(own) < 2:
            return False
        designed = self.design_element(design)
        tested = _named_after(scenario.projection or "", own)
        return designed in own and bool(tested) and designed not in tested


def _named_after(projection: str, read_models: list[Element]) -> list[Element]:
    return NameIndex((element.title, element) for element in read_models).find(projection)
