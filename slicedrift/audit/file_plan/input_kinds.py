"""The kinds of input, and the kinds of test that each calls for."""

from typing import NamedTuple


class InputKind(NamedTuple):
    """One row of the plan's table."""

    description: str
    first: tuple[str, ...]
    also: tuple[str, ...] = ()
    of_every_test: frozenset[str] = frozenset()
    """The kinds that a test is of just because it is about such an input."""


INPUT_KINDS = {
    "feature": InputKind("a feature's spec", ("unit", "integration", "end-to-end"), ("contract", "property")),
    "api": InputKind("an API's spec", ("unit", "contract", "integration"), ("security", "load")),
    "script": InputKind("a script", ("bats",), ("regression",)),
    "service": InputKind("a service's source", ("unit", "integration"), ("mutation",)),
    "bug": InputKind("a bug report", ("regression", "unit"), ("end-to-end",), frozenset({"regression"})),
    "config": InputKind("a rule or settings file", ("bats",), ("snapshot",)),
    "component": InputKind("a UI component", ("unit", "visual"), ("accessibility", "end-to-end")),
    "pipeline": InputKind("a pipeline", ("pipeline", "integration"), (), frozenset({"pipeline"})),
}
"""By the name that `--as` takes."""
