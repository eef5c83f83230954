"""Running one test file under pytest or bats. The results have the shape of Jest's JSON, as those of Node's runners."""

import glob
import os
import re
import shlex
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, parse

from slicedrift.core.paths import parent
from slicedrift.toolchain.programs import CannotRun, python_program, run
from slicedrift.toolchain.runners import gist

_PYTEST_STATUS = {"failure": "failed", "error": "skipped", "skipped": "skipped"}
_TAP_RESULT = re.compile(
    r"^(?P<failed>not )?ok \d+ (?P<title>.*?)(?P<skipped> # skip.*)?$(?P<comments>(?:\n#.*)*)", re.MULTILINE
)


def run_pytest(root: Path, path: str) -> dict[str, Any]:
    search_path = os.pathsep.join(filter(None, [str(root / "src"), os.environ.get("PYTHONPATH")]))
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.xml"
        command = [python_program(root), "-m", "pytest", "-q", f"--junitxml={report}", *_pytest_selection(path)]
        output = run(command, root, PYTHONPATH=search_path).output
        with suppress(OSError, ParseError):
            results = [_pytest_result(case) for case in parse(report).iter("testcase")]
            return {"message": output, "assertionResults": results}
    raise CannotRun(gist(output))


def _pytest_selection(path: str) -> list[str]:
    """pytest takes a `[` for the start of a test's parameters. So it gets the folder above that, and a pattern."""
    if "[" not in path:
        return [path]
    pattern = shlex.quote(glob.escape(path))
    return [f"--override-ini=python_files={pattern}", parent(path.partition("[")[0]) or "."]


def _pytest_result(case: Element) -> dict[str, Any]:
    problems = [child for child in case if child.tag in _PYTEST_STATUS]
    status = _PYTEST_STATUS[problems[0].tag] if problems else "passed"
    title_without_parameters = case.get("name", "").partition("[")[0]
    messages = [problem.get("message") or "" for problem in problems]
    return {"title": title_without_parameters, "status": status, "failureMessages": messages}


def run_bats(root: Path, path: str) -> dict[str, Any]:
    output = run(["bats", "--tap", path], root).output
    return {"message": output, "assertionResults": [_bats_result(found) for found in _TAP_RESULT.finditer(output)]}


def _bats_result(found: re.Match[str]) -> dict[str, Any]:
    status = "passed"
    if found["skipped"]:
        status = "skipped"
    elif found["failed"]:
        status = "failed"
    return {"title": found["title"], "status": status, "failureMessages": [found["comments"].replace("\n# ", "\n")]}
