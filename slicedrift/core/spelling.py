"""The known name that an unknown one may be a misspelling of."""

from collections import Counter
from collections.abc import Iterable

from slicedrift.core.names import name_key

_MOST_CANDIDATES = 30
_MOST_NAMES_WITH_A_RARE_TRIPLE = 200


def _triples(key: str) -> set[str]:
    return {key[start : start + 3] for start in range(len(key) - 2)}


class Speller:
    """Finds the title that is most like a name, fast enough for a model with thousands of elements."""

    def __init__(self, titles: Iterable[str]) -> None:
        self._titles = {name_key(title)[:100]: title for title in titles}
        self._having: dict[str, list[str]] = {}
        self._answers: dict[str, str | None] = {}
        for key in self._titles:
            for triple in _triples(key):
                self._having.setdefault(triple, []).append(key)

    def nearest(self, name: str) -> str | None:
        from difflib import get_close_matches

        key = name_key(name)[:100]
        if key not in self._answers:
            close = get_close_matches(key, self._candidates(key), n=1)
            self._answers[key] = self._titles[close[0]] if close else None
        return self._answers[key]

    def _candidates(self, key: str) -> list[str]:
        """Comparing two names is slow, so in a large model only those that share rare runs of letters are."""
        if len(self._titles) <= _MOST_CANDIDATES:
            return list(self._titles)
        sharing = (self._having.get(triple, []) for triple in sorted(_triples(key)))
        shared = Counter(
            other for others in sharing if len(others) <= _MOST_NAMES_WITH_A_RARE_TRIPLE for other in others
        )
        return [other for other, _ in shared.most_common(_MOST_CANDIDATES)]


def suggestion(name: str, known: Iterable[str]) -> str:
    """The sentence that follows "unknown setting" and the like."""
    from difflib import get_close_matches

    names = sorted(known)
    close = get_close_matches(name.lower(), names, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(names)}."
