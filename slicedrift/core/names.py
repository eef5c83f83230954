"""How names and titles are compared."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")

_ENDINGS = ("command", "event", "projection", "readmodel", "specification")
_NOT_ASCII_ALNUM = re.compile(r"[^a-z0-9]+")
_SLICE_PREFIX = re.compile(r"\s*slice\s*:\s*", re.IGNORECASE)
_SPEC_PREFIX = re.compile(r"\s*spec\s*:\s*", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_DASHES_AND_QUOTES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | dict.fromkeys('"`´‘’‚‛“”„‟«»‹›', "'"))  # noqa: RUF001
_CACHED = 1 << 16


def _fold(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text.casefold()).casefold()


def _letters_and_digits(folded: str) -> str:
    if folded.isascii():
        return _NOT_ASCII_ALNUM.sub("", folded)
    # Marks count as letters: many scripts write their vowels with them.
    return "".join(char for char in folded if unicodedata.category(char)[0] in "LNM")


def bare_title(slice_title: str) -> str:
    """A slice's title without its leading `slice:`."""
    prefix = _SLICE_PREFIX.match(slice_title)
    return slice_title[prefix.end() :] if prefix else slice_title


@lru_cache(maxsize=_CACHED)
def name_key(name: str) -> str:
    """The letters and digits of a name, in lower case."""
    return _letters_and_digits(_fold(bare_title(name) if ":" in name else name))


def stem(key: str) -> str:
    """A key without endings such as `command` or `projection`."""
    while key.endswith(_ENDINGS) and key not in _ENDINGS:
        key = key.removesuffix(next(filter(key.endswith, _ENDINGS)))
    return key


def short_key(name: str) -> str:
    """A name's key without its ending, so that `RentBikeCommand` and `Rent bike` give the same."""
    return stem(name_key(name))


def same_stem(key: str, keys: Iterable[str]) -> str | None:
    """For a key that is not among the keys: the one that differs only in an ending."""
    return next((other for other in keys if stem(other) == stem(key)), None)


def split_words(name: str) -> list[str]:
    """`URLShortened` and `url_shortened` both give two words."""
    words = []
    for chunk in re.split(r"[\s_.:/-]+", name):
        start = 0
        for i in range(1, len(chunk)):
            if chunk[i].isupper() and (not chunk[i - 1].isupper() or chunk[i + 1 : i + 2].islower()):
                words.append(chunk[start:i])
                start = i
        words.append(chunk[start:])
    return [word for word in words if word]


def as_title(code_name: str) -> str:
    return " ".join(split_words(code_name)) or code_name


@lru_cache(maxsize=_CACHED)
def is_identifier(field_name: str) -> bool:
    words = split_words(field_name)
    return bool(words) and words[-1].lower() == "id"


def has_spec_prefix(title: str) -> bool:
    return _SPEC_PREFIX.match(title) is not None


@lru_cache(maxsize=_CACHED)
def plain_title(title: str, slice_keys: tuple[str, ...] = ()) -> str:
    """A title without case, `spec:`, the slice's name in front or a full stop. Empty for a default title."""
    text = _fold(title if title.isascii() else title.translate(_DASHES_AND_QUOTES))
    for _ in range(2):  # the rest may start with the slice's name as well, as in `Book - book twice`
        text, before = _without_slice_name(_without_prefix(text), slice_keys), text
        if text == before:
            break
    text = " ".join(_without_prefix(text).replace('"', "'").replace("`", "'").split())
    text = text.removesuffix(".").rstrip()
    return "" if text == "scenario" else text


@lru_cache(maxsize=_CACHED)
def title_key(title: str, slice_keys: tuple[str, ...] = ()) -> str:
    """Equal for titles that count as the same."""
    return plain_title(title, slice_keys).replace(" ", "")


def title_words(title: str, slice_keys: tuple[str, ...] = ()) -> list[str]:
    return _WORD.findall(plain_title(title, slice_keys))


def _without_prefix(text: str) -> str:
    prefix = _SPEC_PREFIX.match(text)
    return text[prefix.end() :] if prefix else text


def _without_slice_name(text: str, slice_keys: tuple[str, ...]) -> str:
    text = bare_title(text).lstrip()
    if text[:1].isalnum() and not any(key[:1] == text[0] for key in slice_keys):
        return text
    seen, end = "", 0
    for word in re.finditer(r"[^\s:.,_-]+", text):
        seen += _letters_and_digits(word.group())
        if seen in slice_keys:
            end = word.end()
        if not any(key.startswith(seen) for key in slice_keys):
            break
    if not end:
        return text
    # A dash that touches a number is its sign, not a separator.
    return re.sub(r"^(?:[\s:,]|(?<!\s)-|-(?!\d))+", "", text[end:])


class NameIndex(Generic[T]):
    """Finds things by name. An exact name beats one with an ending removed."""

    def __init__(self, entries: Iterable[tuple[str, T]] = ()) -> None:
        self._exact: dict[str, list[T]] = {}
        self._stems: dict[str, list[T]] = {}
        for name, item in entries:
            self.add(name, item)

    def add(self, name: str, item: T) -> None:
        key = name_key(name)
        if key:
            self._exact.setdefault(key, []).append(item)
            if (shorter := stem(key)) != key:
                self._stems.setdefault(shorter, []).append(item)

    def exact(self, name: str) -> list[T]:
        return self._exact.get(name_key(name), [])

    def related(self, name: str) -> list[T]:
        """Whatever has the name once endings are removed from both."""
        shorter = stem(name_key(name))
        return self._exact.get(shorter, []) + self._stems.get(shorter, [])

    def find(self, name: str) -> list[T]:
        key = name_key(name)
        if found := self._exact.get(key) or self._stems.get(key):
            return found
        return self._exact.get(stem(key)) or self._stems.get(stem(key)) or []
