"""The command lines that hooks run, read without typer: starting it takes longer than analysing a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from slicedrift.cli.outcome import Scope

_FLAGS = {
    "analyze": ("--exit-code", "--require-staged", "--staged", "--dry-run", "--verbose"),
    "check": ("--staged", "--verbose"),
}


def shortcut(arguments: list[str]) -> Callable[[], int] | None:
    """None for anything but `analyze` or `check` with paths and plain flags."""
    command, *rest = arguments or [""]
    flags = [argument for argument in rest if argument.startswith("-")]
    if command not in _FLAGS or not all(flag in _FLAGS[command] for flag in flags):
        return None
    scope = Scope([Path(argument) for argument in rest if argument not in flags])
    options = {flag[2:].replace("-", "_"): True for flag in flags}
    if command == "analyze":
        from slicedrift.cli.analyze import analyze

        return partial(analyze, scope, **options)  # type: ignore[arg-type]
    from slicedrift.cli.check import check

    return partial(check, scope, **options)  # type: ignore[arg-type]
