"""Whatever goes wrong, the old file or the new one is whole, and nothing else is left or changed."""

import errno
import os
import shutil
import signal
import tempfile
from pathlib import Path

from tests.support import cinema as c
from tests.support.scratch_project import ScratchProject

NEW = {c.BOOK: ["new"], c.PROGRAMME: ["new"]}

# Root may write anywhere. Another user may be unable to read Python itself, so a first run loads all that is needed.
AS_ANOTHER_USER = """
import os, slicedrift.core.schemas as schemas
from slicedrift.cli.app import app
app(["analyze", "--dry-run", "--format", "json"], standalone_mode=False)
schemas.schema_error("code-slice", {})
if os.geteuid() == 0:
    os.setuid(65534)
"""


def test_a_kill_between_write_and_rename(outdated):
    old, others = outdated.written(), outdated.other_files()
    code, _ = outdated.run("analyze", prelude="import os; os.replace = lambda *_: os.kill(os.getpid(), 9)")
    assert (code, outdated.written()) == (-signal.SIGKILL, old)
    assert len(outdated.other_files()) == len(others) + 1
    assert (outdated.drift(), outdated.other_files()) == (NEW, others)


def test_a_full_disk(outdated, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = outdated.written(), outdated.other_files()
    monkeypatch.setattr(os, "fsync", no_space)
    result = outdated.analyze()
    assert (result.complete, result.changed) == (False, False)
    assert sum("No space left" in finding.message for finding in result.findings) == 2
    assert (outdated.written(), outdated.other_files()) == before


def test_a_write_that_stops_halfway(outdated):
    before = outdated.written(), outdated.other_files()
    limit = (
        "import resource, sys; sys.dont_write_bytecode = True; resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))"
    )
    code, output = outdated.run("analyze", prelude=limit)
    assert code == 2 and "too large" in output
    assert (outdated.written(), outdated.other_files()) == before


def test_a_read_only_folder_costs_only_its_slice(outdated):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        project = ScratchProject(shutil.copytree(outdated.root, Path(folder, "project")))
        for path, mode in ((folder, 0o755), (project.root / c.PROGRAMME, 0o777), (project.root / c.BOOK, 0o555)):
            os.chmod(path, mode)
        before, others = project.written(), project.other_files()
        code, output = project.run("analyze", prelude=AS_ANOTHER_USER)
        assert code == 2 and "Permission denied" in output and "cannot be written" in output
        assert [folder for folder, raw in project.written().items() if raw == before[folder]] == [c.BOOK]
        assert project.other_files() == others


def test_eight_runs_at_once(outdated):
    outdated.write("Sell.test.ts", c.deciders(c.it("a", when=c.message("SellPopcorn"))))
    others = outdated.other_files()
    runs = [outdated.start("analyze") for _ in range(8)]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [(b"", 0)] * 8
    assert (outdated.check().changed, outdated.other_files()) == (False, others)


def test_another_run_may_sweep_the_temporary_file_away(outdated, monkeypatch):
    replace = os.replace

    def swept(source, target):
        monkeypatch.setattr(os, "replace", replace)
        os.unlink(source)
        replace(source, target)

    monkeypatch.setattr(os, "replace", swept)
    assert outdated.drift() == NEW
