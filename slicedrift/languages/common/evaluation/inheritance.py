"""The bases of a class, in the order in which its members are looked for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slicedrift.languages.common.evaluation.known_values import (
    Evaluated,
    Locals,
    Namespace,
)
from slicedrift.languages.common.form import dotted

if TYPE_CHECKING:
    from slicedrift.languages.common.evaluation.evaluator import Evaluator

_MAX_ANCESTORS = 50


def bases_of(run: Evaluator, namespace: Namespace) -> list[Evaluated]:
    """A base that the project does not declare is an `Opaque`."""
    if namespace.bases is None:
        namespace.bases = []  # for a class that is its own base
        if namespace.declared and namespace.outer:
            scope = Locals(namespace.outer)
            namespace.bases = [run.evaluate(dotted(base), scope) for base in namespace.declared.bases]
    return namespace.bases


def lineage(run: Evaluator, namespace: Namespace) -> list[Namespace]:
    """A class, and then those of its bases and interfaces that the project declares."""
    if not namespace.declared or not namespace.declared.bases:
        return [namespace]
    seen = {namespace}
    found: list[Namespace] = []

    def put_in_front(one: Namespace) -> None:
        # So each class stands before its bases, and a first base with its own bases before a second.
        for base in reversed(bases_of(run, one)):
            if isinstance(base, Namespace) and base not in seen and len(seen) < _MAX_ANCESTORS:
                seen.add(base)
                put_in_front(base)
        found.insert(0, one)

    put_in_front(namespace)
    return found
