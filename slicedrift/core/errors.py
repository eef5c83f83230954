"""The two ways that input can be wrong."""

BUG_ADVICE = (
    "This is a bug in slicedrift: run again with --debug, and send the traceback to the project's issue tracker."
)


class UsageError(Exception):
    """A path, an option or a setting is wrong, so the run cannot start."""


class BrokenFile(Exception):
    """One file cannot be read. The run goes on without it."""

    def __init__(
        self, cause: str, line: int | None = None, advice: str = "Fix the file, then run again.", traceback: str = ""
    ) -> None:
        super().__init__(cause, line, advice, traceback)
        self.traceback = traceback
        self.cause = cause
        self.line = line
        self.advice = advice


def blame_on_bug(error: Exception) -> BrokenFile:
    """Turn an unexpected error into the loss of one file. The traceback is kept for `--debug`."""
    from traceback import format_exception

    traceback = "".join(format_exception(error, limit=-50))
    return BrokenFile(f"unexpected {type(error).__name__}: {error}", advice=BUG_ADVICE, traceback=traceback)
