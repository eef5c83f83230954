"""The kinds that a test is of, such as unit, api or contract: by what it calls, and by what it is called."""

import re
from collections.abc import Set

from slicedrift.audit.examination import Examined
from slicedrift.core.model import Slice
from slicedrift.core.names import split_words
from slicedrift.core.steps import Scenario, Style

_BY_CALL = {
    "api": re.compile(r"supertest|light-my-request|^ ?fetch \(\)| inject \(\)|^ ?request (get|post|put|patch|delete)"),
    "end-to-end": re.compile(r"^ ?(page goto|cy visit|browser url)"),
    "accessibility": re.compile(r"(?i)\baxe|a11y|toHaveNoViolations"),
    "contract": re.compile(r"@pact-foundation"),
}
_BY_NAME = {
    "api": re.compile(r"\bapi\b"),
    "integration": re.compile(r"\b(int|integration)\b"),
    "workflow": re.compile(r"\b(workflow|automation|processor|reactor|saga)\b"),
    "end-to-end": re.compile(r"\b(e2e|end to end)\b"),
    "accessibility": re.compile(r"\b(a11y|accessibility)\b"),
    "contract": re.compile(r"\b(contract|pact)\b"),
    "security": re.compile(r"\bsecurity\b"),
}
_SECURITY_TITLE = re.compile(
    r"(?i)\b(unauth(ori[sz]|enticat)ed|forbidden|40[13]|injection|xss|csrf|leaks?|redact\w*)\b"
)
_BY_STYLE = {Style.DECIDER: "unit", Style.VIEW: "integration", Style.WORKFLOW: "workflow"}


def kinds_by_code(test: Examined) -> frozenset[str]:
    distinct = {(call.call_path.package, *call.call_path.words) for call in test.actions.calls}
    calls = [" ".join(words) for words in distinct]
    kinds = {kind for kind, pattern in _BY_CALL.items() if any(map(pattern.search, calls))}
    kinds |= {_BY_STYLE[scenario.style] for scenario in test.scenarios if scenario.style in _BY_STYLE}
    for chain in test.actions.chains:
        if chain.is_api:
            kinds.add("api")
        elif chain.is_view:
            kinds.add("integration")
    return frozenset(kinds)


def all_kinds(heading: Scenario, by_code: Set[str], slice_: Slice) -> set[str]:
    """Adds those that its path, its suites and its title name."""
    words = _words_around(heading, slice_)
    kinds = {kind for kind, pattern in _BY_NAME.items() if pattern.search(words)}
    if "api" in by_code or "unit" in by_code:  # Emmett's own "e2e" tests are API tests, which see no screen
        kinds -= {"end-to-end", "api"}
    if _SECURITY_TITLE.search(heading.title):
        kinds.add("security")
    return kinds.union(by_code) or {"unit"}


def _words_around(heading: Scenario, slice_: Slice) -> str:
    """Those of its path and suites. A slice called Sign Contract does not make contract tests of its own."""
    names = " / ".join([heading.file.replace("/", " "), *heading.suites])
    of_slice = {word.lower() for title in (*slice_.titles, slice_.context) for word in split_words(title)}
    return " ".join(word for word in map(str.lower, split_words(names)) if word not in of_slice)
