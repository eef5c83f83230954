"""Knowing Emmett's testing tools where names are followed without evaluating them."""

import re

from slicedrift.languages.typescript.definitions import External
from slicedrift.languages.typescript.exports import DeclaredName
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.symbols import NameResolver

EMMETT = "@event-driven-io/emmett"
_TESTING_TOOL = re.compile(r"\w+(Specification|ProjectionSpec)|(assert|expect|verify|documents?)[A-Z]\w*")


def resolver_for_tests(sources: SourceFiles) -> NameResolver:
    """In Emmett's own repository its testing tools are source files. They count as the package's there too."""
    return NameResolver(sources, stand_in=_testing_tool)


def _testing_tool(sources: SourceFiles, export: DeclaredName) -> External | None:
    if _TESTING_TOOL.fullmatch(export.name) and sources.package_of(export.path).startswith(EMMETT):
        return External(EMMETT, export.name)
    return None
