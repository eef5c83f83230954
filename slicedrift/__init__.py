"""Keeps an Event Model and its Emmett tests telling the same story."""

from slicedrift.analysis import analyze, check
from slicedrift.core.errors import UsageError
from slicedrift.core.findings import Finding, Severity
from slicedrift.core.version import __version__
from slicedrift.drift.plan import Action, Change
from slicedrift.drift.results import Analysis, Counts, SliceResult
from slicedrift.drift.verdict import Status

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
