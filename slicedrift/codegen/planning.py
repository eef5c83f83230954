"""What new tests have in common with those that the project has."""

from slicedrift.core.names import has_spec_prefix
from slicedrift.drift.judgement import Judgement

ROLES = ("decide", "evolve", "initialState")


def uses_prefix(judgement: Judgement) -> bool:
    """Whether a new title starts with `spec:`: the settings ask for it, or at least half of the scenarios do so."""
    scenarios = [scenario for file in judgement.test_files.values() for scenario in file.scenarios]
    titles = [scenario.title for scenario in scenarios if not scenario.is_plain]
    return judgement.project.settings.require_prefix or 2 * sum(map(has_spec_prefix, titles)) >= len(titles)
