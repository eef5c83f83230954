"""Where the program in the npm package starts. It hides from slicedrift that it is frozen and has a launcher."""

import os
import signal
import sys
import time
from threading import Thread

from slicedrift import cli

_MULTIPROCESSING_HELPERS = ("from multiprocessing.", "import sys; from multiprocessing.")
_SAME_INTERRUPT_SECONDS = 0.5
_LAUNCHER_POLL_SECONDS = 0.2


def main() -> None:
    _restore_environment()
    if sys.argv[1:3] == ["-P", "-m"]:
        _run_module_as_python_would()
        return
    _serve_if_worker()
    if launcher := os.environ.pop("SLICEDRIFT_LAUNCHER_PID", None):
        _follow_launcher(int(launcher))
    cli.main()


def _restore_environment() -> None:
    """PyInstaller points the environment at its own libraries, which git and Node must not load."""
    if sys.platform == "linux":
        # The loader has read the variable already, so this process still finds its libraries.
        os.environ.pop("LD_LIBRARY_PATH", None)
        if "LD_LIBRARY_PATH_ORIG" in os.environ:
            os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")
    # With these, a slicedrift that we start would take its libraries for found.
    for name in list(os.environ):
        if name.startswith("_PYI_"):
            del os.environ[name]


def _run_module_as_python_would() -> None:
    """`cover` starts `sys.executable -P -m MODULE` to undo a test, and here `sys.executable` is this program."""
    import runpy

    sys.argv = sys.argv[3:]
    runpy.run_module(sys.argv[0], run_name="__main__")


def _serve_if_worker() -> None:
    """Where workers start afresh, as on macOS and Windows, each is this program. It then exits in here."""
    if sys.argv[1:2] == ["--multiprocessing-fork"]:
        from multiprocessing.spawn import freeze_support

        freeze_support()
    # multiprocessing starts its own helpers as `python -c CODE`.
    if sys.argv[-2:-1] == ["-c"] and sys.argv[-1].startswith(_MULTIPROCESSING_HELPERS):
        exec(sys.argv[-1], {})
        sys.exit()


def _follow_launcher(launcher: int) -> None:
    if os.name != "posix":
        return  # there, Node passes no signal on, and its children end with it
    _take_close_interrupts_for_one()
    Thread(target=_end_with, args=[launcher], daemon=True).start()


def _take_close_interrupts_for_one() -> None:
    """Ctrl-C comes twice, from the terminal and from the launcher. The second would cut the cleaning up short."""
    last_time = float("-inf")

    def interrupt(*_: object) -> None:
        nonlocal last_time
        if time.monotonic() - last_time > _SAME_INTERRUPT_SECONDS:
            last_time = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)


def _end_with(launcher: int) -> None:
    """A launcher that is gone was killed, and the kill was meant for us."""
    while os.getppid() == launcher:
        time.sleep(_LAUNCHER_POLL_SECONDS)
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()
