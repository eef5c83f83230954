"""Which files are tests, as node:test, Vitest, Jest and Mocha find them by default."""

import re

_SCRIPT = r"\.[cm]?[jt]sx?"
_TEST_NAME = re.compile(rf"(?:(?:^|[/._-])(?:tests?|spec)|(?:^|/)test-[^/]*){_SCRIPT}$")
_IN_TEST_FOLDER = re.compile(rf"(?:^|/)(?:__tests__|tests?)/.*{_SCRIPT}$", re.DOTALL)
_DECLARATIONS = re.compile(r"\.d\.[cm]?ts$")


def has_test_name(path: str) -> bool:
    return _TEST_NAME.search(path) is not None and not _DECLARATIONS.search(path)


def is_test_file(path: str) -> bool:
    """One that declares no test is a helper, which shows only when it is read."""
    return has_test_name(path) or (_IN_TEST_FOLDER.search(path) is not None and not _DECLARATIONS.search(path))
