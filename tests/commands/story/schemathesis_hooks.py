"""Loaded by schemathesis. It aims each invented URL at a server of the test, and makes some features valid."""

import os

import schemathesis

_PREFIXES = [f"{os.environ['LISTED_URL']}/book?", f"{os.environ['LISTED_URL']}/", f"{os.environ['UNLISTED_URL']}/"]
_LONGEST_URL = 2000


@schemathesis.hook
def before_call(context, case, kwargs):
    if isinstance(case.body, dict | list):
        case.body = _steered(case.body)


def _steered(value, name=""):
    """What fits the schema still does, and what does not still does not."""
    if isinstance(value, dict):
        return {key: _steered(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_steered(item, name) for item in value]
    if isinstance(value, str) and name == "url":
        return (_PREFIXES[len(value) % 3] + value)[: max(len(value), _LONGEST_URL)]
    if isinstance(value, str) and name == "feature" and 0 < len(value) < 1000 and len(value) % 4:
        return f"{os.environ['VALID_FEATURE']}# {' '.join(value.splitlines())}"
    return value
