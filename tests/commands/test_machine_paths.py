"""Paths that Node prints for files behind links, which lead out of every folder that has a short form."""

import subprocess
import tempfile

import pytest

from slicedrift.toolchain.machine_paths import without_machine_paths
from tests.tools.programs import program


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A project so deep that `tmp_path` is not around it, wherever the tests run."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    root = tmp_path / "work" / "team" / "shop"
    root.mkdir(parents=True)
    return root


def make_link(link, target):
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(target)


@pytest.mark.parametrize(
    ("link", "folder", "package", "expected"),
    [
        ("node_modules", "seats", "seats", "node_modules/seats/index.js"),
        ("../node_modules", "seats", "seats", "../node_modules/seats/index.js"),
        ("node_modules/seats", "", "seats", "node_modules/seats/index.js"),
        ("node_modules/@cinema/seats", "", "@cinema/seats", "node_modules/@cinema/seats/index.js"),
    ],
)
def test_a_linked_package_is_named_by_its_link(root, tmp_path, link, folder, package, expected):
    store = tmp_path / "Ann's packages"
    (store / folder).mkdir(parents=True)
    (store / folder / "index.js").touch()
    make_link(root / link, store)
    command = [program("node"), "--print", f"require.resolve('{package}')"]
    printed = subprocess.check_output(command, cwd=root, text=True).strip()
    assert printed.startswith(str(store))
    assert without_machine_paths(printed, root) == expected


def test_a_package_of_the_workspace_keeps_its_own_path(root):
    make_link(root / "node_modules" / "seats", root / "packages" / "seats")
    assert without_machine_paths(f"{root}/packages/seats/index.ts", root) == "./packages/seats/index.ts"


@pytest.mark.parametrize(("link", "short_form"), [("temporary", "$TMPDIR"), ("home", "~")])
def test_the_home_and_the_temporary_folder_may_be_links(root, tmp_path, link, short_form):
    make_link(tmp_path / link, tmp_path / "volume")
    said = f"{tmp_path}/volume/a.js and {tmp_path}/{link}/b.js"
    assert without_machine_paths(said, root) == f"{short_form}/a.js and {short_form}/b.js"


def test_links_that_lead_nowhere_useful_change_nothing(root):
    make_link(root / "node_modules" / "everything", "/")
    make_link(root / "node_modules" / "itself", "itself")
    assert without_machine_paths("GET / and GET /seats", root) == "GET / and GET /seats"
