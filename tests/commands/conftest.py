"""A scripted model and a scripted site, and a project that has Node's tools."""

import os
import shutil

import pytest

from tests.support.scratch_project import ScratchProject
from tests.support.servers import KEY, Endpoint, Site, serving
from tests.tools.programs import node_modules


@pytest.fixture(autouse=True)
def no_real_services(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("SLICEDRIFT_", "OPENAI_", "JIRA_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def model(no_real_services, monkeypatch):
    endpoint = Endpoint()
    with serving(endpoint.answer_to) as (endpoint.url, endpoint.requests):
        for name, value in {"BASE_URL": f"{endpoint.url}/v1", "MODEL": "scripted", "API_KEY": KEY}.items():
            monkeypatch.setenv(f"SLICEDRIFT_LLM_{name}", value)
        yield endpoint


@pytest.fixture
def site():
    answers = Site()
    with serving(answers.answer_to) as (answers.url, answers.requests):
        yield answers


@pytest.fixture
def shop(tmp_path, restaurant):
    (tmp_path / "node_modules").symlink_to(node_modules())
    project = ScratchProject(tmp_path / "shop")
    (project.root / "node_modules").symlink_to(restaurant / "node_modules")
    shutil.copy(restaurant / "tsconfig.json", project.root)
    project.write("package.json", {"type": "module", "scripts": {"test": "node --import tsx --test"}})
    return project
