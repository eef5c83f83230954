"""Watching the processes that a test has started."""

import os
import time
from pathlib import Path


def wait_until(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def working_in(folder):
    """The processes, as Linux lists them."""
    return [link for link in Path("/proc").glob("[0-9]*/cwd") if os.path.realpath(link) == str(folder)]
