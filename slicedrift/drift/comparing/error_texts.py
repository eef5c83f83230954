"""The error that a test checks against those that a slice's specs name."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from slicedrift.core.grouping import grouped
from slicedrift.core.names import name_key
from slicedrift.core.steps import Scenario, Spec, Step, Steps, error_in
from slicedrift.core.values import leaves_of
from slicedrift.core.words import Words, telling_title_words, telling_words


class ErrorMatch(Enum):
    """How the error text that a test checks stands to its spec's."""

    NOT_COMPARED = auto()
    SHARES_A_WORD = auto()
    UNRELATED = auto()
    WORDED_AS_ANOTHER_SPEC = auto()
    """It shares a word with its own spec, which is too little to confirm it and too much to contradict."""
    OF_ANOTHER_SPEC = auto()


class ErrorResult(NamedTuple):
    """What came of comparing two error texts."""

    match: ErrorMatch = ErrorMatch.NOT_COMPARED
    owner: Spec | None = None
    """The other spec whose error the test checks."""
    worded_as: Spec | None = None
    """The other spec whose error it may check."""

    @property
    def is_other_error(self) -> bool:
        return self.match in (ErrorMatch.UNRELATED, ErrorMatch.WORDED_AS_ANOTHER_SPEC)


class _ErrorSpec(NamedTuple):
    """A spec that expects an error, with the telling words of its title and its error texts."""

    spec: Spec
    words: Words


class SliceErrors:
    """The error specs of one slice, indexed by their telling words."""

    def __init__(self, specs: Iterable[Spec], slice_keys: tuple[str, ...]) -> None:
        self._slice_keys = slice_keys
        self._specs = [spec for spec in specs if error_in(spec.then)]

    @cached_property
    def _specs_by_word(self) -> dict[str, list[_ErrorSpec]]:
        error_specs = [_ErrorSpec(spec, self._words_of(spec.title, spec.then[0])) for spec in self._specs]
        return grouped(error_specs, lambda error_spec: error_spec.words)

    @cached_property
    def _specs_by_wording(self) -> dict[Words, list[Spec]]:
        """By the telling words of the title, and by those of each error text."""

        def wordings(spec: Spec) -> set[Words]:
            return {telling_title_words(spec.title, self._slice_keys), *map(telling_words, spec.then[0].texts)}

        return grouped(self._specs, wordings)

    @cached_property
    def _common_words(self) -> set[str]:
        """Those that every error spec has, which tell none from another."""
        return {word for word, specs in self._specs_by_word.items() if len(specs) == len(self._specs)}

    def compare(self, checked: Step, designed: Step, title: str) -> ErrorResult:
        """`checked` is the test's error. `designed` and `title` are the spec's."""
        checked_words = _words_in(checked.texts)
        own_words = self._words_of(title, designed)
        shared_words = checked_words & own_words
        if checked_words and shared_words <= self._common_words:
            owner = self._owner(checked.texts)
            if owner:
                return ErrorResult(ErrorMatch.OF_ANOTHER_SPEC, owner)
        if not designed.texts:
            return ErrorResult()
        if _share_a_code(checked.texts, designed.texts):
            return ErrorResult(ErrorMatch.SHARES_A_WORD)
        if shared_words and (other := self._worded_as(checked.texts, own_words)):
            return ErrorResult(ErrorMatch.WORDED_AS_ANOTHER_SPEC, worded_as=other)
        if shared_words:
            return ErrorResult(ErrorMatch.SHARES_A_WORD)
        is_only_a_number = all(map(str.isdigit, checked_words))  # a board rarely says `404`
        if is_only_a_number or not _words_in(designed.texts):
            return ErrorResult()
        return ErrorResult(ErrorMatch.UNRELATED)

    def _words_of(self, title: str, error: Step) -> Words:
        return _words_in(error.texts) | telling_title_words(title, self._slice_keys)

    def _worded_as(self, texts: tuple[str, ...], own_words: Words) -> Spec | None:
        """A spec with just the telling words of one of the texts, where the test's own spec has no text's in full."""
        wordings = [words for words in map(telling_words, texts) if words]
        if any(words <= own_words for words in wordings):
            return None
        return next((spec for words in wordings for spec in self._specs_by_wording.get(words, ())), None)

    def _owner(self, texts: tuple[str, ...]) -> Spec | None:
        """A spec that has all the telling words of one of the texts."""
        for text in texts:
            words = telling_words(text) - self._common_words
            if not words:
                continue
            with_rarest_word = min((self._specs_by_word.get(word, []) for word in words), key=len)
            for error_spec in with_rarest_word:
                if words <= error_spec.words:
                    return error_spec.spec
        return None


def names_the_same_error(scenario: Scenario, designed_outcome: Steps, slice_keys: tuple[str, ...]) -> bool:
    """Whether the test's error text, or its title, is the design's error text."""
    checked = error_in(scenario.then)
    designed = error_in(designed_outcome)
    if checked is None or designed is None or not designed.texts:
        return False
    texts = checked.texts + checked.error_classes
    if _share_a_code(texts, designed.texts):
        return True
    # A message often holds the test's own values, as in `Course c-1 is unknown`.
    input_words = _input_words(scenario)
    wordings = {telling_title_words(scenario.title, slice_keys)}
    for text in texts:
        wordings |= {telling_words(text), telling_words(text) - input_words}
    return any(words in wordings for words in map(telling_words, designed.texts) if words)


def _input_words(scenario: Scenario) -> Words:
    values = [value for step in scenario.given + scenario.when for _, value in leaves_of(step.data)]
    return _words_in(str(value) for value in values if isinstance(value, str | int))


def _share_a_code(first: Iterable[str], second: Iterable[str]) -> bool:
    """A code may be written in one word, so the texts are compared as names."""
    return not _keys(first).isdisjoint(_keys(second))


def _words_in(texts: Iterable[str]) -> Words:
    return frozenset().union(*map(telling_words, texts))


def _keys(texts: Iterable[str]) -> set[str]:
    """Leaves out texts with numbers: a key loses their signs."""
    return {name_key(text) for text in texts if not any(char.isdigit() for char in text)} - {""}
