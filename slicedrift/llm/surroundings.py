"""The code that the model is shown beside the criteria."""

import re
from typing import NamedTuple

from slicedrift.codegen.frameworks import TestFramework
from slicedrift.core.names import split_words
from slicedrift.core.paths import is_within, parent
from slicedrift.core.text import shorten
from slicedrift.llm.sharing import ShareableFiles

_MOST_SOURCES = 4
_LONGEST = 8000


class Shown(NamedTuple):
    """A file as a prompt shows it."""

    path: str
    text: str
    reference: str = ""
    """How the new test imports it."""


def stems(text: str) -> set[str]:
    """Enough of each word for `activates` to meet `activated`."""
    return {word.lower()[:5] for name in re.findall(r"\w+", text) for word in split_words(name) if len(word) > 3}


def nearest_sources(framework: TestFramework, about: str, chosen: list[str]) -> list[str]:
    """The sources under the chosen paths that fit the criteria best. In JavaScript, also what the best one imports."""
    code = framework.code
    sources = _sharing_most_words(framework, about, chosen)
    if sources and framework.sign == "//":
        sources += code.imported_files(sources[0])[:_MOST_SOURCES]
    shareable = ShareableFiles(code.project, named=chosen)
    return [path for path in dict.fromkeys(sources) if path in shareable]


def signatures(framework: TestFramework, sources: list[str], test: str) -> list[Shown]:
    return [
        Shown(path, shorten(framework.signatures(path), _LONGEST), framework.reference(path, test)) for path in sources
    ]


def sibling_test(framework: TestFramework, source: str | None, avoided: str) -> Shown | None:
    """A test that people wrote, near the source. `avoided` is the text that marks those which a model wrote."""
    code = framework.code
    folder = parent(source or "")
    words = stems(source or "")
    tests = [path for path in framework.tests if avoided not in code.text(path)]
    tests.sort(key=lambda path: (parent(path) != folder, -len(stems(path) & words), path))
    shareable = ShareableFiles(code.project)
    for path in tests:
        if path in shareable:
            return Shown(path, shorten(code.text(path), _LONGEST))
    return None


def _sharing_most_words(framework: TestFramework, about: str, chosen: list[str]) -> list[str]:
    """The best first, and none that is less than half as good. A word in the path counts thrice."""
    words = stems(about)
    shared = {
        path: 3 * len(words & stems(path)) + len(words & stems(framework.code.text(path)))
        for path in framework.sources
        if any(is_within(path, folder) for folder in chosen)
    }
    best = sorted(shared, key=lambda path: (-shared[path], path))[:_MOST_SOURCES]
    return [path for path in best if 2 * shared[path] >= shared[best[0]]]
