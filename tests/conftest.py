"""Fixtures: a throwaway project, and those that need Node or PostgreSQL."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.support.scratch_project import ScratchProject
from tests.tools.postgres import running_postgres
from tests.tools.programs import CHECKOUT, one_at_a_time, with_packages
from tests.tools.tiers import leave_fast_tier

# Containers often set this. Each of the hundreds of processes that the tests start would then compile slicedrift anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture
def project(tmp_path: Path) -> ScratchProject:
    """An empty project, with room around it for what lies outside."""
    return ScratchProject(tmp_path / "project")


@pytest.fixture(scope="session")
def restaurant() -> Path:
    """The example project, with its npm packages installed."""
    return with_packages(CHECKOUT / "fixtures" / "restaurant")


@pytest.fixture(scope="session")
def kit() -> Path:
    """A project in the Node build kit's layout, with its npm packages. Its views' tests need `TEST_DATABASE_URL`."""
    return with_packages(CHECKOUT / "fixtures" / "kit")


@pytest.fixture
def database_url(request: pytest.FixtureRequest) -> Iterator[str]:
    """`$DATABASE_URL`, at which the workers take turns, or else this worker's own PostgreSQL."""
    leave_fast_tier("PostgreSQL")
    if url := os.environ.get("DATABASE_URL"):
        with one_at_a_time(__file__):
            yield url
    else:
        yield request.getfixturevalue("own_database_url")


@pytest.fixture(scope="session")
def own_database_url() -> Iterator[str]:
    with running_postgres() as url:
        yield url
