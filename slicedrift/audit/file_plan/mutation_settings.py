"""Mutation tests have no files of their own: a tool runs the others, and is set up in a folder above the source."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from slicedrift.audit.file_plan.text_files import JAVASCRIPT, TextFile
from slicedrift.core.paths import base_name, is_within, parent


class _MutationTool(NamedTuple):
    """Patterns for the names of the files that can set a tool up, and for what they then hold."""

    file_names: str
    sign: str = ""


_TOOLS = {
    JAVASCRIPT: _MutationTool(r"\.?stryker\.conf(ig)?\.\w+"),
    "C#": _MutationTool(r"stryker-config\.\w+"),
    "Java": _MutationTool(r"pom\.xml|build\.gradle(\.kts)?", "pitest"),
    "Python": _MutationTool(r"pyproject\.toml|setup\.cfg|cosmic-ray\.toml", r"\[(tool\.)?mutmut\]|\[cosmic-ray\]"),
    "Go": _MutationTool(r"\.gremlins\.ya?ml"),
}


def mutation_settings_above(source: TextFile, paths: Iterable[str]) -> list[str]:
    """The files that may set up the tool of the source's language."""
    if source.language not in _TOOLS:
        return []
    names = re.compile(_TOOLS[source.language].file_names)
    return [path for path in paths if is_within(source.path, parent(path)) and names.fullmatch(base_name(path))]


def sets_up_mutation_tests(settings: TextFile, source: TextFile) -> bool:
    return source.language in _TOOLS and bool(re.search(_TOOLS[source.language].sign, settings.text))
