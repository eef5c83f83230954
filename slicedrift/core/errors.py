"""The two ways that input can be wrong."""

BUG_ADVICE = (
    "This is a bug in slicedrift: run again with --debug, and send the traceback to the project's issue tracker."
)


class UsageError(Exception):
    """A path, an option or a setting is wrong, so the run cannot start."""


class BrokenFile(Exception):
    """One file cannot be read. The run goes on without it."""

    def __init__(self, cause: str, line: int | None = None, advice: str = "Fix the file, then run again.") -> None:
        super().__init__(cause, line, advice)
        self.cause = cause
        self.line = line
        self.advice = advice


def blame_on_bug(error: Exception) -> BrokenFile:
    """Turn an unexpected error into the loss of one file, and log its traceback for `--debug`."""
    import logging

    logging.getLogger("slicedrift").debug("Unexpected error", exc_info=error)
    return BrokenFile(f"unexpected {type(error).__name__}: {error}", advice=BUG_ADVICE)
