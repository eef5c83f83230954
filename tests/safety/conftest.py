import pytest

from tests.support import cinema as c


@pytest.fixture
def outdated(project):
    """Two slices whose results say `old`, while their tests say `new`."""
    project.model()
    for title in ("old", "new"):
        project.write(c.BOOK_TEST, c.deciders(c.refuses(title)))
        project.write(c.PROGRAMME_TEST, c.views(c.lists(title)))
        if title == "old":
            project.analyze()
    return project
