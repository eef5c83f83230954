"""Files that release 0.1.0 wrote, and the project that it wrote them for."""

import shutil

import pytest

from tests.released.stored import RELEASED
from tests.support.scratch_project import ScratchProject


@pytest.fixture
def cinema(tmp_path):
    """A copy of the project, with the `code-slice.json` files that 0.1.0 left in it."""
    shutil.copytree(RELEASED / "cinema", tmp_path / "cinema")
    return ScratchProject(tmp_path / "cinema")
