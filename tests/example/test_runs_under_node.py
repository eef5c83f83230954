"""The example and the kit fixture are real projects: their own tests pass, and the example type-checks."""

import os
import re
import subprocess
from pathlib import Path


def npm_run(script: str, project: Path, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["npm", "run", script],
        cwd=project,
        env={**os.environ, "DATABASE_URL": "", "NO_COLOR": "1", **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )


def test_its_tests_pass_twice_on_one_database(restaurant: Path, database_url: str) -> None:
    for _ in range(2):
        result = npm_run("test", restaurant, DATABASE_URL=database_url)

        assert result.returncode == 0, result.stdout
        assert re.search(r"\bpass 20$", result.stdout, re.MULTILINE), result.stdout


def test_its_views_say_that_they_need_a_database(restaurant: Path) -> None:
    result = npm_run("test", restaurant)

    assert result.returncode != 0
    assert "DATABASE_URL is not set" in result.stdout


def test_it_type_checks(restaurant: Path) -> None:
    result = npm_run("typecheck", restaurant)

    assert result.returncode == 0, result.stdout


def test_the_kit_fixture_passes_its_tests(kit: Path, database_url: str) -> None:
    result = npm_run("test", kit, TEST_DATABASE_URL=database_url)

    assert result.returncode == 0, result.stdout
    assert re.search(r"\bpass 17$", result.stdout, re.MULTILINE), result.stdout
