"""Paths as a CI system knows them."""

from collections.abc import Callable
from functools import partial

from slicedrift.core.findings import Finding
from slicedrift.core.jsonio import digest
from slicedrift.core.paths import relative
from slicedrift.drift.results import Analysis, rebased
from slicedrift.project.git import git_root


def from_top(analysis: Analysis) -> Callable[[str], str]:
    return partial(rebased, relative(analysis.root, git_root(analysis.root) or analysis.root))


def unique_fingerprint(finding: Finding) -> str:
    """Two packages of a monorepo may have the same finding, and GitLab would drop one."""
    return digest(finding.project, finding.fingerprint, length=16) if finding.project else finding.fingerprint
