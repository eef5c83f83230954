"""Which Java and Kotlin files are tests, as Maven and Gradle lay them out."""

import re

SUFFIXES = (".java", ".kt")
_TEST_NAME = re.compile(r"(?:(?:Tests?|TestCase|[a-z\d]IT|Spec)|(?:^|/)Test[A-Z]\w*)\.(?:java|kt)$")
_IN_TESTS = re.compile(r"(?:^|/)src/(?:test\w*|\w+Tests?|it)/")
_IN_MAIN = re.compile(r"(?:^|/)src/main/")


def has_test_name(path: str) -> bool:
    """Under `src/main`, a `BloodTest` is part of the domain."""
    return path.endswith(SUFFIXES) and bool(_TEST_NAME.search(path)) and not _IN_MAIN.search(path)


def is_test_file(path: str) -> bool:
    return path.endswith(SUFFIXES) and (has_test_name(path) or bool(_IN_TESTS.search(path)))
