"""`make bench`. Name some of the benchmarks to run only those. Exits 1 if a figure misses its limit."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import library
from benchmarks.accuracy import Trial, trials
from benchmarks.npm_package import one_file_seconds
from benchmarks.other_stacks import LANGUAGES, make_project_in
from benchmarks.synthetic import (
    Slice,
    design,
    make_project,
    tests,
    with_barrel,
    with_unit_tests,
    with_unpaired_tests,
    write,
)
from benchmarks.timing import Run, side_by_side

HERE = Path(__file__).resolve().parent
SLICEDRIFT = str(Path(sys.executable).with_name("slicedrift"))
FLOOR = [sys.executable, str(HERE / "floor.py")]
IN_SYNC = Slice(1).test_path


class Figure(NamedTuple):
    name: str
    value: float
    limit: float
    unit: str
    detail: str = ""
    is_floor: bool = False
    """The limit is the least, not the most."""


def ratio(name: str, seconds: float, base: float, limit: float, of: str) -> Figure:
    return Figure(name, seconds / base, limit, f"× {of}", f"{seconds:.2f} s against {base:.2f} s")


@cache
def project(scratch: Path, slices: int) -> Path:
    return make_project(scratch / f"{slices} slices", list(map(Slice, range(slices))))


def checking(scratch: Path, slices: int) -> Run:
    return Run(project(scratch, slices), [SLICEDRIFT, "check"], 1, f": {slices // 10:,} errors.")


def one_file(scratch: Path) -> Iterator[Figure]:
    analyzing = [SLICEDRIFT, "analyze", IN_SYNC]
    small, large = project(scratch, 100), project(scratch, 1000)
    plain, with_options, floor, peer = side_by_side(
        21,
        Run(small, analyzing, says="6 of 6"),
        Run(small, [*analyzing, "--jobs", "1", "--format", "json"], says='"in_sync": 6'),
        Run(small, [*FLOOR, IN_SYNC]),
        Run(small, ["node", str(HERE / "peer.cjs"), IN_SYNC]),
    )
    yield ratio("`analyze` one file, 100 slices", plain, floor, 1.8, "floor")
    yield ratio("The same, with `--jobs 1 --format json`", with_options, floor, 1.8, "floor")
    yield ratio("`analyze` one file, 100 slices", plain, peer, 0.5, "ts-morph")
    ours, floor = side_by_side(21, Run(large, analyzing, says="6 of 6"), Run(large, [*FLOOR, IN_SYNC]))
    yield ratio("`analyze` one file, 1,000 slices", ours, floor, 3, "floor")


def npm(scratch: Path) -> Iterator[Figure]:
    wheel, package, by_npx = one_file_seconds(scratch / "npm")
    detail = f"{package:.2f} s against {wheel:.2f} s; {by_npx:.2f} s through npx"
    yield Figure("`analyze` one file, npm package", package - wheel, 0.1, "s more than the wheel", detail)


def unit_tests(scratch: Path) -> Iterator[Figure]:
    root = with_unit_tests(Path(shutil.copytree(project(scratch, 100), scratch / "unit tests")), 2000)
    runs = [Run(folder, [SLICEDRIFT, "analyze", IN_SYNC], says="6 of 6") for folder in (root, project(scratch, 100))]
    yield ratio("`analyze` one file beside 2,000 unit test files", *side_by_side(7, *runs), 5, "without them")


def barrel(scratch: Path) -> Iterator[Figure]:
    roots = {}
    for size in (500, 2000):
        slices = list(map(Slice, range(size)))
        roots[size] = with_barrel(make_project(scratch / f"barrel of {size}", slices), slices)
    small, large = (Run(root, [SLICEDRIFT, "check"], 1, f": {size // 10} errors.") for size, root in roots.items())
    ours, floor, four_times_as_many = side_by_side(5, small, Run(roots[500], FLOOR), large)
    yield ratio("`check`, 500 slices with a barrel", ours, floor, 3, "floor")
    yield ratio("`check`, 2,000 slices with a barrel", four_times_as_many, ours, 4.4, "500 slices")


def explain(scratch: Path) -> Iterator[Figure]:
    runs = []
    for size in (300, 30):
        slice_ = Slice(1, size)
        root = with_unpaired_tests(scratch / f"{size} unpaired", slice_)
        runs.append(Run(root, [SLICEDRIFT, "explain", slice_.test_path], says=f"case {size - 1}"))
    yield ratio("`explain FILE`, 300 unpaired tests in one slice", *side_by_side(5, *runs), 10, "30 tests")


def audit(scratch: Path) -> Iterator[Figure]:
    auditing = Run(project(scratch, 1000), [SLICEDRIFT, "audit"], says="6,000 tests")
    yield ratio("`audit`, 1,000 slices", *side_by_side(3, auditing, Run(project(scratch, 1000), FLOOR)), 5, "floor")
    if sys.platform == "linux":
        yield Figure("`audit`, 1,000 slices", auditing.peak_megabytes(), 300, "MB", "with workers")


def whole(scratch: Path) -> Iterator[Figure]:
    ours, floor = side_by_side(11, checking(scratch, 1000), Run(project(scratch, 1000), FLOOR))
    yield ratio("`check`, 1,000 slices", ours, floor, 3, "floor")


def stacks(scratch: Path) -> Iterator[Figure]:
    for language in LANGUAGES:
        root = make_project_in(language, scratch / language, 1000)
        ours = Run(root, [SLICEDRIFT, "check"], 1, "2,000 of 2,000 elements read in the source: 100 errors.")
        floor = Run(root, [sys.executable, str(HERE / "floor_of_a_language.py"), language])
        yield ratio(f"`check`, 1,000 slices in {language}", *side_by_side(5, ours, floor), 3, "floor")


def growth(scratch: Path) -> Iterator[Figure]:
    large, small = side_by_side(3, checking(scratch, 10_000), checking(scratch, 1000))
    yield ratio("`check`, 10,000 slices", large, small, 11, "1,000 slices")
    if sys.platform == "linux":
        yield Figure("`check`, 10,000 slices", checking(scratch, 10_000).peak_megabytes(), 1000, "MB", "with workers")


def crowded(scratch: Path) -> Iterator[Figure]:
    for kind, title in (("same titles", "spec: case {}"), ("other titles", "rule number {}")):
        runs = [
            Run(root, [SLICEDRIFT, "check"], says=f"{size:,} of {size:,} scenarios in sync")
            for size in (2000, 200)
            for root in [make_project(scratch / f"{kind} {size}", [Slice(1, size)], title)]
        ]
        yield ratio(f"One slice with 2,000 scenarios, {kind}", *side_by_side(5, *runs), 15, "200 scenarios")


def report(scratch: Path) -> Iterator[Figure]:
    root = Path(shutil.copytree(project(scratch, 1000), scratch / "history"))
    _commit_a_month(root)
    out = scratch / "report"
    reporting = Run(root, [SLICEDRIFT, "report", "--history", "30d", "--out", str(out)])
    with_history, plain = side_by_side(5, reporting, Run(root, [SLICEDRIFT, "check"], 1))
    if (out / "report.json").read_text().count('"date": ') < 31:
        raise SystemExit("The report has no history.")
    yield ratio("`report --history 30d`, 1,000 slices", with_history, plain, 3, "`check`")
    yield Figure("The page, 1,000 slices", (out / "index.html").stat().st_size / 1e6, 5, "MB")
    yield Figure("The page, 1,000 slices", _seconds_to_use(out / "index.html"), 2, "s", "load, search, open a slice")


def _commit_a_month(root: Path) -> None:
    """Each day's commit adds a test to ten slices, and a spec to five of them."""

    def git(*arguments: str, days_ago: int = 0) -> None:
        when = (datetime.now(UTC) - timedelta(days=days_ago)).isoformat(timespec="seconds")
        settings = "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"
        environment = os.environ | {
            "GIT_AUTHOR_DATE": when,
            "GIT_COMMITTER_DATE": when,
            "GIT_CONFIG_GLOBAL": os.devnull,
        }
        subprocess.run(["git", *settings, *arguments], cwd=root, env=environment, check=True)

    git("init", "--quiet", "--initial-branch=main")
    for days_ago in range(31, 0, -1):
        for slice_ in (Slice(number, 7) for number in range(days_ago, 1000, 100) if days_ago < 31):
            write(root, slice_.test_path, tests(slice_))
            if slice_.number < 500:
                write(root, slice_.design_path, design(slice_, 7))
        git("add", "--all")
        git("commit", "--quiet", "--message", f"Work of day {days_ago}", days_ago=days_ago)


