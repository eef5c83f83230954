"""A test in Java, Kotlin, Python or C# has several titles. Pairing goes by the first of them that a spec has."""

from functools import cached_property

from slicedrift.core.grouping import grouped
from slicedrift.core.names import name_key, title_key
from slicedrift.core.steps import Scenario
from slicedrift.drift.pairing.candidates import Specs


class SpecTitles:
    """The titles of one slice's specs."""

    def __init__(self, specs: Specs, slice_keys: tuple[str, ...]) -> None:
        self._specs = specs
        self._slice_keys = slice_keys

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {spec.title_key: spec.spec.title for spec in self._specs if spec.title_key}

    @cached_property
    def _keys_by_letters(self) -> dict[str, list[str]]:
        return grouped(self._by_key, lambda key: self._letters(self._by_key[key]))

    def _letters(self, title: str) -> set[str]:
        """With and without the slice's name in front. In a name, that is not set apart."""
        return {name_key(title_key(title, self._slice_keys)), name_key(title_key(title))} - {""}

    def title_for(self, scenario: Scenario) -> str:
        for title in (scenario.title, *scenario.further_titles):
            if title_key(title, self._slice_keys) in self._by_key:
                return title
        for name in scenario.names:
            keys = {key for letters in self._letters(name) for key in self._keys_by_letters.get(letters, ())}
            if len(keys) == 1:  # two titles may differ only in a sign
                return self._by_key[keys.pop()]
        return scenario.title
