"""What the front ends read in a folder, before any of it is compared with a design."""

from slicedrift.frontends.reading import ReadOptions
from slicedrift.project.opening import Overrides
from slicedrift.workspace import Workspace, open_projects


def files_read(root):
    [project] = open_projects([str(root)], Overrides(root=root))
    files = list(Workspace(project).read_tests(project.inventory.tests, ReadOptions()).values())
    assert [file.broken.traceback for file in files if file.broken and file.broken.traceback] == []
    return files


def scenarios_read(root):
    files = files_read(root)
    assert [file.broken for file in files if file.broken] == []
    return [scenario for file in files for scenario in file.scenarios]
