"""Which spec a test's title points to, by their telling words."""

from slicedrift.core.grouping import grouped
from slicedrift.drift.pairing.sides import DesignSide, TestSide


def specs_named_by_title(tests: list[TestSide], specs: list[DesignSide]) -> dict[TestSide, DesignSide]:
    """For each test, the only spec where one title holds all the other's telling words. Equal words win a tie."""
    having = grouped(specs, lambda spec: spec.telling_words)

    def rarest(words: frozenset[str]) -> list[str]:
        return sorted(words, key=lambda word: (len(having.get(word, ())), word))[:1]

    by_rarest = grouped(specs, lambda spec: rarest(spec.telling_words))
    named = {}
    for test in tests:
        words = test.telling_words
        longer = [spec for word in rarest(words) for spec in having.get(word, ()) if words <= spec.telling_words]
        shorter = [spec for word in words for spec in by_rarest.get(word, ()) if spec.telling_words < words]
        candidates = [spec for spec in longer if spec.telling_words == words] or longer + shorter
        if len(candidates) == 1:
            named[test] = candidates[0]
    return named
