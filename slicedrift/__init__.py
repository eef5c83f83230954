"""Keeps an Event Model and its Emmett tests telling the same story."""

from slicedrift.api import analyze, check
from slicedrift.core.errors import UsageError
from slicedrift.core.findings import Finding, Severity
from slicedrift.core.version import __version__
from slicedrift.drift.code_slice.plan import Action, Change
from slicedrift.drift.counts import Counts
from slicedrift.drift.results import Analysis, SliceResult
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
