"""Writing a command as text for the system's shell, which is `cmd` on Windows and `sh` elsewhere."""

import os
import re
import shlex
import subprocess

IS_WINDOWS = os.name == "nt"

_PLAIN = re.compile(r"[\w@+=:./-]+")
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'[$`"\\]')


def quoted(word: str) -> str:
    """In double quotes where possible. Both shells read those, and a saved command is shared by a whole team."""
    if _PLAIN.fullmatch(word):
        return word
    if not _SPECIAL_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'
    if not IS_WINDOWS:
        return shlex.quote(word)
    escaped = subprocess.list2cmdline([word])
    # That adds quotes only for a space, and `cmd` needs them for `&` too.
    return escaped if escaped.startswith('"') else f'"{escaped}"'


def as_one_program(command: str) -> str:
    """For a command such as `a && b`, where a single program is wanted."""
    # `cmd /c` would misread the quotes with which Node hands it an argument.
    shell = "npx -c" if IS_WINDOWS else "sh -c"
    return f"{shell} {quoted(command)}"
