"""Why the test of a spec failed, from what its probe saw."""

import json
import re
from typing import Any

from slicedrift.codegen.draft import Draft, RunOutcome
from slicedrift.codegen.example_values import as_number
from slicedrift.commands.generate import differences
from slicedrift.commands.generate.probing import Seen
from slicedrift.core.steps import Kind, Spec, Step, error_in
from slicedrift.core.text import count, shorten
from slicedrift.core.words import telling_words
from slicedrift.drift.comparing.error_texts import SliceErrors

_UNEXPECTED_EVENTS = re.compile(r"Array is not empty (?=\[)")
_HANDLES_EVENT = re.compile(r"\.canHandle\.includes\(.(\w+)")
_CRASHES = ("TypeError", "ReferenceError", "SyntaxError")
_NUMBER = re.compile(r"(?<![\w-])\d+(?:[.,]\d+)*(?![\w-])")
_LONGEST_RESULT = 500


def note_cause(draft: Draft, seen: Seen, errors: SliceErrors) -> None:
    """`errors` are those of the draft's slice."""
    draft.outcome = RunOutcome.INCONCLUSIVE if draft.guesses else RunOutcome.DISAGREES
    if "documents" in seen:
        _note_documents(draft, seen)
    elif forgotten := _HANDLES_EVENT.search(seen.get("subject", "")):
        draft.failure = f"ignores {forgotten[1]}, as `canHandle` does not list it"
    elif "subject" in seen:
        _note_row(draft, seen)
    else:
        _note_decision(draft, seen["expected"], seen.get("thrown"), errors)
    draft.failure = shorten(draft.failure, _LONGEST_RESULT)


def _note_decision(draft: Draft, expected: list[Any], thrown: dict[str, Any] | None, errors: SliceErrors) -> None:
    if not thrown:
        draft.failure = "nothing happens"
    elif found := _UNEXPECTED_EVENTS.search(thrown["message"]):
        events, _ = json.JSONDecoder().raw_decode(thrown["message"], found.end())
        draft.failure = differences.as_json(events)
        if expected:
            draft.differences = list(differences.between_events(expected, events))
    elif thrown.get("name") in _CRASHES:
        draft.failure = f"crashes: {thrown['name']}: {thrown['message']}"
    else:
        _note_refusal(draft, thrown, errors)


def _note_refusal(draft: Draft, thrown: dict[str, Any], errors: SliceErrors) -> None:
    draft.failure = f"throws: {thrown['message']}"
    designed = error_in(draft.spec.then)
    if designed is None:
        return
    texts = tuple(str(thrown[key]) for key in ("message", "code") if thrown.get(key))
    result = errors.compare(Step(Kind.ERROR, "", {}, texts=texts), designed, draft.spec.title)
    owner = result.owner or _spec_with_error(thrown["message"], designed, errors)
    if owner:
        draft.differences = [f"that is the error of the spec '{owner.title}'"]
    elif changed := _changed_numbers(designed.texts, thrown["message"]):
        draft.differences = [changed]
    elif draft.own_refusal:
        draft.differences = [f"the code has the error '{draft.own_refusal}', and throws another"]
    else:
        draft.outcome = RunOutcome.OTHER_WORDS


def _spec_with_error(message: str, designed: Step, errors: SliceErrors) -> Spec | None:
    """Another spec whose error has all the words of the message, though `designed` shares some of them."""
    words = telling_words(message)

    def has_the_words(error: Step) -> bool:
        return any(words <= telling_words(text) for text in error.texts)

    owner = errors.compare(Step(Kind.ERROR, "", {}, texts=(message,)), Step(Kind.ERROR, "", {}), "").owner
    if owner and len(words) > 1 and has_the_words(owner.then[0]) and not has_the_words(designed):
        return owner
    return None


def _changed_numbers(designed_texts: tuple[str, ...], message: str) -> str | None:
    """The same sentence with another number states another limit."""
    for text in designed_texts:
        if telling_words(_NUMBER.sub("0", text)) != telling_words(_NUMBER.sub("0", message)):
            continue
        for designed, actual in zip(_NUMBER.findall(text), _NUMBER.findall(message), strict=False):
            if as_number(designed, designed) != as_number(actual, actual):
                return differences.difference("the number in the error", designed, actual)
    return None


def _note_row(draft: Draft, seen: Seen) -> None:
    variable, _, column = seen["subject"].partition("[0]")
    if not column:
        draft.failure = f"{count(seen['actual']['value'] or 0, 'row')} found, not {seen['expected']['value']}"
        if not seen["expected"]["value"]:
            draft.differences = ["the code has a row that the design does not list"]
        return
    column = column.strip("?.[]'\")")
    actual = differences.described(**seen["actual"])
    draft.failure = f"stores {actual} as {column}"
    row_number = re.sub(r"\D", "", variable) or "1"
    subject = f"{column} of row {row_number}"
    draft.differences = [differences.difference(subject, differences.described(**seen["expected"]), actual)]


def _note_documents(draft: Draft, seen: Seen) -> None:
    documents = seen["documents"]
    draft.failure = f"stores {differences.as_json(documents) if documents else 'no such document'}"
    if seen["count"]:
        found = (list(differences.between_values("document", seen["wanted"], document)) for document in documents)
        draft.differences = min(found, key=len, default=[])
