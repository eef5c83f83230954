"""How names and titles are compared."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")

_ENDINGS_IN_IDS = ("command", "event", "projection", "readmodel", "specification")
"""Generated ids are stored, so they keep to these."""
_ENDINGS = (*_ENDINGS_IN_IDS, "slice")
_IRREGULAR_PAST = ("sent", "paid", "held", "made", "sold")
_TEST_ENDING = re.compile(r"(?:Aggregate|ReadModel|(?:Axon)?Fixture|Integration)?(?:Tests?|TestCase|IT|Specs?)$")
_TEST_BEGINNING = re.compile(r"^(?:test_|Test(?=[A-Z]))")
_NOT_ASCII_ALNUM = re.compile(r"[^a-z0-9]+")
_SLICE_PREFIX = re.compile(r"\s*slice\s*:\s*", re.IGNORECASE)
_SPEC_PREFIX = re.compile(r"\s*spec\s*:\s*", re.IGNORECASE)
_NAME_IN_CODE = re.compile(r"[^\W\d_]\w+")
_WORD = re.compile(r"[^\W_]+")
_DASHES_AND_QUOTES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | dict.fromkeys('"`´‘’‚‛“”„‟«»‹›', "'"))  # noqa: RUF001
_CACHE_SIZE = 1 << 16


def _fold(text: str) -> str:
    """One spelling for every case and every Unicode form of a text."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text.casefold()).casefold()


def _letters_and_digits(folded: str) -> str:
    if folded.isascii():
        return _NOT_ASCII_ALNUM.sub("", folded)
    # Marks count as letters: many scripts write their vowels with them.
    return "".join(char for char in folded if unicodedata.category(char)[0] in "LNM")


def bare_title(slice_title: str) -> str:
    """A slice's title without its leading `slice:`."""
    return _without(_SLICE_PREFIX, slice_title)


def _without(prefix: re.Pattern[str], text: str) -> str:
    """The text without a prefix that ends in a colon."""
    if ":" in text and (found := prefix.match(text)):
        return text[found.end() :]
    return text


@lru_cache(maxsize=_CACHE_SIZE)
def name_key(name: str) -> str:
    """The letters and digits of a name, in lower case."""
    return _letters_and_digits(_fold(bare_title(name)))


def stem(key: str, endings: tuple[str, ...] = _ENDINGS) -> str:
    """A key without endings such as `command` or `projection`."""
    while key.endswith(endings) and key not in endings:
        ending = next(filter(key.endswith, endings))
        key = key.removesuffix(ending)
    return key


def short_key(name: str) -> str:
    """A name's key without its ending, so that `RentBikeCommand` and `Rent bike` give the same."""
    return stem(name_key(name))


def names_in_code(text: str) -> list[str]:
    """From the text alone, so those in comments and strings too."""
    return _NAME_IN_CODE.findall(text)


def key_for_an_id(name: str) -> str:
    return stem(name_key(name), _ENDINGS_IN_IDS)


def without_test_marks(name: str) -> str:
    """`RentBike` for `RentBikeAggregateTest`, and `rent_bike` for `test_rent_bike`."""
    return _TEST_BEGINNING.sub("", _TEST_ENDING.sub("", name).removesuffix("_test")) or name


def same_stem(key: str, keys: Iterable[str]) -> str | None:
    """For a key that is not among the keys: the one that differs only in an ending."""
    return next((other for other in keys if stem(other) == stem(key)), None)


def split_words(name: str) -> list[str]:
    """`URLShortened` and `url_shortened` both give two words."""
    words = []
    for chunk in re.split(r"[\s_.:/-]+", name):
        start = 0
        for position in range(1, len(chunk)):
            if _starts_a_word(chunk, position):
                words.append(chunk[start:position])
                start = position
        words.append(chunk[start:])
    return [word for word in words if word]


def _starts_a_word(text: str, position: int) -> bool:
    """A capital does, unless it continues a run of capitals such as `URL`."""
    if not text[position].isupper():
        return False
    return not text[position - 1].isupper() or text[position + 1 : position + 2].islower()


