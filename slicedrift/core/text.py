"""Small pieces of the sentences in messages."""

from collections.abc import Iterable
from itertools import groupby


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def with_repeats_counted(names: Iterable[str]) -> str:
    """As in `Opened, Added x2, Closed`."""
    runs = [(name, len(list(same))) for name, same in groupby(names)]
    return ", ".join(name if times == 1 else f"{name} x{times}" for name, times in runs)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
