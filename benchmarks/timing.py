"""Timing whole processes side by side."""

import os
import re
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

# An installed package has its bytecode cached, so a checkout gets to write it too.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Run(NamedTuple):
    folder: Path
    command: list[str]
    exit_code: int = 0
    says: str = ""
    """Must be in its output: a fast wrong answer is no result."""

    def start(self) -> subprocess.Popen[str]:
        return subprocess.Popen(self.command, cwd=self.folder, env=_ENVIRONMENT, stdout=subprocess.PIPE, text=True)

    def finish(self, process: subprocess.Popen[str]) -> None:
        output = process.communicate()[0]
        if process.returncode != self.exit_code or self.says not in output:
            raise SystemExit(f"{' '.join(self.command)} exited {process.returncode}, and said:\n{output[-1000:]}")

    def seconds(self) -> float:
        started = time.perf_counter()
        self.finish(self.start())
        return time.perf_counter() - started

    def peak_megabytes(self) -> float:
        """Of the process and its workers together, sampled from Linux's /proc."""
        process, peak = self.start(), 0
        waiter = threading.Thread(target=self.finish, args=[process])
        waiter.start()
        while waiter.is_alive():
            peak = max(peak, _resident(process.pid))
            time.sleep(0.05)
        return peak / 1e6


def _resident(pid: int) -> int:
    """In bytes. `Pss` shares out the pages that a worker has in common with its parent, so that they count once."""
    with suppress(OSError):
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        kilobytes = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
        own = 1024 * sum(map(int, kilobytes))
        return own + sum(_resident(int(child)) for child in children)
    return 0


def side_by_side(rounds: int, *runs: Run) -> list[float]:
    """The median time of each. They take turns, so that a busy moment hits them alike."""
    return [median(times) for times in zip(*([run.seconds() for run in runs] for _ in range(rounds)), strict=True)]
