"""Files in other languages than TypeScript, and the tests among them that no front end reads."""

import re

_LANGUAGES = {
    "java": "Java",
    "kt": "Kotlin",
    "scala": "Scala",
    "py": "Python",
    "cs": "C#",
    "fs": "F#",
    "go": "Go",
    "ex": "Elixir",
    "exs": "Elixir",
    "rb": "Ruby",
    "php": "PHP",
    "rs": "Rust",
}
_NEVER_UNSUPPORTED = (".ex", ".java", ".kt", ".py", ".cs")
"""Elixir's tests end in `.exs`. For the others, a front end says what is a test."""
_TEST_NAME = re.compile(r"^test_|(?:_tests?|_spec|Tests?|Specs?)\.\w+$")
_TEST_MARK = re.compile(r"^test_|(?:_tests?|_spec|Tests?|Specs?)$")


def other_language(path: str) -> str | None:
    return _LANGUAGES.get(path.rpartition(".")[2])


def unsupported_language(file_name: str) -> str | None:
    """The language of a test file, by the way its runners name them. None for any other file."""
    language = other_language(file_name)
    if language and not file_name.endswith(_NEVER_UNSUPPORTED) and _TEST_NAME.search(file_name):
        return language
    return None


def name_tested_by(file_name: str) -> str:
    """`RentBike` for `RentBikeSpec.scala`."""
    name, _, rest = file_name.partition(".")
    if "." in rest:
        return name
    return _TEST_MARK.sub("", name) or name
