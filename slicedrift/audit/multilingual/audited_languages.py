"""The table of languages. What their tests look like inside a file is in `queries/`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from slicedrift.frontends.axon import jvm_files
from slicedrift.frontends.dotnet.dotnet_front_end import DotNet
from slicedrift.frontends.eventsourcing.python_front_end import EventSourcing

_NEAR_TESTS = re.compile(
    r"(?:^|[/._-])(?:[tT]est|conftest|[sS]pecs?\b)|[a-z]Test|test(?:ing|utils?)?/|[fF]ixture|\.ba(?:ts|sh)$"
)
_IN_CSHARP_TESTS = re.compile(r"Tests?/(?!(.*/)?(bin|obj)/)")


class AuditedLanguage(NamedTuple):
    """A language whose tests are read with a query file."""

    name: str
    query: str
    """The name of its file in `queries/`."""
    suffixes: tuple[str, ...]
    is_test_file: Callable[[str], bool]
    has_methods: bool = False
    """A bare name may call an inherited method, and several methods may share a name."""

    def may_hold_helpers(self, path: str) -> bool:
        """The code under test is left out: its own checks are not those of a test."""
        return path.endswith(self.suffixes) and bool(_NEAR_TESTS.search(path))


def _is_csharp_test(path: str) -> bool:
    return DotNet().is_test_file(path) or bool(_IN_CSHARP_TESTS.search(path))


BATS = AuditedLanguage("BATS", "bats", (".bats", ".bash", ".sh"), lambda path: path.endswith(".bats"))
_LANGUAGES = (
    BATS,
    AuditedLanguage("Python", "python", (".py",), EventSourcing().has_test_name),
    AuditedLanguage("Java", "java", (".java",), jvm_files.is_test_file, has_methods=True),
    AuditedLanguage("Kotlin", "kotlin", (".kt",), jvm_files.is_test_file, has_methods=True),
    AuditedLanguage("C#", "csharp", (".cs",), _is_csharp_test, has_methods=True),
    AuditedLanguage("Go", "go", (".go",), lambda path: path.endswith("_test.go")),
)


def audited_language(path: str) -> AuditedLanguage | None:
    return next((language for language in _LANGUAGES if path.endswith(language.suffixes)), None)


def callable_from(language: AuditedLanguage) -> list[AuditedLanguage]:
    """Java and Kotlin call each other."""
    if language.suffixes[0] in jvm_files.SUFFIXES:
        return [other for other in _LANGUAGES if other.suffixes[0] in jvm_files.SUFFIXES]
    return [language]
