"""Keeping the machine's paths out of what is written. Programs print them in their errors."""

import os
import re
import tempfile
from pathlib import Path


def without_machine_paths(text: str, root: Path) -> str:
    """Paths in the project start at its root. Those around it start with `..`, `~` or `$TMPDIR`."""
    shorter = {Path(tempfile.gettempdir()): "$TMPDIR", Path.home(): "~"}
    shorter |= {above: os.path.relpath(above, root) for above in (root, *root.parents[:2])}
    for folder in sorted(shorter, key=lambda folder: -len(folder.parts)):
        if len(folder.parts) > 1:
            spellings = "|".join(map(re.escape, (folder.as_uri(), str(folder))))
            text = re.sub(rf"(?<![\w./])(?:{spellings})(?![\w.-])", shorter[folder].replace("\\", "/"), text)
    return text
