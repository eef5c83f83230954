"""The rule `undesigned-error`: a decider's refusals against the errors of its slice's specs and tests."""

from collections import Counter
from collections.abc import Iterator, Sequence

from slicedrift.core.declarations import Handler, Refusal
from slicedrift.core.findings import Finding
from slicedrift.core.model import Model, Slice
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind, Step, error_in
from slicedrift.core.text import count, shorten
from slicedrift.core.words import Words, telling_title_words, telling_words
from slicedrift.drift.source.compared import ComparedSource
from slicedrift.drift.source.source_findings import at
from slicedrift.drift.verdict import Verdict

NamedError = tuple[str, Step]
"""An error step, with the title of its spec or test."""


def slices_with_its_commands(source: ComparedSource, slice_: Slice) -> list[Slice]:
    """Where several slices have a command, their specs share its rules."""
    copies = (copy for command in source.commands_of(slice_) for copy in source.board.copies_of(command.own))
    return list(dict.fromkeys(copy.slice for copy in copies))


def designed_errors(model: Model, slices: Sequence[Slice]) -> list[NamedError]:
    errors = []
    for behaviour in map(model.behaviour, slices):
        errors += [(spec.title, error) for spec in behaviour.specs if (error := error_in(spec.then))]
        beats = (beat for storyline in behaviour.storylines for beat in storyline.beats)
        errors += [("", beat) for beat in beats if beat.kind is Kind.ERROR]
    return errors


def designed_texts(source: ComparedSource, slice_: Slice, refusals: Sequence[Refusal]) -> dict[Refusal, str]:
    """For each refusal that a spec names: the text of the spec's error, else the spec's title."""
    if not refusals:
        return {}
    wordings = _Wordings(refusals, slice_.keys)
    texts: dict[Refusal, str] = {}
    for title, error in designed_errors(source.board.model, slices_with_its_commands(source, slice_)):
        for refusal in wordings.named_by(title, error):
            texts.setdefault(refusal, next(iter(error.texts), title))
    return texts


def about_unread_refusals(slice_: Slice, decider: Handler) -> Finding:
    problem = f"The decider may have more refusals than were read: {decider.unread_refusals}."
    finding = Finding("unreadable-source", problem, "Compare them with the specs yourself.", subject="decider refusals")
    return at(decider, slice_, finding)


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
