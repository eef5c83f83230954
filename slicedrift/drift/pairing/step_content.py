"""The steps and values of a scenario or a spec, as one text."""

import json

from slicedrift.core.steps import Steps


def content_of(steps: Steps) -> str:
    """Equal for equal steps and values, and the same in every release: generated ids are made from it."""
    return json.dumps([(step.name, step.rows or step.data, step.empty) for step in steps], sort_keys=True)
