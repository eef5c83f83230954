"""The one project that a command works in."""

from slicedrift.analysis import overrides_from
from slicedrift.cli.outcome import Scope
from slicedrift.core.errors import UsageError
from slicedrift.core.files import relative
from slicedrift.project.roots import Project, find_projects


def one_project(scope: Scope) -> tuple[Project, list[str]]:
    """All of it, and the paths as they were given, since a source file narrows the choice here."""
    project = find_projects(scope.paths or (), overrides_from(scope.root, scope.slices, None))[0]
    paths = [path.resolve() for path in scope.paths or ()]
    homes = [project.root, project.root / (project.slices or "")]
    if outside := [path for path in paths if not any(path.is_relative_to(home.resolve()) for home in homes)]:
        raise UsageError(f"this works on one project at a time, and {outside[0]} is not in {project.root}")
    return project._replace(selected=("",)), [relative(path, project.root) for path in paths] or [""]
