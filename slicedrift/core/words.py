"""The telling words of a title or an error text: those that say which rule it is about."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from slicedrift.core.names import plain_title

Words = frozenset[str]

_SMALL_WORDS = frozenset(
    """an the is are was were be been being am do does did has have had having it its this that these those there
    can could shall should will would must may might to of for with by at as from into and or but so yet
    when if then given while where which who because since""".split()  # noqa: SIM905
)
_ABOUT_TESTING = frozenset(
    """throw throws throwing thrown raise raises raising error errors exception case spec scenario test
    expect expects return returns emit emits fail fails reject rejects refuse refuses""".split()  # noqa: SIM905
)
_TITLE_FILLER = frozenset(("failed", "rejected", "refused", "raised"))
"""In a title these repeat that the outcome is an error. In `Payment failed` they are the point."""
_PARTICLES = ("in", "on", "a")
"""These tell only at the end, as in `checked in` and `plan A`."""
_NEGATIONS = ("not", "no", "never", "without")

_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SHORT_NOT = re.compile(r"\b(?:can ?not|cant|(?:ca|wo|sha)n't)\b|n't\b")
_POSSESSIVE = re.compile(r"'s\b")
_PATTERN_CLASS = re.compile(r"\\[bdswBDSW]")
_ARROW = re.compile(r"[-=]+>")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "’": "'"})
_TOKEN = re.compile(r"(?<![\w-])-?\d+(?:[.,]\d+)*(?!\w)|[<>]=?|!=|%|[^\s\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]+")
"""A number with its sign, a comparison, a percent sign, or a run of anything but spaces and ASCII punctuation."""


@lru_cache(maxsize=1 << 14)
def telling_words(text: str) -> Words:
    """Without case, order, endings and filler. `not insured` is one word, and so is `-1`."""
    text = _PATTERN_CLASS.sub(" ", text)  # a test may check the text with a regular expression
    text = _CASE_CHANGE.sub(" ", text)
    return _telling(_tokens(text))


def telling_title_words(title: str, slice_keys: tuple[str, ...]) -> Words:
    """Empty for a default title."""
    return _telling_words_of_plain_title(plain_title(_CASE_CHANGE.sub(" ", title), slice_keys))


@lru_cache(maxsize=1 << 14)
def _telling_words_of_plain_title(title: str) -> Words:
    return _telling([token for token in _tokens(title) if token not in _TITLE_FILLER])


def _tokens(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text.translate(_SIGNS)).casefold()
    text = _SHORT_NOT.sub(" not ", text)
    text = _POSSESSIVE.sub("", text)
    text = _ARROW.sub(" ", text)
    text = _NOT_ASCII.sub(_space_for_punctuation, text)
    return _TOKEN.findall(text)


def _space_for_punctuation(character: re.Match[str]) -> str:
    """That of other scripts, and typographic quotes. The pattern for tokens knows the punctuation of ASCII."""
    if unicodedata.category(character[0]).startswith("P"):
        return " "
    return character[0]


def _telling(tokens: list[str]) -> Words:
    stemmer = Stemmer.Stemmer("english", 0)  # it may not be shared between threads
    words = set()
    negation = ""
    for position, token in enumerate(tokens, 1):
        if token in _NEGATIONS:
            negation = "not "
        elif not _is_filler(token, is_last=position == len(tokens)):
            word = stemmer.stemWord(token) if token.isascii() else token
            words.add(negation + word)
            negation = ""
    if negation:
        words.add("not")
    return frozenset(words)


def _is_filler(token: str, is_last: bool) -> bool:
    if token in _PARTICLES:
        return not is_last
    return token in _SMALL_WORDS or token in _ABOUT_TESTING
