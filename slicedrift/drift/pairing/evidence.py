"""What shows that a test and a spec with the same steps, but other titles, are about the same rule."""

from slicedrift.core.grouping import grouped
from slicedrift.core.steps import error_in
from slicedrift.core.words import Words
from slicedrift.drift.comparing.comparison import Agreement
from slicedrift.drift.comparing.error_texts import names_the_same_error
from slicedrift.drift.pairing.candidates import SpecCandidate, Specs, TestCandidate, Tests
from slicedrift.drift.pairing.pair import Pair


def has_evidence_beside_titles(pair: Pair, spec: SpecCandidate, slice_keys: tuple[str, ...]) -> bool:
    """Errors need more, because all validation rules look alike: no events, one command, an error."""
    values_agree = pair.comparison.agreement is Agreement.AGREE
    if error_in(spec.then) is None:
        has_default_title = not spec.title_key
        return values_agree or has_default_title
    if values_agree and pair.comparison.equal > 0:
        return True
    return names_the_same_error(pair.scenario, spec.then, slice_keys)


def specs_named_by_title(tests: Tests, specs: Specs) -> dict[TestCandidate, SpecCandidate]:
    """For each test, the only spec where one title holds all the other's telling words. Equal words win a tie."""
    index = _SpecsByTellingWord(specs)
    named = {}
    for test in tests:
        words = test.telling_words
        with_all = index.with_all_of(words)
        with_same = [spec for spec in with_all if spec.telling_words == words]
        fitting = with_same or with_all + index.with_only_some_of(words)
        if len(fitting) == 1:
            named[test] = fitting[0]
    return named


class _SpecsByTellingWord:
    """An index of specs by the telling words of their titles. It goes by the rarest word, to look at few specs."""

    def __init__(self, specs: Specs) -> None:
        self._by_word = grouped(specs, lambda spec: spec.telling_words)
        with_words = [spec for spec in specs if spec.telling_words]
        self._by_rarest_word = grouped(with_words, lambda spec: [self._rarest(spec.telling_words)])

    def with_all_of(self, words: Words) -> Specs:
        if not words:
            return []
        return [spec for spec in self._by_word.get(self._rarest(words), []) if words <= spec.telling_words]

    def with_only_some_of(self, words: Words) -> Specs:
        return [spec for word in words for spec in self._by_rarest_word.get(word, []) if spec.telling_words < words]

    def _rarest(self, words: Words) -> str:
        return min(words, key=lambda word: (len(self._by_word.get(word, [])), word))
