"""The rule `undesigned-error`: a decider's refusals against the errors of its slice's specs and tests."""

from collections import Counter
from collections.abc import Iterator, Sequence

from slicedrift.core.declarations import Refusal
from slicedrift.core.findings import Finding
from slicedrift.core.model import Behaviour
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind, Step, error_in
from slicedrift.core.text import count, shorten
from slicedrift.core.words import Words, telling_title_words, telling_words
from slicedrift.drift.verdict import Verdict

NamedError = tuple[str, Step]
"""An error step, with the title of its spec or test."""


def designed_errors(behaviour: Behaviour) -> list[NamedError]:
    errors = [(spec.title, error) for spec in behaviour.specs if (error := error_in(spec.then))]
    beats = (beat for storyline in behaviour.storylines for beat in storyline.beats)
    return errors + [("", beat) for beat in beats if beat.kind is Kind.ERROR]


def undesigned_errors(verdict: Verdict, refusals: Sequence[Refusal], designed: list[NamedError]) -> Iterator[Finding]:
    """`designed` are the errors of the slice, and of the other slices that have its command."""
    if len(refusals) <= len(designed):
        return
    scenarios = (test.scenario for test in verdict.tests if not test.scenario.skipped)
    tested = [(scenario.title, error) for scenario in scenarios if (error := error_in(scenario.then))]
    wordings = _Wordings(refusals, verdict.slice.keys)
    named = {refusal for title, error in designed + tested for refusal in wordings.named_by(title, error)}
    for refusal in refusals:
        if refusal not in named:
            finding = Finding(
                "undesigned-error",
                f"The decider can refuse with '{shorten(refusal.texts[0], 100)}', which no spec and no test names. "
                f"It has {count(len(refusals), 'refusal')}, and the slice {count(len(designed), 'error spec')}.",
                "Add a spec for that rule to the board. `slicedrift cover` can find a test for it.",
                file=refusal.file,
                line=refusal.line,
                subject=name_key(refusal.texts[0]),
            )
            yield finding.about(verdict.slice)


class _Wordings:
    """Tells which refusal a spec or a test means, though a board words its errors freely."""

    def __init__(self, refusals: Sequence[Refusal], slice_keys: tuple[str, ...]) -> None:
        self._slice_keys = slice_keys
        self._words = {refusal: _words_in(refusal.texts) for refusal in refusals}
        self._refusals_with = Counter(word for words in self._words.values() for word in words)

    def named_by(self, title: str, error: Step) -> list[Refusal]:
        """Those whose text or code it quotes, else the one that shares most of its rarer words."""
        texts = error.texts + error.error_classes
        keys = set(map(name_key, texts))
        if quoted := [refusal for refusal in self._words if not keys.isdisjoint(map(name_key, refusal.texts))]:
            return quoted
        words = _words_in(texts) | telling_title_words(title, self._slice_keys)
        closest = max(self._words, key=lambda refusal: self._closeness(refusal, words))
        return [closest] if self._closeness(closest, words) else []

    def _closeness(self, refusal: Refusal, words: Words) -> float:
        own = self._words[refusal]
        shared = own & words
        return sum(1 / self._refusals_with[word] for word in sorted(shared)) + len(shared) / max(len(own), 1)


def _words_in(texts: Sequence[str]) -> Words:
    return frozenset().union(*map(telling_words, texts))
