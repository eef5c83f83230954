"""Room on Python's stack for code that follows a syntax tree."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

_PYTHON_FRAMES = 6000
"""Enough for the deepest nesting that a file may have, at several frames a level."""


@contextmanager
def room_to_recurse() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _PYTHON_FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