def is_in_the_past_tense(name: str) -> bool:
    words = [word.lower() for word in split_words(name)]
    after_the_first = words[1:] or words  # a command starts with its verb, which may be `Feed` or `Seed`
    return any(word.endswith("ed") or word in _IRREGULAR_PAST for word in after_the_first)


def as_title(code_name: str) -> str:
    return " ".join(split_words(code_name)) or code_name


@lru_cache(maxsize=_CACHE_SIZE)
def is_identifier(field_name: str) -> bool:
    words = split_words(field_name)
    return bool(words) and words[-1].lower() == "id"


def has_spec_prefix(title: str) -> bool:
    return _SPEC_PREFIX.match(title) is not None


@lru_cache(maxsize=_CACHE_SIZE)
def plain_title(title: str, slice_keys: tuple[str, ...] = ()) -> str:
    """A title without case, `spec:`, the slice's name in front or a full stop. Empty for a default title."""
    if not title.isascii():
        title = title.translate(_DASHES_AND_QUOTES)
    text = _fold(title)
    for _ in range(2):  # the rest may start with the slice's name as well, as in `Book - book twice`
        with_name = _without(_SPEC_PREFIX, text)
        text = _without_slice_name(with_name, slice_keys)
        if text == with_name and ":" not in text:
            break
    text = _without(_SPEC_PREFIX, text).replace('"', "'").replace("`", "'")
    text = " ".join(text.split()).removesuffix(".").rstrip()
    if text == "scenario":
        return ""
    return text


@lru_cache(maxsize=_CACHE_SIZE)
def title_key(title: str, slice_keys: tuple[str, ...] = ()) -> str:
    """Equal for titles that count as the same."""
    return plain_title(title, slice_keys).replace(" ", "")


def title_words(title: str, slice_keys: tuple[str, ...] = ()) -> list[str]:
    return _WORD.findall(plain_title(title, slice_keys))


def _without_slice_name(text: str, slice_keys: tuple[str, ...]) -> str:
    text = bare_title(text).lstrip()
    end = _end_of_slice_name(text, slice_keys)
    if not end:
        return text
    # A dash that touches a number is its sign, not a separator.
    return re.sub(r"^(?:[\s:,]|(?<!\s)-|-(?!\d))+", "", text[end:])


def _end_of_slice_name(text: str, slice_keys: tuple[str, ...]) -> int:
    """The length of the longest run of whole words at the start that spells a name of the slice, or else 0."""
    initial = text[:1]
    if initial.isalnum() and initial not in [key[:1] for key in slice_keys]:
        return 0
    spelled = ""
    end = 0
    for word in re.finditer(r"[^\s:.,_-]+", text):
        spelled += _letters_and_digits(word.group())
        if spelled in slice_keys:
            end = word.end()
        if not any(key.startswith(spelled) for key in slice_keys):
            break
    return end


class NameIndex(Generic[T]):
    """Finds things by name. An exact name beats one with an ending removed."""

    def __init__(self, entries: Iterable[tuple[str, T]] = ()) -> None:
        self._exact: dict[str, list[T]] = {}
        self._stems: dict[str, list[T]] = {}
        for name, item in entries:
            self.add(name, item)

    def add(self, name: str, item: T) -> None:
        key = name_key(name)
        if not key:
            return
        self._exact.setdefault(key, []).append(item)
        shorter = stem(key)
        if shorter != key:
            self._stems.setdefault(shorter, []).append(item)

    def exact(self, name: str) -> list[T]:
        return self._exact.get(name_key(name), [])

    def related(self, name: str) -> list[T]:
        """Whatever has the name once endings are removed from both."""
        shorter = short_key(name)
        return self._exact.get(shorter, []) + self._stems.get(shorter, [])

    def find(self, name: str) -> list[T]:
        key = name_key(name)
        if found := self._exact.get(key) or self._stems.get(key):
            return found
        return self._exact.get(stem(key)) or self._stems.get(stem(key)) or []
