"""The known name that an unknown one may be a misspelling of."""

from collections import Counter
from collections.abc import Iterable

from slicedrift.core.names import name_key

_WEIGHED = 30
_COMMON = 200


def _triples(key: str) -> set[str]:
    return {key[start : start + 3] for start in range(len(key) - 2)}


class Speller:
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
        """Weighing a name is slow, so in a large model only those that share rare runs of letters are."""
        if len(self._titles) <= _WEIGHED:
            return list(self._titles)
        sharing = (self._having.get(triple, []) for triple in sorted(_triples(key)))
        shared = Counter(other for others in sharing if len(others) <= _COMMON for other in others)
        return [other for other, _ in shared.most_common(_WEIGHED)]
