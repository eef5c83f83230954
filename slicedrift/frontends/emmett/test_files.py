"""Which files are tests, as node:test, Vitest, Jest and Mocha find them by default."""

import re

from slicedrift.core.paths import base_name

_SCRIPT = r"\.[cm]?[jt]sx?"
_TEST_NAME = re.compile(rf"(?:(?:^|[/._-])(?:tests?|spec)|(?:^|/)test-[^/]*){_SCRIPT}$", re.IGNORECASE)
_IN_TEST_FOLDER = re.compile(rf"(?:^|/)(?:__tests__|tests?)/.*{_SCRIPT}$", re.DOTALL)
_USUAL_ENDINGS = (".test.ts", ".spec.ts")
"""The pattern covers these too, but is slow, and is asked several times for each test."""
_TEST_MARK = re.compile(r"[_-](?:tests?|spec)$|^test-")
_DECLARATIONS = re.compile(r"\.d\.[cm]?ts$")


def has_test_name(path: str) -> bool:
    if path.endswith(_USUAL_ENDINGS):
        return True
    return _TEST_NAME.search(path) is not None and not _DECLARATIONS.search(path)


def is_test_file(path: str) -> bool:
    """By its name or its folder. One that declares no test is a helper, which shows only when it is read."""
    if has_test_name(path):
        return True
    return _IN_TEST_FOLDER.search(path) is not None and not _DECLARATIONS.search(path)


def tested_name(path: str) -> str:
    """The file's name up to its first dot, without what marks it as a test."""
    name, _, rest = base_name(path).partition(".")
    if "." in rest:
        return name  # as in `run-test.spec.ts`
    return _TEST_MARK.sub("", name) or name
