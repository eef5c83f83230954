"""Keeps an Event Model, its tests and its source telling the same story."""

from importlib import import_module
from typing import TYPE_CHECKING

from slicedrift.core.version import __version__

if TYPE_CHECKING:
    from slicedrift.api import (
        Action,
        Analysis,
        Change,
        Counts,
        Finding,
        Severity,
        SliceResult,
        Status,
        UsageError,
        analyze,
        check,
    )

__all__ = [
    "Action",
    "Analysis",
    "Change",
    "Counts",
    "Finding",
    "Severity",
    "SliceResult",
    "Status",
    "UsageError",
    "__version__",
    "analyze",
    "check",
]


def __getattr__(name: str) -> object:
    """Loads the API on first use, so that the command line can set Python up before anything large is imported."""
    if name not in __all__:
        raise AttributeError(f"module 'slicedrift' has no attribute '{name}'")
    return getattr(import_module("slicedrift.api"), name)
