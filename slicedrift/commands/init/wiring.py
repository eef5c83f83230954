"""What a project has that slicedrift can be wired into, and the text for each."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.paths import relative
from slicedrift.project.trees import is_kit_folder

_TEMPLATES = Path(__file__).with_name("templates")
_LEFTHOOK_FILES = ("lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml")
_SET_THE_URL = "Set the variable SLICEDRIFT_URL there to the git URL that you take slicedrift from."


class Wire(NamedTuple):
    """One file that makes something run slicedrift."""

    system: str
    """What runs it, such as `husky`."""
    file: Path
    text: str
    is_a_part: bool = False
    """The text is only some lines of a file that is the team's own."""
    remark: str = ""


def _template(name: str, folder: Path, paths: str = "") -> str:
    """`folder` is where the command will run."""
    is_from_npm = any((above / "node_modules" / "slicedrift").is_dir() for above in (folder, *folder.parents))
    text = (_TEMPLATES / name).read_text(encoding="utf-8")
    return text.replace("%COMMAND%", "npx --no -- slicedrift" if is_from_npm else "slicedrift").replace(
        "%PATHS%", paths
    )


def _paths_from(top: Path, root: Path) -> str:
    """Hooks and CI start at the top of the repository, and the project may lie below."""
    return "" if root == top else f" {shlex.quote(relative(root, top))}"


def hook_wires(top: Path, root: Path) -> Iterator[Wire]:
    paths = _paths_from(top, root)
    if (config := top / ".pre-commit-config.yaml").is_file():
        yield Wire("pre-commit", config, _template("pre-commit.yaml", top, paths), is_a_part=True)
    for folder in dict.fromkeys((top, root)):
        if (folder / ".husky").is_dir():
            yield Wire("husky", folder / ".husky" / "pre-commit", _template("hook.sh", top, paths), is_a_part=True)
    for config in (top / name for name in _LEFTHOOK_FILES if (top / name).is_file()):
        yield Wire("lefthook", config, _template("lefthook.yaml", top, paths), is_a_part=True)


def ci_wires(top: Path, root: Path) -> Iterator[Wire]:
    paths = _paths_from(top, root)
    if (workflows := top / ".github" / "workflows").is_dir():
        text = _template("github.yaml", top, paths)
        yield Wire("GitHub Actions", workflows / "slicedrift.yml", text, remark=_SET_THE_URL)
    if (config := top / ".gitlab-ci.yml").is_file():
        yield Wire("GitLab CI", config, _template("gitlab.yaml", top, paths), is_a_part=True, remark=_SET_THE_URL)


def kit_wires(root: Path) -> Iterator[Wire]:
    kits = sorted(folder for folder in root.iterdir() if is_kit_folder(folder.name) and folder.is_dir())
    if kits:
        skill = root / ".claude" / "skills" / "test-analyzer" / "SKILL.md"
        yield Wire("the build kit's agent", skill, _template("skill.md", root))
    for kit in kits:
        checks = kit / "lib" / "checks"
        remark = "" if checks.is_dir() else "This kit has no other checks, so it may be too old to run it."
        yield Wire(
            "the build kit's checks", checks / "55-slicedrift.cjs", _template("kit-check.cjs", root), remark=remark
        )
