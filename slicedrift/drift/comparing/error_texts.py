"""The error that a test checks against those that a slice's specs name."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from slicedrift.core.grouping import grouped
from slicedrift.core.names import name_key
from slicedrift.core.steps import Scenario, Spec, Steps, error_in
from slicedrift.core.values import leaves_of
from slicedrift.core.words import Words, telling_title_words, telling_words


class ErrorMatch(Enum):
    NOT_COMPARED = auto()
    SHARES_A_WORD = auto()
    UNRELATED = auto()
    OF_ANOTHER_SPEC = auto()


class ErrorResult(NamedTuple):
    match: ErrorMatch = ErrorMatch.NOT_COMPARED
    owner: Spec | None = None
    """The other spec whose error the test checks."""


class SliceErrors:
    """The telling words of each error spec of one slice, in its error texts and in its title."""

    def __init__(self, specs: Iterable[Spec], slice_keys: tuple[str, ...]) -> None:
        self._slice_keys = slice_keys
        worded = [(spec, self._words_of(spec.title, spec.then)) for spec in specs if error_in(spec.then)]
        self._specs_with = grouped(worded, lambda spec_and_words: spec_and_words[1])
        self._common = {word for word, having in self._specs_with.items() if len(having) == len(worded)}

    def compare(self, test: Steps, design: Steps, title: str) -> ErrorResult:
        """`test` and `design` are outcomes, and `title` is the spec's."""
        checked, designed = error_in(test), error_in(design)
        if checked is None or designed is None:
            return ErrorResult()
        words, own = _words_in(checked.texts), self._words_of(title, design)
        if (words - self._common).isdisjoint(own) and (owner := self._owner(checked.texts)):
            return ErrorResult(ErrorMatch.OF_ANOTHER_SPEC, owner)
        if not designed.texts:
            return ErrorResult()
        if not words.isdisjoint(own) or not _keys(checked.texts).isdisjoint(_keys(designed.texts)):
            return ErrorResult(ErrorMatch.SHARES_A_WORD)
        is_only_a_code = all(word.isdigit() for word in words)  # a board rarely says `404`
        return ErrorResult() if is_only_a_code or not _words_in(designed.texts) else ErrorResult(ErrorMatch.UNRELATED)

    def _words_of(self, title: str, then: Steps) -> Words:
        return _words_in(then[0].texts) | telling_title_words(title, self._slice_keys)

    def _owner(self, texts: tuple[str, ...]) -> Spec | None:
        """A spec that has all the telling words of one of the texts."""
        for text in texts:
            words = telling_words(text) - self._common
            fewest: list[tuple[Spec, Words]] = min((self._specs_with.get(w, []) for w in words), key=len, default=[])
            for spec, spec_words in fewest:
                if words <= spec_words:
                    return spec
        return None


def names_the_same_error(scenario: Scenario, design: Steps, slice_keys: tuple[str, ...]) -> bool:
    """Whether the test's error text, or its title, is the design's error text."""
    checked, designed = error_in(scenario.then), error_in(design)
    if checked is None or designed is None or not designed.texts:
        return False
    texts = checked.texts + checked.error_classes
    if not _keys(texts).isdisjoint(_keys(designed.texts)):
        return True
    # A message often holds the test's own values, as in `Course c-1 is unknown`.
    inputs = [value for step in scenario.given + scenario.when for _, value in leaves_of(step.data)]
    values = _words_in(str(value) for value in inputs if isinstance(value, str | int))
    wordings = {telling_title_words(scenario.title, slice_keys)}
    wordings.update(words for text in texts for words in (telling_words(text), telling_words(text) - values))
    return any(words in wordings for words in map(telling_words, designed.texts) if words)


def _words_in(texts: Iterable[str]) -> Words:
    return frozenset(word for text in texts for word in telling_words(text))


def _keys(texts: Iterable[str]) -> set[str]:
    """For codes that are written in one word. Texts with signs differ in more than their letters and digits."""
    return {name_key(text) for text in texts if not any(char.isdigit() for char in text)} - {""}
