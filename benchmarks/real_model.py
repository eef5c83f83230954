"""Runs `story gherkin` and `generate --criteria --run` on ten inputs each, against the model in the environment.

Each input gets a project of its own under FOLDER, which keeps what was printed, the written files and the raw replies.
Whether a result is good is for a reader to judge. A second run takes its replies from the first one's.
"""

import argparse
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

INPUTS = Path(__file__).with_name("model_inputs")
NODE_MODULES = Path(__file__).resolve().parents[1] / "fixtures/restaurant/node_modules"
FRAMEWORKS = {".ts": "node", ".js": "node", ".py": "pytest", ".sh": "bats"}
REPLIES = ".slicedrift"


class ModelInput(NamedTuple):
    """A story or a file of criteria, and the command that is run on it."""

    name: str
    arguments: list[str]


def model_inputs() -> list[ModelInput]:
    inputs = [
        ModelInput(f"story-{story.stem}", ["story", "gherkin", str(story)])
        for story in sorted(INPUTS.glob("stories/*"))
    ]
    for criteria in sorted(INPUTS.glob("criteria/*")):
        (source,) = INPUTS.glob(f"project/*/{criteria.stem.replace('-', '_')}.*")
        arguments = ["generate", "--criteria", str(criteria), "--framework", FRAMEWORKS[source.suffix], "--run"]
        inputs.append(ModelInput(f"criteria-{criteria.stem}", arguments))
    return inputs


def fresh_project(root: Path, settings: str) -> None:
    """Of an earlier run, only the replies stay."""
    for earlier in root.glob("*"):
        if earlier.is_symlink() or earlier.is_file():
            earlier.unlink()
        elif earlier.name != REPLIES:
            shutil.rmtree(earlier)
    shutil.copytree(INPUTS / "project", root, dirs_exist_ok=True)
    (root / "node_modules").symlink_to(NODE_MODULES)
    (root / "slicedrift.toml").write_text(settings)


def run(folder: Path, settings: str, given: ModelInput) -> str:
    root = folder / given.name
    fresh_project(root, settings)
    command = [sys.executable, "-m", "slicedrift", *given.arguments]
    ended = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    (root / "printed.txt").write_text(ended.stdout)
    return f"## {given.name}: exit {ended.returncode}\n{ended.stdout}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--only", default="", help="the inputs whose names hold this text")
    parser.add_argument("--jobs", type=int, default=1, help="how many run at once")
    parser.add_argument("--max-tokens", type=int, default=4096)
    parser.add_argument("--time-limit", type=int, default=180)
    options = parser.parse_args()
    if not NODE_MODULES.is_dir():
        parser.error("run `npm ci` in fixtures/restaurant first")

    settings = f"[llm]\nmax-tokens = {options.max_tokens}\ntime-limit = {options.time_limit}\n"
    chosen = [given for given in model_inputs() if options.only in given.name]
    with ThreadPoolExecutor(options.jobs) as pool:
        for printed in pool.map(partial(run, options.folder, settings), chosen):
            print(printed, flush=True)


if __name__ == "__main__":
    main()
