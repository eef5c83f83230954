"""Placing the test files in a language that is not read, by their names."""

from slicedrift.core.model import Slice
from slicedrift.drift.placing.placer import Placer
from slicedrift.project.opening import Project


def unsupported_tests(project: Project, placer: Placer) -> dict[str, tuple[Slice, ...]]:
    """By path: the slices that each may test."""
    by_path = {}
    for path in project.inventory.unsupported_tests:
        slices = placer.in_context_on_path(placer.by_path(path).slices, path)
        # Beside tests that are read, one that names no slice may only test a build script.
        if slices or not project.inventory.tests:
            by_path[path] = slices
    return by_path