def _seconds_to_use(page_file: Path) -> float:
    from playwright.sync_api import sync_playwright

    times = []
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=path)
        for _ in range(5):
            page = browser.new_page()
            started = time.perf_counter()
            page.goto(page_file.as_uri())
            page.locator("[name=q]").fill(Slice(990).name)
            page.locator(".slice:not([hidden]) button").click()
            page.locator("dialog .sides").first.wait_for()
            times.append(time.perf_counter() - started)
            page.close()
    return median(times)


def cover(scratch: Path) -> Iterator[Figure]:
    root = library.set_up(scratch / "library")
    before = library.mutation_score(root)
    seconds = Run(root, [SLICEDRIFT, "cover"], 1, "1 bug_found").seconds()
    yield Figure("`cover`, the library", seconds, 180, "s")
    yield Figure("Its deciders' branches", library.branch_coverage(root), 95, "%", "at least", True)
    yield Figure("Its mutation score", library.mutation_score(root), 80, "%", f"at least; {before:.1f} % before", True)


def accuracy(scratch: Path) -> Iterator[Figure]:
    tried = list(trials(scratch / "accuracy"))
    yield from _noticed("tests and specs", [trial for trial in tried if not trial.is_of_source])
    yield from _noticed("source", [trial for trial in tried if trial.is_of_source])


