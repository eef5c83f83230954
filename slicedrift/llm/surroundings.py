"""The code that the model is shown beside the criteria."""

import re
from typing import NamedTuple

from slicedrift.codegen.frameworks import Framework
from slicedrift.core.names import split_words
from slicedrift.core.paths import is_within, parent
from slicedrift.core.text import shorten
from slicedrift.llm.guidance import is_shareable

_MOST_SOURCES = 4
_LONGEST = 8000


class Shown(NamedTuple):
    path: str
    text: str
    reference: str = ""


def stems(text: str) -> set[str]:
    """Enough of each word for `activates` to meet `activated`."""
    return {word.lower()[:5] for name in re.findall(r"\w+", text) for word in split_words(name) if len(word) > 3}


def nearest_sources(framework: Framework, about: str, chosen: list[str]) -> list[str]:
    """Among the chosen paths, those that share most words with the criteria. A word in the path counts thrice."""
    code, wanted = framework.code, stems(about)
    sources = [path for path in framework.sources if any(is_within(path, one) for one in chosen)]
    merit = {path: 3 * len(wanted & stems(path)) + len(wanted & stems(code.text(path))) for path in sources}
    best = sorted(sources, key=lambda path: (-merit[path], path))[:_MOST_SOURCES]
    best = [path for path in best if 2 * merit[path] >= merit[best[0]]]
    imported = code.imported_files(best[0]) if best and framework.sign == "//" else []
    return [
        path for path in dict.fromkeys([*best, *imported[:_MOST_SOURCES]]) if is_shareable(code.project, path, chosen)
    ]


def signatures(framework: Framework, sources: list[str], test: str) -> list[Shown]:
    return [
        Shown(path, shorten(framework.signatures(path), _LONGEST), framework.reference(path, test)) for path in sources
    ]


def sibling_test(framework: Framework, source: str | None, avoided: str) -> Shown | None:
    """One that people wrote, near the source. `avoided` is in those that a model did."""
    code = framework.code
    tests = [path for path in framework.tests if avoided not in code.text(path)]
    tests.sort(key=lambda one: (parent(one) != parent(source or ""), -len(stems(one) & stems(source or "")), one))
    path = next((path for path in tests if is_shareable(code.project, path)), None)
    return Shown(path, shorten(code.text(path), _LONGEST)) if path else None
