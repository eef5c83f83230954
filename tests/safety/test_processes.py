"""Workers that die, bugs, limits, signals and consoles."""

import json
import os
import signal

import pytest

import slicedrift
from slicedrift.drift import judging, rules
from slicedrift.drift.code_slice import plan
from tests.support import cinema as c

DESIGN = f"{c.BOOK}/slice.json"
FORK = "import multiprocessing, os, time; multiprocessing.set_start_method('fork')\n"


def titles(project):
    return [json.loads(raw)["specifications"][0]["title"] for raw in project.written().values()]


def on_reading(action, condition="'BookSeats' in path"):
    return f"""{FORK}
from slicedrift.frontends.registry import TestReader
read = TestReader.read
def faulty(reader, path):
    if {condition}:
        {action}
    return read(reader, path)
TestReader.read = faulty
"""


@pytest.fixture
def busy(outdated):
    for number in range(6):
        outdated.write(f"src/Programme/more{number}.test.ts", c.views(c.lists("new")))
    return outdated


def test_a_worker_that_dies_costs_only_its_file(busy):
    code, output = busy.run("analyze", "--jobs", "2", prelude=on_reading("os.kill(os.getpid(), 9)"))
    assert code == 2 and c.BOOK_TEST in output and "died" in output
    assert titles(busy) == ["old", "new"]


def test_a_worker_that_dies_halfway_through_its_results(busy, tmp_path):
    prelude = f"""{FORK}
from pathlib import Path
write = Path.write_bytes
def half(file, results):
    try:
        os.mkdir({str(tmp_path / "once")!r})
    except FileExistsError:
        return write(file, results)
    write(file, results[: len(results) // 2])
    os._exit(1)
Path.write_bytes = half
"""
    assert busy.run("analyze", "--jobs", "2", prelude=prelude)[0] == 0
    assert titles(busy) == ["new", "new"]
    assert (tmp_path / "once").exists()


@pytest.mark.parametrize(
    "prelude",
    [
        "import multiprocessing; multiprocessing.set_start_method('spawn')",
        FORK + "def refuse(): raise BlockingIOError(11, 'no more processes')\nos.fork = refuse",
        FORK + "def refuse(): raise BlockingIOError(11, 'no more processes')\n"
        "def once(fork=os.fork): os.fork = refuse; return fork()\nos.fork = once",
        "import tempfile; tempfile.tempdir = '/no such folder'",
    ],
    ids=["spawned", "refused", "refused after the first", "no temporary folder"],
)
def test_workers_that_are_not_forked(busy, prelude):
    code, output = busy.run("analyze", "--jobs", "2", prelude=prelude)
    assert (code, titles(busy)) == (0, ["new", "new"]), output


@pytest.mark.parametrize(
    "send, code",
    [(lambda pid: os.killpg(pid, signal.SIGINT), 130), (lambda pid: os.kill(pid, 9), -9)],
    ids=["Ctrl-C", "kill"],
)
def test_no_worker_outlives_the_run(busy, send, code):
    prelude = (
        on_reading("os.write(1, b'.'); time.sleep(600)", "True")
        + "import signal; signal.signal(2, signal.default_int_handler)"
    )
    run = busy.start("analyze", "--jobs", "2", prelude=prelude, start_new_session=True)
    assert run.stdout.read(2) == b".."
    send(run.pid)
    # Each worker holds the output open, so it ends only once they all have.
    assert b"Traceback" not in run.communicate(timeout=120)[1]
    assert (run.returncode, titles(busy)) == (code, ["old", "old"])


BUGS = {
    "test": "from slicedrift.frontends.emmett import reader as module; name = 'parse'",
    "design": "from slicedrift.design import design_files as module; name = 'read_outline'",
}


@pytest.mark.parametrize("side", BUGS)
@pytest.mark.parametrize("debug", [[], ["--debug"]])
def test_a_bug_in_reading_costs_only_that_file(outdated, side, debug):
    prelude = f"""{BUGS[side]}
real = getattr(module, name)
setattr(module, name, lambda *given: 1 / 0 if 'BookSeats' in repr(given).replace(' ', '') else real(*given))
"""
    code, output = outdated.run("analyze", *debug, prelude=prelude)
    assert (code, titles(outdated)) == (2, ["old", "new"])
    assert "ZeroDivisionError" in output and "--debug" in output
    assert ("Traceback (most" in output) == bool(debug)


@pytest.mark.parametrize("owner, name", [(judging, "pair_scenarios"), (rules, "findings_of"), (plan, "merged_entries")])
def test_a_bug_in_judging_costs_only_that_slice(outdated, monkeypatch, owner, name):
    real = getattr(owner, name)

    def faulty(first, *rest):
        slice_ = getattr(first, "slice", None) or getattr(getattr(first, "words", None), "_slice", first)
        return 1 / 0 if slice_.id == "book" else real(first, *rest)

    monkeypatch.setattr(owner, name, faulty)
    result = slicedrift.analyze(outdated.root)
    assert [(finding.rule, finding.file) for finding in result.findings if finding.traceback] == [
        ("broken-file", DESIGN)
    ]
    assert titles(outdated) == ["old", "new"]


@pytest.mark.parametrize(
    "piece, times, cause",
    [(b" ", 60_000_000, "50 MB"), (b'{"a":', 501, "500 levels"), (b"[", 49_000_000, "500 levels")],
)
def test_a_design_past_a_limit_is_refused_within_a_gigabyte(outdated, piece, times, cause):
    design = outdated.write(DESIGN, piece * times)
    code, output = outdated.run(
        "analyze", prelude="import resource; resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))"
    )
    design.unlink()
    assert code == 2 and cause in " ".join(output.split())
    assert titles(outdated) == ["old", "new"]


@pytest.mark.parametrize("arguments, code", [(["check"], 1), (["check", "--format", "json"], 1), (["extract"], 0)])
def test_a_closed_pipe_is_quiet(outdated, arguments, code):
    reader, writer = os.pipe()
    os.close(reader)
    run = outdated.start(*arguments, stdout=writer)
    os.close(writer)
    assert (run.communicate()[1], run.returncode) == (b"", code)


@pytest.mark.parametrize(
    "env", [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}]
)
def test_a_console_that_is_not_utf8(outdated, env):
    outdated.write(c.BOOK_TEST, c.deciders(c.refuses("満席 🎬")))
    code, output = outdated.run("check", env=env)
    assert code == 1 and "undesigned-test" in output
    assert "満席 🎬" in outdated.run("analyze", "--format", "json", env=env)[1]
    assert titles(outdated) == ["満席 🎬", "new"]