def _noticed(edited: str, tried: list[Trial]) -> Iterator[Figure]:
    claims, harmless = ([trial for trial in tried if trial.is_harmless is side] for side in (False, True))
    missed = [trial for trial in claims if not trial.is_noticed]
    alarms = [trial for trial in harmless if trial.is_noticed]
    caught = len(claims) - len(missed)
    detail = f"at least; {caught} of {len(claims)}"
    yield Figure(f"Changes to {edited} that fail or warn", 100 * caught / len(claims), 95, "%", detail, True)
    yield Figure(f"Harmless edits to {edited} that fail or warn", len(alarms), 0, "edits", f"of {len(harmless)}")
    for trial in missed + alarms:
        print(f"{'False alarm' if trial.is_harmless else 'Missed'}: {trial.kind}: {trial.about}", file=sys.stderr)


def main() -> int:
    in_order = (accuracy, one_file, unit_tests, whole, stacks, barrel, growth, crowded, explain, audit, report, cover)
    benchmarks = {one.__name__: one for one in (*in_order, npm)}
    if unknown := set(sys.argv[1:]) - benchmarks.keys():
        raise SystemExit(f"No benchmark is called {unknown.pop()}. Choose from: {', '.join(benchmarks)}.")
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Run | Result | Limit | Detail |\n|---|---|---|---|")
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for chosen in sys.argv[1:] or benchmarks:
            for name, value, limit, unit, detail, is_floor in benchmarks[chosen](Path(scratch)):
                is_missed = value < limit if is_floor else value > limit
                missed += is_missed
                result = f"{value:.{2 if value < 100 else 0}f} {unit}{' (missed)' if is_missed else ''}"
                print(f"| {name} | {result} | {limit:,} | {detail} |", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
