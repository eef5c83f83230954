"""A copy of `fixtures/library` in a repository of its own, and what its tests are worth."""

import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from slicedrift.toolchain.coverage_reports import read_coverage

FIXTURE = Path(__file__).resolve().parents[1] / "fixtures" / "library"
# Stryker 10 needs Node 22.
STRYKER = ["@stryker-mutator/core@9", "@stryker-mutator/tap-runner@9"]
SETTINGS = {
    "testRunner": "tap",
    "tap": {"testFiles": ["src/**/*.test.ts"], "nodeArgs": ["--import", "tsx", "--test-reporter=tap"]},
    "mutate": ["src/slices/*/*.ts", "!**/*.test.ts"],
    "reporters": ["json"],
}


def _run(root: Path, *command: str) -> None:
    subprocess.run(command, cwd=root, check=True, stdout=subprocess.DEVNULL)


def set_up(root: Path) -> Path:
    shutil.copytree(FIXTURE, root, ignore=shutil.ignore_patterns("node_modules"))
    (root / "stryker.config.json").write_text(json.dumps(SETTINGS))
    (root / ".gitignore").write_text("node_modules\nreports\n.stryker-tmp\n")
    _run(root, "npm", "install", "--save-dev", "--silent", "--no-audit", "--no-fund", *STRYKER)
    _run(root, "git", "init", "--initial-branch=main")
    for name, value in {"user.name": "Benchmark", "user.email": "benchmark@example.com"}.items():
        _run(root, "git", "config", name, value)
    _run(root, "git", "add", "--all")
    _run(root, "git", "commit", "--message", "Start")
    return root


def mutation_score(root: Path) -> float:
    _run(root, "npx", "stryker", "run")
    files = json.loads((root / "reports/mutation/mutation.json").read_text())["files"].values()
    found = Counter(mutant["status"] for file in files for mutant in file["mutants"])
    caught = found["Killed"] + found["Timeout"]
    return 100 * caught / (caught + found["Survived"] + found["NoCoverage"])


def branch_coverage(root: Path) -> float:
    _run(root, "npx", "c8", "--reporter=lcovonly", "--reports-dir=reports", "npm", "test")
    coverage = read_coverage(root.resolve(), "reports/lcov.info")
    branches = coverage.totals(path for path in coverage if path.startswith("src/slices/")).branches
    return 100 * branches.covered / branches.total
