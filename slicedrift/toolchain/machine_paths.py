"""Keeping the machine's paths out of what is written. Programs print them in their errors."""

import os
import re
import tempfile
from pathlib import Path


def without_machine_paths(text: str, root: Path) -> str:
    """Paths in the project start at its root. Those around it start with `..`, `~` or `$TMPDIR`."""
    short_forms = {Path(tempfile.gettempdir()): "$TMPDIR", Path.home(): "~"}
    short_forms |= {above: os.path.relpath(above, root) for above in (root, *root.parents[:2])}
    deepest_first = sorted(short_forms, key=lambda folder: -len(folder.parts))
    for folder in deepest_first:
        if len(folder.parts) > 1:  # every path starts with the file system's root
            spellings = "|".join(map(re.escape, (folder.as_uri(), str(folder))))
            short_form = short_forms[folder].replace("\\", "/")
            text = re.sub(rf"(?<![\w./])(?:{spellings})(?![\w.-])", short_form, text)
    return text
