"""Prints each package that users install, at the lowest version that pyproject.toml allows, as requirements for pip."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

EXTRAS = ("llm", "serve", "watch")


def lowest_versions(project):
    written = project["dependencies"] + [line for extra in EXTRAS for line in project["optional-dependencies"][extra]]
    for requirement in map(Requirement, written):
        if requirement.name == project["name"]:
            continue
        bounds = [one.version for one in requirement.specifier if one.operator in (">=", "==", "~=")]
        if not bounds:
            raise SystemExit(f"pyproject.toml: {requirement} needs a lower bound.")
        requirement.specifier &= f"=={bounds[0]}"
        yield str(requirement)


if __name__ == "__main__":
    pyproject = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    print(*lowest_versions(pyproject["project"]), sep="\n")
