"""The names that one slice knows: which element a step means, and when two steps are the same."""

import re
from collections.abc import Iterable

from slicedrift.core.elements import Element
from slicedrift.core.model import Behaviour, Model, Slice
from slicedrift.core.names import NameIndex, as_title, bare_title, name_key, stem
from slicedrift.core.steps import Kind, Scenario, Step, Steps, Style

Signature = tuple[tuple[str, ...], Kind | None, tuple[str, ...]]
"""Given and when in order, the kind of outcome unless it is events, and those events in a fixed order."""

_PROJECTION_ENDING = re.compile(r"(_?(projection|read_?model)){1,2}$", re.IGNORECASE)
_OTHER_KIND = {Kind.COMMAND: Kind.EVENT, Kind.EVENT: Kind.COMMAND}


class Vocabulary:
    def __init__(self, model: Model, slice_: Slice, behaviour: Behaviour) -> None:
        self._model = model
        self._slice = slice_
        self._elements: dict[tuple[Kind, str], Element | None] = {}
        self._test_keys: dict[tuple[Kind, str], str] = {}
        self._design_keys: dict[tuple[str, str | None], tuple[str, ...]] = {}
        self._synonyms: dict[str, str] = {}
        self._former_titles: dict[str, Element] = {}
        for spec in behaviour.specs:
            self._learn(spec.given + spec.when + spec.then)
        for storyline in behaviour.storylines:
            self._learn(storyline.beats)
        self._known_keys = {key for keys in self._design_keys.values() for key in keys}
        self._known_stems: dict[str, str] | None = None

    def _learn(self, steps: Steps) -> None:
        for step in steps:
            if step.kind is Kind.ERROR or (step.name, step.element_id) in self._design_keys:
                continue
            element = self._model.elements_by_id.get(step.element_id)
            own, linked = name_key(step.name), name_key(element.title) if element else ""
            self._design_keys[step.name, step.element_id] = tuple(dict.fromkeys(filter(None, (linked, own)))) or ("",)
            if element and own and linked and own != linked:
                self._former_titles.setdefault(own, element)
                first, second = sorted((self._group(own), self._group(linked)))
                if first != second:
                    self._synonyms[second] = first

    def _group(self, key: str) -> str:
        while key in self._synonyms:
            key = self._synonyms[key]
        return key

    # Elements

    def link(self, scenario: Scenario) -> Scenario:
        """The scenario with what only the model knows: whether a message is a command, and its read model's name."""
        if scenario.style is Style.VIEW:
            if scenario.then and scenario.then[0].kind is Kind.READMODEL:
                return scenario._replace(then=(scenario.then[0]._replace(name=self._read_model(scenario.projection)),))
            return scenario
        when = self._with_true_kinds(scenario.when)
        then = self._with_true_kinds(scenario.then) if scenario.style is Style.WORKFLOW else scenario.then
        return scenario if when is scenario.when and then is scenario.then else scenario._replace(when=when, then=then)

    def _with_true_kinds(self, steps: Steps) -> Steps:
        if all(step.kind is Kind.ERROR or self.element(step) for step in steps):
            return steps
        return tuple(
            step._replace(kind=other)
            if (other := _OTHER_KIND.get(step.kind)) and not self.element(step) and self._find(other, step.name)
            else step
            for step in steps
        )

    def _read_model(self, projection: str | None) -> str:
        own = self._slice.own(Kind.READMODEL)
        named = NameIndex((element.title, element) for element in own).find(projection or "") if len(own) > 1 else []
        if element := next(iter(named or own), None) or (projection and self._find(Kind.READMODEL, projection)):
            return element.title
        name = _PROJECTION_ENDING.sub("", projection or "")
        return name[:1].upper() + name[1:] if name_key(name) else bare_title(self._slice.title)

    def element(self, step: Step) -> Element | None:
        """What a test's step refers to."""
        key = step.kind, step.name
        if key not in self._elements:
            self._elements[key] = None if step.kind is Kind.ERROR else self._find(*key)
        return self._elements[key]

    @property
    def misses_elements(self) -> bool:
        return any(element is None and kind is not Kind.ERROR for (kind, _), element in self._elements.items())

    def design_element(self, step: Step) -> Element | None:
        return self._model.elements_by_id.get(step.element_id) or self.element(step)

    def is_of_another_slice(self, read_model: Step) -> bool:
        own, element = self._slice.own(Kind.READMODEL), self.design_element(read_model)
        return bool(own) and element is not None and all(name_key(e.title) != name_key(element.title) for e in own)

    def _find(self, kind: Kind, name: str) -> Element | None:
        key, model = name_key(name), self._model
        for element in self._slice.elements:
            if element.kind is kind and name_key(element.title) == key:
                return element
        found = self._nearest(kind, model.elements.exact(name), model.dependencies.exact(name))
        if found is None and (former := self._former_titles.get(key)) and former.kind is kind:
            return former
        return found or self._nearest(kind, model.elements.related(name), model.dependencies.related(name))

    def _nearest(
        self, kind: Kind, elements: list[tuple[Element, Slice]], dependencies: list[tuple[Element, Slice]]
    ) -> Element | None:
        if not elements and not dependencies:
            return None
        needed = {dependency.id for dependency in self._slice.dependencies} - {None}

        def distance(found: tuple[Element, Slice]) -> tuple[bool, ...]:
            element, owner = found
            is_own = owner is self._slice and not element.is_reference
            return not is_own, element.id not in needed, element.is_reference, owner.context != self._slice.context

        best = min((found for found in elements + dependencies if found[0].kind is kind), key=distance, default=None)
        if best is None:
            return None
        return self._model.elements_by_id.get(best[0].id, best[0]) if best[0].is_reference else best[0]

    def title(self, step: Step) -> str:
        """The design's spelling where the element is known, else the code's name split into words."""
        if step.kind is Kind.ERROR:
            return step.name
        element = self.element(step)
        return element.title if element else as_title(step.name)

    # Sameness

    def test_key(self, step: Step) -> str:
        cached = self._test_keys.get((step.kind, step.name))
        if cached is None:
            cached = self._test_keys[step.kind, step.name] = self._test_key(step)
        return cached

    def _test_key(self, step: Step) -> str:
        key = name_key(step.name)
        if key in self._known_keys:
            return key
        element = self.element(step)
        if element and ((linked := name_key(element.title)) == key or linked in self._known_keys):
            return linked
        if self._known_stems is None:
            self._known_stems = {stem(known): known for known in sorted(self._known_keys, reverse=True)}
        return self._known_stems.get(stem(key), key)

    def is_same(self, test: Step, design: Step) -> bool:
        if Kind.ERROR in (test.kind, design.kind) or Kind.READMODEL in (test.kind, design.kind):
            return test.kind is design.kind
        return self.test_key(test) in self._design_keys[design.name, design.element_id]

    def test_signature(self, scenario: Scenario) -> Signature:
        return self._signature(map(self.test_key, scenario.given + scenario.when), scenario.then, True)

    def design_signature(self, inputs: Steps, then: Steps) -> Signature:
        return self._signature(map(self._design_key, inputs), then, False)

    def _design_key(self, step: Step) -> str:
        return self._design_keys.get((step.name, step.element_id), ("",))[0]

    def _signature(self, inputs: Iterable[str], then: Steps, of_test: bool) -> Signature:
        """Steps that are the same have one signature. Through renamed elements, a few others may share it."""
        keys = tuple(map(self._group, inputs) if self._synonyms else inputs)
        if then and then[0].kind in (Kind.ERROR, Kind.READMODEL):
            return keys, then[0].kind, ()
        return keys, None, tuple(sorted(map(self._group, map(self.test_key if of_test else self._design_key, then))))

    def confirms(self, scenario: Scenario, inputs: Steps, then: Steps) -> bool:
        """Whether steps with one signature really are the same."""
        if then and then[0].kind is Kind.READMODEL and self._is_other_read_model(scenario, then[0]):
            return False
        if not self._synonyms:
            return True
        return (
            all(map(self.is_same, scenario.given + scenario.when, inputs))
            and all(any(self.is_same(test, design) for design in then) for test in scenario.then)
            and all(any(self.is_same(test, design) for test in scenario.then) for design in then)
        )

    def _is_other_read_model(self, scenario: Scenario, design: Step) -> bool:
        own = self._slice.own(Kind.READMODEL)
        if len(own) < 2 or (designed := self.design_element(design)) not in own:
            return False
        named = NameIndex((element.title, element) for element in own).find(scenario.projection or "")
        return bool(named) and designed not in named
