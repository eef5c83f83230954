import pytest

from slicedrift.frontends.registry import DeclarationReader
from slicedrift.project.disk_files import DiskFiles
from tests.support import cinema_source


@pytest.fixture
def cinema(project):
    return cinema_source.build(project)


@pytest.fixture
def read(project):
    """What one file declares. Keyword arguments are the files beside it."""

    def read(text, name="main.ts", **others):
        for other, content in others.items():
            project.write(f"{other}.ts", content)
        project.write(name, text)
        file = DeclarationReader(DiskFiles(project.root), {name}).read(name)
        assert not file.broken, file.broken.traceback or file.broken.cause
        return file

    return read
